// The files in shaders/, compiled to SPIR-V by the build.
#pragma once

#include <cstdint>
#include <span>

namespace vitrine::render {

enum class Shader : std::uint8_t {
  line_vert,
  line_frag,
  mesh_vert,
  mesh_frag,
  outline_frag,
  quad_vert,
  quad_frag,
  screen_vert,
  shadow_frag,
  silhouette_vert,
  silhouette_frag,
  sky_frag,
  smooth_edges_frag,
};

[[nodiscard]] std::span<const std::uint32_t> code_of(Shader shader);

}  // namespace vitrine::render
