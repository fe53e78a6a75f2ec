#version 450
#include "color.glsl"
#include "frame.glsl"

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;

const int style_orthographic = 1;

void main() {
  vec3 color;
  if (style == style_orthographic) {
    color = mix(frame.sky.rgb, frame.horizon.rgb, place.y * 0.5 + 0.5);
  } else {
    vec3 sight = normalize(frame.view_ahead.xyz + place.x * frame.view_right.xyz +
                           place.y * frame.view_down.xyz);
    bool above = sight.y > 0.0;
    float rise = abs(sight.y) * (above ? 1.6 : 3.5);
    float haze = 1.0 / (1.0 + rise * ((above ? 1.0 : 0.0) + 4.0 * rise));
    color = mix(above ? frame.sky.rgb : frame.ground.rgb, frame.horizon.rgb, haze);

    float from_sun = 1.0 - dot(sight, frame.to_sun.xyz);
    float glare = clamp(3.0 - from_sun * 9000.0, 0.0, 1.0) + 0.5 / (1.0 + from_sun * 150.0);
    color += min(frame.sun_color.rgb, 1.0) * (glare * clamp(sight.y * 30.0, 0.0, 1.0));
  }
  result = vec4(color + dither(gl_FragCoord.xy), 1.0);
}
