// Shared memory, barriers, atomics and subgroups: what other invocations do between two accesses.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#include "common.glsl"

shared uint slots[64];
shared uint total;
shared int lowest;
shared uint highest;

void Wait() { barrier(); }

void Test(uvec4 u, vec4 f) {
  uint me = gl_LocalInvocationID.x, next = (me + 1) % 64;

  // A store that its own invocation overwrites unread, and a load that its own invocation does not disturb.
  slots[me] = u.x;
  barrier();
  Put(slots[next]);
  barrier();
  slots[me] = u.y;
  Wait();
  Put(slots[next]);
  Wait();
  slots[next] = u.z;
  barrier();
  Put(slots[me]);
  barrier();
  Flush();

  for (uint step = 32; step > 0; step /= 2) {
    if (me < step) slots[me] += slots[me + step];
    barrier();
  }
  Put(slots[0]);
  Flush();

  if (me == 0) {
    total = highest = 0;
    lowest = 0;
  }
  barrier();
  Put(total);
  barrier();
  atomicAdd(total, u.x);
  atomicAdd(total, u.x);
  atomicMin(lowest, int(u.y) >> 4);
  atomicMax(highest, u.z - me);
  barrier();
  Put(uvec4(total, lowest, highest, 0));
  Flush();

  // The same subgroup op gives another result where other lanes are active.
  uint everyone = subgroupAdd(u.x);
  uvec4 voters = subgroupBallot(true);
  if (u.y % 2 == 0) {
    Put(everyone);
    Put(subgroupAdd(u.x));
    Put(voters.x ^ subgroupBallot(true).x);
  }
  uint some = 0;
  [[flatten]] if (u.z % 3 == 0) some = subgroupMax(u.w);
  Put(some);
  uint first = subgroupBroadcastFirst(u.w);
  Put(u.x % 2 == 0 ? first : u.w);
}
