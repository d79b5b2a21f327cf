#version 450
layout(local_size_x = 16) in;
layout(binding = 0, rgba32f) uniform writeonly image2D pattern;
shared int squares[16];

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  squares[at.x] = at.x * at.x;
  barrier();
  imageStore(pattern, at, vec4(squares[15 - at.x], (at.y - 8) / 3, at.x ^ at.y, 1));
}
