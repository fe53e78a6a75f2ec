// What is the same for a whole frame, and for one draw call. FrameBlock in lighting.hpp and
// DrawBlock in vulkan/pipelines.hpp explain the fields.

struct Lamp {
  vec4 position;
  vec4 color;
  vec4 direction;
};

const ivec2 tile_count = ivec2(32, 16);

layout(set = 0, binding = 0, std140) uniform Frame {
  mat4 to_light;
  vec4 cascades[3];
  vec4 eye;
  vec4 view_right;
  vec4 view_down;
  vec4 view_ahead;
  vec4 to_sun;
  vec4 sun_color;
  vec4 ambient;
  vec4 sky;
  vec4 horizon;
  vec4 ground;
  vec4 size;
  Lamp lamps[64];
  uvec4 tiles[tile_count.x * tile_count.y];
} frame;

layout(push_constant) uniform Draw {
  mat4 to_clip;
  vec4 color;
  vec4 emissive;
  vec4 surface;
} draw;

// A software device runs both sides of every branch, so each feature is compiled in or out. The
// order is that of Variant in vulkan/pipelines.hpp.
layout(constant_id = 0) const int style = 0;
layout(constant_id = 1) const bool textured = false;
layout(constant_id = 2) const bool cut_out = false;
layout(constant_id = 3) const bool has_lamps = false;
layout(constant_id = 4) const int cascade_count = 0;
layout(constant_id = 5) const int shadow_taps = 1;
