#version 450
#define QUAD_FRAGMENT
#include "quads.glsl"

layout(set = 1, binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 corner;
layout(location = 1) flat in QuadLook look;
layout(location = 0) out vec4 result;

void main() {
  result = quad_shade(look, corner, image);
  if (cut_out) result = vec4(step(0.1, result.a));  // for an outline's mask
}
