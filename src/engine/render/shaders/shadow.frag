#version 450
#include "frame.glsl"

layout(set = 1, binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 place;

void main() {
  if (cut_out && texture(image, place).a < 0.5) discard;
}
