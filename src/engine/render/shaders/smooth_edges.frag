#version 450
// Anti-aliasing for a device on which multisampling is slow: where the brightness has an edge, it
// blurs along that edge.
#include "frame.glsl"

layout(set = 1, binding = 0) uniform sampler2D picture;
layout(location = 0) out vec4 result;

vec3 color_at(vec2 offset) {
  return textureLod(picture, (gl_FragCoord.xy + offset) / frame.size.xy, 0.0).rgb;
}

float brightness(vec3 color) { return dot(color, vec3(0.35, 0.5, 0.15)); }

float brightness_at(int x, int y) {
  ivec2 at = clamp(ivec2(gl_FragCoord.xy) + ivec2(x, y), ivec2(0), ivec2(frame.size.xy) - 1);
  return brightness(texelFetch(picture, at, 0).rgb);
}

void main() {
  vec3 color = texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb;
  float falling = brightness_at(1, 1) - brightness_at(-1, -1);
  float rising = brightness_at(1, -1) - brightness_at(-1, 1);
  // A loop, because a software device skips its body where it would run that of an `if`.
  for (bool edge = abs(falling) + abs(rising) > 0.06; edge; edge = false) {
    vec2 along = vec2(rising - falling, rising + falling);
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.02), -3.0, 3.0);
    color = 0.25 * (color_at(along * -0.5) + color_at(along * -0.17) + color_at(along * 0.17) +
                    color_at(along * 0.5));
  }
  result = vec4(color, 1.0);
}
