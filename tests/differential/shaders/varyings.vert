#version 450
layout(constant_id = 2) const int extra = 3;
layout(set = 1, binding = 2) uniform Scene { mat4 view; layout(row_major) mat3 turn; vec4 lights[4]; };
layout(location = 0) in vec4 position;
layout(location = 3) in uvec2 indices;
layout(location = 0) out mat3 basis;
layout(location = 3) out Block { vec2 shade; flat uint number; } block;
layout(location = 6, component = 1) out vec2 rest;
out float gl_ClipDistance[2];

void main() {
  gl_Position = view * position;
  basis = turn * mat3(view);
  block.shade = vec2(pow(abs(position.x) + 1, 5), sin(position.y)) * lights[indices.x & 3].xy;
  block.number = indices.y * 10 + gl_VertexIndex + extra;
  rest = position.zw;
  gl_ClipDistance[0] = position.x;
  gl_ClipDistance[1] = -position.y;
}
