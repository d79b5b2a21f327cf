#version 450
layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform sampler3D volume;
layout(binding = 3) uniform samplerCube cube;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 results[8];

void main() {
  results[0] = texture(plain, at.xy * 3 - 1);
  results[1] = textureLodOffset(plain, at.xy, 1, ivec2(-2, 3));
  results[2] = textureGather(plain, at.zw, 2);
  results[3] = textureLod(layers, vec3(at.xy, at.z * 4), 2);
  results[4] = textureGrad(volume, at.xyz, vec3(0.125, 0, 0), vec3(0, 0.125, 0));
  results[5] = texture(cube, normalize(at.xyz - 0.5), 2);
  results[6] = textureProjLod(plain, vec3(at.xy, 2), 0);
  results[7] = texelFetch(plain, ivec2(gl_FragCoord.xy), 0) + vec4(textureSize(layers, 0), textureQueryLevels(plain));
}
