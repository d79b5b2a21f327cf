#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec2 uv_in[];
layout(location = 0) out vec2 uv;

// Transposes the picture.
void main() {
  for (int vertex = 0; vertex < 3; ++vertex) {
    gl_Position = gl_in[vertex].gl_Position;
    uv = uv_in[vertex].yx;
    EmitVertex();
  }
}
