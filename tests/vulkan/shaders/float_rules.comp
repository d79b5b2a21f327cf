// Float expressions whose obvious simplification is wrong for NaN, infinity or a signed zero.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "exact_floats.glsl"
#include "common.glsl"

void Test(uvec4 u, vec4 f) {
  float x = f.x, y = f.y, z = f.z, zero = 0, one = 1, minus_zero = uintBitsToFloat(0x80000000u);

  EXACT(x + zero) EXACT(x - zero) EXACT(zero - x) Flush();
  EXACT(x + minus_zero) EXACT(x - minus_zero) EXACT(minus_zero - x) Flush();
  EXACT(x * zero) EXACT(x * one) EXACT(x * -one) EXACT(x * 2) Flush();
  EXACT(x - x) EXACT(x + -x) EXACT(x + x) Flush();
  EXACT(x / one) EXACT(x / 4) EXACT(x / 3) EXACT(zero / x) EXACT(x / x) Flush();
  EXACT(-(x - y)) EXACT(-(x + y)) EXACT(-x + y) EXACT(x - -y) EXACT(-x - y) Flush();
  EXACT(-x * -y) EXACT(-(x * y)) EXACT(-(-x)) EXACT(-x * 3) Flush();
  EXACT((x + y) - y) EXACT((x + 1e8) - 1e8) EXACT((x + 0.1) + 0.2) Flush();
  EXACT((x * 4) * 0.25) EXACT((x * 0.1) * 0.7) EXACT(x * y + x * z) EXACT(x * y + z) Flush();
  EXACT(abs(-x)) EXACT(abs(abs(x))) EXACT(-abs(x)) EXACT(abs(x) * abs(x)) EXACT(abs(x * y)) Flush();
  EXACT(floor(floor(x))) EXACT(trunc(ceil(x))) EXACT(floor(-x)) EXACT(ceil(x + 0.5)) Flush();
  EXACT(fma(x, one, y)) EXACT(fma(x, zero, y)) EXACT(fma(x, y, zero)) Flush();

  // These are not the same as min, max or abs.
  EXACT(x < y ? x : y) EXACT(x > y ? x : y) EXACT(x < 0 ? -x : x) Flush();
  EXACT(x == 0 ? zero : x) EXACT(x == y ? x : y) EXACT(x != y ? x : y) Flush();

  // The rounding is 0 if the product is rounded first, and 2^-24 if it is fused.
  float a = uintBitsToFloat(0x3F800800u + u.x % 2);
  EXACT(a * a - uintBitsToFloat(0x3F801000u)) Flush();

  precise vec4 lanes = f * vec4(1, 0, 1, -1) + vec4(minus_zero, 0, 0, minus_zero);
  Put(lanes);
}
