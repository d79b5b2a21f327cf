// The shader, the builder, uses, and software floats.
#include <irpass/ir/builder.h>
#include <irpass/ir/soft_float.h>
#include <irpass/ir/text.h>
#include <irpass/ir/uses.h>
#include <irpass/ir/validate.h>

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "support/must.h"

namespace irpass::test {
namespace {

// Against text that may be laid out in any way.
void ExpectShader(const Shader& shader, std::string_view text) {
  ASSERT_EQ(Validate(shader).value_or(Violation()).message, "");
  Shader expected;
  Must(Parse(text, expected));
  EXPECT_EQ(Print(shader), Print(expected));
}

std::vector<Value> ParseCode(std::string_view text, Shader& shader) {
  Must(Parse(text, shader));
  std::vector<Value> code;
  for (const Value value : shader.Code()) code.push_back(value);
  return code;
}

TEST(Builder, InfersTypesAndClosesArms) {
  Shader shader;
  Builder b(shader);
  const Value input = b.Variable(Storage::kInput, shader.ArrayType(kS32.WithLanes(2), 3));
  const Value function = b.OpenFunction(kF32);
  const Value x = b.AddParam(function, kF32);
  const Value lane = b.Extract(b.Load(b.Access(input, shader.Int(2))), 1);
  b.SetFlags(Flags::kPrecise);
  const Value negative = b.SLt(lane, shader.Int(0));
  b.If(negative, [&] { b.Kill(); });
  b.Return(b.If(negative, [&] { return b.FMul(x, shader.Float(kF32, 0.5)); }, [&] { return b.SToF(kF32, lane); }));
  ExpectShader(shader, R"(
    %0 = var input array<s32x2, 3>
    function(%1: f32) -> f32 {
      %2 = access ptr<input, s32x2> %0, 2
      %3 = load i32x2 %2
      %4 = extract i32 %3, 1
      %5 = slt bool %4, 0
      if %5 { kill }
      if %5 -> (%6: f32) {
        %7 = fmul precise f32 %1, 0.5
        yield %7
      } else {
        %8 = stof precise f32 %4
        yield %8
      }
      return %6
    })");
}

TEST(Builder, BuildsLoopsAndSwitches) {
  Shader shader;
  Builder b(shader);
  b.OpenFunction(kI32);
  const Value loop = b.OpenLoop();
  const Value counter = b.AddParam(loop, kI32, shader.Int(0));
  const Value result = b.AddParam(shader.EndOf(loop), kI32);
  const Value choice = b.OpenSwitch(counter);
  const Value last = shader.InsertCase(choice, std::array{shader.Int(9)});
  b.MoveIntoArm(last);
  b.Break(loop, std::array{counter});
  b.MoveIntoArm(shader.InsertCase(last, {}));
  b.Break(choice);
  b.MoveAfter(shader.EndOf(choice));
  b.Jump(loop, std::array{b.IAdd(counter, shader.Int(1))});
  b.MoveAfter(shader.EndOf(loop));
  b.Return(result);
  ExpectShader(shader, R"(
    function -> i32 {
      ^0: loop (%0: i32 = 0) -> (%1: i32) {
        switch %0 {
        case 9: break ^0 %0
        default: break
        }
        %2 = iadd i32 %0, 1
        continue %2
      }
      return %1
    })");
}

TEST(Shader, InternsConstantsAndTypesButNotStructs) {
  Shader shader;
  std::vector<Value> constants(1000);
  for (uint32_t number = 0; number < 1000; ++number) constants[number] = shader.Int(number);
  for (uint32_t number = 0; number < 1000; ++number) ASSERT_EQ(shader.Int(number), constants[number]);
  EXPECT_EQ(shader.Constant(kI8, 0x1FF), shader.Constant(kI8, 0xFF));
  EXPECT_NE(shader.Float(kF32, 0.0), shader.Float(kF32, -0.0));
  EXPECT_EQ(shader.Zero(kI32.WithLanes(2)),
            shader.Composite(kI32.WithLanes(2), std::array{constants[0], constants[0]}));
  EXPECT_NE(shader.String("a"), shader.Import("a"));
  EXPECT_EQ(shader.ArrayType(kF32, 2), shader.ArrayType(kF32, 2));
  const AttributeList stride = shader.With({}, {Decoration::kArrayStride, 4});
  EXPECT_NE(shader.ArrayType(kF32, 2),
            shader.InternType({.kind = TypeKind::kArray, .element = kF32, .count = 2, .attributes = stride}));
  EXPECT_NE(shader.DeclareStruct(), shader.DeclareStruct());
}

TEST(Shader, UsesSeeReplacementsMadeDuringAWalk) {
  Shader shader;
  Must(Parse("function(%x: f32) -> f32 { %a = copy f32 %x\n %b = copy f32 %a\n return %b }", shader));
  for (const Value value : shader.Code()) {
    if (shader.OpOf(value) == Op::kCopy) shader.Replace(value, shader.Operand(value, 0));
  }
  ExpectShader(shader, "function(%x: f32) -> f32 { return %x }");
}

TEST(Shader, KeepsOneArmAsABlock) {
  Shader shader;
  const auto code = ParseCode("function { if true { kill } else { demote } }", shader);
  const Value block = shader.ReduceToBlock(shader.NextMarker(code[1]));
  ExpectShader(shader, "function { block { demote } }");
  shader.MoveRange(shader.Next(block), shader.Previous(shader.EndOf(block)), block);
  shader.RemoveRange(block, shader.Next(shader.EndOf(block)));
  ExpectShader(shader, "function { demote }");
}

TEST(Shader, GrowsAndShrinksOperandLists) {
  Shader shader;
  const Value value = ParseCode("function { spirv void Nop }", shader)[1];
  for (uint32_t number = 0; number < 9; ++number) shader.AppendOperand(value, shader.Int(number));
  ExpectShader(shader, "function { spirv void Nop 0, 1, 2, 3, 4, 5, 6, 7, 8 }");
  shader.TruncateOperands(value, 1);
  shader.AppendOperand(value, shader.Bool(true));
  ExpectShader(shader, "function { spirv void Nop 0, true }");
}

TEST(Shader, EditsAttributesWithoutTouchingTheOldList) {
  Shader shader;
  const AttributeList old = shader.With(shader.With({}, {Decoration::kLocation, 1}), {Decoration::kFlat});
  const Value variable = Builder(shader).Variable(Storage::kInput, kF32);
  shader.SetAttributes(variable, shader.Without(shader.With(old, {Decoration::kLocation, 2}), Decoration::kFlat));
  ExpectShader(shader, "%0 = var input f32 @location(2)");
  EXPECT_EQ(shader.Find(old, Decoration::kLocation), 1U);
}

TEST(Uses, ListsUsersInOrder) {
  Shader shader;
  const auto code = ParseCode("function(%x: f32) { %a = copy f32 %x\n %b = fadd f32 %a, %x }", shader);
  shader.Replace(code[2], code[1]);
  const Uses uses(shader);
  std::vector<uint32_t> operands;
  for (const Use& use : uses(code[1])) {
    EXPECT_EQ(use.user, code[3]);
    operands.push_back(use.operand);
  }
  EXPECT_EQ(operands, (std::vector<uint32_t>{0, 1}));
  EXPECT_TRUE(uses(code[3]).empty());
  EXPECT_TRUE(uses(shader.Int(5)).empty());
}

// An f16 by its definition, for want of hardware.
double HalfValue(uint64_t bits) {
  const auto exponent = static_cast<int>((bits >> 10) & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -size : size;
}

double HostValue(SoftFloat number) {
  if (number.width() == 16) return HalfValue(number.bits());
  if (number.width() == 32) return std::bit_cast<float>(static_cast<uint32_t>(number.bits()));
  return std::bit_cast<double>(number.bits());
}

// A double has over twice the digits of the others, so rounding to it first does no harm to one operation.
double HostRound(uint32_t width, double value) {
  if (width == 32) return static_cast<float>(value);
  if (width == 64 || !std::isfinite(value) || value == 0) return value;
  const int last_place = std::max(std::ilogb(value), -14) - 10;
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
  return std::abs(rounded) > 65504 ? std::copysign(INFINITY, value) : rounded;
}

bool Agrees(SoftFloat soft, double host) {
  const double rounded = HostRound(soft.width(), host);
  return std::isnan(host) ? soft.IsNan() : std::bit_cast<uint64_t>(HostValue(soft)) == std::bit_cast<uint64_t>(rounded);
}

// The first operation on which the two differ, if any.
std::string_view Disagreement(SoftFloat a, SoftFloat b) {
  using enum SoftFloat::Rounding;
  const double x = HostValue(a);
  const double y = HostValue(b);
  const std::optional<uint64_t> whole =
      std::abs(x) < 0x1p64 ? std::optional(static_cast<uint64_t>(std::abs(x))) : std::nullopt;
  const auto checks = std::to_array<std::pair<std::string_view, bool>>({
      {"add", Agrees(a + b, x + y)},
      {"subtract", Agrees(a - b, x - y)},
      {"multiply", Agrees(a * b, x * y)},
      {"divide", Agrees(a / b, x / y)},
      {"sqrt", Agrees(a.Sqrt(), std::sqrt(x))},
      {"round", Agrees(a.RoundToIntegral(kNearestEven), std::nearbyint(x))},
      {"trunc", Agrees(a.RoundToIntegral(kTowardZero), std::trunc(x))},
      {"floor", Agrees(a.RoundToIntegral(kDown), std::floor(x))},
      {"ceil", Agrees(a.RoundToIntegral(kUp), std::ceil(x))},
      {"convert", Agrees(a.Convert(16), x) && Agrees(a.Convert(32), x) && Agrees(a.Convert(64), x)},
      {"compare", (a <=> b) == (x <=> y)},
      {"to integer", a.IntegerMagnitude() == whole},
  });
  for (const auto& [name, agrees] : checks) {
    if (!agrees) return name;
  }
  return "";
}

// Uniform bits seldom give ties, cancellation, denormals or special values. Long runs of equal bits do.
uint64_t AwkwardBits(std::mt19937_64& random, uint32_t width) {
  uint64_t bits = random() % 3 == 0 ? random() : 0;
  for (uint64_t runs = random() % 5; runs > 0; --runs) bits ^= ~uint64_t{0} << (random() % width);
  return bits & (~uint64_t{0} >> (64 - width));
}

TEST(SoftFloat, AgreesWithTheHostOnEveryF16) {
  std::mt19937_64 random(1);
  for (uint64_t bits = 0; bits <= 0xFFFF; ++bits) {
    const uint64_t other = AwkwardBits(random, 16);
    ASSERT_EQ(Disagreement({16, bits}, {16, other}), "") << std::hex << bits << " " << other;
  }
}

TEST(SoftFloat, AgreesWithTheHostOnF32AndF64) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200000; ++round) {
    const uint32_t width = round % 2 == 0 ? 32 : 64;
    const uint64_t a = AwkwardBits(random, width);
    const uint64_t b = round % 3 == 0 ? a ^ (AwkwardBits(random, width) >> 7) : AwkwardBits(random, width);
    ASSERT_EQ(Disagreement({width, a}, {width, b}), "") << width << " bits: " << std::hex << a << " " << b;
    ASSERT_EQ(HostValue(SoftFloat::FromInteger(32, false, a)), static_cast<float>(a)) << a;
    ASSERT_EQ(HostValue(SoftFloat::FromInteger(64, true, a)), -static_cast<double>(a)) << a;
  }
}

}  // namespace
}  // namespace irpass::test
