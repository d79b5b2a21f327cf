#include <irpass/ir/soft_float.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace irpass {
namespace {

constexpr int kTopBit = 61;

// Keeps in the lowest bit whether anything was shifted out, which is all that rounding needs to know of it.
uint64_t ShiftRightSticky(uint64_t bits, int count) {
  if (count >= 64) return bits != 0 ? 1 : 0;
  return (bits >> count) | ((bits & ((uint64_t{1} << count) - 1)) != 0 ? 1 : 0);
}

// The high half of the product, sticky as above.
uint64_t MultiplyHigh(uint64_t a, uint64_t b) {
  constexpr uint64_t kLow = 0xFFFFFFFF;
  const uint64_t middle = ((a >> 32) * (b & kLow)) + (((a & kLow) * (b & kLow)) >> 32);
  const uint64_t cross = ((a & kLow) * (b >> 32)) + (middle & kLow);
  return (((a >> 32) * (b >> 32)) + (middle >> 32) + (cross >> 32)) | (a * b != 0 ? 1 : 0);
}

}  // namespace

SoftFloat SoftFloat::FromDouble(uint32_t width, double value) {
  return SoftFloat(64, std::bit_cast<uint64_t>(value)).Convert(width);
}

SoftFloat SoftFloat::FromInteger(uint32_t width, bool negative, uint64_t magnitude) {
  return SoftFloat(width, 0).Pack(negative && magnitude != 0, {magnitude, 0});
}

SoftFloat SoftFloat::WithSign(bool is_negative, uint64_t magnitude_bits) const {
  return {width_, (is_negative ? sign_bit() : 0) | magnitude_bits};
}

SoftFloat SoftFloat::Nan() const { return {width_, infinity() | (uint64_t{1} << (fraction_bits() - 1))}; }

SoftFloat::Parts SoftFloat::Unpack() const {
  const uint64_t hidden = uint64_t{1} << fraction_bits();
  const int field = static_cast<int>(magnitude() >> fraction_bits());
  const uint64_t significand = (bits_ & (hidden - 1)) | (field != 0 ? hidden : 0);
  const int shift = std::countl_zero(significand) - (63 - kTopBit);
  return {significand << shift, std::max(field, 1) - bias() - fraction_bits() - shift};
}

SoftFloat SoftFloat::Pack(bool is_negative, Parts parts) const {
  if (parts.significand == 0) return WithSign(is_negative, 0);
  const int top = 63 - std::countl_zero(parts.significand) + parts.exponent;
  if (top > bias()) return WithSign(is_negative, infinity());
  const int field = std::max(top + bias(), 1);
  // Two bits below the last place decide the rounding.
  const int excess = field - bias() - fraction_bits() - 2 - parts.exponent;
  const uint64_t scaled = excess > 0 ? ShiftRightSticky(parts.significand, excess) : parts.significand << -excess;
  const uint64_t rounded = (scaled + 1 + ((scaled >> 2) & 1)) >> 2;
  // The hidden bit, and a carry out of the fraction, add themselves to the exponent field.
  return WithSign(is_negative, (static_cast<uint64_t>(field - 1) << fraction_bits()) + rounded);
}

SoftFloat SoftFloat::operator+(SoftFloat other) const {
  SoftFloat large = *this;
  SoftFloat small = other;
  if (large.magnitude() < small.magnitude()) std::swap(large, small);
  const bool subtract = large.negative() != small.negative();
  if (large.IsNan() || (small.IsInf() && subtract)) return Nan();
  if (subtract && large.magnitude() == small.magnitude()) return WithSign(false, 0);
  if (large.IsInf() || small.IsZero()) return large;
  const Parts a = large.Unpack();
  const Parts b = small.Unpack();
  const uint64_t aligned = ShiftRightSticky(b.significand, a.exponent - b.exponent);
  return Pack(large.negative(), {subtract ? a.significand - aligned : a.significand + aligned, a.exponent});
}

SoftFloat SoftFloat::operator*(SoftFloat other) const {
  const bool is_negative = negative() != other.negative();
  const bool infinite = IsInf() || other.IsInf();
  const bool zero = IsZero() || other.IsZero();
  if (IsNan() || other.IsNan() || (infinite && zero)) return Nan();
  if (infinite || zero) return WithSign(is_negative, infinite ? infinity() : 0);
  const Parts a = Unpack();
  const Parts b = other.Unpack();
  return Pack(is_negative, {MultiplyHigh(a.significand, b.significand), a.exponent + b.exponent + 64});
}

SoftFloat SoftFloat::operator/(SoftFloat other) const {
  const bool is_negative = negative() != other.negative();
  const bool infinite = IsInf() || other.IsZero();
  const bool zero = IsZero() || other.IsInf();
  if (IsNan() || other.IsNan() || (infinite && zero)) return Nan();
  if (infinite || zero) return WithSign(is_negative, infinite ? infinity() : 0);
  const Parts a = Unpack();
  const Parts b = other.Unpack();
  const int digits = fraction_bits() + 5;
  uint64_t quotient = 0;
  uint64_t remainder = a.significand;
  for (int digit = 0; digit < digits; ++digit) {
    const bool fits = remainder >= b.significand;
    quotient = (quotient << 1) | (fits ? 1 : 0);
    remainder = (fits ? remainder - b.significand : remainder) << 1;
  }
  return Pack(is_negative, {quotient | (remainder != 0 ? 1 : 0), a.exponent - b.exponent - (digits - 1)});
}

SoftFloat SoftFloat::Sqrt() const {
  if (IsNan() || (negative() && !IsZero())) return Nan();
  if (IsZero() || IsInf()) return *this;
  // Digit by digit, two bits of the radicand at a time, from an even exponent.
  const Parts parts = Unpack();
  const int odd = parts.exponent & 1;
  const int digits = 58;
  uint64_t radicand = parts.significand << odd;
  uint64_t root = 0;
  uint64_t remainder = 0;
  for (int digit = 0; digit < digits; ++digit, radicand <<= 2) {
    remainder = (remainder << 2) | (radicand >> 62);
    const uint64_t trial = (root << 2) | 1;
    const bool fits = remainder >= trial;
    root = (root << 1) | (fits ? 1 : 0);
    if (fits) remainder -= trial;
  }
  return Pack(false, {root | (remainder != 0 ? 1 : 0), ((parts.exponent - odd) / 2) + 32 - digits});
}

SoftFloat SoftFloat::RoundToIntegral(Rounding rounding) const {
  if (IsNan()) return Nan();
  if (IsZero() || IsInf()) return *this;
  const Parts parts = Unpack();
  if (parts.exponent + kTopBit >= fraction_bits()) return *this;
  const uint64_t quarters = ShiftRightSticky(parts.significand, -parts.exponent - 2);
  uint64_t increment = 0;
  if (rounding == Rounding::kNearestEven) increment = 1 + ((quarters >> 2) & 1);
  if (rounding == (negative() ? Rounding::kDown : Rounding::kUp)) increment = 3;
  return Pack(negative(), {(quarters + increment) >> 2, 0});
}

SoftFloat SoftFloat::Convert(uint32_t width) const {
  const SoftFloat format(width, 0);
  if (IsNan()) return format.Nan();
  if (IsZero() || IsInf()) return format.WithSign(negative(), IsInf() ? format.infinity() : 0);
  return format.Pack(negative(), Unpack());
}

double SoftFloat::ToDouble() const { return std::bit_cast<double>(Convert(64).bits()); }

std::optional<uint64_t> SoftFloat::IntegerMagnitude() const {
  if (IsNan() || IsInf()) return std::nullopt;
  if (IsZero()) return 0;
  const Parts parts = Unpack();
  if (parts.exponent > 63 - kTopBit) return std::nullopt;
  return parts.exponent >= 0 ? parts.significand << parts.exponent : parts.significand >> std::min(-parts.exponent, 63);
}

std::partial_ordering SoftFloat::operator<=>(SoftFloat other) const {
  if (IsNan() || other.IsNan()) return std::partial_ordering::unordered;
  const auto key = [](SoftFloat number) {
    const auto size = static_cast<int64_t>(number.magnitude());
    return number.negative() ? -size : size;
  };
  return key(*this) <=> key(other);
}

}  // namespace irpass
