// Instructions that other producers emit and GLSL has no word for, on inputs and on constants.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "exact_floats.glsl"
#include "common.glsl"

spirv_instruction(set = "GLSL.std.450", id = 79) float NMin(float x, float y);
spirv_instruction(set = "GLSL.std.450", id = 80) float NMax(float x, float y);
spirv_instruction(set = "GLSL.std.450", id = 81) float NClamp(float x, float low, float high);
spirv_instruction(id = 116) float QuantizeToF16(float x);
spirv_instruction(id = 181) bool UnorderedEqual(float x, float y);
spirv_instruction(id = 182) bool OrderedNotEqual(float x, float y);
spirv_instruction(id = 185) bool UnorderedLess(float x, float y);
spirv_instruction(id = 187) bool UnorderedGreater(float x, float y);
spirv_instruction(id = 189) bool UnorderedLessEqual(float x, float y);
spirv_instruction(id = 191) bool UnorderedGreaterEqual(float x, float y);
spirv_instruction(id = 138) int SRem(int x, int y);

// Ops that read an operand with the sign that its type lacks.
spirv_instruction(id = 135) uint SDiv(uint x, uint y);
spirv_instruction(id = 177) bool SLess(uint x, uint y);
spirv_instruction(id = 176) bool ULess(int x, int y);
spirv_instruction(id = 194) int ShiftLogical(int x, int count);
spirv_instruction(id = 195) uint ShiftArithmetic(uint x, int count);
spirv_instruction(id = 128) int MixedAdd(uint x, int y);
spirv_instruction(id = 111) float SignedToFloat(uint x);

void Floats(float x, float y) {
  // Which of two zeros wins is the device's choice.
  Put(abs(vec4(NMin(x, y), NMax(x, y), NClamp(x, 0, 1), NMin(NMax(y, 0), 1))));
  Put(ivec4(UnorderedEqual(x, y), OrderedNotEqual(x, y), UnorderedLess(x, y), UnorderedGreater(x, y)));
  Put(ivec4(UnorderedLessEqual(x, y), UnorderedGreaterEqual(x, y), !UnorderedLess(x, y), !OrderedNotEqual(x, y)));
  Flush();
}

void Integers(uint x, int y) {
  Put(uvec4(SDiv(x, 4), SLess(x, 3), ULess(y, 3), MixedAdd(x, y)));
  Put(uvec4(ShiftLogical(y, 7), ShiftArithmetic(x, 7), SRem(y & 0x7FFFFFFF, 8), SRem(y & 0x7FFFFFFF, 7)));
  Put(vec4(SignedToFloat(x), QuantizeToF16(float(x % 2048) * 64), 0, 0));
  Flush();
}

void Test(uvec4 u, vec4 f) {
  float nan = uintBitsToFloat(0x7FC00000u);
  Floats(f.x, f.y);
  Floats(f.z, f.z);
  Floats(f.w, nan);
  Floats(nan, 2);
  Floats(2, nan);
  Floats(-3, 2);
  Floats(0.5, 0.5);
  Integers(u.x, int(u.y));
  Integers(0xFFFFFF01u, -77);
  Integers(0x7FF, 77);
}
