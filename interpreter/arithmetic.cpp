// How undefined bits pass through an op.
#include "arithmetic.h"

#include <irpass/ir/evaluate.h>

#include <algorithm>
#include <cmath>

#include "dice.h"

namespace irpass::interpreter {
namespace {

using Operands = std::array<Cell, 4>;

Cell EvaluateBits(Op op, Type result, Type source, ConstCells operands) {
  std::array<Datum, 4> data;
  for (size_t at = 0; at < operands.size(); ++at) data[at] = {source, {operands[at].bits}};
  const std::optional<Datum> datum = Evaluate(op, result, std::span(data).first(operands.size()));
  return datum ? Cell{datum->lanes[0]} : kUnknown;
}

// How many of the first operands an op only moves the bits of.
size_t MovedOperands(Op op) {
  switch (op) {
    case Op::kShl:
    case Op::kUShr:
    case Op::kSShr:
    case Op::kUBitfield:
    case Op::kSBitfield:
    case Op::kUBitfieldMasked:
    case Op::kSBitfieldMasked:
    case Op::kBitReverse:
    case Op::kUConvert:
    case Op::kSConvert:
      return 1;
    case Op::kBitfieldInsert:
    case Op::kBitfieldInsertMasked:
      return 2;
    default:
      return 0;
  }
}

Cell ApplyToPartlyKnown(Op op, Type result, Type source, ConstCells operands) {
  const Cell a = operands.front();
  const Cell b = operands.back();
  const uint64_t either = a.unknown | b.unknown;
  const Cell value = EvaluateBits(op, result, source, operands);
  if (op == Op::kIAnd || op == Op::kAnd) return {value.bits, either & (a.bits | a.unknown) & (b.bits | b.unknown)};
  if (op == Op::kIOr || op == Op::kOr) return {value.bits, either & (~a.bits | a.unknown) & (~b.bits | b.unknown)};
  if (op == Op::kIXor || op == Op::kINot) return {value.bits, either};

  const size_t moved = MovedOperands(op);
  if (!value.known() || !std::ranges::all_of(operands.subspan(moved), &Cell::known)) return kUnknown;
  Operands masks{};
  for (size_t at = 0; at < operands.size(); ++at) {
    masks[at].bits = at < moved ? operands[at].unknown & source.bit_mask() : operands[at].bits;
  }
  return {value.bits, EvaluateBits(op, result, source, ConstCells(masks).first(operands.size())).bits};
}

// Applies the rule for denormals. False if that leaves the number undefined.
bool SettleDenormal(const Arithmetic& arithmetic, Cell& cell, uint32_t width) {
  if (!SoftFloat(width, cell.bits).IsDenormal()) return true;
  if ((arithmetic.flushed_widths & width) != 0 || arithmetic.error_seed % 2 != 0) cell.bits &= SignBit(width);
  return !arithmetic.exact_only;
}

// The errors are of the order that Vulkan allows: some units of the last place, and more for transcendental ops.
Cell Disturbed(const Arithmetic& arithmetic, Op op, Type type, Cell cell) {
  if (arithmetic.error_seed == 0 || !type.IsFloat()) return cell;
  const double number = SoftFloat(type.bits(), cell.bits).ToDouble();
  if (!cell.known() || !std::isfinite(number)) return kUnknown;
  const bool is_basic =
      op == Op::kFDiv || op == Op::kSqrt || op == Op::kInverseSqrt || op == Op::kFma || op == Op::kMix;
  // A product may be fused into a sum, and so go unrounded.
  if (op == Op::kFMul) return FloatCell(type.bits(), number * (1 + (arithmetic.ErrorFor(number) * 0x1p-23)));
  const double size = type.bits() == 16 ? 0x1p-9 : 0x1p-21;
  const double error = arithmetic.ErrorFor(number) * size;
  if (op == Op::kSin || op == Op::kCos || op == Op::kLog || op == Op::kLog2)
    return FloatCell(type.bits(), number + (error * std::max(std::abs(number), 1.0)));
  if (op == Op::kAsin || op == Op::kAcos || op == Op::kAtan || op == Op::kAtan2)
    return FloatCell(type.bits(), number * (1 + (arithmetic.ErrorFor(number) * 0x1p-12)));
  return FloatCell(type.bits(), number * (1 + (is_basic || type.bits() == 16 ? error : 16 * error)));
}

Cell ApplyToFloats(const Arithmetic& arithmetic, Op op, Type result, Type source, ConstCells given) {
  const uint32_t width = source.bits();
  Operands in{};
  std::ranges::copy(given, in.begin());
  if (op == Op::kLdexp && !in[1].known()) return kUnknown;
  for (Cell& cell : Cells(in).first(op == Op::kLdexp ? 1 : given.size())) {
    if (!cell.known() && !IsSomeNan(cell, width)) return kUnknown;
    if (!SettleDenormal(arithmetic, cell, width)) return kUnknown;
  }
  if (op == Op::kFToHalfBits && SoftFloat(width, in[0].bits).IsNan()) return SomeNan(16);
  if (arithmetic.exact_only && (op == Op::kFDiv || op == Op::kSqrt)) return kUnknown;
  const Cell value = EvaluateBits(op, result, source, ConstCells(in).first(given.size()));
  if (value.known() && (op == Op::kFMul || op == Op::kFDiv || op == Op::kSqrt))
    return Disturbed(arithmetic, op, result, value);
  if (value.known() || arithmetic.exact_only) return value;
  const Real a{&arithmetic, source, in[0]};
  return Disturbed(arithmetic, op, result,
                   ReferenceResult(op, a, a.With(in[1]), a.With(in[2]), static_cast<int64_t>(in[1].bits)));
}

}  // namespace

double Arithmetic::ErrorFor(double number) const {
  return error_seed != 0 ? (2 * Dice({error_seed})[std::bit_cast<uint64_t>(number)].Fraction()) - 1 : 0;
}

Cell Arithmetic::Apply(Op op, Type result, Type source, ConstCells operands) const {
  if (op == Op::kHalfBitsToF && IsSomeNan(operands[0].Masked(0xFFFF), 16)) return SomeNan(32);
  Cell value;
  if (source.IsFloat()) {
    value = ApplyToFloats(*this, op, result, source, operands);
  } else if (std::ranges::all_of(operands, &Cell::known)) {
    value = EvaluateBits(op, result, source, operands);
  } else {
    value = ApplyToPartlyKnown(op, result, source, operands).Masked(result.bit_mask());
  }
  if (!result.IsFloat() || !value.known()) return value;
  if (SoftFloat(result.bits(), value.bits).IsNan()) return SomeNan(result.bits());
  return SettleDenormal(*this, value, result.bits()) ? value : kUnknown;
}

void Reinterpret(ConstCells source, uint32_t from, Cells result, uint32_t to) {
  const uint32_t piece = std::min(from, to);
  const uint64_t mask = ~uint64_t{0} >> (64 - piece);
  std::ranges::fill(result, Cell{});
  for (size_t at = 0; at < to * result.size(); at += piece) {
    const Cell cell = source[at / from];
    result[at / to].bits |= ((cell.bits >> (at % from)) & mask) << (at % to);
    result[at / to].unknown |= ((cell.unknown >> (at % from)) & mask) << (at % to);
  }
}

}  // namespace irpass::interpreter
