// Each float op whose result is fully specified, on constants.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "exact_floats.glsl"
#include "common.glsl"

void Unary(float x) {
  EXACT(-x) EXACT(floor(x)) EXACT(ceil(x)) EXACT(trunc(x)) EXACT(roundEven(x))
  // lavapipe 22.3 folds abs(-0) to -0.
  if (floatBitsToUint(x) != 0x80000000u) EXACT(abs(x))
  if (abs(x) < 2e9) {
    EXACT(fract(x))
    Put(int(x));
  }
  if (x > -1 && x < 4e9) Put(uint(x));
  if (abs(x) > 0) EXACT(sign(x))
  Flush();
}

void Binary(float x, float y) {
  EXACT(x + y) EXACT(x - y) EXACT(x * y) EXACT(x / y)
  // Which zero, or whether a NaN, wins is the device's choice.
  if (x < y || x > y) {
    EXACT(min(x, y)) EXACT(max(x, y)) EXACT(step(x, y)) EXACT(clamp(1.5, min(x, y), max(x, y)))
  }
  precise vec2 scaled = vec2(x, y) * y - vec2(1, x);
  Put(scaled.xyxy);
  Flush();
}

void Test(uvec4 u, vec4 f) {
  float infinity = uintBitsToFloat(0x7F800000u), nan = uintBitsToFloat(0x7FC00000u);
  float minus_zero = uintBitsToFloat(0x80000000u);
  Unary(0);
  Unary(minus_zero);
  Unary(0.5);
  Unary(-0.5);
  Unary(0.49999997);
  Unary(1.5);
  Unary(2.5);
  Unary(-2.75);
  Unary(8388607.5);
  Unary(3e9);
  Unary(-infinity);
  Unary(nan);

  Binary(1, 1);
  Binary(1, 3);
  Binary(0.1, -0.7);
  Binary(0, minus_zero);
  Binary(minus_zero, minus_zero);
  Binary(-1, 0);
  Binary(16777216, 1);
  Binary(16777218, 1);
  Binary(3e38, 3e38);
  Binary(infinity, infinity);
  Binary(0, infinity);
  Binary(nan, 2);

  vec4 known = vec4(0.25, -1, 2, 16);
  // lavapipe 22.3 lets the sign of a byte of packSnorm4x8 spill into the higher ones, so the negative one is last.
  Put(uvec4(packUnorm4x8(known), packSnorm4x8(known.xzwy), packUnorm2x16(known.xz), packSnorm2x16(known.yx)));
  Put(packHalf2x16(known.yw));
  uint word = 0x80FF007Fu, halves = 0xFC003555u;
  Put(vec4(unpackUnorm4x8(word).yz, unpackSnorm4x8(word).xw));
  // lavapipe 22.3 folds the upper half to 0.
  Put(vec2(unpackHalf2x16(halves).x, unpackHalf2x16(halves >> 16).x).xyxy);
  Put(vec4(sqrt(known.w), ldexp(known.z, -3), dot(known, known.wzyx), mod(known.y, known.w)));
  Put(vec4(cross(known.xyz, known.wzx), mix(known.z, known.w, known.x)));
  Put(vec4(fma(known.x, known.z, known.w), length(known.xxxx), inversesqrt(known.w), exp2(known.z)));
  Flush();

  Binary(f.x, f.y);
}
