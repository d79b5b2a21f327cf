// Loads and stores that may meet, through one binding or through two that share their memory.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#include "common.glsl"

struct Record {
  uvec4 head;
  uint list[8];
  uvec2 pair[2];
};

// 20 is Aliased, for which GLSL has no word.
layout(binding = 2) spirv_decorate(20) buffer Words { uint words[]; };
layout(binding = 3) spirv_decorate(20) buffer Records { Record records[]; };

void Test(uvec4 u, vec4 f) {
  uint id = gl_GlobalInvocationID.x, base = id * 16;
  uint i = base + u.x % 4, j = base + u.y % 4;

  // Two indices that differ as values may be equal.
  uint old = words[i];
  words[j] = u.z;
  Put(old);
  Put(words[i]);
  words[i] = 1;
  words[j] = 2;
  Put(words[i]);
  words[j] = old;
  words[i] = old;
  Flush();

  // The first store is not dead, and the last is not redundant.
  words[i] = 10;
  Put(words[j]);
  words[i] = 11;
  old = words[base + 2];
  words[j] = 12;
  words[base + 2] = old;
  Put(words[j]);
  Flush();

  old = records[id].head.y;
  words[i] = u.w;
  Put(old + records[id].head.y);
  records[id].list[u.z % 8] = 20;
  Put(words[base + 6]);
  records[id].list[u.z % 8] = 21;
  Flush();

  // Wholes and their parts.
  records[id].head = u;
  records[id].head.z = 30;
  Put(records[id].head);
  records[id].head[u.x % 4] = 31;
  Put(records[id].head.z);
  Record snapshot = records[id];
  records[id].pair[1] = u.xy;
  records[id].list[2] = 32;
  Put(snapshot.pair[u.y % 2].x + snapshot.list[u.z % 8]);
  snapshot.list[0] = 33;
  if (u.w % 2 == 0) records[id] = snapshot;
  Put(records[id].pair[1].y);
  Flush();

  // A store in one arm, or later in a loop, changes what a load sees.
  old = words[i];
  if (u.z % 2 == 0) words[i] = old + 1;
  Put(words[i]);
  for (uint round = 0; round < u.w % 5; ++round) {
    Put(words[i]);
    words[i] = 40;
    if (round == u.x % 4) break;
    words[i] = round;
  }
  Put(words[i]);
  Flush();

  words[j] = 50;
  atomicAdd(words[i], 1);
  Put(words[j]);
  Put(atomicAdd(words[i], 2) + atomicAdd(words[i], 2));
  Put(atomicCompSwap(words[j], 50, 51));
  Put(words.length() + records.length());

  // A return may come between a store and the one that would overwrite it.
  words[base + 15] = 60;
  if (u.x % 2 == 0) return;
  words[base + 15] = 61;
}
