// What ops compute on scalars and vectors. It is the one definition, whoever needs a result at compile time.
#pragma once

#include <irpass/ir/op.h>
#include <irpass/ir/type.h>

#include <array>
#include <optional>
#include <span>

namespace irpass {

// A scalar or a vector, as the zero-extended bits of each lane.
struct Datum {
  // A scalar stands for itself in every lane.
  uint64_t operator[](uint32_t lane) const { return lanes[type.lanes() == 1 ? 0 : lane]; }
  bool operator==(const Datum&) const = default;

  Type type{};
  std::array<uint64_t, kMaxLanes> lanes{};
};

// None if the result is undefined, or if devices may differ on it, as they do on `sin` and on whether `fma` rounds
// once. Floats follow IEEE 754, rounding to nearest. The types must suit the op.
std::optional<Datum> Evaluate(Op op, Type result, std::span<const Datum> operands);

}  // namespace irpass
