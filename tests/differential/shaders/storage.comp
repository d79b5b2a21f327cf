#version 450
layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = 0, rgba32f) uniform writeonly image2DArray colours;
layout(binding = 1, r32ui) uniform uimage2D counts;
layout(binding = 2) uniform isamplerBuffer texels;
layout(binding = 3) buffer Data { uvec4 data[]; };
shared uint exchange[8];

void main() {
  const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  const uint index = gl_WorkGroupID.x * 8 + gl_LocalInvocationIndex;
  exchange[gl_LocalInvocationIndex] = data[index].x * 0x3456789Bu;
  barrier();
  data[index] = uvec4(exchange[7 - gl_LocalInvocationIndex], gl_NumWorkGroups);
  imageStore(colours, ivec3(at, 1), vec4(texelFetch(texels, at.x)) + imageSize(colours).xyzz);
  imageAtomicAdd(counts, at / 2, index);
}
