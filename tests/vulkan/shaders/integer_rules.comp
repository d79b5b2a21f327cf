// Integer expressions that invite an algebraic rule, right or wrong.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void Test(uvec4 u, vec4 f) {
  uint x = u.x, y = u.y, zero = 0, one = 1, all = ~0u;
  int s = int(u.z), t = int(u.w);

  Put(uvec4(x + zero, zero - x, x - x, x - zero));
  Put(uvec4(x * zero, x * one, x * all, x * 8));
  Put(uvec4(x & zero, x & all, x | zero, x | all));
  Put(uvec4(x ^ x, x ^ all, x & ~x, x | ~x));
  Put(uvec4(~~x, -(-x), ~(-x), -(~x)));
  Put(uvec4((x + y) - y, (x - y) - x, x - (x - y), -(x - y)));
  Put(uvec4(x + -y, x - -y, -x * -y, (x ^ y) ^ x));
  Put(uvec4(x & (x | y), x | (x & y), ~x & ~y, (x & y) | (x & ~y)));
  Flush();

  Put(uvec4((x + 5) + 0xFFFFFFFEu, (x - 5) + 3, 5 - (x + 3), 5 - (3 - x)));
  Put(uvec4((x * 3) * 0x80000001u, (x + 1) * 4, (x * 6) / 3, (x / 3) * 3));
  Put(uvec4((x & 0xFF0) & 0x0FF, (x | 0xF0) & 0x3C, (x & 0xF0) | 0x3C, (x ^ 6) ^ 3));
  Put(uvec4(x / one, x % one, x / 16, x % 16));
  Put(uvec4(x / 0x80000000u, x % 0x80000000u, x / all, (x / 0x10000) / 0x10000));
  Flush();

  // A signed quotient rounds toward zero, and so is no shift.
  Put(ivec4(s / 1, s / 2, s / 16, s / -4));
  Put(ivec4(s / (-2147483647 - 1), (s & 0x7FFFFFFF) % 8, (s * 4) / 4, -s / 2));
  Put(ivec4(abs(-s), abs(abs(s)), -abs(s), sign(-s)));
  Put(abs(s) >= 0);
  Flush();

  // Two shifts that are each in range may add up to one that is not.
  Put(uvec4(x << zero, (x << 20) << 20, (x >> 20) >> 12, (x << 3) << 4));
  Put(uvec4((x << 8) >> 8, (x >> 8) << 8, (x << 4) >> 9, zero << (y & 31)));
  Put(ivec4((s >> 20) >> 20, (s << 24) >> 24, int(uint(s >> 4) >> 4), int(x >> 4) >> 4));
  Put(uvec4((x >> 24) & 0xFF, (s >> 24) & 0xFF, (x >> 23) & 0xFF, (x << 8) & 0xFF));
  Put(uvec4(x << (y & 31), x >> (y & 15), -1 >> (y & 31), all >> (y & 31)));
  Put(uvec4(bitfieldExtract(x, 0, 32), bitfieldExtract(x, 5, 0), bitfieldExtract(x, 24, 8), bitfieldExtract(s, 0, 8)));
  Put(uvec4(bitfieldInsert(x, y, 0, 32), bitfieldInsert(x, y, 7, 0), bitfieldInsert(zero, y, 4, 8), bitfieldReverse(bitfieldReverse(x))));
  Flush();

  // The same bits compare differently with a sign.
  Put(ivec4(x < y, int(x) < int(y), x >= y, y > x));
  Put(ivec4(x < zero, x >= zero, x > zero, x <= zero));
  Put(ivec4(x <= all, x > all, int(x) <= int(all), x < one));
  Put(ivec4(x == x, x < x, s <= s, s != s));
  Put(ivec4(!(s < t), !(x <= y), 5 < s, 5u >= x));
  Put(ivec4(x + 1 > x, s + 1 > s, s - t < 0, x - y == 0));
  Put(ivec4(x + 3 == 2, x + 3 < 2, x * 2 == 2, -s < 0));
  Put(ivec4((x & 4) == 4, (x & 4) != 0, (x & 6) == 4, (x | 1) == 0));
  Flush();

  Put(uvec4(min(x, zero), max(x, zero), min(x, all), max(x, x)));
  Put(ivec4(min(s, 0), max(s, -1), min(max(s, -3), 7), max(min(s, -3), 7)));
  Put(uvec4(min(x, y), min(int(x), int(y)), min(uint(max(s, 0)), 9u), clamp(x, 2u, 0x80000005u)));
  bool p = x < y;
  Put(uvec4(p ? one : zero, (p ? all : zero) & u.z, uint(uint(p) != 0), uint((p ? 2 : 3) == 3)));
  Put(uvec4(p ? x : y, x == y ? x : y, x != 0 ? x : zero, (p ? 4 : 6) + 1));
  Flush();

  // A round trip through a float loses low bits.
  // Without the sums, lavapipe skips the round trip.
  precise vec2 rounded = vec2(float(x >> 1), float(s >> 1)) + vec2(0.25, 0.25);
  Put(uvec4(uint(rounded.x), int(rounded.y), floatBitsToUint(float(x)), floatBitsToUint(float(int(x)))));
}
