// The scalar float ops on which devices differ. The folder must not use these.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "arithmetic.h"

namespace irpass::interpreter {
namespace {

SoftFloat Soft(Real real) { return {real.type.bits(), real.cell.bits}; }

// Ignores a NaN, and takes -0 for less than +0, so that the order of the operands does not matter.
Real Extreme(Real a, Real b, bool is_max) {
  if (Soft(a).IsNan() || Soft(b).IsNan()) return Soft(a).IsNan() ? b : a;
  const bool less = Soft(a) < Soft(b) || (Soft(a).negative() && !Soft(b).negative());
  return less == is_max ? b : a;
}

Cell SmoothStep(Real low, Real high, Real x) {
  const Real t = ((x - low) / (high - low)).Then(Op::kNClamp, x.Number(0), x.Number(1));
  return (t * t * (x.Number(3) - x.Number(2) * t)).cell;
}

Cell QuantizeToHalf(SoftFloat number) {
  const SoftFloat half = number.Convert(16);
  return {half.IsDenormal() ? number.bits() & SignBit(number.width()) : half.Convert(number.width()).bits()};
}

// Computed in double precision, and rounded once more.
std::optional<double> Transcendental(Op op, double x, double y) {
  // clang-format off
  switch (op) {
    case Op::kInverseSqrt: return 1 / std::sqrt(x);
    case Op::kPow: return x < 0 ? std::nullopt : std::optional(std::pow(x, y));
    case Op::kExp: return std::exp(x);
    case Op::kExp2: return std::exp2(x);
    case Op::kLog: return std::log(x);
    case Op::kLog2: return std::log2(x);
    case Op::kSin: return std::sin(x);
    case Op::kCos: return std::cos(x);
    case Op::kTan: return std::tan(x);
    case Op::kAsin: return std::asin(x);
    case Op::kAcos: return std::acos(x);
    case Op::kAtan: return std::atan(x);
    case Op::kAtan2: return std::atan2(x, y);
    case Op::kSinh: return std::sinh(x);
    case Op::kCosh: return std::cosh(x);
    case Op::kTanh: return std::tanh(x);
    case Op::kAsinh: return std::asinh(x);
    case Op::kAcosh: return std::acosh(x);
    case Op::kAtanh: return std::atanh(x);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

Cell ReferenceResult(Op op, Real a, Real b, Real c, int64_t exponent) {
  constexpr int64_t kBeyondAnyExponent = 4096;
  // clang-format off
  switch (op) {
    case Op::kFMin: case Op::kNMin: return Extreme(a, b, false).cell;
    case Op::kFMax: case Op::kNMax: return Extreme(a, b, true).cell;
    case Op::kFClamp: case Op::kNClamp: return Soft(b) > Soft(c) ? kUnknown : Extreme(Extreme(a, b, true), c, false).cell;
    case Op::kFSign: return Soft(a).IsNan() ? kUnknown : Cell{};
    case Op::kStep: return a.Number(1).cell;
    case Op::kRound: return a.Then(Op::kRoundEven).cell;
    case Op::kFract: return (a - a.Then(Op::kFloor)).cell;
    case Op::kFRem: return (a - b * (a / b).Then(Op::kTrunc)).cell;
    case Op::kFMod: return (a - b * (a / b).Then(Op::kFloor)).cell;
    case Op::kFma: return (a * b + c).cell;
    case Op::kMix: return (a * (a.Number(1) - c) + b * c).cell;
    case Op::kSmoothStep: return SmoothStep(a, b, c);
    case Op::kRadians: return (a * a.Number(std::numbers::pi / 180)).cell;
    case Op::kDegrees: return (a * a.Number(180 / std::numbers::pi)).cell;
    case Op::kQuantizeToF16: return QuantizeToHalf(Soft(a));
    default: break;
  }
  // clang-format on
  const double x = Soft(a).ToDouble();
  const auto power = static_cast<int>(std::clamp(exponent, -kBeyondAnyExponent, kBeyondAnyExponent));
  const std::optional<double> result =
      op == Op::kLdexp ? std::ldexp(x, power) : Transcendental(op, x, Soft(b).ToDouble());
  return result ? a.Number(*result).cell : kUnknown;
}

}  // namespace irpass::interpreter
