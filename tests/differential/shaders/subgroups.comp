#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uvec4 data[]; };

void main() {
  const uint first = gl_GlobalInvocationID.x * 5;
  const uint own = data[first].x;
  const uvec4 odd = subgroupBallot((own & 1) != 0);
  data[first] = uvec4(subgroupAdd(own), subgroupExclusiveMax(own), subgroupInclusiveXor(own), subgroupBroadcastFirst(own));
  data[first + 1] = uvec4(odd.x, subgroupBallotExclusiveBitCount(odd), subgroupAny(own == 2), subgroupAllEqual(own > 7));
  data[first + 2] = uvec4(subgroupShuffleXor(own, 1), subgroupShuffleUp(own, 2), subgroupQuadSwapVertical(own), subgroupQuadBroadcast(own, 3));
  uvec4 wide;
  umulExtended(own * 0x3456789Bu, 0xFEDCBA98u, wide.x, wide.y);
  wide.z = uaddCarry(wide.x, wide.y, wide.w);
  data[first + 4] = wide;
  if (own > 1) data[first + 3] = uvec4(subgroupElect(), subgroupMin(own), subgroupInclusiveMul(own), gl_SubgroupLtMask.x);
}
