#version 450
layout(location = 0) in vec2 uv;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;
layout(binding = 1) uniform Material {
  vec4 palette[3];
  ivec2 hole;
  uint steps;
};
layout(binding = 2) uniform sampler2D pattern;

void main() {
  color = texture(pattern, uv);
  ivec2 cell = ivec2(uv * 16);
  if (cell == hole) discard;
  for (int at = 0; at < steps; ++at) {
    if (at > cell.y) break;
    color += palette[(cell.x + at) % 3];
  }
  weight = vec4(gl_FragCoord.xy / 16, 0.5, 0.25);
}
