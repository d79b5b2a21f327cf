// The ops that DXBC lacks, in terms of those that it has, within the accuracy that Vulkan asks for.
#include <irpass/formats/spirv/grammar.h>
#include <irpass/passes/lanes.h>
#include <irpass/passes/pass.h>

#include "prepare.h"

#include <numbers>

namespace irpass::dxbc::backend {
namespace {

// Each Expand returns none for an op that is not its own.
class Expander {
 public:
  Expander(Builder& builder, Value value)
      : b_(builder), shader_(builder.shader()), value_(value), op_(shader_.OpOf(value)), type_(shader_.TypeOf(value)) {
    for (uint32_t index = 0; index < std::min(shader_.OperandCount(value), 3U); ++index)
      operands_[index] = shader_.Operand(value, index);
    b_.SetFlags(Without(shader_.FlagsOf(value), Flags::kNonUniform));
  }

  Value Expand() {
    if (op_ == Op::kForeign) return ExpandForeign();
    for (const auto expand : {&Expander::ExpandFloat, &Expander::ExpandGeometry, &Expander::ExpandTranscendental,
                              &Expander::ExpandInteger, &Expander::ExpandPacking}) {
      if (const Value result = (this->*expand)(operands_[0], operands_[1], operands_[2])) return result;
    }
    return {};
  }

 private:
  Type TypeOf(Value value) const { return shader_.TypeOf(value); }
  Value Like(Value other, double number) { return shader_.Float(TypeOf(other), number); }
  Value IntsLike(Value other, int32_t number) {
    return shader_.Constant(kI32.WithLanes(TypeOf(other).lanes()), static_cast<uint32_t>(number));
  }
  Value Dot(Value x, Value y) { return TypeOf(x).IsScalar() ? b_.FMul(x, y) : b_.Dot(x, y); }
  Value Scale(Value x, Value scalar) { return TypeOf(x).IsScalar() ? b_.FMul(x, scalar) : b_.FScale(x, scalar); }
  Value Times(Value x, double number) { return b_.FMul(x, Like(x, number)); }
  Value Plus(Value x, double number) { return b_.FAdd(x, Like(x, number)); }
  Value Exp(Value x) { return b_.Exp2(Times(x, std::numbers::log2e)); }
  Value Log(Value x) { return Times(b_.Log2(x), std::numbers::ln2); }
  Value IsNegative(Value x) { return b_.FLt(x, Like(x, 0)); }
  Value NegateIf(Value condition, Value x) {
    return b_.Select(condition, TypeOf(x).IsFloat() ? b_.FNeg(x) : b_.INeg(x), x);
  }
  Value Asinh(Value x) {
    const Value size = Log(b_.Emit(Op::kFAdd, {b_.FAbs(x), b_.Sqrt(Plus(b_.FMul(x, x), 1))}));
    return NegateIf(IsNegative(x), size);
  }
  Value Cosine(Value sine) { return b_.Sqrt(b_.Emit(Op::kFMul, {Plus(b_.FNeg(sine), 1), Plus(sine, 1)})); }
  Value Spread(Value scalar) { return b_.Splat(scalar, type_.lanes()); }

  Value ExpandFloat(Value x, Value y, Value z) {
    // clang-format off
    switch (op_) {
      case Op::kFNe: return b_.Emit(Op::kOr, {b_.FLt(x, y), b_.FLt(y, x)});
      case Op::kFEqU: return b_.Not(b_.Emit(Op::kOr, {b_.FLt(x, y), b_.FLt(y, x)}));
      case Op::kFLtU: return b_.Not(b_.FGe(x, y));
      case Op::kFLeU: return b_.Not(b_.FGt(x, y));
      case Op::kFGtU: return b_.Not(b_.FLe(x, y));
      case Op::kFGeU: return b_.Not(b_.FLt(x, y));
      case Op::kIsNan: b_.SetFlags(Flags::kRestrictions); return b_.FNeU(x, x);
      case Op::kIsInf: b_.SetFlags(Flags::kRestrictions); return b_.FEq(b_.FAbs(x), Like(x, std::numeric_limits<double>::infinity()));
      case Op::kFRem: return b_.FSub(x, b_.FMul(y, b_.Trunc(b_.FDiv(x, y))));
      case Op::kFMod: return b_.FSub(x, b_.FMul(y, b_.Floor(b_.FDiv(x, y))));
      case Op::kFSign: return b_.Emit(Op::kSelect, {IsNegative(x), Like(x, -1), b_.Select(b_.FGt(x, Like(x, 0)), Like(x, 1), Like(x, 0))});
      case Op::kMix: return b_.Emit(Op::kFAdd, {b_.FMul(y, z), b_.FSub(x, b_.FMul(x, z))});
      case Op::kStep: return b_.Select(b_.FLt(y, x), Like(x, 0), Like(x, 1));
      case Op::kRadians: return Times(x, std::numbers::pi / 180);
      case Op::kDegrees: return Times(x, 180 / std::numbers::pi);
      case Op::kFwidth: return b_.Emit(Op::kFAdd, {b_.FAbs(b_.Ddx(x)), b_.FAbs(b_.Ddy(x))});
      case Op::kFwidthCoarse: return b_.Emit(Op::kFAdd, {b_.FAbs(b_.DdxCoarse(x)), b_.FAbs(b_.DdyCoarse(x))});
      case Op::kFwidthFine: return b_.Emit(Op::kFAdd, {b_.FAbs(b_.DdxFine(x)), b_.FAbs(b_.DdyFine(x))});
      case Op::kSmoothStep: return SmoothStep(b_.FClamp(b_.Emit(Op::kFDiv, {b_.FSub(z, x), b_.FSub(y, x)}), Like(x, 0), Like(x, 1)));
      case Op::kLdexp: return TypeOf(x).bits() == 32 && TypeOf(y).bits() == 32 ? Ldexp(x, y) : Value();
      case Op::kExtractDynamic: return ExtractBySelects(b_, x, y);
      case Op::kInsertDynamic: return InsertBySelects(b_, x, y, z);
      default: return {};
    }
    // clang-format on
  }

  Value SmoothStep(Value t) { return b_.Emit(Op::kFMul, {b_.FMul(t, t), Plus(Times(t, -2), 3)}); }

  // In two steps, since 2 to the whole power may not be a float.
  Value Ldexp(Value x, Value power) {
    const Value whole = b_.SClamp(power, IntsLike(x, -252), IntsLike(x, 254));
    const Value half = b_.SShr(whole, IntsLike(x, 1));
    const auto factor = [&](Value part) {
      return b_.Bitcast(TypeOf(x), b_.Shl(b_.IAdd(part, IntsLike(x, 127)), IntsLike(x, 23)));
    };
    b_.SetFlags(b_.flags() | Flags::kPrecise);
    return b_.Emit(Op::kFMul, {b_.FMul(x, factor(half)), factor(b_.ISub(whole, half))});
  }

  // (0, step, 2 * step, ...)
  Value Numbers(Type type, uint32_t step) {
    std::array<Value, kMaxLanes> lanes;
    for (uint32_t lane = 0; lane < type.lanes(); ++lane)
      lanes[lane] = shader_.Constant(type.scalar(), uint64_t{lane} * step);
    return shader_.Composite(type, Values(lanes).first(type.lanes()));
  }

  Value ExpandGeometry(Value x, Value y, Value z) {
    const auto turned = [&](Value vector, Swizzle order) { return b_.Shuffle(vector, vector, order, 3); };
    const auto length = [&](Value vector) {
      return TypeOf(vector).IsScalar() ? b_.FAbs(vector) : b_.Sqrt(b_.Dot(vector, vector));
    };
    // clang-format off
    switch (op_) {
      case Op::kLength: return length(x);
      case Op::kDistance: return length(b_.FSub(x, y));
      case Op::kNormalize: return Scale(x, b_.InverseSqrt(Dot(x, x)));
      case Op::kCross: return b_.Emit(Op::kFSub, {b_.Emit(Op::kFMul, {turned(x, {1, 2, 0}), turned(y, {2, 0, 1})}), b_.Emit(Op::kFMul, {turned(y, {1, 2, 0}), turned(x, {2, 0, 1})})});
      case Op::kFaceForward: return b_.Emit(Op::kSelect, {IsNegative(Dot(z, y)), x, b_.FNeg(x)});
      case Op::kReflect: return b_.FSub(x, Scale(y, Times(Dot(y, x), 2)));
      case Op::kRefract: return TypeOf(z) == type_.scalar() ? Refract(x, y, z) : Value();
      case Op::kDeterminant: return Minor(x, AllOf(x), AllOf(x));
      case Op::kMatrixInverse: return Inverse(x);
      default: return {};
    }
    // clang-format on
  }

  Value Refract(Value incident, Value normal, Value ratio) {
    const Value cosine = Dot(normal, incident);
    const Value k = Plus(b_.Emit(Op::kFMul, {b_.FMul(ratio, ratio), Plus(b_.FMul(cosine, cosine), -1)}), 1);
    const Value bent = b_.Emit(
        Op::kFSub, {Scale(incident, ratio), Scale(normal, b_.Emit(Op::kFAdd, {b_.FMul(ratio, cosine), b_.Sqrt(k)}))});
    return b_.Select(IsNegative(k), Like(bent, 0), bent);
  }

  uint32_t AllOf(Value matrix) const { return (1U << shader_.ElementCount(TypeOf(matrix))) - 1; }

  // The determinant of the columns and rows in two masks. Value numbering shares the smaller ones.
  Value Minor(Value matrix, uint32_t columns, uint32_t rows) {
    const Value column = b_.Extract(matrix, std::countr_zero(columns));
    if (std::has_single_bit(rows)) return b_.Extract(column, std::countr_zero(rows));
    Value sum;
    bool subtracts = false;
    for (uint32_t left = rows; left != 0; left &= left - 1, subtracts = !subtracts) {
      const uint32_t row = std::countr_zero(left);
      const Value term =
          b_.Emit(Op::kFMul, {b_.Extract(column, row), Minor(matrix, columns & (columns - 1), rows & ~(1U << row))});
      sum = sum ? b_.Emit(subtracts ? Op::kFSub : Op::kFAdd, {sum, term}) : term;
    }
    return sum;
  }

  Value Inverse(Value matrix) {
    const uint32_t size = shader_.ElementCount(type_);
    const uint32_t all = AllOf(matrix);
    const Value determinant = Minor(matrix, all, all);
    const Value scale = b_.FDiv(Like(determinant, 1), determinant);
    std::array<Value, kMaxLanes> columns;
    for (uint32_t column = 0; column < size; ++column) {
      std::array<Value, kMaxLanes> cofactors;
      for (uint32_t row = 0; row < size; ++row) {
        const Value minor = Minor(matrix, all & ~(1U << row), all & ~(1U << column));
        cofactors[row] = b_.FMul(minor, (row + column) % 2 == 0 ? scale : b_.FNeg(scale));
      }
      columns[column] = b_.Construct(shader_.ElementType(type_, 0), Values(cofactors).first(size));
    }
    return b_.Construct(type_, Values(columns).first(size));
  }

  Value ExpandTranscendental(Value x, Value y, Value /*z*/) {
    // clang-format off
    switch (op_) {
      case Op::kPow: return b_.Exp2(b_.FMul(b_.Log2(x), y));
      case Op::kExp: return Exp(x);
      case Op::kLog: return Log(x);
      case Op::kTan: return b_.Emit(Op::kFDiv, {b_.Sin(x), b_.Cos(x)});
      case Op::kAtan: return Angle(x, Like(x, 1));
      case Op::kAtan2: return Angle(x, y);
      case Op::kAsin: return Angle(x, Cosine(x));
      case Op::kAcos: return Angle(Cosine(x), x);
      case Op::kSinh: return Times(b_.Emit(Op::kFSub, {Exp(x), Exp(b_.FNeg(x))}), 0.5);
      case Op::kCosh: return Times(b_.Emit(Op::kFAdd, {Exp(x), Exp(b_.FNeg(x))}), 0.5);
      case Op::kTanh: return Plus(b_.FDiv(Like(x, -2), Plus(Exp(Times(x, 2)), 1)), 1);
      case Op::kAsinh: return Asinh(x);
      case Op::kAcosh: return Log(b_.FAdd(x, b_.Sqrt(Plus(b_.FMul(x, x), -1))));
      case Op::kAtanh: return Times(Log(b_.Emit(Op::kFDiv, {Plus(x, 1), Plus(b_.FNeg(x), 1)})), 0.5);
      default: return {};
    }
    // clang-format on
  }

  // An odd polynomial for the first eighth of the circle, good to 2e-6, and reflections for the rest.
  Value Angle(Value y, Value x) {
    const Value ratio = b_.Emit(
        Op::kFDiv, {b_.Emit(Op::kFMin, {b_.FAbs(x), b_.FAbs(y)}), b_.Emit(Op::kFMax, {b_.FAbs(x), b_.FAbs(y)})});
    const Value square = b_.FMul(ratio, ratio);
    Value angle = Like(x, -0.01172120);
    for (const double coefficient : {0.05265332, -0.11643287, 0.19354346, -0.33262347, 0.99997726})
      angle = Plus(b_.FMul(angle, square), coefficient);
    angle = b_.FMul(angle, ratio);
    angle = b_.Emit(Op::kSelect,
                    {b_.Emit(Op::kFLt, {b_.FAbs(x), b_.FAbs(y)}), Plus(b_.FNeg(angle), std::numbers::pi / 2), angle});
    angle = b_.Emit(Op::kSelect, {IsNegative(x), Plus(b_.FNeg(angle), std::numbers::pi), angle});
    return NegateIf(IsNegative(y), angle);
  }

  Value ExpandInteger(Value x, Value y, Value z) {
    if (type_.scalar() != kI32) return {};
    const auto is_negative = [&](Value number) { return b_.SLt(number, IntsLike(x, 0)); };
    const auto of_sizes = [&](Op division, Value sign) {
      const Value size = b_.Emit(division, {b_.SAbs(x), b_.SAbs(y)});
      return NegateIf(is_negative(sign), size);
    };
    const auto remainder = [&] { return of_sizes(Op::kUMod, x); };
    // Direct3D takes a count of 32 for none.
    const auto unless_whole = [&](Value count, Value whole, Value part) {
      return b_.Select(b_.IEq(count, shader_.Constant(TypeOf(count), 32)), whole, part);
    };
    // -1 stays, and 31 - n is n with five bits flipped.
    const auto from_bottom = [&](Value from_top) {
      return b_.Emit(Op::kSelect, {is_negative(from_top), from_top, b_.IXor(from_top, IntsLike(x, 31))});
    };
    switch (op_) {
      case Op::kSDiv:
        return of_sizes(Op::kUDiv, b_.IXor(x, y));
      case Op::kSRem:
        return remainder();
      case Op::kSMod: {
        const Value rest = remainder();
        return b_.Emit(Op::kSelect, {b_.Emit(Op::kAnd, {b_.INe(rest, IntsLike(x, 0)), is_negative(b_.IXor(rest, y))}),
                                     b_.IAdd(rest, y), rest});
      }
      case Op::kSSign:
        return b_.SClamp(x, IntsLike(x, -1), IntsLike(x, 1));
      case Op::kUBitfield:
      case Op::kSBitfield:
        if (TypeOf(y) != kI32 || TypeOf(z) != kI32) return {};
        return unless_whole(
            z, x,
            b_.Emit(op_ == Op::kUBitfield ? Op::kUBitfieldMasked : Op::kSBitfieldMasked, {x, Spread(y), Spread(z)}));
      case Op::kBitfieldInsert: {
        const Value count = shader_.Operand(value_, 3);
        if (TypeOf(z) != kI32 || TypeOf(count) != kI32) return {};
        return unless_whole(count, y, b_.Emit(Op::kBitfieldInsertMasked, {x, y, Spread(z), Spread(count)}));
      }
      case Op::kFindUMsb:
        return from_bottom(b_.UMsbFromTop(x));
      case Op::kFindSMsb:
        return from_bottom(b_.SMsbFromTop(x));
      default:
        return {};
    }
  }

  Value ExpandPacking(Value x, Value /*y*/, Value /*z*/) {
    constexpr Type kTwoWords = kI32.WithLanes(2);
    // clang-format off
    switch (op_) {
      case Op::kPackUnorm4x8: case Op::kPackUnorm2x16: return Join(Quantize(x, false));
      case Op::kPackSnorm4x8: case Op::kPackSnorm2x16: return Join(Quantize(x, true));
      case Op::kPackHalf2x16: return Join(b_.FToHalfBits(kTwoWords, x));
      case Op::kUnpackUnorm4x8: case Op::kUnpackUnorm2x16: return Normalize(x, false);
      case Op::kUnpackSnorm4x8: case Op::kUnpackSnorm2x16: return Normalize(x, true);
      case Op::kUnpackHalf2x16: return b_.HalfBitsToF(type_, b_.Construct(kTwoWords, x, b_.UShr(x, shader_.Int(16))));
      case Op::kQuantizeToF16: return type_.bits() == 32 ? QuantizeToHalf(x) : Value();
      default: return {};
    }
    // clang-format on
  }

  static double LargestField(Type type, bool is_signed) {
    return (1U << ((32 / type.lanes()) - (is_signed ? 1 : 0))) - 1;
  }

  Value Quantize(Value x, bool is_signed) {
    const Type ints = kI32.WithLanes(TypeOf(x).lanes());
    const Value scaled =
        b_.RoundEven(Times(b_.FClamp(x, Like(x, is_signed ? -1 : 0), Like(x, 1)), LargestField(ints, is_signed)));
    return is_signed ? b_.IAnd(b_.FToS(ints, scaled), IntsLike(x, static_cast<int32_t>(LargestField(ints, false))))
                     : b_.FToU(ints, scaled);
  }

  // The fields do not overlap, so a sum of products joins them, which is `imad`.
  Value Join(Value fields) {
    const uint32_t lanes = TypeOf(fields).lanes();
    Value word = b_.Extract(fields, 0);
    for (uint32_t lane = 1; lane < lanes; ++lane)
      word = b_.IAdd(b_.IMul(b_.Extract(fields, lane), shader_.Int(1U << (lane * 32 / lanes))), word);
    return word;
  }

  Value Normalize(Value word, bool is_signed) {
    const Type ints = kI32.WithLanes(type_.lanes());
    const uint32_t width = 32 / type_.lanes();
    const Value rest = shader_.Constant(ints, 32 - width);
    const Value at_top = b_.Emit(Op::kShl, {Spread(word), b_.ISub(rest, Numbers(ints, width))});
    const Value whole = is_signed ? b_.SToF(type_, b_.SShr(at_top, rest)) : b_.UToF(type_, b_.UShr(at_top, rest));
    const Value fraction = b_.FDiv(whole, Like(whole, LargestField(ints, is_signed)));
    return is_signed ? b_.FMax(fraction, Like(whole, -1)) : fraction;
  }

  // Direct3D's conversion keeps denormals and stops at the largest half, and this must do neither.
  Value QuantizeToHalf(Value x) {
    b_.SetFlags(Flags::kRestrictions);
    const Value rounded = b_.HalfBitsToF(type_, b_.FToHalfBits(kI32.WithLanes(type_.lanes()), x));
    const Value bounded = b_.Emit(
        Op::kSelect, {b_.FGe(b_.FAbs(x), Like(x, 65536)), Times(x, std::numeric_limits<double>::infinity()), rounded});
    return b_.Emit(Op::kSelect, {b_.FLt(b_.FAbs(x), Like(x, 0x1p-14)), Times(x, 0), bounded});
  }

  Value Signless(Value value) {
    return TypeOf(value).IsSignedInt() ? b_.Bitcast(TypeOf(value).Signless(), value) : value;
  }

  // Those with two results.
  Value ExpandForeign() {
    using spirv::Opcode;
    const Opcode opcode = spirv::FromForeign(ForeignOp(shader_.ImmediateOf(value_)).opcode);
    if (opcode == Opcode::kExtInst) return ExpandSplit();
    const bool is_pair = shader_.KindOf(type_) == TypeKind::kStruct && shader_.ElementCount(type_) == 2;
    if (!is_pair || shader_.OperandCount(value_) != 2 || opcode < Opcode::kIAddCarry || opcode > Opcode::kSMulExtended)
      return {};
    const Type half = shader_.ElementType(type_, 0).Signless();
    if (half.scalar() != kI32 || half != shader_.ElementType(type_, 1).Signless() ||
        TypeOf(operands_[0]).Signless() != half || TypeOf(operands_[1]).Signless() != half)
      return {};
    const Value x = Signless(operands_[0]);
    const Value y = Signless(operands_[1]);
    const auto bit = [&](Value carries) { return b_.Select(carries, IntsLike(x, 1), IntsLike(x, 0)); };
    const auto pair = [&](std::array<Value, 2> members) { return b_.Construct(type_, members); };
    if (opcode == Opcode::kIAddCarry) return pair({b_.IAdd(x, y), bit(b_.ULt(b_.IAdd(x, y), x))});
    if (opcode == Opcode::kISubBorrow) return pair({b_.ISub(x, y), bit(b_.ULt(x, y))});
    return pair({b_.IMul(x, y), opcode == Opcode::kUMulExtended ? b_.UMulHigh(x, y) : b_.SMulHigh(x, y)});
  }

  // GLSL's modf and frexp, which give their second result in a struct or through a pointer.
  Value ExpandSplit() {
    constexpr uint64_t kModf = 35;
    constexpr uint64_t kFrexp = 51;
    if (shader_.OpOf(operands_[0]) != Op::kImport || shader_.StringOf(operands_[0]) != spirv::kGlslSet ||
        shader_.OpOf(operands_[1]) != Op::kLiteral)
      return {};
    const uint64_t number = shader_.BitsOf(operands_[1]);
    const Value x = operands_[2];
    const bool is_modf = number - kModf < 2;
    if (!is_modf && number - kFrexp >= 2) return {};
    if (TypeOf(x).scalar() != kF32 && (!is_modf || TypeOf(x).scalar() != kF64)) return {};
    const Type ints = kI32.WithLanes(TypeOf(x).lanes());
    const Type second_type = is_modf ? TypeOf(x) : ints;
    const Value pointer = shader_.OperandCount(value_) == 4 ? shader_.Operand(value_, 3) : Value();
    const bool fits = pointer ? type_ == TypeOf(x) && shader_.KindOf(TypeOf(pointer)) == TypeKind::kPointer &&
                                    shader_.PointeeOf(pointer).Signless() == second_type
                              : shader_.ElementCount(type_) == 2 && shader_.ElementType(type_, 0) == TypeOf(x) &&
                                    shader_.ElementType(type_, 1).Signless() == second_type;
    if (!fits) return {};

    const auto [first, second] = is_modf ? Modf(x) : Frexp(x);
    if (pointer) b_.Store(pointer, second);
    return pointer ? first : b_.Construct(type_, first, second);
  }

  std::pair<Value, Value> Modf(Value x) {
    const Value whole = b_.Trunc(x);
    return {b_.FSub(x, whole), whole};
  }

  std::pair<Value, Value> Frexp(Value x) {
    const Value bits = b_.Bitcast(kI32.WithLanes(TypeOf(x).lanes()), x);
    const Value is_zero = b_.FEq(x, Like(x, 0));
    const Value exponent = b_.IAdd(b_.IAnd(b_.UShr(bits, IntsLike(x, 23)), IntsLike(x, 255)), IntsLike(x, -126));
    const Value significand =
        b_.Bitcast(TypeOf(x), b_.IOr(b_.IAnd(bits, IntsLike(x, ~0x7F800000)), IntsLike(x, 0x3F000000)));
    return {b_.Select(is_zero, x, significand), b_.Select(is_zero, IntsLike(x, 0), exponent)};
  }

  Builder& b_;
  Shader& shader_;
  Value value_;
  Op op_;
  Type type_;
  std::array<Value, 3> operands_{};
};

}  // namespace

bool ExpandMath(Shader& shader) {
  return ForEachInstruction(shader, [&](Builder& b, Value value) {
    // Control flow, memory and moves are most of a shader, and come first in the table.
    if (shader.OpOf(value) <= Op::kShuffle) return false;
    const Value expansion = Expander(b, value).Expand();
    if (expansion) shader.Replace(value, expansion);
    return static_cast<bool>(expansion);
  });
}

}  // namespace irpass::dxbc::backend
