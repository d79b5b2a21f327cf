// Small and hinted loops, with trip counts that are easy to get wrong.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

uint FirstSet(uint bits) {
  [[unroll]] for (uint i = 0; i < 5; ++i) {
    if ((bits >> i & 1) != 0) return i;
  }
  return 99;
}

void Test(uvec4 u, vec4 f) {
  for (int i = 0; i < 0; ++i) Put(u.x);
  for (int i = 0; i <= 0; ++i) Put(u.y);
  for (int i = 3; i >= -1; --i) Put(u.z + i);
  for (int i = 0; i < 7; i += 3) Put(u.w * i);
  for (int i = 8; i != 0; i -= 2) Put(u.x ^ i);
  for (uint i = 1; i < 40; i *= 3) Put(u.y + i);
  for (uint i = 16; i > 0; i >>= 1) Put(u.z & i);
  Flush();

  // Counters that wrap, or whose sign matters.
  for (uint i = 2; i < 5; --i) Put(u.x + i);
  for (uint i = 0xFFFFFFFEu; i != 2; ++i) Put(u.y + i);
  for (uint i = 0xFFFFFFFFu; i > 0xFFFFFFFCu; --i) Put(u.z + i);
  for (uint i = 0x7FFFFFFEu; i < 0x80000002u; ++i) Put(u.w + i);
  for (float t = 0.0; t < 1.0; t += 0.3) Put(floatBitsToUint(t) + u.x);
  Flush();

  // The counter changes in the body, or is read after the loop.
  int i;
  for (i = 0; i < 6; ++i) {
    if ((u.x >> i & 1) != 0) ++i;
    Put(i);
  }
  Put(i);
  for (i = 0; i < 4; ++i) {
    if (u.y % 6 == i) break;
  }
  Put(i);
  i = 0;
  while (i++ < 3) Put(i + u.z);
  Put(i);
  do Put(i * u.w); while (--i > 1);
  Put(i);
  Flush();

  uint sum = 0;
  [[unroll]] for (int row = 0; row < 4; ++row) {
    if ((u.x >> row & 1) != 0) continue;
    [[unroll]] for (int column = 0; column <= row; ++column) {
      if (u[column] % 5 == 0) break;
      sum = sum * 3 + u[row] + column;
    }
    if (sum % 7 == 0) break;
  }
  Put(sum);
  Put(FirstSet(u.y));
  Flush();

  // A hint does not make a count known, and the opposite hint changes nothing either.
  [[unroll]] for (uint k = 0; k < u.z % 5; ++k) Put(k);
  [[dont_unroll]] for (uint k = 0; k < 3; ++k) Put(u[k]);
  uint window[4] = {1, 2, 3, 4};
  [[unroll]] for (int k = 0; k < 21; ++k) window[k % 4] += window[(k + 3) % 4] ^ u[k / 6];
  Put(uvec4(window[0], window[1], window[2], window[3]));
  Flush();

  // Each round has a fresh array, and the two counters swap.
  for (int a = 0, b = 3; a + b < 8; ++b) {
    uint fresh[3] = {7, 8, 9};
    fresh[u.w % 3] += a;
    Put(fresh[u.x % 3]);
    int t = a;
    a = b;
    b = t;
  }
}
