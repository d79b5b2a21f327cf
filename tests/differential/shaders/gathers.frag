#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec4 at;
layout(location = 1) flat in ivec2 offset;
layout(location = 0) out vec4 results[3];

void main() {
  results[0] = textureGatherOffset(image, at.xy, offset - 9);
  results[1] = textureGatherOffsets(image, at.zw, ivec2[](ivec2(1, 2), ivec2(-3, 0), ivec2(12, -1), ivec2(0, 5)), 1);
  results[2] = clamp(at.wzyx * 4 - 2, 0, 1);
}
