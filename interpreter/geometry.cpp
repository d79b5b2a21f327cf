// Vector, matrix and packing ops, by the formulas of their specifications. Sums go from the first term to the last.
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

#include "arithmetic.h"

namespace irpass::interpreter {
namespace {

// A matrix is its columns, one after another.
using Reals = llvm::SmallVector<Real, 16>;

Real Dot(const Reals& a, const Reals& b) {
  Real sum = a[0] * b[0];
  for (size_t at = 1; at < a.size(); ++at) sum = sum + a[at] * b[at];
  return sum;
}

Real Length(const Reals& a) { return a.size() == 1 ? a[0].Then(Op::kFAbs) : Dot(a, a).Then(Op::kSqrt); }

Real Distance(Reals a, const Reals& b) {
  for (size_t at = 0; at < a.size(); ++at) a[at] = a[at] - b[at];
  return Length(a);
}

Real ProductElement(const Reals& left, size_t rows, const Reals& right, size_t at) {
  const size_t inner = left.size() / rows;
  const size_t row = at % rows;
  const size_t column = at / rows * inner;
  Real sum = left[row] * right[column];
  for (size_t k = 1; k < inner; ++k) sum = sum + left[(k * rows) + row] * right[column + k];
  return sum;
}

Real Determinant(const Reals& matrix, size_t size);

Real Cofactor(const Reals& matrix, size_t size, size_t column, size_t row) {
  Reals rest;
  for (size_t at = 0; at < matrix.size(); ++at) {
    if (at / size != column && at % size != row) rest.push_back(matrix[at]);
  }
  const Real minor = Determinant(rest, size - 1);
  return (column + row) % 2 == 0 ? minor : -minor;
}

Real Determinant(const Reals& matrix, size_t size) {
  if (size == 1) return matrix[0];
  Real sum = matrix[0] * Cofactor(matrix, size, 0, 0);
  for (size_t row = 1; row < size; ++row) sum = sum + matrix[row] * Cofactor(matrix, size, 0, row);
  return sum;
}

Real Refract(const Reals& incident, const Reals& normal, Real ratio, size_t at) {
  const Real cosine = Dot(normal, incident);
  const Real one = ratio.Number(1);
  const Real k = one - ratio * ratio * (one - cosine * cosine);
  const Real bent = ratio * incident[at] - (ratio * cosine + k.Then(Op::kSqrt)) * normal[at];
  return k.With(Choose(k < k.Number(0), {}, bent.cell));
}

// What all elements of the result have in common.
Real SharedTerm(Op op, const std::array<Reals, 3>& in, size_t rows) {
  const auto& [a, b, c] = in;
  // clang-format off
  switch (op) {
    case Op::kDot: case Op::kReflect: return Dot(a, b);
    case Op::kLength: case Op::kNormalize: return Length(a);
    case Op::kDistance: return Distance(a, b);
    case Op::kFaceForward: return Dot(b, c);
    case Op::kDeterminant: case Op::kMatrixInverse: return Determinant(a, rows);
    default: return {};
  }
  // clang-format on
}

Real Element(Op op, const std::array<Reals, 3>& in, size_t rows, Real shared, size_t at) {
  const auto& [a, b, c] = in;
  // clang-format off
  switch (op) {
    case Op::kCross: return a[(at + 1) % 3] * b[(at + 2) % 3] - b[(at + 1) % 3] * a[(at + 2) % 3];
    case Op::kNormalize: return a[at] / shared;
    case Op::kFaceForward: return shared.With(Choose(shared < shared.Number(0), a[at].cell, (-a[at]).cell));
    case Op::kReflect: return a[at] - shared.Number(2) * shared * b[at];
    case Op::kRefract: return Refract(a, b, c[0], at);
    case Op::kMatrixScale: return a[at] * b[0];
    case Op::kMatrixTimesVector: case Op::kMatrixTimesMatrix: return ProductElement(a, rows, b, at);
    case Op::kVectorTimesMatrix: return ProductElement(a, 1, b, at);
    case Op::kOuterProduct: return ProductElement(a, a.size(), b, at);
    case Op::kTranspose: return a[(at % (a.size() / rows) * rows) + (at / (a.size() / rows))];
    case Op::kMatrixInverse: return Cofactor(a, rows, at % rows, at / rows) / shared;
    default: return shared;
  }
  // clang-format on
}

}  // namespace

void ComputeGeometry(const Arithmetic& arithmetic, Op op, const VectorOperands& operands, Cells result) {
  if (arithmetic.exact_only && op != Op::kTranspose) return void(std::ranges::fill(result, kUnknown));
  std::array<Reals, 3> in;
  for (size_t at = 0; at < in.size(); ++at) {
    for (const Cell cell : operands.cells[at]) in[at].push_back({&arithmetic, operands.scalar, cell});
  }
  if (op == Op::kRefract && operands.last_type != operands.scalar) {
    in[2][0].cell = arithmetic.Apply(Op::kFConvert, operands.scalar, operands.last_type, operands.cells[2]);
  }
  const Real shared = SharedTerm(op, in, operands.rows);
  for (size_t at = 0; at < result.size(); ++at) result[at] = Element(op, in, operands.rows, shared, at).cell;
}

void ComputePacking(const Arithmetic& arithmetic, Op op, ConstCells operand, Cells result) {
  if (arithmetic.exact_only) return void(std::ranges::fill(result, kUnknown));
  const bool packs = result.size() == 1;
  const size_t count = std::max(operand.size(), result.size());
  const Type field = kI32.WithBits(static_cast<uint32_t>(32 / count));
  const bool is_half = op == Op::kPackHalf2x16 || op == Op::kUnpackHalf2x16;
  const bool is_signed =
      op == Op::kPackSnorm4x8 || op == Op::kPackSnorm2x16 || op == Op::kUnpackSnorm4x8 || op == Op::kUnpackSnorm2x16;
  const Real zero{&arithmetic, kF32};
  const Real scale = zero.Number(static_cast<double>(field.bit_mask() >> (is_signed ? 1 : 0)));
  const auto clamp = [&](Real x) { return x.Then(Op::kNClamp, x.Number(is_signed ? -1 : 0), x.Number(1)); };

  const auto pack = [&](Cell x) {
    if (is_half) return arithmetic.Apply(Op::kFConvert, kF16, kF32, {x});
    return arithmetic.Apply(Op::kFToS, kI32, kF32, {(clamp(zero.With(x)) * scale).Then(Op::kRoundEven).cell});
  };
  const auto unpack = [&](Cell x) {
    if (is_half) return arithmetic.Apply(Op::kFConvert, kF32, kF16, {x});
    return clamp(zero.With(arithmetic.Apply(is_signed ? Op::kSToF : Op::kUToF, kF32, field, {x})) / scale).cell;
  };

  std::array<Cell, kMaxLanes> fields;
  if (packs) {
    std::ranges::transform(operand, fields.begin(), pack);
    Reinterpret(fields, field.bits(), result, 32);
  } else {
    Reinterpret(operand, 32, Cells(fields).first(count), field.bits());
    std::ranges::transform(Cells(fields).first(count), result.begin(), unpack);
  }
}

}  // namespace irpass::interpreter
