#version 450
layout(triangles, equal_spacing, cw) in;
layout(location = 0) in vec2 uv_in[];
layout(location = 1) patch in float width;
layout(location = 0) out vec2 uv;

// Mirrors the picture.
void main() {
  gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
  uv = mat3x2(uv_in[0], uv_in[1], uv_in[2]) * gl_TessCoord;
  uv.x = width - uv.x;
}
