// IEEE 754 arithmetic on bit patterns. It uses only integers, so results do not depend on the host's rounding or
// flush-to-zero mode, which emulators change. Everything rounds to nearest even, and keeps denormals.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>

namespace irpass {

class SoftFloat {
 public:
  enum class Rounding : uint8_t { kNearestEven, kTowardZero, kDown, kUp };

  // `width` is 16, 32 or 64.
  constexpr SoftFloat(uint32_t width, uint64_t bits) : width_(width), bits_(bits) {}
  static SoftFloat FromDouble(uint32_t width, double value);
  static SoftFloat FromInteger(uint32_t width, bool negative, uint64_t magnitude);

  uint32_t width() const { return width_; }
  uint64_t bits() const { return bits_; }
  bool negative() const { return (bits_ & sign_bit()) != 0; }
  bool IsZero() const { return magnitude() == 0; }
  bool IsDenormal() const { return !IsZero() && magnitude() >> fraction_bits() == 0; }
  bool IsInf() const { return magnitude() == infinity(); }
  bool IsNan() const { return magnitude() > infinity(); }

  SoftFloat operator-() const { return {width_, bits_ ^ sign_bit()}; }
  SoftFloat Abs() const { return {width_, magnitude()}; }
  SoftFloat operator+(SoftFloat other) const;
  SoftFloat operator-(SoftFloat other) const { return *this + -other; }
  SoftFloat operator*(SoftFloat other) const;
  SoftFloat operator/(SoftFloat other) const;
  SoftFloat Sqrt() const;
  SoftFloat RoundToIntegral(Rounding rounding) const;
  SoftFloat Convert(uint32_t width) const;
  double ToDouble() const;
  // The magnitude, rounded toward zero, if it is finite and fits.
  std::optional<uint64_t> IntegerMagnitude() const;
  std::partial_ordering operator<=>(SoftFloat other) const;

 private:
  // A finite magnitude: significand * 2^exponent.
  struct Parts {
    uint64_t significand;
    int exponent;
  };

  int fraction_bits() const {
    if (width_ == 16) return 10;
    return width_ == 32 ? 23 : 52;
  }
  int bias() const { return (1 << (static_cast<int>(width_) - fraction_bits() - 2)) - 1; }
  uint64_t sign_bit() const { return uint64_t{1} << (width_ - 1); }
  uint64_t magnitude() const { return bits_ & (sign_bit() - 1); }
  uint64_t infinity() const { return (sign_bit() - 1) >> fraction_bits() << fraction_bits(); }

  SoftFloat WithSign(bool is_negative, uint64_t magnitude_bits) const;
  SoftFloat Nan() const;
  // For a finite number that is not zero. The significand's top bit is bit 61.
  Parts Unpack() const;
  // Rounds to this format. The significand's lowest bit may stand for all that was shifted out of it.
  SoftFloat Pack(bool is_negative, Parts parts) const;

  uint32_t width_;
  uint64_t bits_;
};

}  // namespace irpass
