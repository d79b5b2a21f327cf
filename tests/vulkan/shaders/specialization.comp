// Specialization constants. The test sets each to something other than its default.
#version 450
#extension GL_GOOGLE_include_directive : require
#define OWN_WORKGROUP_SIZE
#include "common.glsl"

layout(constant_id = 0) const int kCount = 2;
layout(constant_id = 1) const bool kEnabled = true;
layout(constant_id = 2) const float kScale = 1.0;
layout(local_size_x_id = 3) in;
layout(constant_id = 9) const uint kLeftAlone = 6;

const int kTwice = kCount * 2 + 1;
const bool kMany = kCount > 3 && !kEnabled;
const ivec2 kPair = ivec2(kCount, 7);

shared uint sized[gl_WorkGroupSize.x];

void Test(uvec4 u, vec4 f) {
  Put(ivec4(kCount, kTwice, kPair.yx));
  Put(uvec4(u.x * kCount, u.y / kCount, kLeftAlone, gl_WorkGroupSize.x));
  Put(float(u.x % 64) * kScale);
  Put(kMany ? u.z : u.w);
  if (kEnabled) Put(1u); else Put(u.y);
  switch (kCount) {
    case 2: Put(20u); break;
    case 5: Put(50u); break;
  }
  Flush();

  uint list[kTwice];
  [[unroll]] for (int i = 0; i < kTwice; ++i) list[i] = u.x + i;
  list[kCount] = 0;
  list[0] += 1;
  Put(list[u.y % list.length()] + list[kCount] + list[0]);
  uint fixed_size[6] = {1, 2, 3, 4, 5, 6};
  fixed_size[kCount] = u.z;
  Put(fixed_size[2] + fixed_size[5]);
  Put(u[kCount - 2]);
  Flush();

  sized[gl_LocalInvocationID.x] = u.w;
  barrier();
  Put(sized[gl_WorkGroupSize.x - 1 - gl_LocalInvocationID.x]);
}
