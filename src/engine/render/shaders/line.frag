#version 450

layout(location = 0) in vec4 color;
layout(location = 1) in vec2 across;
layout(location = 0) out vec4 result;

void main() {
  float alpha = color.a * clamp((across.y - abs(across.x)) * gl_FragCoord.w, 0.0, 1.0);
  result = vec4(color.rgb * alpha, alpha);
}
