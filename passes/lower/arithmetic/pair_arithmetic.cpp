#include "pair_arithmetic.h"

#include <irpass/passes/lanes.h>

namespace irpass {

Value PairArithmetic::Low(Value x) { return LaneOf(b_, x, 0); }
Value PairArithmetic::High(Value x) { return LaneOf(b_, x, 1); }

Value PairArithmetic::Extend(Value word, bool is_signed) {
  return Pair(word, is_signed ? b_.SShr(word, Word(31)) : Word(0));
}

Value PairArithmetic::Add(Value x, Value y) {
  const Value sum = b_.IAdd(x, y);
  const Value low = Low(sum);
  const Value carry = Bit(b_.ULt(low, Low(x)));
  return Pair(low, b_.IAdd(High(sum), carry));
}

Value PairArithmetic::Subtract(Value x, Value y) {
  const Value difference = b_.ISub(x, y);
  const Value low = Low(difference);
  const Value borrow = Bit(b_.UGt(low, Low(x)));
  return Pair(low, b_.ISub(High(difference), borrow));
}

Value PairArithmetic::Multiply(Value x, Value y) {
  const Value x_low = Low(x);
  const Value y_low = Low(y);
  Value high = b_.UMulHigh(x_low, y_low);
  high = b_.IAdd(b_.IMul(x_low, High(y)), high);
  high = b_.IAdd(b_.IMul(High(x), y_low), high);
  return Pair(b_.IMul(x_low, y_low), high);
}

// Long division, from the first place at which the divisor can fit. The loop leaves at its top, since lavapipe 22
// miscompiles the form that leaves at the bottom.
PairArithmetic::Division PairArithmetic::DivideUnsigned(Value x, Value y) {
  const Value top = HighestBit(x);
  const Value first = b_.Emit(Op::kSClamp, {b_.ISub(top, HighestBit(y)), Word(0), Word(63)});
  const Value aligned = Shift(Op::kShl, y, first);
  const Value loop = b_.OpenLoop(Hints::kNever);
  const Value left = b_.AddParam(loop, kI32, first);
  const Value divisor = b_.AddParam(loop, kPair, aligned);
  const Value quotient = b_.AddParam(loop, kPair, b_.shader().Zero(kPair));
  const Value rest = b_.AddParam(loop, kPair, x);
  b_.If(b_.SLt(left, Word(0)), [&] { b_.Break(loop, std::array{quotient, rest}); });
  const Value fits = b_.Not(Less(rest, divisor, false));
  const Value doubled = Add(quotient, quotient);
  const Value next_quotient = b_.IOr(doubled, Pair(Bit(fits), Word(0)));
  const Value next_rest = b_.Select(fits, Subtract(rest, divisor), rest);
  b_.Jump(loop, std::array{b_.ISub(left, Word(1)), Shift(Op::kUShr, divisor, Word(1)), next_quotient, next_rest});
  const Value end = b_.shader().EndOf(loop);
  const Division results{b_.AddParam(end, kPair), b_.AddParam(end, kPair)};
  b_.MoveAfter(end);
  return results;
}

PairArithmetic::Division PairArithmetic::Divide(Value x, Value y, bool is_signed) {
  if (!is_signed) return DivideUnsigned(x, y);
  const Value dividend = Abs(x);
  const Division division = DivideUnsigned(dividend, Abs(y));
  return {NegateIf(IsNegative(b_.IXor(x, y)), division.quotient), NegateIf(IsNegative(x), division.remainder)};
}

Value PairArithmetic::IsZero(Value x) { return b_.All(b_.IEq(x, b_.shader().Zero(kPair))); }

Value PairArithmetic::Less(Value x, Value y, bool is_signed) {
  const Value x_high = High(x);
  const Value y_high = High(y);
  const Value x_low = Low(x);
  const Value by_low = b_.ULt(x_low, Low(y));
  const Value by_high = b_.Emit(is_signed ? Op::kSLt : Op::kULt, {x_high, y_high});
  return b_.Or(by_high, b_.And(b_.IEq(x_high, y_high), by_low));
}

Value PairArithmetic::Shift(Op op, Value x, Value count) {
  const bool is_left = op == Op::kShl;
  const Op back = is_left ? Op::kUShr : Op::kShl;
  // Bits move from `source` into `sink`.
  const Value source = is_left ? Low(x) : High(x);
  const Value sink = is_left ? High(x) : Low(x);
  const Value within = b_.IAnd(count, Word(31));
  const Value shifted = b_.Emit(op, {source, within});
  // In two steps, since a shift by 32 is undefined.
  const Value crossing = b_.Emit(back, {b_.Emit(back, {source, Word(1)}), b_.IXor(within, Word(31))});
  const Value joined = b_.IOr(b_.Emit(is_left ? Op::kShl : Op::kUShr, {sink, within}), crossing);
  const Value fill = op == Op::kSShr ? b_.SShr(source, Word(31)) : Word(0);
  const Value is_near = b_.ULt(count, Word(32));
  const Value new_source = b_.Select(is_near, shifted, fill);
  const Value new_sink = b_.Select(is_near, joined, shifted);
  return is_left ? Pair(new_source, new_sink) : Pair(new_sink, new_source);
}

// The -1 of an empty high word survives the `ior`.
Value PairArithmetic::HighestBit(Value x) {
  const Value each = b_.FindUMsb(x);
  const Value low = Low(each);
  return b_.SMax(low, b_.Emit(Op::kIOr, {High(each), Word(32)}));
}

Value PairArithmetic::ToFloat(Value x, Type type) {
  Shader& shader = b_.shader();
  if (type == kF64) {
    const Value high = b_.FMul(b_.UToF(kF64, High(x)), shader.Float(kF64, 0x1p32));
    return b_.FAdd(high, b_.UToF(kF64, Low(x)));
  }
  // The top 32 bits, the last of which stands for all below it, so that there is only one rounding.
  const Value dropped = b_.Emit(Op::kIAdd, {b_.FindUMsb(High(x)), Word(1)});
  const Value top = Shift(Op::kUShr, x, dropped);
  const Value is_inexact = b_.Any(b_.INe(Shift(Op::kShl, top, dropped), x));
  const Value sticky = Bit(is_inexact);
  const Value rounded = b_.UToF(kF32, b_.IOr(Low(top), sticky));
  const Value result = b_.FMul(rounded, b_.Bitcast(kF32, b_.Emit(Op::kShl, {b_.IAdd(dropped, Word(127)), Word(23)})));
  return type == kF32 ? result : b_.FConvert(type, result);
}

Value PairArithmetic::FromFloat(Value x) {
  Shader& shader = b_.shader();
  const Type type = shader.TypeOf(x);
  if (type == kF16) return Pair(b_.FToU(kI32, x), Word(0));
  const Value high = b_.Trunc(b_.FMul(x, shader.Float(type, 0x1p-32)));
  const Value low = b_.FToU(kI32, b_.FSub(x, b_.FMul(high, shader.Float(type, 0x1p32))));
  return Pair(low, b_.FToU(kI32, high));
}

}  // namespace irpass
