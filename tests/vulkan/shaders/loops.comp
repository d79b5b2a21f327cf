// Loops, and every way of leaving one.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

int Search(uint bits, uint limit) {
  for (int i = 0; i < 6; ++i) {
    if ((bits >> i & 1) == 0) continue;
    for (int j = i; j < 7; ++j) {
      if (j == limit) break;
      if ((bits >> (j + 8) & 3) == 3) return i * 8 + j;
      Put(j);
    }
    if (i > limit) return -2;
  }
  return -1;
}

bool Step(inout uint x) {
  x = x / 3;
  return x % 5 != 0;
}

uint Forever(uint x) {
  for (;;) {
    if (x < 10) return x;
    x = x % 2 == 0 ? x / 2 : x / 7;
  }
}

void Test(uvec4 u, vec4 f) {
  Put(Search(u.x, u.y % 8));
  for (uint k = 0; k < u.z % 4; ++k) {
    if (Search(u.w >> k, k + 2) < 0) continue;
    Put(k);
  }
  Flush();

  // Parameters that are swapped and rotated must be copied in parallel.
  uint a = u.x, b = u.y, c = u.z;
  for (uint i = 0; i < u.w % 7; ++i) {
    uint t = a;
    a = b;
    b = c;
    c = t;
  }
  Put(uvec4(a, b, c, 0));
  Flush();

  // What is read after the loop is the value of the round before the last.
  uint previous = 77, current = u.x % 100;
  do {
    previous = current;
    current += 13;
    if (current % 3 == 0) continue;
    Put(current);
  } while (current < 90);
  Put(previous);
  Flush();

  // Calls and short circuits in the condition and in the continuing part.
  uint x = u.y, rounds = 0;
  for (; x > 4 && (Step(x) || rounds < 2); rounds += Step(x) ? 1 : 2) {
    if (x % 4 == 1) continue;
    Put(x);
  }
  Put(rounds);
  Put(Forever(u.z));
  Flush();

  // Loops that never run, never repeat, or only compute what they were given.
  uint kept = u.x;
  while (false) kept = 0;
  do {
    if (u.y % 2 == 0) break;
    kept += 5;
    if (u.z % 2 == 0) continue;
    kept *= 3;
  } while (false);
  for (uint i = 0; i < u.w % 3; ++i) kept = kept;
  for (uint i = 0; i < u.w % 3; ++i) {
    kept ^= 0x55;
    break;
  }
  Put(kept);
  Flush();

  // A value that is first set inside a loop, and a flag that changes after the first round.
  uint last = 9;
  bool first = true;
  for (uint i = u.x % 5; i < 4; ++i) {
    if (!first) Put(last);
    if (i != u.y % 4) last = i * u.z;
    first = false;
  }
  Put(last);
  Put(first);
  Flush();

  for (uint i = 0; i < 3 + u.x % 2; ++i) {
    uint j = 0;
    while (true) {
      if (++j > 3) break;
      if (i * j == u.y % 16 + 2) return;
      Put(i + j);
    }
  }
  Put(0xD0u);
}
