#version 450
layout(vertices = 3) out;
layout(location = 0) in vec2 uv_in[];
layout(location = 0) out vec2 uv[];
layout(location = 1) patch out float width;

void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  uv[gl_InvocationID] = uv_in[gl_InvocationID];
  width = 1;
  gl_TessLevelOuter = float[](2, 3, 4, 0);
  gl_TessLevelInner[0] = 3;
}
