// Each integer op on constants, which glslang does not fold when they are arguments.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

void Unary(uint x) {
  int s = int(x);
  Put(uvec4(-x, ~x, abs(s), sign(s)));
  Put(uvec4(bitCount(x), findLSB(x), findMSB(x), findMSB(s)));
  Put(uvec4(bitfieldReverse(x), floatBitsToUint(float(x)), floatBitsToUint(float(s)), bool(x)));
  Flush();
}

void Binary(uint x, uint y) {
  int s = int(x), t = int(y);
  Put(uvec4(x + y, x - y, x * y, x & y));
  Put(uvec4(x | y, x ^ y, x == y, x != y));
  Put(uvec4(x < y, x <= y, x > y, x >= y));
  Put(uvec4(s < t, s <= t, s > t, s >= t));
  Put(uvec4(min(x, y), max(x, y), min(s, t), max(s, t)));
  Put(uvec4(x << (y & 31), x >> (y & 31), s >> (y & 31), clamp(s, min(t, 7), max(t, 7))));
  Put(clamp(x, min(y, 7u), max(y, 7u)));
  if (y != 0) Put(uvec4(x / y, x % y, 0, 0));
  // Old versions of spirv-opt crash on a quotient that overflows, even in a dead branch.
  if (t != 0) Put(s / (t == -1 && x == 0x80000000u ? 1 : t));
  if (t > 0) Put((s & 0x7FFFFFFF) % t);
  Put(uvec4(x, y, 1, x) * uvec4(y, 3, x, x) - (uvec4(y) >> uvec4(0, 1, 16, 31)));
  Flush();
}

void Field(uint x, int offset, int count) {
  Put(uvec4(bitfieldExtract(x, offset, count), bitfieldExtract(int(x), offset, count),
            bitfieldInsert(x, 0x5A5A5A5Au, offset, count), bitfieldInsert(0u, x, offset, count)));
  Flush();
}

void Test(uvec4 u, vec4 f) {
  Unary(0);
  Unary(1);
  Unary(0x01000001u);
  Unary(0x01000003u);
  Unary(0x7FFFFFFFu);
  Unary(0x80000000u);
  Unary(0xFFFF1200u);
  Unary(0xFFFFFFFFu);

  Binary(0, 0);
  Binary(7, 0);
  Binary(7, 2);
  Binary(-7, 2);
  Binary(7, -2);
  Binary(-7, -2);
  Binary(1, 33);
  Binary(0x80000000u, 31);
  Binary(0x80000000u, -1);
  Binary(0x7FFFFFFFu, 0x80000000u);
  Binary(-1, -1);
  Binary(0xDEADBEEFu, 0x12345);

  Field(0xF0000000u, 28, 4);
  Field(0x87654321u, 0, 32);
  Field(0x87654321u, 32, 0);
  Field(0x87654321u, 4, 0);
  Field(0x876543A1u, 4, 4);
  Field(0x87654321u, 1, 31);

  Binary(u.x, u.y);
}
