// 64-bit integer arithmetic on i32x2, whose lane 0 is the low word.
#pragma once

#include <irpass/ir/builder.h>

namespace irpass {

class PairArithmetic {
 public:
  static constexpr Type kPair = kI32.WithLanes(2);

  struct Division {
    Value quotient;
    Value remainder;
  };

  explicit PairArithmetic(Builder& b) : b_(b) {}

  Value Low(Value x);
  Value High(Value x);
  Value Pair(Value low, Value high) { return b_.Construct(kPair, low, high); }
  Value Extend(Value word, bool is_signed);

  Value Add(Value x, Value y);
  Value Subtract(Value x, Value y);
  Value Negate(Value x) { return Subtract(b_.shader().Zero(kPair), x); }
  Value NegateIf(Value condition, Value x) { return b_.Select(condition, Negate(x), x); }
  Value Abs(Value x) { return NegateIf(IsNegative(x), x); }
  Value Multiply(Value x, Value y);
  Division Divide(Value x, Value y, bool is_signed);

  Value IsNegative(Value x) { return b_.SLt(High(x), Word(0)); }
  Value IsZero(Value x);
  Value Less(Value x, Value y, bool is_signed);

  // `op` is `shl`, `ushr` or `sshr`, and `count` an i32 below 64.
  Value Shift(Op op, Value x, Value count);
  // An i32, or -1.
  Value HighestBit(Value x);

  // Both are unsigned.
  Value ToFloat(Value x, Type type);
  Value FromFloat(Value x);

 private:
  Value Word(uint32_t bits) { return b_.shader().Int(bits); }
  Value Bit(Value condition) { return b_.Select(condition, Word(1), Word(0)); }
  Division DivideUnsigned(Value x, Value y);

  Builder& b_;
};

}  // namespace irpass
