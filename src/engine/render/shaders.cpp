#include "engine/render/shaders.hpp"

namespace vitrine::render {
namespace {

constexpr std::uint32_t line_vert[] = {
#include "line.vert.inc"
};
constexpr std::uint32_t line_frag[] = {
#include "line.frag.inc"
};
constexpr std::uint32_t mesh_vert[] = {
#include "mesh.vert.inc"
};
constexpr std::uint32_t mesh_frag[] = {
#include "mesh.frag.inc"
};
constexpr std::uint32_t outline_frag[] = {
#include "outline.frag.inc"
};
constexpr std::uint32_t quad_vert[] = {
#include "quad.vert.inc"
};
constexpr std::uint32_t quad_frag[] = {
#include "quad.frag.inc"
};
constexpr std::uint32_t screen_vert[] = {
#include "screen.vert.inc"
};
constexpr std::uint32_t shadow_frag[] = {
#include "shadow.frag.inc"
};
constexpr std::uint32_t silhouette_vert[] = {
#include "silhouette.vert.inc"
};
constexpr std::uint32_t silhouette_frag[] = {
#include "silhouette.frag.inc"
};
constexpr std::uint32_t sky_frag[] = {
#include "sky.frag.inc"
};
constexpr std::uint32_t smooth_edges_frag[] = {
#include "smooth_edges.frag.inc"
};

}  // namespace

std::span<const std::uint32_t> code_of(Shader shader) {
  switch (shader) {
    case Shader::line_vert:
      return line_vert;
    case Shader::line_frag:
      return line_frag;
    case Shader::mesh_vert:
      return mesh_vert;
    case Shader::mesh_frag:
      return mesh_frag;
    case Shader::outline_frag:
      return outline_frag;
    case Shader::quad_vert:
      return quad_vert;
    case Shader::quad_frag:
      return quad_frag;
    case Shader::screen_vert:
      return screen_vert;
    case Shader::shadow_frag:
      return shadow_frag;
    case Shader::silhouette_vert:
      return silhouette_vert;
    case Shader::silhouette_frag:
      return silhouette_frag;
    case Shader::sky_frag:
      return sky_frag;
    case Shader::smooth_edges_frag:
      return smooth_edges_frag;
  }
  return {};
}

}  // namespace vitrine::render
