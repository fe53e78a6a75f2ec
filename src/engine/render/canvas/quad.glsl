// How the canvas's quads look. The renderer's shaders include this, and supply the bindings.
// The fragment stage first defines `bool quad_uses(float shading)` from Batch::shadings, since a
// processor that stands in for a graphics card runs every branch that is compiled in.

struct Quad {
  vec3 center;
  uint color;
  vec3 across;
  uint accent;
  vec3 down;
  uint style;
  uvec2 texels;
  uvec2 entity;
};

// What the vertex stage passes on, flat, beside the interpolated corner.
struct QuadLook {
  vec4 color;
  vec4 accent;
  vec4 texels;
  vec4 style;  // Shading, flash and glow. For a box: shading, nothing, width and height.
};

const float shading_smooth = 0.0;
const float shading_pixelated = 1.0;
const float shading_glyph = 2.0;
const float shading_rounded_box = 3.0;

// From (0, 0) at the top left to (1, 1), for a triangle strip of four vertices.
vec2 quad_corner(int vertex) { return vec2(vertex & 1, vertex >> 1); }

vec3 quad_position(Quad quad, vec2 corner) {
  return quad.center + (corner.x - 0.5) * quad.across + (corner.y - 0.5) * quad.down;
}

vec4 quad_unpack(uint bytes) {
  vec4 c = unpackUnorm4x8(bytes);
  return vec4(c.rgb * c.a, c.a);
}

QuadLook quad_look(Quad quad) {
  vec4 texels = vec4(quad.texels.x & 0xFFFFu, quad.texels.x >> 16, quad.texels.y & 0xFFFFu,
                     quad.texels.y >> 16);
  vec4 style = vec4(quad.style & 0xFFu, unpackUnorm4x8(quad.style).yz, 0.0);
  if (style.x == shading_rounded_box) style.zw = vec2(length(quad.across), length(quad.down));
  return QuadLook(quad_unpack(quad.color), quad_unpack(quad.accent), texels, style);
}

#ifdef QUAD_FRAGMENT
bool quad_is(QuadLook look, float shading) { return quad_uses(shading) && look.style.x == shading; }

vec4 quad_rounded_box(QuadLook look, vec2 corner) {
  vec3 shape = look.texels.xyz / 16.0;
  vec2 half_size = look.style.zw * 0.5 - shape.z;
  float radius = min(shape.x, min(half_size.x, half_size.y));
  vec2 q = abs(corner - 0.5) * look.style.zw - half_size + radius;
  float outside = length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - radius;
  float edge = max(shape.z, 0.5);
  float border = shape.y > 0.0 ? clamp(outside + shape.y + 0.5, 0.0, 1.0) : 0.0;
  vec4 color = look.accent * border + look.color * (1.0 - look.accent.a * border);
  return color * (1.0 - smoothstep(-edge, edge, outside));
}

// Premultiplied. For picking and outlines, discard where alpha is under 0.1.
vec4 quad_shade(QuadLook look, vec2 corner, sampler2D image) {
  vec2 texel = mix(look.texels.xy, look.texels.zw, corner);
  vec2 footprint = max(vec2(length(vec2(dFdx(texel.x), dFdy(texel.x))),
                            length(vec2(dFdx(texel.y), dFdy(texel.y)))), 1e-4);
  bool textured = quad_uses(shading_smooth) || quad_uses(shading_pixelated) || quad_uses(shading_glyph);
  if (!textured || quad_is(look, shading_rounded_box)) return quad_rounded_box(look, corner);

  float widest = max(footprint.x, footprint.y);
  float level = quad_is(look, shading_glyph) ? 0.0 : clamp(log2(widest), 0.0, 4.0);
  if (quad_is(look, shading_pixelated)) {
    // Blends only within one screen pixel of a texel's edge, so that it does not shimmer.
    vec2 seam = floor(texel + 0.5);
    texel = seam + clamp((texel - seam) / min(footprint, 1.0), -0.5, 0.5);
  }
  vec2 inset = min(vec2(0.5 * exp2(ceil(level))), (look.texels.zw - look.texels.xy) * 0.5);
  texel = clamp(texel, look.texels.xy + inset, look.texels.zw - inset);
  vec4 found = textureLod(image, texel / vec2(textureSize(image, 0)), level);

  if (quad_is(look, shading_glyph)) {
    // For a glyph, the flash byte holds how much the field changes from one texel to the next.
    float pixel = look.style.y * widest;
    float body = clamp((found.a - 0.5) / pixel + 0.5, 0.0, 1.0);
    float rim = clamp((found.a - 0.15) / pixel + 0.25, 0.0, 1.0) * step(0.02, found.a);
    return look.color * body + look.accent * rim * (1.0 - body);
  }
  vec3 color = mix(found.rgb * look.color.rgb, vec3(look.color.a), look.style.y);
  return vec4(color, look.color.a * (1.0 - look.style.z)) * found.a;
}
#endif
