#version 450
#define VARYING out
#include "color.glsl"
#include "frame.glsl"
#include "instance.glsl"
#include "surface.glsl"

layout(location = 1) in vec3 normal;
layout(location = 3) in vec4 vertex_color;
layout(location = 7) in vec4 tint;
layout(location = 8) in vec4 emissive;
layout(location = 9) in vec4 finish;

void main() {
  vec4 world = world_position();
  gl_Position = draw.to_clip * world;
  surface.position = world.xyz;
  surface.to_eye = frame.eye.xyz - world.xyz * frame.eye.w;
  surface.uv = uv * tiling;
  surface.color = vec4(to_linear(tint.rgb), tint.a) * vertex_color * draw.color;
  surface.emissive = to_linear(emissive.rgb) * (emissive.a * emissive.a * 16.0) + draw.emissive.rgb;
  surface.finish = mix(finish.xy, draw.surface.xy, finish.z);

  // The cofactors keep a normal upright under any scale.
  mat3 cofactors = mat3(cross(row_y.xyz, row_z.xyz), cross(row_z.xyz, row_x.xyz),
                        cross(row_x.xyz, row_y.xyz));
  vec3 turned = normal * cofactors * (dot(row_x.xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0);
  surface.normal = turned * inversesqrt(max(dot(turned, turned), 1e-30));
  surface.in_light = (frame.to_light * world).xyz;
}
