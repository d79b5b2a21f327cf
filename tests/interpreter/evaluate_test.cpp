// Evaluate, which the folder and the interpreter share, against LLVM's APInt and APFloat.
#include <irpass/ir/evaluate.h>

#include <gtest/gtest.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>

#include <random>

namespace irpass::test {
namespace {

using enum Op;
using llvm::APFloat;
using llvm::APInt;
using Expected = std::optional<APInt>;

constexpr auto kNearest = APFloat::rmNearestTiesToEven;

const llvm::fltSemantics& FormatOf(uint32_t width) {
  if (width == 16) return APFloat::IEEEhalf();
  return width == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

APFloat AsFloat(const APInt& bits) { return {FormatOf(bits.getBitWidth()), bits}; }
APInt Truth(bool value) { return {1, value ? 1U : 0U}; }
Expected When(bool defined, const APInt& value) { return defined ? Expected(value) : std::nullopt; }

std::vector<APInt> Samples(Type type) {
  const uint32_t width = type.bits();
  std::mt19937_64 random(width);
  std::vector<APInt> all = {APInt::getSignedMaxValue(width), APInt::getSignedMinValue(width),
                            APInt::getMaxValue(width)};
  for (const uint64_t small : {0U, 1U, 2U, 3U, width - 1, width}) all.emplace_back(width, small);
  for (int count = 0; count < 12; ++count)
    all.emplace_back(width, (random() & type.bit_mask()) >> (count % 3 * width / 3));
  if (!type.IsFloat()) return all;
  const llvm::fltSemantics& format = FormatOf(width);
  std::vector<APFloat> floats = {APFloat::getLargest(format), APFloat::getSmallestNormalized(format),
                                 APFloat::getInf(format)};
  for (const char* text :
       {"1", "0.5", "1.5", "2.5", "0.1", "127.9", "128", "65504", "2147483648", "18446744073709551616"})
    floats.emplace_back(format, text);
  for (const APFloat& number : floats) all.insert(all.end(), {number.bitcastToAPInt(), neg(number).bitcastToAPInt()});
  return all;
}

void Check(Op op, Type result, Type source, std::initializer_list<APInt> operands, const Expected& expected) {
  std::vector<Datum> data;
  for (const APInt& operand : operands) data.push_back({source, {operand.getZExtValue()}});
  const std::optional<Datum> found = Evaluate(op, result, data);
  if (!found && !expected) return;
  if (found && expected) {
    const APInt bits(result.bits(), found->lanes[0]);
    if (bits == *expected || (result.IsFloat() && AsFloat(bits).isNaN() && AsFloat(*expected).isNaN())) return;
  }
  ADD_FAILURE() << InfoOf(op).name << " from " << source.bits() << " to " << result.bits() << " bits, of " << std::hex
                << data.front().lanes[0] << " and " << data.back().lanes[0];
}

void CheckIntegerPair(Type type, const APInt& a, const APInt& b) {
  const auto check = [&](Op op, const Expected& expected) {
    Check(op, InfoOf(op).result() == 'b' ? kBool : type, type, {a, b}, expected);
  };
  using Row = std::pair<Op, APInt>;
  for (const auto& [op, expected] : std::initializer_list<Row>{{kIAdd, a + b},
                                                               {kISub, a - b},
                                                               {kIMul, a * b},
                                                               {kIAnd, a & b},
                                                               {kIOr, a | b},
                                                               {kIXor, a ^ b},
                                                               {kUMin, llvm::APIntOps::umin(a, b)},
                                                               {kUMax, llvm::APIntOps::umax(a, b)},
                                                               {kSMin, llvm::APIntOps::smin(a, b)},
                                                               {kSMax, llvm::APIntOps::smax(a, b)},
                                                               {kIEq, Truth(a == b)},
                                                               {kINe, Truth(a != b)},
                                                               {kULt, Truth(a.ult(b))},
                                                               {kULe, Truth(a.ule(b))},
                                                               {kUGt, Truth(a.ugt(b))},
                                                               {kUGe, Truth(a.uge(b))},
                                                               {kSLt, Truth(a.slt(b))},
                                                               {kSLe, Truth(a.sle(b))},
                                                               {kSGt, Truth(a.sgt(b))},
                                                               {kSGe, Truth(a.sge(b))}}) {
    check(op, expected);
  }
  check(kShl, When(b.ult(type.bits()), a.shl(b)));
  check(kUShr, When(b.ult(type.bits()), a.lshr(b)));
  check(kSShr, When(b.ult(type.bits()), a.ashr(b)));
  const APInt divisor = b.isZero() ? b + 1 : b;
  const bool divides = !b.isZero() && !(a.isMinSignedValue() && b.isAllOnes());
  check(kUDiv, When(!b.isZero(), a.udiv(divisor)));
  check(kUMod, When(!b.isZero(), a.urem(divisor)));
  check(kSDiv, When(divides, a.sdiv(divisor)));
  check(kSRem, When(divides, a.srem(divisor)));
  check(kSMod, When(divides, a - (divisor * llvm::APIntOps::RoundingSDiv(a, divisor, APInt::Rounding::DOWN))));
  if (type != kI32) return;
  check(kUMulHigh, (a.zext(64) * b.zext(64)).extractBits(32, 32));
  check(kSMulHigh, (a.sext(64) * b.sext(64)).extractBits(32, 32));
}

void CheckInteger(Type type, const APInt& a) {
  const uint32_t width = type.bits();
  const auto check = [&](Op op, const APInt& expected) { Check(op, type, type, {a}, expected); };
  check(kINeg, -a);
  check(kINot, ~a);
  check(kSAbs, a.abs());
  check(kBitReverse, a.reverseBits());
  check(kBitCount, {width, static_cast<uint64_t>(std::popcount(a.getZExtValue()))});
  check(kFindUMsb, APInt(width, a.getActiveBits()) - 1);
  check(kFindSMsb, APInt(width, width - a.getNumSignBits()) - 1);
  check(kFindLsb, APInt(width, (a & -a).getActiveBits()) - 1);
  for (const auto [offset, count] : {std::array{0U, width}, {1U, 3U}, {width - 2, 2U}}) {
    const APInt field = a.extractBits(count, offset);
    APInt inserted = ~a;
    inserted.insertBits(a.zextOrTrunc(count), offset);
    Check(kUBitfield, type, type, {a, {width, offset}, {width, count}}, field.zextOrTrunc(width));
    Check(kSBitfield, type, type, {a, {width, offset}, {width, count}}, field.sextOrTrunc(width));
    Check(kBitfieldInsert, type, type, {~a, a, {width, offset}, {width, count}}, inserted);
  }
  for (const Type other : {kI8, kI16, kI32, kI64}) {
    Check(kUConvert, other, type, {a}, a.zextOrTrunc(other.bits()));
    Check(kSConvert, other, type, {a}, a.sextOrTrunc(other.bits()));
  }
  for (const Type other : {kF16, kF32, kF64}) {
    for (const Op op : {kUToF, kSToF}) {
      APFloat number(FormatOf(other.bits()));
      number.convertFromAPInt(a, op == kSToF, kNearest);
      Check(op, other, type, {a}, number.bitcastToAPInt());
    }
  }
}

void CheckFloatPair(Type type, const APInt& first, const APInt& second) {
  const APFloat a = AsFloat(first);
  const APFloat b = AsFloat(second);
  const auto check = [&](Op op, const APFloat& expected, bool defined = true) {
    Check(op, type, type, {first, second}, When(defined, expected.bitcastToAPInt()));
  };
  check(kFAdd, a + b);
  check(kFSub, a - b);
  check(kFMul, a * b);
  check(kFDiv, a / b);
  const bool unordered = a.isNaN() || b.isNaN();
  const bool has_choice = a.isZero() && b.isZero() && first != second;
  check(kFMin, minnum(a, b), !has_choice && !unordered);
  check(kFMax, maxnum(a, b), !has_choice && !unordered);
  if (!a.isSignaling() && !b.isSignaling()) {
    check(kNMin, minnum(a, b), !has_choice);
    check(kNMax, maxnum(a, b), !has_choice);
  }
  using Row = std::tuple<Op, Op, bool>;
  for (const auto& [op, or_unordered, holds] : std::initializer_list<Row>{{kFEq, kFEqU, a == b},
                                                                          {kFNe, kFNeU, a < b || a > b},
                                                                          {kFLt, kFLtU, a < b},
                                                                          {kFLe, kFLeU, a <= b},
                                                                          {kFGt, kFGtU, a > b},
                                                                          {kFGe, kFGeU, a >= b}}) {
    Check(op, kBool, type, {first, second}, Truth(holds));
    Check(or_unordered, kBool, type, {first, second}, Truth(holds || unordered));
  }
}

void CheckFloat(Type type, const APInt& bits) {
  const APFloat a = AsFloat(bits);
  bool ignored = false;
  Check(kFNeg, type, type, {bits}, neg(a).bitcastToAPInt());
  Check(kFAbs, type, type, {bits}, abs(a).bitcastToAPInt());
  Check(kIsNan, kBool, type, {bits}, Truth(a.isNaN()));
  Check(kIsInf, kBool, type, {bits}, Truth(a.isInfinity()));
  for (const auto& [op, mode] : {std::pair{kFloor, APFloat::rmTowardNegative},
                                 {kCeil, APFloat::rmTowardPositive},
                                 {kTrunc, APFloat::rmTowardZero},
                                 {kRoundEven, kNearest}}) {
    APFloat whole = a;
    whole.roundToIntegral(mode);
    Check(op, type, type, {bits}, whole.bitcastToAPInt());
  }
  for (const Type other : {kF16, kF32, kF64}) {
    APFloat converted = a;
    converted.convert(FormatOf(other.bits()), kNearest, &ignored);
    // LLVM 14 misrounds some denormals that are far too small for the narrower format.
    if (a.isDenormal() && other.bits() < type.bits())
      converted = APFloat::getZero(FormatOf(other.bits()), a.isNegative());
    // LLVM leaves a signalling NaN's payload as it can, which may be nothing.
    if (!a.isSignaling()) Check(kFConvert, other, type, {bits}, converted.bitcastToAPInt());
  }
  for (const Type other : {kI8, kI16, kI32, kI64}) {
    for (const Op op : {kFToU, kFToS}) {
      llvm::APSInt whole(other.bits(), op == kFToU);
      const bool fits = a.convertToInteger(whole, APFloat::rmTowardZero, &ignored) != APFloat::opInvalidOp;
      Check(op, other, type, {bits}, When(fits, whole));
      // Out of range, LLVM saturates as Direct3D does.
      if (other == kI32 && type != kF16) Check(op == kFToU ? kFToUSat : kFToSSat, other, type, {bits}, whole);
    }
  }
  if (type != kF32 || a.isNaN()) return;
  APFloat half = a;
  half.convert(APFloat::IEEEhalf(), APFloat::rmTowardZero, &ignored);
  Check(kFToHalfBits, kI32, type, {bits}, half.bitcastToAPInt().zext(32));
}

TEST(Evaluate, AgreesWithApInt) {
  for (const Type type : {kI8, kI16, kI32, kI64}) {
    const std::vector<APInt> samples = Samples(type);
    for (const APInt& a : samples) {
      CheckInteger(type, a);
      for (const APInt& b : samples) CheckIntegerPair(type, a, b);
    }
  }
}

TEST(Evaluate, AgreesWithApFloat) {
  for (const Type type : {kF16, kF32, kF64}) {
    const std::vector<APInt> samples = Samples(type);
    for (const APInt& a : samples) {
      CheckFloat(type, a);
      for (const APInt& b : samples) CheckFloatPair(type, a, b);
    }
  }
}

}  // namespace
}  // namespace irpass::test
