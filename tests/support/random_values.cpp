// Operands are drawn in braces or in statements of their own, since the order of a call's arguments is unspecified.
#include "support/random_values.h"

#include <limits>

namespace irpass::test {

using enum Op;

Type RandomValues::AnyType() {
  const Type scalar =
      !portable_ && OneIn(8) ? Among({kI8, kI16, kI64, kF16, kF64}) : Among({kI32, kI32, kI32, kF32, kF32, kBool});
  return scalar.WithLanes(Among({1U, 1U, 1U, 1U, 2U, 3U, 4U}));
}

Value RandomValues::Constant(Type type) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (type.IsDescribed() || (type.IsVector() && OneIn(2))) {
    std::vector<Value> elements(shader_.ElementCount(type));
    for (uint32_t at = 0; at < elements.size(); ++at) elements[at] = Constant(shader_.ElementType(type, at));
    return shader_.Composite(type, elements);
  }
  if (!type.IsFloat()) {
    const uint64_t top = (type.bit_mask() >> 1) + 1;
    const auto edge = Among<uint64_t>(
        {0, 1, ~0ULL, top, top - 1, 0xFF, type.bits() - 1, uint64_t{1} << Below(type.bits()), random_()});
    return shader_.Constant(type, (OneIn(2) ? edge : Below(9)) & type.bit_mask());
  }
  if (!OneIn(6)) return shader_.Float(type, Among({0.0, -0.0, 1.0, 1.0, -1.0, 2.0, 0.5, 0.1, -2.5, 3.0, 255.0}));
  return shader_.Float(type, Among({kInfinity, -kInfinity, std::numeric_limits<double>::quiet_NaN(), 3e38, 16777216.0,
                                    portable_ ? 1e-9 : 1e-40}));
}

Value RandomValues::Pick(Type type) {
  Value found;
  for (size_t at = pool_.size(); at-- > 0;) {
    if (shader_.TypeOf(pool_[at]) != type) continue;
    found = pool_[at];
    if (OneIn(2)) break;
  }
  if (found) return found;
  if (type.IsScalar()) return Keep(Convert(Pick(type == kI32 ? kF32 : kI32), type));
  std::vector<Value> elements(shader_.ElementCount(type));
  for (uint32_t at = 0; at < elements.size(); ++at) elements[at] = Operand(shader_.ElementType(type, at));
  return Keep(b_.Construct(type, elements));
}

Value RandomValues::IndexBelow(uint32_t count) {
  return OneIn(2) ? shader_.Int(Below(count)) : b_.UMod(Pick(kI32), shader_.Int(count));
}

Value RandomValues::WithoutNan(Value value) {
  const Value is_nan = b_.IsNan(value);
  return b_.Select(shader_.TypeOf(value), is_nan, shader_.Float(shader_.TypeOf(value), 77), value);
}

Value RandomValues::Digest(Value value) {
  const Type type = shader_.TypeOf(value);
  if (type.IsFloat() && type.IsScalar()) return Digest(b_.Bitcast(kI32.WithBits(type.bits()), WithoutNan(value)));
  if (type == kI64) return Digest(b_.Bitcast(kI32.WithLanes(2), value));
  if (type.IsScalar()) return Convert(value, kI32);
  Value digest = Digest(b_.Extract(value, 0));
  for (uint32_t at = 1; at < shader_.ElementCount(type); ++at) {
    const Value scaled = b_.IMul(digest, shader_.Int(31));
    digest = b_.IAdd(scaled, Digest(b_.Extract(value, at)));
  }
  return digest;
}

Value RandomValues::Convert(Value value, Type type) {
  const Type from = shader_.TypeOf(value);
  if (from == type) return value;
  if (from.IsBool())
    return b_.Emit(
        kSelect, type,
        {value, type.IsInt() ? shader_.Constant(type, Among({uint64_t{1}, type.bit_mask()})) : Constant(type),
         shader_.Constant(type, 0)});
  if (type.IsBool()) return b_.Emit(from.IsInt() ? kSLt : kFLt, type, {value, Constant(from)});
  if (from.IsInt() && type.IsInt()) return b_.Emit(Among({kUConvert, kSConvert}), type, {value});
  // Devices may round a larger integer either way.
  if (from.IsInt()) {
    const Op op = Among({kUToF, kSToF});
    return b_.Emit(op, type, {portable_ ? b_.IAnd(value, shader_.Constant(from, 0xFFFFF)) : value});
  }
  if (type.IsFloat()) return b_.FConvert(type, value);
  const Op op = Among({kFToU, kFToS});
  const Value fits = b_.FLt(op == kFToS ? b_.FAbs(value) : value, shader_.Float(from, 100));
  const Value safe = op == kFToS ? fits : b_.And(fits, b_.FGe(value, shader_.Float(from, 0)));
  return b_.Emit(op, type, {b_.Select(from, safe, value, shader_.Float(from, 3))});
}

Value RandomValues::Move(Type type) {
  const Type other = type.WithLanes(2 + Below(3));
  if (OneIn(3)) return b_.Emit(kSelect, type, {Pick(kBool.WithLanes(type.lanes())), Operand(type), Operand(type)});
  if (type.IsScalar() && OneIn(3)) return b_.Emit(kExtractDynamic, type, {Pick(other), IndexBelow(other.lanes())});
  if (type.IsScalar()) {
    const Value vector = Pick(other);
    return b_.Extract(vector, Below(other.lanes()));
  }
  const uint32_t lane = Below(type.lanes());
  switch (Below(4)) {
    case 0:
      return b_.Emit(kInsert, type, {Operand(type), Operand(type.scalar())}, lane);
    case 1:
      return b_.Emit(kInsertDynamic, type, {Pick(type), Operand(type.scalar()), IndexBelow(type.lanes())});
    case 2:
      return b_.Emit(
          kConstruct, type,
          {Operand(type.WithLanes(std::max(lane, 1U))), Pick(type.WithLanes(type.lanes() - std::max(lane, 1U)))});
    default: {
      Swizzle swizzle;
      for (uint32_t at = 0; at < type.lanes(); ++at) swizzle.Set(at, Below(other.lanes() + type.lanes()));
      return b_.Emit(kShuffle, type, {Pick(other), Operand(type)}, swizzle.immediate());
    }
  }
}

Value RandomValues::Apply(Op op, Type type) {
  std::vector<Value> operands(InfoOf(op).operands().size());
  for (Value& operand : operands) operand = Operand(type);
  if (OneIn(2)) operands[0] = Pick(type);
  return b_.Emit(op, InferType(shader_, op, operands), operands);
}

Value RandomValues::ComputeBool(Type type) {
  if (type.IsScalar() && OneIn(8)) return Apply(Among({kAny, kAll}), type.WithLanes(3));
  if (OneIn(3)) return Apply(Among({kNot, kNot, kAnd, kOr, kXor, kXnor}), type);
  if (OneIn(2))
    return Apply(Among({kIEq, kINe, kULt, kULe, kUGt, kUGe, kSLt, kSLe, kSGt, kSGe}), kI32.WithLanes(type.lanes()));
  return Apply(Among({kFEq, kFNe, kFLt, kFLe, kFGt, kFGe, kFEqU, kFNeU, kFLtU, kFLeU, kFGtU, kFGeU, kIsNan, kIsInf}),
               kF32.WithLanes(type.lanes()));
}

Value RandomValues::ComputeField(Type type) {
  const uint32_t count = Below(33);
  const Value offset = IndexBelow(33 - count);
  if (OneIn(3)) return b_.Emit(kBitfieldInsert, type, {Pick(type), Operand(type), offset, shader_.Int(count)});
  {
    const Op op = Among({kUBitfield, kSBitfield});
    return b_.Emit(op, type, {Pick(type), offset, shader_.Int(count)});
  }
}

Value RandomValues::ComputeInteger(Type type) {
  const auto constant = [&](uint64_t bits) { return shader_.Constant(type, bits); };
  switch (Below(type.bits() == 32 ? 10 : 7)) {
    case 0: {
      const Op op = Among({kShl, kUShr, kSShr});
      return b_.Emit(op, type, {Pick(type), b_.IAnd(Operand(type), constant(type.bits() - 1))});
    }
    case 1: {
      // Vulkan leaves a signed remainder of a negative number undefined.
      const Op op = Among({kUDiv, kUMod, kSDiv, kSRem, kSMod});
      const Value dividend = op >= kSRem && portable_ ? b_.UShr(Pick(type), constant(1)) : Pick(type);
      return b_.Emit(op, type, {dividend, b_.IAdd(b_.IAnd(Operand(type), constant(63)), constant(1))});
    }
    case 7:
      return Apply(Among({kBitReverse, kFindLsb, kFindUMsb, kFindSMsb}), type);
    case 8:
      if (OneIn(2)) return ComputeField(type);
      {
        const Op op = Among({kUClamp, kSClamp});
        return b_.Emit(op, type, {Pick(type), constant(Below(4)), constant(4 + Below(300))});
      }
    case 9:
      return Apply(Among({kUDivTotal, kUModTotal, kUMulHigh, kSMulHigh, kUBitfieldMasked, kSBitfieldMasked,
                          kBitfieldInsertMasked, kUMsbFromTop, kSMsbFromTop}),
                   type);
    default:
      return Apply(Among({kIAdd, kIAdd, kISub, kISub, kIMul, kINeg, kINot, kIAnd, kIOr, kIXor, kSAbs, kSSign, kUMin,
                          kUMax, kSMin, kSMax}),
                   type);
  }
}

Value RandomValues::ComputeFloat(Type type) {
  const Op op =
      Among({kFAdd, kFAdd, kFSub, kFMul, kFMul, kFNeg, kFAbs, kNMin, kNMax, kFloor, kCeil, kTrunc, kRoundEven});
  if (!portable_) return OneIn(3) ? ComputeInexact(type) : Apply(op, type);
  if (op != kFMul && op != kNMin && op != kNMax) return Apply(op, type);
  // Without tiny factors there is no denormal, and without -0 no choice between zeros.
  const auto guarded = [&] {
    const Value value = Operand(type);
    const Value zero = shader_.Float(type, 0);
    return b_.Select(type, b_.FLt(b_.FAbs(value), shader_.Float(type, 1e-12)), zero, value);
  };
  return b_.Emit(op, type, {guarded(), guarded()});
}

Value RandomValues::ComputeInexact(Type type) {
  if (type.IsScalar() && OneIn(3)) return Apply(Among({kDot, kLength, kDistance}), type.WithLanes(3));
  if (type.IsVector() && OneIn(5)) return b_.Emit(kFScale, type, {Pick(type), Operand(type.scalar())});
  if (type.IsVector() && OneIn(4))
    return b_.Emit(kMatrixTimesVector, type, {Pick(shader_.MatrixType(type, 2)), Operand(type.WithLanes(2))});
  if (type.bits() != 64 && OneIn(4)) return Apply(Among({kSin, kCos, kExp2, kLog2, kAtan2, kTanh}), type);
  return Apply(Among({kFDiv, kFDiv, kFma, kSqrt, kInverseSqrt, kFMin, kFMax, kFract, kMix, kStep, kFMod, kRound,
                      kNormalize, kReflect}),
               type);
}

Value RandomValues::Compute(Type type) {
  if (OneIn(4)) return Keep(Move(type));
  if (OneIn(8)) return Keep(Convert(Pick(AnyType().WithLanes(type.lanes())), type));
  if (type.IsBool()) return Keep(ComputeBool(type));
  return Keep(type.IsInt() ? ComputeInteger(type) : ComputeFloat(type));
}

}  // namespace irpass::test
