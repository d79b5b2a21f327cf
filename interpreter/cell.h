// The unit of the interpreter's data. A value is a flat run of cells: one for each scalar, pointer or handle in it.
#pragma once

#include <irpass/ir/soft_float.h>
#include <irpass/ir/type.h>

#include <span>

namespace irpass::interpreter {

struct Cell {
  bool known() const { return unknown == 0; }
  bool operator==(const Cell&) const = default;
  Cell Masked(uint64_t mask) const { return {bits & mask, unknown & mask}; }

  uint64_t bits = 0;
  uint64_t unknown = 0;  // the bits that are undefined; it may be wider than the type
};

inline constexpr Cell kUnknown{0, ~uint64_t{0}};

using Cells = std::span<Cell>;
using ConstCells = std::span<const Cell>;

constexpr uint64_t SignBit(uint32_t width) { return uint64_t{1} << (width - 1); }
constexpr int64_t Signed(uint64_t bits, uint32_t width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

constexpr uint64_t FractionMask(uint32_t width) {
  if (width == 16) return (uint64_t{1} << 10) - 1;
  return (uint64_t{1} << (width == 32 ? 23 : 52)) - 1;
}

// What arithmetic yields for a NaN: the device chooses the sign and the payload.
constexpr Cell SomeNan(uint32_t width) {
  return {(SignBit(width) - 1) & ~(FractionMask(width) >> 1), SignBit(width) | FractionMask(width)};
}

inline bool IsSomeNan(Cell cell, uint32_t width) {
  return (cell.unknown & ~SignBit(width)) == FractionMask(width) && SoftFloat(width, cell.bits).IsNan();
}

// One of the two, with no telling which.
inline Cell Either(Cell a, Cell b) { return {a.bits, a.unknown | b.unknown | (a.bits ^ b.bits)}; }

inline Cell Choose(Cell condition, Cell yes, Cell no) {
  if (!condition.known()) return Either(yes, no);
  return condition.bits != 0 ? yes : no;
}

inline Cell FloatCell(uint32_t width, double value) {
  const SoftFloat number = SoftFloat::FromDouble(width, value);
  return number.IsNan() ? SomeNan(width) : Cell{number.bits()};
}

}  // namespace irpass::interpreter
