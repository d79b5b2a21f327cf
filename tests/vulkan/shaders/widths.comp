// Conversions and arithmetic in 8, 16 and 64 bits, on inputs and on constants.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "common.glsl"

void PutLong(uint64_t x) { Put(unpack32(x).xyxy); }

void Integers(uint x, uint y) {
  // Narrowing and widening again is not the identity, and each extension has its own sign.
  Put(uvec4(uint8_t(x), int8_t(x), uint16_t(x), int16_t(x)));
  Put(uvec4(uint16_t(int8_t(x)), int16_t(uint8_t(x)), uint(uint64_t(x)), uint8_t(int64_t(int(x)))));
  int16_t a = int16_t(x), b = int16_t(y);
  Put(ivec4(a + b, a * b, a >> 3, uint16_t(a) >> 3));
  Put(ivec4(a < b, uint16_t(a) < uint16_t(b), min(a, b), abs(a)));
  Put(ivec4(a / 4s, -a, uint8_t(x) * uint8_t(y), int8_t(x) >> 7));
  Flush();

  uint64_t wide = pack64(uvec2(x, y));
  PutLong(wide * wide + uint64_t(x) * y);
  PutLong(uint64_t(int64_t(int(x))) ^ uint64_t(y));
  PutLong(wide << 33 | wide >> 40);
  PutLong((wide << 20) << 20);
  PutLong(uint64_t(int64_t(wide) >> 63));
  PutLong(wide / 0x100000000ul + wide % 1000003ul);
  PutLong(uint64_t(int64_t(wide) / -7l));
  PutLong(wide & 0xFFFFFFFFul);
  Put(ivec4(int64_t(wide) < 0l, wide > 0xFFFFFFFFul, unpack16(x).y, unpack8(y).z));
  Put(pack32(u16vec2(a, b).yx));
  Flush();
}

void Floats(uint x, uint y) {
  precise double third = double(x) / 3.0lf + double(int(y));
  PutLong(doubleBitsToUint64(third));
  Put(float(third));
  PutLong(uint64_t(int64_t(third)));
  precise float16_t small = float16_t(x % 2048) * 0.125hf + float16_t(y % 8);
  Put(float(small));
  Flush();
}

void Test(uvec4 u, vec4 f) {
  Integers(u.x, u.y);
  Integers(0x8000FF80u, 0xFFFF7FFFu);
  Integers(0x12348765u, 0x7FFFFF81u);
  Floats(u.z, u.w);
  Floats(0xFFFFFFFFu, 0x80000005u);
}
