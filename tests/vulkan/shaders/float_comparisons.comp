// Comparisons with NaN, which is neither less, equal nor greater.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "exact_floats.glsl"
#include "common.glsl"

void Compare(float x, float y) {
  Put(ivec4(x < y, x <= y, x > y, x >= y));
  Put(ivec4(!(x < y), !(x <= y), !(x > y), !(x >= y)));
  Put(ivec4(x == y, x != y, !(x == y), !(x != y)));
  Put(ivec4(x < y || x >= y, x < y || x > y, x <= y && x >= y, -x < -y));
  Put(!(x < y) ? 7 : 9);
  Flush();
}

void Test(uvec4 u, vec4 f) {
  float infinity = uintBitsToFloat(0x7F800000u), nan = uintBitsToFloat(0x7FC00000u);
  Compare(f.x, f.y);
  Compare(1, f.z);
  Compare(f.z, 0);
  Compare(abs(f.w), 0);
  Compare(f.x, f.x);
  Compare(f.y, infinity);
  Compare(-infinity, f.y);
  Compare(f.z, nan);
  Compare(nan, nan);
  Compare(nan, 1);
  Compare(0, uintBitsToFloat(0x80000000u));
  Compare(-2, -1);
  Compare(infinity, infinity);
  Put(ivec4(isnan(f.x), isinf(f.x), isnan(-f.y), isinf(abs(f.y))));
  Put(ivec4(isnan(nan), isinf(nan), isnan(infinity), isinf(-infinity)));
}
