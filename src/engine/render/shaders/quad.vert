#version 450
#include "quads.glsl"

layout(set = 0, binding = 2, std430) readonly buffer Quads { Quad quads[]; };
layout(location = 0) in uint index;
layout(location = 0) out vec2 corner;
layout(location = 1) flat out QuadLook look;

void main() {
  Quad quad = quads[index];
  corner = quad_corner(gl_VertexIndex);
  look = quad_look(quad);
  gl_Position = draw.to_clip * vec4(quad_position(quad, corner), 1.0);
}
