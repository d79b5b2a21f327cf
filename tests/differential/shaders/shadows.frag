#version 450
layout(binding = 0) uniform sampler2DShadow plain;
layout(binding = 1) uniform sampler2DArrayShadow layers;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 results[2];

void main() {
  results[0] = vec4(textureLod(plain, at.xyz, 0), textureLod(plain, at.wzy, 0), textureGather(layers, at.xyz, at.w).xw);
  results[1] = textureGather(plain, at.xy, at.z);
}
