// In Direct3D 9 and the consoles of its time, zero times anything is +0, even times infinity or NaN.
#include <irpass/passes/builtin.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

class ZeroWins {
 public:
  ZeroWins(Builder& b, bool denormals) : b_(b), shader_(b.shader()), denormals_(denormals) {}

  // None for an op that does not multiply.
  Value Lower(Value value) {
    const Type type = shader_.TypeOf(value);
    const Value x = shader_.Operand(value, 0);
    const Value y = shader_.Operand(value, 1);
    const auto each = [&](auto element) {
      llvm::SmallVector<Value, kMaxLanes> elements;
      for (uint32_t at = 0; at < shader_.ElementCount(type); ++at) elements.push_back(element(at));
      return b_.Construct(type, elements);
    };
    // clang-format off
    switch (shader_.OpOf(value)) {
      case Op::kFMul: return Multiply(x, y);
      case Op::kFScale: return Scale(x, y);
      case Op::kDot: return OnZeroed(Op::kDot, x, y);
      case Op::kFma: return OnZeroed(Op::kFma, x, y, shader_.Operand(value, 2));
      case Op::kMix: return Mix(x, y, shader_.Operand(value, 2));
      case Op::kMatrixTimesVector: return Transform(x, y);
      case Op::kVectorTimesMatrix: return each([&](uint32_t at) { return OnZeroed(Op::kDot, x, b_.Extract(y, at)); });
      case Op::kMatrixTimesMatrix: return each([&](uint32_t at) { return Transform(x, b_.Extract(y, at)); });
      case Op::kMatrixScale: return each([&](uint32_t at) { return Scale(b_.Extract(x, at), y); });
      case Op::kOuterProduct: return each([&](uint32_t at) { return Scale(x, b_.Extract(y, at)); });
      default: return {};
    }
    // clang-format on
  }

 private:
  Value Zero(Value like) { return shader_.Zero(shader_.TypeOf(like)); }

  Value IsZero(Value x) {
    if (!denormals_) return b_.FEq(x, Zero(x));
    const Type type = shader_.TypeOf(x);
    const uint32_t wide_fraction = type.bits() == 32 ? 23 : 52;
    const uint64_t least_normal = uint64_t{1} << (type.bits() == 16 ? 10 : wide_fraction);
    return b_.FLt(b_.FAbs(x), shader_.Constant(type, least_normal));
  }

  Value EitherIsZero(Value x, Value y) {
    const Value first = IsZero(x);
    return b_.Or(first, IsZero(y));
  }

  Value Multiply(Value x, Value y) {
    const Value product = b_.FMul(x, y);
    return b_.Select(EitherIsZero(x, y), Zero(x), product);
  }

  Value Scale(Value x, Value scalar) { return Multiply(x, b_.Splat(scalar, shader_.TypeOf(x).lanes())); }

  // Both factors become +0, so the op stays whole, and its sum still happens: 0 * Inf + -0 is +0.
  Value OnZeroed(Op op, Value x, Value y, Value addend = {}) {
    const Value is_zero = EitherIsZero(x, y);
    x = b_.Select(is_zero, Zero(x), x);
    y = b_.Select(is_zero, Zero(y), y);
    return addend ? b_.Emit(op, {x, y, addend}) : b_.Emit(op, {x, y});
  }

  Value Mix(Value x, Value y, Value weight) {
    const Value first = Multiply(x, b_.FSub(shader_.Float(shader_.TypeOf(x), 1), weight));
    return b_.FAdd(first, Multiply(y, weight));
  }

  Value Transform(Value matrix, Value vector) {
    Value sum;
    for (uint32_t at = 0; at < shader_.TypeOf(vector).lanes(); ++at) {
      const Value column = b_.Extract(matrix, at);
      const Value term = Scale(column, b_.Extract(vector, at));
      sum = sum ? b_.FAdd(sum, term) : term;
    }
    return sum;
  }

  Builder& b_;
  Shader& shader_;
  bool denormals_;
};

PassResult ZeroWinsMultiply(PassContext& context) {
  Shader& shader = context.shader();
  const bool denormals = context.argument("denormals").integer() != 0;
  return ForEachInstruction(shader, [&](Builder& b, Value value) {
    if (!shader.Is(value, Traits::kFloat) || shader.OperandCount(value) < 2) return false;
    b.SetFlags(shader.FlagsOf(value));
    const Value lowered = ZeroWins(b, denormals).Lower(value);
    if (lowered) shader.Replace(value, lowered);
    return static_cast<bool>(lowered);
  });
}

constexpr std::array kParameters = {
    Parameter{.key = "denormals", .description = "Whether a denormal factor counts as zero.", .default_value = "false"},
};

}  // namespace

constexpr Pass passes::kZeroWinsMultiply{
    .name = "zero-wins-multiply",
    .summary = "Makes a product +0 if either factor is zero, even against infinity or NaN.",
    .details =
        "It covers `fmul`, `fscale`, `fma`, `dot`, `mix`, which is a * (1 - t) + b * t, and products of matrices.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.shader = R"(%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %r = fdiv f32 1.0, %x
  %y = fmul f32 %x, %r
  store %out, %y
})"},
    .run = ZeroWinsMultiply,
};

}  // namespace irpass
