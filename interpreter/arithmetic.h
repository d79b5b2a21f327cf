// Ops on cells. Evaluate defines them where all devices agree, and reference.cpp and geometry.cpp elsewhere.
#pragma once

#include <irpass/ir/op.h>

#include <initializer_list>

#include "cell.h"

namespace irpass::interpreter {

struct Arithmetic {
  // One lane of a lanewise op other than `select`. The types are those of the result and the first operand.
  Cell Apply(Op op, Type result, Type source, ConstCells operands) const;
  Cell Apply(Op op, Type result, Type source, std::initializer_list<Cell> operands) const {
    return Apply(op, result, source, ConstCells(operands.begin(), operands.size()));
  }
  // From -1 to 1, by error_seed and the number that is to be disturbed. Zero without a seed.
  double ErrorFor(double number) const;

  uint64_t error_seed = 0;
  bool exact_only = false;
  uint32_t flushed_widths = 0;  // the sum of the widths whose denormals become zero
};

// A float, for writing one op in terms of others. Each step is rounded.
struct Real {
  Real With(Cell other) const { return {arithmetic, type, other}; }
  Real Number(double value) const { return With(FloatCell(type.bits(), value)); }
  template <class... Others>
  Real Then(Op op, Others... others) const {
    return With(arithmetic->Apply(op, type, type, {cell, others.cell...}));
  }
  Real operator-() const { return Then(Op::kFNeg); }
  Real operator+(Real other) const { return Then(Op::kFAdd, other); }
  Real operator-(Real other) const { return Then(Op::kFSub, other); }
  Real operator*(Real other) const { return Then(Op::kFMul, other); }
  Real operator/(Real other) const { return Then(Op::kFDiv, other); }
  Cell operator<(Real other) const { return arithmetic->Apply(Op::kFLt, kBool, type, {cell, other.cell}); }

  const Arithmetic* arithmetic = nullptr;
  Type type{};
  Cell cell{};
};

// One result that a device may give, for a float op that Evaluate declines. `exponent` is the second operand of
// `ldexp`.
Cell ReferenceResult(Op op, Real a, Real b, Real c, int64_t exponent);

// The operands of an op that works across lanes.
struct VectorOperands {
  std::array<ConstCells, 3> cells{};
  Type scalar{};      // of the first
  uint32_t rows = 0;  // of the first, if it is a matrix
  Type last_type{};
};

// From `dot` to `matrix_inverse`.
void ComputeGeometry(const Arithmetic& arithmetic, Op op, const VectorOperands& operands, Cells result);
// The `pack` and `unpack` ops, but for those of doubles.
void ComputePacking(const Arithmetic& arithmetic, Op op, ConstCells operand, Cells result);
// The same bits, in pieces of another width.
void Reinterpret(ConstCells source, uint32_t from, Cells result, uint32_t to);

}  // namespace irpass::interpreter
