#version 450
layout(location = 0) in vec2 position;
layout(location = 2) in vec2 corner;
layout(location = 0) out vec2 uv;
layout(binding = 0) uniform Camera { mat4 transform; };

void main() {
  gl_Position = transform * vec4(position, 0, 1);
  uv = corner;
}
