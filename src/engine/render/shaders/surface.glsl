// From mesh.vert to mesh.frag. VARYING is `out` or `in`.
layout(location = 0) VARYING Surface {
  vec3 to_eye;
  vec3 normal;
  vec2 uv;
  vec4 color;
  vec3 in_light;
  flat vec3 emissive;
  flat vec2 finish;  // metallic, roughness
  vec3 position;
} surface;

const int style_lit = 0;
const int style_unlit = 1;
const int style_faceted = 2;
const int style_wire = 3;
