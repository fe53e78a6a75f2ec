#version 450
// Widens a LineInstance into a strip on the screen.
#include "frame.glsl"

layout(location = 0) in vec3 from;
layout(location = 1) in vec4 from_color;
layout(location = 2) in vec3 to;
layout(location = 3) in vec4 to_color;
layout(location = 4) in float width;

layout(location = 0) out vec4 color;
// Pixels from the middle, and to the rim, times w. lavapipe clips `noperspective` values wrongly.
layout(location = 1) out vec2 across;

void main() {
  vec4 start = draw.to_clip * vec4(from, 1.0);
  vec4 end = draw.to_clip * vec4(to, 1.0);
  // What lies before the near plane has no place on the screen.
  float start_side = start.w * 0.98 - start.z;
  float end_side = end.w * 0.98 - end.z;
  float crossing = start_side / (start_side - end_side);
  vec2 kept = vec2(start_side < 0.0 ? crossing : 0.0, end_side < 0.0 ? crossing : 1.0);
  vec4 first = mix(start, end, kept.x);
  vec4 last = mix(start, end, kept.y);

  vec2 along = (last.xy / last.w - first.xy / first.w) * frame.size.xy;
  along = dot(along, along) > 1e-12 ? normalize(along) : vec2(1.0, 0.0);
  bool at_end = gl_VertexIndex >= 2;
  float rim = width * 0.5 + 0.5;
  across = vec2((gl_VertexIndex & 1) == 0 ? -rim : rim, rim);
  color = mix(from_color, to_color, at_end ? kept.y : kept.x);

  vec4 clip = at_end ? last : first;
  clip.xy += vec2(-along.y, along.x) * across.x * 2.0 / frame.size.xy * clip.w;
  across *= clip.w;
  // Slightly nearer, so that a line on a surface shows.
  clip.z += frame.eye.w > 0.0 ? clip.z * 0.006 : 1e-5;
  gl_Position = start_side < 0.0 && end_side < 0.0 ? vec4(0.0, 0.0, -1.0, 1.0) : clip;
}
