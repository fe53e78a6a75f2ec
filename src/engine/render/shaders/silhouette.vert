#version 450
// A mesh's shape alone, for shadows and outlines.
#include "frame.glsl"
#include "instance.glsl"

layout(location = 0) out vec2 place;

void main() {
  gl_Position = draw.to_clip * world_position();
  place = uv * tiling;
}
