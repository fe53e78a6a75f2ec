#version 450
// Paints the pixels that lie just outside a mask.
#include "frame.glsl"

layout(set = 1, binding = 0) uniform sampler2D mask;
layout(location = 0) out vec4 result;

float covered(float x, float y) {
  return textureLod(mask, (gl_FragCoord.xy + vec2(x, y)) / frame.size.xy, 0.0).r;
}

void main() {
  float around = covered(-1.5, -1.5) + covered(1.5, -1.5) + covered(-1.5, 1.5) + covered(1.5, 1.5);
  float inside = texelFetch(mask, ivec2(gl_FragCoord.xy), 0).r;
  float alpha = min(around, 1.0) * (1.0 - inside) * draw.color.a;
  result = vec4(draw.color.rgb * alpha, alpha);
}
