// Seeded values that depend on a path of keys, and not on the order in which they are asked for.
#pragma once

#include <irpass/interpreter/seed.h>

#include "cell.h"

namespace irpass::interpreter {

class Dice {
 public:
  explicit Dice(Seed seed) : state_(Mix(seed.seed)), values_(seed.values) {}

  // The dice for one part of what these are for.
  Dice operator[](uint64_t key) const {
    Dice part = *this;
    part.state_ = Mix(state_ ^ Mix(key));
    return part;
  }
  uint32_t Below(uint32_t count) const { return static_cast<uint32_t>((state_ >> 32) % count); }

  // One in `edge_odds` is an edge value, if those are wanted.
  uint64_t Number(Type scalar, uint32_t edge_odds) const {
    if (scalar.IsBool()) return Below(2);
    if (values_ == SeedValues::kEdges && (*this)[1].Below(edge_odds) == 0) return Edge(scalar) & scalar.bit_mask();
    if (scalar.IsFloat()) return SoftFloat::FromDouble(scalar.bits(), TameFloat()).bits();
    if (values_ == SeedValues::kWide) return Below(1024) & scalar.bit_mask();
    constexpr std::array<uint8_t, 12> kIntegers = {0, 1, 1, 1, 2, 0, 2, 3, 4, 5, 7, 8};
    return kIntegers[Below(values_ == SeedValues::kTiny ? 5 : kIntegers.size())];
  }

  // With all 24 bits, so that a change in rounding shows. It is exact, so the host's rounding mode plays no part.
  double Fraction() const { return static_cast<double>(state_ & 0xFFFFFF) * 0x1p-24; }

 private:
  // SplitMix64's step.
  static uint64_t Mix(uint64_t bits) {
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  double TameFloat() const {
    const uint32_t kind = Below(values_ == SeedValues::kTiny ? 13 : 16);
    if (kind < 12) return Fraction();
    if (kind == 12) return 1;
    return kind == 13 ? static_cast<double>(state_ % 4) : (Fraction() - 0.375) * 4;
  }

  uint64_t Edge(Type scalar) const {
    const uint32_t width = scalar.bits();
    const uint64_t sign = SignBit(width);
    if (!scalar.IsFloat()) {
      const std::array<uint64_t, 8> edges = {0, ~uint64_t{0}, sign, sign - 1, width - 1, width, 0xFF, 0 - (state_ % 8)};
      return Below(16) < edges.size() ? edges[Below(16)] : Mix(state_);
    }
    const uint64_t fraction = FractionMask(width);
    const uint64_t infinity = (sign - 1) & ~fraction;
    const std::array<uint64_t, 10> edges = {
        0,          0, 1, fraction, fraction + 1, infinity - 1, infinity, SomeNan(width).bits, FloatCell(width, 1).bits,
        Mix(state_)};
    return edges[Below(edges.size())] ^ ((state_ & 1) != 0 ? sign : 0);
  }

  uint64_t state_;
  SeedValues values_;
};

}  // namespace irpass::interpreter
