#include <irpass/ir/evaluate.h>
#include <irpass/ir/soft_float.h>

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>

namespace irpass {
namespace {

using Bits = std::optional<uint64_t>;

// One lane of each operand, and the types of the result and the first operand.
struct Lane {
  Type result;
  Type source;
  std::array<uint64_t, 4> operands;
};

constexpr uint64_t kAllOnes = ~uint64_t{0};

int64_t SignExtend(uint64_t bits, uint32_t width) { return static_cast<int64_t>(bits << (64 - width)) >> (64 - width); }
uint64_t LowMask(uint64_t count) { return count == 0 ? 0 : kAllOnes >> (64 - count); }
uint64_t HighestBit(uint64_t bits) { return static_cast<uint64_t>(std::bit_width(bits)) - 1; }

Bits DivideSigned(Op op, int64_t a, int64_t b, uint32_t width) {
  if (b == 0 || (b == -1 && a == SignExtend(uint64_t{1} << (width - 1), width))) return std::nullopt;
  if (op == Op::kSDiv) return a / b;
  const int64_t remainder = a % b;
  return op == Op::kSMod && remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

Bits EvaluateBitfield(Op op, const Lane& lane) {
  const bool inserts = op == Op::kBitfieldInsert;
  const uint64_t base = lane.operands[0];
  const uint64_t offset = lane.operands[inserts ? 2 : 1];
  const uint64_t count = lane.operands[inserts ? 3 : 2];
  const uint32_t width = lane.source.bits();
  if (offset > width || count > width - offset) return std::nullopt;
  if (count == 0) return inserts ? base : 0;
  if (inserts) return (base & ~(LowMask(count) << offset)) | ((lane.operands[1] & LowMask(count)) << offset);
  const uint64_t field = (base >> offset) & LowMask(count);
  return op == Op::kUBitfield ? field : SignExtend(field, static_cast<uint32_t>(count));
}

Bits EvaluateInteger(Op op, const Lane& lane) {
  const uint32_t width = lane.source.bits();
  const auto [a, b, c, unused] = lane.operands;
  const int64_t signed_a = SignExtend(a, width);
  const int64_t signed_b = SignExtend(b, width);
  const int64_t signed_c = SignExtend(c, width);
  // clang-format off
  switch (op) {
    case Op::kINeg: return 0 - a;
    case Op::kIAdd: return a + b;
    case Op::kISub: return a - b;
    case Op::kIMul: return a * b;
    case Op::kUDiv: return b != 0 ? Bits(a / b) : std::nullopt;
    case Op::kUMod: return b != 0 ? Bits(a % b) : std::nullopt;
    case Op::kSDiv: case Op::kSRem: case Op::kSMod: return DivideSigned(op, signed_a, signed_b, width);
    case Op::kSAbs: return signed_a < 0 ? 0 - a : a;
    case Op::kSSign: return std::clamp<int64_t>(signed_a, -1, 1);
    case Op::kUMin: return std::min(a, b);
    case Op::kUMax: return std::max(a, b);
    case Op::kSMin: return std::min(signed_a, signed_b);
    case Op::kSMax: return std::max(signed_a, signed_b);
    case Op::kUClamp: return b <= c ? Bits(std::clamp(a, b, c)) : std::nullopt;
    case Op::kSClamp: return signed_b <= signed_c ? Bits(std::clamp(signed_a, signed_b, signed_c)) : std::nullopt;
    case Op::kINot: case Op::kNot: return ~a;
    case Op::kIAnd: case Op::kAnd: return a & b;
    case Op::kIOr: case Op::kOr: return a | b;
    case Op::kIXor: case Op::kXor: return a ^ b;
    case Op::kShl: return b < width ? Bits(a << b) : std::nullopt;
    case Op::kUShr: return b < width ? Bits(a >> b) : std::nullopt;
    case Op::kSShr: return b < width ? Bits(signed_a >> b) : std::nullopt;
    case Op::kBitfieldInsert: case Op::kUBitfield: case Op::kSBitfield: return EvaluateBitfield(op, lane);
    case Op::kBitReverse: return llvm::reverseBits(a) >> (64 - width);
    case Op::kBitCount: return std::popcount(a);
    case Op::kFindLsb: return a != 0 ? std::countr_zero(a) : kAllOnes;
    case Op::kFindUMsb: return HighestBit(a);
    case Op::kFindSMsb: return HighestBit(signed_a < 0 ? ~signed_a : signed_a);
    case Op::kIEq: case Op::kXnor: return a == b;
    case Op::kINe: return a != b;
    case Op::kULt: return a < b;
    case Op::kULe: return a <= b;
    case Op::kUGt: return a > b;
    case Op::kUGe: return a >= b;
    case Op::kSLt: return signed_a < signed_b;
    case Op::kSLe: return signed_a <= signed_b;
    case Op::kSGt: return signed_a > signed_b;
    case Op::kSGe: return signed_a >= signed_b;
    case Op::kUConvert: return a;
    case Op::kSConvert: return signed_a;
    case Op::kUToF: return SoftFloat::FromInteger(lane.result.bits(), false, a).bits();
    case Op::kSToF: return SoftFloat::FromInteger(lane.result.bits(), signed_a < 0, signed_a < 0 ? 0 - static_cast<uint64_t>(signed_a) : a).bits();
    case Op::kSelect: return a != 0 ? b : c;
    default: return std::nullopt;
  }
  // clang-format on
}

// Which of two zeros, or of a number and a NaN, comes out is up to the device, except as the N forms say.
std::optional<SoftFloat> Extreme(std::optional<SoftFloat> a, SoftFloat b, bool is_max, bool ignores_nan) {
  if (!a) return std::nullopt;
  if (a->IsNan() || b.IsNan()) return ignores_nan ? std::optional(a->IsNan() ? b : *a) : std::nullopt;
  if (a->IsZero() && b.IsZero() && a->bits() != b.bits()) return std::nullopt;
  return (*a < b) == is_max ? b : *a;
}

Bits ToInteger(SoftFloat number, uint32_t width, bool is_signed) {
  const std::optional<uint64_t> magnitude = number.IntegerMagnitude();
  const uint64_t largest = LowMask(is_signed ? width - 1 : width);
  const uint64_t most_negative = is_signed ? largest + 1 : 0;
  if (!magnitude || *magnitude > (number.negative() ? most_negative : largest)) return std::nullopt;
  return number.negative() ? 0 - *magnitude : *magnitude;
}

std::optional<SoftFloat> EvaluateArithmetic(Op op, const Lane& lane) {
  using enum SoftFloat::Rounding;
  const uint32_t width = lane.source.bits();
  const SoftFloat a(width, lane.operands[0]);
  const SoftFloat b(width, lane.operands[1]);
  const SoftFloat c(width, lane.operands[2]);
  // clang-format off
  switch (op) {
    case Op::kFNeg: return -a;
    case Op::kFAbs: return a.Abs();
    case Op::kFAdd: return a + b;
    case Op::kFSub: return a - b;
    case Op::kFMul: case Op::kFScale: return a * b;
    case Op::kFDiv: return a / b;
    case Op::kSqrt: return a.Sqrt();
    case Op::kFloor: return a.RoundToIntegral(kDown);
    case Op::kCeil: return a.RoundToIntegral(kUp);
    case Op::kTrunc: return a.RoundToIntegral(kTowardZero);
    case Op::kRoundEven: return a.RoundToIntegral(kNearestEven);
    case Op::kFMin: case Op::kNMin: return Extreme(a, b, false, op == Op::kNMin);
    case Op::kFMax: case Op::kNMax: return Extreme(a, b, true, op == Op::kNMax);
    case Op::kFConvert: return a.Convert(lane.result.bits());
    // clang-format on
    case Op::kFClamp:
    case Op::kNClamp:
      return b <= c ? Extreme(Extreme(a, b, true, op == Op::kNClamp), c, false, op == Op::kNClamp) : std::nullopt;
    case Op::kFract:
      // Just below zero the difference rounds to 1, which some devices avoid.
      return a.negative() ? std::nullopt : std::optional(a - a.RoundToIntegral(kDown));
    case Op::kStep:
      return a.IsNan() || b.IsNan() ? std::nullopt : std::optional(SoftFloat::FromInteger(width, false, b < a ? 0 : 1));
    case Op::kFSign:
      return a.IsNan() || a.IsZero() ? std::nullopt : std::optional(SoftFloat::FromInteger(width, a.negative(), 1));
    default:
      return std::nullopt;
  }
}

Bits EvaluateFloat(Op op, const Lane& lane) {
  const SoftFloat a(lane.source.bits(), lane.operands[0]);
  const std::partial_ordering order = a <=> SoftFloat(a.width(), lane.operands[1]);
  // clang-format off
  switch (op) {
    case Op::kFEq: return std::is_eq(order);
    case Op::kFNe: return std::is_lt(order) || std::is_gt(order);
    case Op::kFLt: return std::is_lt(order);
    case Op::kFLe: return std::is_lteq(order);
    case Op::kFGt: return std::is_gt(order);
    case Op::kFGe: return std::is_gteq(order);
    case Op::kFEqU: return !std::is_lt(order) && !std::is_gt(order);
    case Op::kFNeU: return !std::is_eq(order);
    case Op::kFLtU: return !std::is_gteq(order);
    case Op::kFLeU: return !std::is_gt(order);
    case Op::kFGtU: return !std::is_lteq(order);
    case Op::kFGeU: return !std::is_lt(order);
    case Op::kIsNan: return a.IsNan();
    case Op::kIsInf: return a.IsInf();
    case Op::kFToU: case Op::kFToS: return ToInteger(a, lane.result.bits(), op == Op::kFToS);
    default: break;
  }
  // clang-format on
  const std::optional<SoftFloat> result = EvaluateArithmetic(op, lane);
  return result ? Bits(result->bits()) : std::nullopt;
}

uint64_t HalfTowardZero(SoftFloat number) {
  const SoftFloat nearest = number.Convert(16);
  return nearest.bits() - (nearest.Convert(number.width()).Abs() > number.Abs() ? 1 : 0);
}

uint64_t SaturateToInteger(SoftFloat number, bool is_signed) {
  if (number.IsNan()) return 0;
  const uint64_t largest = LowMask(is_signed ? 31 : 32);
  return ToInteger(number, 32, is_signed).value_or(number.negative() ? ~largest : largest);
}

uint64_t SumOfDifferences(uint64_t reference, uint64_t source) {
  uint64_t sum = 0;
  for (; reference != 0; reference >>= 8, source >>= 8) {
    const uint64_t a = reference & 0xFF;
    const uint64_t b = source & 0xFF;
    if (a != 0) sum += std::max(a, b) - std::min(a, b);
  }
  return sum;
}

Bits EvaluateMaskedBitfield(Op plain, Lane lane) {
  const size_t offset = plain == Op::kBitfieldInsert ? 2 : 1;
  lane.operands[offset] &= 31;
  lane.operands[offset + 1] = std::min(lane.operands[offset + 1] & 31, 32 - lane.operands[offset]);
  return EvaluateBitfield(plain, lane);
}

Bits EvaluateDirect3D(Op op, const Lane& lane) {
  const auto [a, b, c, unused] = lane.operands;
  const auto from_top = [](uint64_t bits) { return bits != 0 ? 31 - HighestBit(bits) : kAllOnes; };
  // clang-format off
  switch (op) {
    case Op::kUDivTotal: return b != 0 ? a / b : kAllOnes;
    case Op::kUModTotal: return b != 0 ? a % b : kAllOnes;
    case Op::kUMulHigh: return (a * b) >> 32;
    case Op::kSMulHigh: return (SignExtend(a, 32) * SignExtend(b, 32)) >> 32;
    case Op::kUBitfieldMasked: return EvaluateMaskedBitfield(Op::kUBitfield, lane);
    case Op::kSBitfieldMasked: return EvaluateMaskedBitfield(Op::kSBitfield, lane);
    case Op::kBitfieldInsertMasked: return EvaluateMaskedBitfield(Op::kBitfieldInsert, lane);
    case Op::kUMsbFromTop: return from_top(a);
    case Op::kSMsbFromTop: return from_top(SignExtend(a, 32) < 0 ? ~SignExtend(a, 32) : a);
    case Op::kMsad: return c + SumOfDifferences(a, b);
    case Op::kFToHalfBits: return SoftFloat(32, a).IsNan() ? 0x7E00 | ((a >> 16) & 0x8000) : HalfTowardZero({32, a});
    case Op::kHalfBitsToF: return SoftFloat(16, a & 0xFFFF).Convert(32).bits();
    default: return SaturateToInteger({lane.source.bits(), a}, op == Op::kFToSSat);
  }
  // clang-format on
}

Bits EvaluateLane(Op op, const Lane& lane) {
  if (IsDirect3DOp(op)) return EvaluateDirect3D(op, lane);
  return lane.source.IsFloat() ? EvaluateFloat(op, lane) : EvaluateInteger(op, lane);
}

Datum Reinterpret(const Datum& source, Type type) {
  Datum result{type};
  const uint32_t from = source.type.bits();
  const uint32_t to = type.bits();
  const uint32_t piece = std::min(from, to);
  for (uint32_t at = 0; at < to * type.lanes(); at += piece) {
    result.lanes[at / to] |= ((source.lanes[at / from] >> (at % from)) & LowMask(piece)) << (at % to);
  }
  return result;
}

// Devices differ on rounding to f16 and on its denormals, so only values that need neither convert.
std::optional<Datum> ConvertHalves(const Datum& source, Type type) {
  Datum result{type};
  for (uint32_t lane = 0; lane < 2; ++lane) {
    const SoftFloat before(source.type.bits(), source.lanes[lane]);
    const SoftFloat after = before.Convert(type.bits());
    if (before.IsDenormal() || after.IsDenormal() || !std::is_eq(before <=> after.Convert(before.width())))
      return std::nullopt;
    result.lanes[lane] = after.bits();
  }
  return result;
}

std::optional<Datum> EvaluateAcrossLanes(Op op, Type type, const Datum& source) {
  constexpr Type kHalves = kF16.WithLanes(2);
  const auto set_lanes = std::ranges::count(std::span(source.lanes).first(source.type.lanes()), 1U);
  switch (op) {
    case Op::kBitcast:
    case Op::kPackDouble:
    case Op::kUnpackDouble:
      return Reinterpret(source, type);
    case Op::kAny:
      return Datum{type, {set_lanes != 0 ? 1U : 0U}};
    case Op::kAll:
      return Datum{type, {set_lanes == source.type.lanes() ? 1U : 0U}};
    case Op::kUnpackHalf2x16:
      return ConvertHalves(Reinterpret(source, kHalves), type);
    case Op::kPackHalf2x16: {
      const std::optional<Datum> halves = ConvertHalves(source, kHalves);
      return halves ? std::optional(Reinterpret(*halves, type)) : std::nullopt;
    }
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<Datum> Evaluate(Op op, Type result, std::span<const Datum> operands) {
  if (operands.empty() || !result.IsPrimitive()) return std::nullopt;
  if (!Has(TraitsOf(op), Traits::kLanewise)) return EvaluateAcrossLanes(op, result, operands[0]);
  Datum datum{result};
  for (uint32_t index = 0; index < result.lanes(); ++index) {
    Lane lane{result, operands[0].type, {}};
    for (size_t at = 0; at < operands.size(); ++at) lane.operands[at] = operands[at][index];
    const Bits bits = EvaluateLane(op, lane);
    if (!bits) return std::nullopt;
    datum.lanes[index] = *bits & result.bit_mask();
  }
  return datum;
}

}  // namespace irpass
