#version 450
#define VARYING in
#include "color.glsl"
#include "frame.glsl"
#include "surface.glsl"

layout(set = 0, binding = 1) uniform sampler2DShadow shadow_maps;  // side by side
layout(set = 1, binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 result;

// How much of the sun reaches this point.
float sunlight(vec3 normal, float facing) {
  vec4 cascade = frame.cascades[max(cascade_count - 1, 0)];
  float index = float(cascade_count - 1);
  vec2 from_center = abs(surface.in_light.xy - cascade.xy) * cascade.z;
  float strength = frame.to_sun.w * clamp(10.0 - 20.0 * max(from_center.x, from_center.y), 0.0, 1.0);
  for (int finer = cascade_count - 2; finer >= 0; --finer) {
    from_center = abs(surface.in_light.xy - frame.cascades[finer].xy) * frame.cascades[finer].z;
    if (max(from_center.x, from_center.y) < 0.49) {
      cascade = frame.cascades[finer];
      index = float(finer);
    }
  }

  // Looking up a little way off the surface keeps it from shading itself.
  float lift = cascade.w * (0.6 + 0.45 * float(shadow_taps) * (1.0 - facing * facing));
  vec3 at = surface.in_light + mat3(frame.to_light) * normal * lift;
  vec2 share = vec2(1.0 / float(max(cascade_count, 1)), 1.0);
  vec2 place = ((at.xy - cascade.xy) * cascade.z + vec2(index + 0.5, 0.5)) * share;
  float lit = 0.0;
  for (int y = 0; y < shadow_taps; ++y) {
    for (int x = 0; x < shadow_taps; ++x) {
      vec2 offset = (vec2(x, y) - 0.5 * float(shadow_taps - 1)) * share / frame.size.z;
      lit += textureLod(shadow_maps, vec3(place + offset, min(at.z, 1.0)), 0.0);
    }
  }
  return mix(1.0, lit / float(shadow_taps * shadow_taps), strength);
}

// A GGX highlight, scaled so that a white matt surface gives back 1.
float highlight(vec3 normal, vec3 to_eye, vec3 to_light, float alpha_squared) {
  vec3 between = to_eye + to_light;
  float length_squared = max(dot(between, between), 0.4);
  float aligned = dot(normal, between);
  float spread = aligned * aligned / length_squared * (alpha_squared - 1.0) + 1.0;
  return alpha_squared / (spread * spread * length_squared + 1e-9);
}

vec3 lamplight(vec3 normal, vec3 to_eye, vec3 matt, vec3 gloss, float alpha_squared) {
  ivec2 tile = ivec2(gl_FragCoord.xy * (vec2(tile_count) / frame.size.xy));
  uvec2 lamps = frame.tiles[tile.y * tile_count.x + tile.x].xy;
  vec3 sum = vec3(0.0);
  while ((lamps.x | lamps.y) != 0u) {
    bool low = lamps.x != 0u;
    Lamp lamp = frame.lamps[findLSB(low ? lamps.x : lamps.y) + (low ? 0 : 32)];
    lamps &= lamps - (low ? uvec2(1, 0) : uvec2(0, 1));

    vec3 to_lamp = lamp.position.xyz - surface.position;
    float distance_squared = max(dot(to_lamp, to_lamp), 1e-8);
    to_lamp *= inversesqrt(distance_squared);
    float spent = min(distance_squared * lamp.position.w, 1.0);
    float cone = clamp(lamp.direction.w - dot(to_lamp, lamp.direction.xyz) * lamp.color.w, 0.0, 1.0);
    float left = (1.0 - spent) * cone;
    float amount = left * left / (1.0 + 6.0 * spent) * max(dot(normal, to_lamp), 0.0);
    sum += lamp.color.rgb * amount *
           (matt + gloss * highlight(normal, to_eye, to_lamp, alpha_squared));
  }
  return sum;
}

vec3 lit_color(vec3 albedo, vec3 to_eye) {
  vec3 normal = surface.normal * (inversesqrt(dot(surface.normal, surface.normal) + 1e-12) *
                                  (gl_FrontFacing ? 1.0 : -1.0));
  float metallic = surface.finish.x;
  float roughness = max(surface.finish.y, 0.08);
  float alpha_squared = roughness * roughness * roughness * roughness;
  vec3 matt = albedo * (1.0 - metallic);
  vec3 gloss = mix(vec3(0.04), albedo, metallic);

  float facing = max(dot(normal, frame.to_sun.xyz), 0.0);
  float sun = cascade_count > 0 ? facing * sunlight(normal, facing) : facing;
  vec3 light = frame.sun_color.rgb * sun *
               (matt + gloss * highlight(normal, to_eye, frame.to_sun.xyz, alpha_squared));

  // The sky lights from above. The slight lean tells apart walls that the sun does not reach.
  light += matt * frame.ambient.rgb * (0.76 + 0.24 * normal.y + 0.08 * normal.z);
  float head_on = clamp(dot(normal, to_eye), 0.0, 1.0);
  float upward = (2.0 * head_on * normal.y - to_eye.y) / (0.25 + 2.0 * roughness);
  vec3 mirrored = mix(frame.ground.rgb * frame.horizon.rgb * 1.3, mix(frame.horizon.rgb, frame.sky.rgb,
                                            clamp(upward * 0.35, 0.0, 0.7)),
                      clamp(upward * 2.0 + 0.7, 0.0, 1.0));
  float grazing = (1.0 - head_on) * (1.0 - head_on);
  float rim = grazing * grazing * (1.0 - roughness) * (1.0 - roughness);
  light += mirrored * mirrored * (gloss + rim * 0.6);

  if (has_lamps) light += lamplight(normal, to_eye, matt, gloss, alpha_squared);
  return to_encoded(tone_map((light + surface.emissive) * frame.sun_color.w));
}

void main() {
  vec4 base = surface.color;
  if (textured) {
    vec4 texel = texture(image, surface.uv);
    if (cut_out && texel.a < 0.5) discard;
    base *= vec4(to_linear(texel.rgb), texel.a);
  }
  base.rgb = max(base.rgb, 0.0);
  // draw.surface.z is 1 for what is opaque.
  float alpha = max(base.a, draw.surface.z);
  float eye_squared = dot(surface.to_eye, surface.to_eye);
  vec3 to_eye = surface.to_eye * inversesqrt(eye_squared);

  vec3 color;
  if (style == style_wire) {
    color = to_encoded(base.rgb) * 0.6 + 0.35;
  } else if (style == style_faceted) {
    vec3 facet = normalize(cross(dFdy(surface.position), dFdx(surface.position)));
    vec3 lamp = normalize(to_eye - 0.5 * normalize(frame.view_down.xyz) +
                          0.25 * normalize(frame.view_right.xyz));
    color = to_encoded(base.rgb * (0.22 + 0.68 * max(dot(facet, lamp), 0.0)));
  } else {
    color = style == style_lit ? lit_color(base.rgb, to_eye)
                               : to_encoded(min(base.rgb + surface.emissive, 1.0));
    float depth = eye_squared * frame.ambient.w * frame.ambient.w;
    float clear = 1.0 / (1.0 + depth * (1.0 + depth * (0.5 + 0.25 * depth)));
    color = mix(frame.horizon.rgb, color, clear);
    if (style == style_lit) color += dither(gl_FragCoord.xy);
  }
  result = vec4(color * alpha, alpha);
}
