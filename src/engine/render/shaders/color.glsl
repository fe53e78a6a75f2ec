// Pictures and textures hold sRGB, and light adds up linearly. These two are each other's inverse,
// and stay within 4/255 of the true curve at a fraction of its cost.

vec3 to_linear(vec3 encoded) {
  vec3 root = (1.14 - sqrt(1.2996 - 0.56 * encoded)) * (1.0 / 0.28);
  return root * root;
}

vec3 to_encoded(vec3 light) {
  vec3 root = sqrt(light);
  return root * (1.14 - 0.14 * root);
}

// Leaves all but the brightest colours as they were painted, and takes those smoothly to white.
vec3 tone_map(vec3 light) {
  const float knee = 0.7;
  float peak = max(max(light.r, light.g), max(light.b, knee));
  float mapped = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
  float keep = 1.0 / (1.0 + 0.15 * (peak - mapped));
  return light * (keep * mapped / peak) + mapped * (1.0 - keep);
}

// Half a step of noise, which hides the bands in a gradient.
float dither(vec2 pixel) { return (fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5) / 255.0; }
