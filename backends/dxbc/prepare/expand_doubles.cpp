// DXBC has only the four operations and comparisons on doubles. Rounding is built from those exactly, and the rest to
// within a few units of the last place.
#include <irpass/passes/pass.h>

#include "prepare.h"

namespace irpass::dxbc::backend {
namespace {

constexpr Type kHalves = kI32.WithLanes(2);
constexpr uint32_t kBias = 1023;
constexpr uint32_t kHighFractionBits = 20;

class DoubleExpander {
 public:
  explicit DoubleExpander(Builder& builder) : b_(builder), shader_(builder.shader()) {}

  // None for an op that DXBC has, or that cannot be built.
  Value Expand(Value value) {
    const Op op = shader_.OpOf(value);
    const Type type = shader_.TypeOf(value);
    const Value x = shader_.Operand(value, 0);
    const Value y = shader_.OperandCount(value) > 1 ? shader_.Operand(value, 1) : Value();
    b_.SetFlags(Without(shader_.FlagsOf(value), Flags::kNonUniform));
    const auto each = [&](auto element) { return Build(type, element); };
    // clang-format off
    switch (op) {
      case Op::kDot: return Dot(x, y);
      case Op::kMatrixTimesVector: return Transform(x, y);
      case Op::kVectorTimesMatrix: return each([&](uint32_t at) { return Dot(x, b_.Extract(y, at)); });
      case Op::kMatrixTimesMatrix: return each([&](uint32_t at) { return Transform(x, b_.Extract(y, at)); });
      case Op::kMatrixScale: return each([&](uint32_t at) { return b_.FScale(b_.Extract(x, at), y); });
      case Op::kOuterProduct: return each([&](uint32_t at) { return b_.FScale(x, b_.Extract(y, at)); });
      case Op::kTranspose: return each([&](uint32_t at) { return Row(x, at, shader_.ElementType(type, 0)); });
      case Op::kTrunc: case Op::kFloor: case Op::kCeil: case Op::kRound: case Op::kRoundEven: case Op::kFract:
      case Op::kSqrt: case Op::kInverseSqrt: case Op::kLdexp:
        if (y && shader_.TypeOf(y).scalar() != kI32) return {};
        b_.SetFlags(Flags::kRestrictions);
        if (type.IsScalar()) return ExpandScalar(op, x, y);
        return each([&](uint32_t at) {
          const Value lane = b_.Extract(x, at);
          return ExpandScalar(op, lane, y ? b_.Extract(y, at) : y);
        });
      default: return {};
    }
    // clang-format on
  }

 private:
  Value Number(double number) { return shader_.Float(kF64, number); }
  Value Int(int32_t number) { return shader_.Int(static_cast<uint32_t>(number)); }

  template <class Element>
  Value Build(Type type, Element element) {
    llvm::SmallVector<Value, kMaxLanes> elements;
    for (uint32_t index = 0; index < shader_.ElementCount(type); ++index) elements.push_back(element(index));
    return b_.Construct(type, elements);
  }

  Value Dot(Value x, Value y) {
    const Value products = b_.FMul(x, y);
    Value sum = b_.Extract(products, 0);
    for (uint32_t lane = 1; lane < shader_.TypeOf(x).lanes(); ++lane) sum = b_.FAdd(sum, b_.Extract(products, lane));
    return sum;
  }

  Value Transform(Value matrix, Value vector) {
    Value sum;
    for (uint32_t column = 0; column < shader_.TypeOf(vector).lanes(); ++column) {
      const Value term = b_.Emit(Op::kFScale, {b_.Extract(matrix, column), b_.Extract(vector, column)});
      sum = sum ? b_.FAdd(sum, term) : term;
    }
    return sum;
  }

  Value Row(Value matrix, uint32_t row, Type type) {
    return Build(type, [&](uint32_t column) { return b_.Extract(b_.Extract(matrix, column), row); });
  }

  Value ExpandScalar(Op op, Value x, Value power) {
    if (op == Op::kSqrt || op == Op::kInverseSqrt) return Root(x, op == Op::kInverseSqrt);
    if (op == Op::kLdexp) return Ldexp(x, power);
    const Value whole = Trunc(x);
    if (op == Op::kTrunc) return whole;
    if (op == Op::kCeil) return b_.Emit(Op::kSelect, {b_.FGt(x, whole), b_.FAdd(whole, Number(1)), whole});
    if (op == Op::kRound || op == Op::kRoundEven) return RoundEven(x, whole);
    const Value floor = b_.Emit(Op::kSelect, {b_.FLt(x, whole), b_.FAdd(whole, Number(-1)), whole});
    return op == Op::kFloor ? floor : b_.FSub(x, floor);
  }

  Value ExponentOf(Value x) {
    const Value high = b_.Extract(b_.UnpackDouble(kHalves, x), 1);
    return b_.ISub(b_.IAnd(b_.UShr(high, Int(kHighFractionBits)), Int(0x7FF)), Int(kBias));
  }

  Value PowerOfTwo(Value exponent) {
    const Value high = b_.Shl(b_.IAdd(exponent, Int(kBias)), Int(kHighFractionBits));
    return b_.PackDouble(kF64, b_.Construct(kHalves, Int(0), high));
  }

  // Clears the bits below the point.
  Value Trunc(Value x) {
    const Value exponent = ExponentOf(x);
    const Value in_high = b_.UShr(Int(0xFFFFF), b_.SClamp(exponent, Int(0), Int(kHighFractionBits)));
    const Value in_low = b_.UShr(Int(-1), b_.SClamp(b_.ISub(exponent, Int(kHighFractionBits)), Int(0), Int(31)));
    const Value low = b_.Select(b_.SGe(exponent, Int(52)), Int(0), in_low);
    const Value high = b_.Select(b_.SLt(exponent, Int(0)), Int(INT32_MAX), in_high);
    const Value kept = b_.INot(b_.Construct(kHalves, low, high));
    return b_.PackDouble(kF64, b_.IAnd(b_.UnpackDouble(kHalves, x), kept));
  }

  Value RoundEven(Value x, Value whole) {
    const Value rest = b_.FAbs(b_.FSub(x, whole));
    const Value half = b_.FMul(whole, Number(0.5));
    const Value is_odd = b_.FNeU(Trunc(half), half);
    const Value is_tie = b_.FEq(rest, Number(0.5));
    const Value goes_on = b_.Emit(Op::kOr, {b_.FGt(rest, Number(0.5)), b_.And(is_tie, is_odd)});
    return b_.Select(goes_on, b_.FAdd(whole, b_.Select(b_.FLt(x, Number(0)), Number(-1), Number(1))), whole);
  }

  // In two steps, since 2 to the whole power may not be a double.
  Value Ldexp(Value x, Value power) {
    const Value whole = b_.SClamp(power, Int(-2044), Int(2046));
    const Value half = b_.SShr(whole, Int(1));
    const Value halfway = b_.FMul(x, PowerOfTwo(half));
    return b_.FMul(halfway, PowerOfTwo(b_.ISub(whole, half)));
  }

  // Scaled into a float's range for a first guess, which two of Newton's steps improve.
  Value Root(Value x, bool inverts) {
    const Value half = b_.SShr(ExponentOf(x), Int(1));
    const Value down = PowerOfTwo(b_.INeg(half));
    const Value scaled = b_.FMul(b_.FMul(x, down), down);
    Value guess = b_.FConvert(kF64, b_.InverseSqrt(b_.FConvert(kF32, scaled)));
    for (int step = 0; step < 2; ++step) {
      const Value error = b_.FSub(Number(1), b_.FMul(b_.FMul(scaled, guess), guess));
      guess = b_.FAdd(guess, b_.FMul(b_.FMul(guess, Number(0.5)), error));
    }
    const Value infinity = Number(std::numeric_limits<double>::infinity());
    const Value is_zero = b_.FEq(x, Number(0));
    const Value is_infinite = b_.FEq(x, infinity);
    if (inverts) {
      const Value finite = b_.Select(is_infinite, Number(0), b_.FMul(guess, down));
      return b_.Select(is_zero, infinity, finite);
    }
    const Value rough = b_.FMul(scaled, guess);
    const Value error = b_.FSub(scaled, b_.FMul(rough, rough));
    const Value root = b_.FAdd(rough, b_.FMul(b_.FMul(guess, Number(0.5)), error));
    const Value result = b_.FMul(root, PowerOfTwo(half));
    return b_.Select(b_.Or(is_zero, is_infinite), x, result);
  }

  Builder& b_;
  Shader& shader_;
};

bool HoldsDoubles(const Shader& shader, Type type) {
  if (shader.KindOf(type) == TypeKind::kMatrix) type = shader.Describe(type).element;
  return type.scalar() == kF64;
}

}  // namespace

bool ExpandDoubles(Shader& shader) {
  bool changed = false;
  for (const Value value : shader.Code()) {
    if (!HoldsDoubles(shader, shader.TypeOf(value)) || shader.OperandCount(value) == 0) continue;
    Builder b(shader, value);
    const Value expansion = DoubleExpander(b).Expand(value);
    if (expansion) shader.Replace(value, expansion);
    changed |= static_cast<bool>(expansion);
  }
  return changed;
}

}  // namespace irpass::dxbc::backend
