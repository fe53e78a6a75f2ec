#include "engine/render/shaders.hpp"

namespace vitrine::render {

std::span<const std::uint32_t> code_of(Shader shader) {
  switch (shader) {
#include "shader_cases.inc"
  }
  return {};
}

}  // namespace vitrine::render
