// The `spirv` instructions whose result depends only on their operands.
#include "foreign.h"

#include <cmath>

namespace irpass::interpreter {
namespace {

using spirv::Opcode;

uint64_t HighProduct(uint64_t a, uint64_t b, uint32_t width, bool is_signed) {
  constexpr uint64_t kLow = 0xFFFFFFFF;
  const uint64_t middle = ((a >> 32) * (b & kLow)) + (((a & kLow) * (b & kLow)) >> 32);
  const uint64_t cross = ((a & kLow) * (b >> 32)) + (middle & kLow);
  uint64_t high = width == 64 ? ((a >> 32) * (b >> 32)) + (middle >> 32) + (cross >> 32) : (a * b) >> width;
  if (is_signed && Signed(a, width) < 0) high -= b;
  if (is_signed && Signed(b, width) < 0) high -= a;
  return high;
}

std::array<uint64_t, 2> WideResult(Opcode opcode, uint64_t a, uint64_t b, Type type) {
  if (opcode == Opcode::kIAddCarry) return {a + b, ((a + b) & type.bit_mask()) < a ? 1U : 0U};
  if (opcode == Opcode::kISubBorrow) return {a - b, a < b ? 1U : 0U};
  return {a * b, HighProduct(a, b, type.bits(), opcode == Opcode::kSMulExtended)};
}

void ComputeWide(const Foreign& f, uint32_t lane) {
  const Type type = f.NumberType(0);
  for (uint32_t index = 0; index < type.lanes(); ++index) {
    const Cell a = f.In(0, lane, index);
    const Cell b = f.In(1, lane, index);
    const std::array halves = WideResult(f.opcode(), a.bits, b.bits, type);
    for (uint32_t half = 0; half < 2; ++half) {
      f.Set(lane, (half * type.lanes()) + index,
            a.known() && b.known() ? Cell{halves[half] & type.bit_mask()} : kUnknown);
    }
  }
}

// Scalars are four packed bytes.
void ComputeIntegerDot(const Foreign& f, uint32_t lane) {
  const Type type = f.NumberType(0);
  const uint32_t width = type.IsScalar() ? 8 : type.bits();
  const auto term = [&](uint32_t operand, uint32_t index, bool is_signed) {
    Cell cell = f.In(operand, lane, type.IsScalar() ? 0 : index);
    if (type.IsScalar()) cell.bits = (cell.bits >> (8 * index)) & 0xFF;
    if (is_signed) cell.bits = Signed(cell.bits, width);
    return cell;
  };
  Cell sum;
  for (uint32_t index = 0; index < (type.IsScalar() ? 4 : type.lanes()); ++index) {
    const Cell a = term(0, index, f.opcode() != Opcode::kUDot);
    const Cell b = term(1, index, f.opcode() == Opcode::kSDot);
    sum = sum.known() && a.known() && b.known() ? Cell{sum.bits + (a.bits * b.bits)} : kUnknown;
  }
  f.Set(lane, 0, sum.Masked(f.ResultType().bit_mask()));
}

// Numbered from 1: minimum, maximum and median, each of floats, unsigned and signed integers.
bool ComputeTrinary(Registers& r, const Foreign& f, uint64_t number, uint32_t lane) {
  constexpr std::array kMin = {Op::kFMin, Op::kUMin, Op::kSMin};
  constexpr std::array kMax = {Op::kFMax, Op::kUMax, Op::kSMax};
  if (number < 1 || number > 9) return false;
  const Type type = f.ResultType().scalar();
  const auto min = [&](Cell a, Cell b) { return r.arithmetic().Apply(kMin[(number - 1) % 3], type, type, {a, b}); };
  const auto max = [&](Cell a, Cell b) { return r.arithmetic().Apply(kMax[(number - 1) % 3], type, type, {a, b}); };
  for (uint32_t index = 0; index < f.ResultType().lanes(); ++index) {
    const Cell a = f.In(2, lane, index);
    const Cell b = f.In(3, lane, index);
    const Cell c = f.In(4, lane, index);
    const std::array results = {min(min(a, b), c), max(max(a, b), c), max(min(a, b), min(max(a, b), c))};
    f.Set(lane, index, results[(number - 1) / 3]);
  }
  return true;
}

bool ComputeExtended(Registers& r, const Foreign& f, uint32_t lane) {
  constexpr uint64_t kModfStruct = 36;
  constexpr uint64_t kFrexpStruct = 52;
  const uint64_t number = f.Literal(1).value_or(0);
  if (f.InstructionSet() == "SPV_AMD_shader_trinary_minmax") return ComputeTrinary(r, f, number, lane);
  if (f.InstructionSet().starts_with("NonSemantic.")) return true;
  const Type type = f.NumberType(2);
  if (f.InstructionSet() != spirv::kGlslSet || !type.IsFloat()) return false;
  if (number != kModfStruct && number != kFrexpStruct) return false;
  for (uint32_t index = 0; index < type.lanes(); ++index) {
    const std::array parts =
        SplitFloat({&r.arithmetic(), type.scalar(), f.In(2, lane, index)}, number == kFrexpStruct ? kI32 : kVoid);
    f.Set(lane, index, parts[0]);
    f.Set(lane, type.lanes() + index, parts[1]);
  }
  return true;
}

bool ComputeLane(Registers& r, const Foreign& f, uint32_t lane) {
  const Type from = f.NumberType(0);
  const Type to = f.ResultType();
  const Arithmetic& arithmetic = r.arithmetic();
  switch (f.opcode()) {
    case Opcode::kIAddCarry:
    case Opcode::kISubBorrow:
    case Opcode::kUMulExtended:
    case Opcode::kSMulExtended:
      ComputeWide(f, lane);
      return true;
    case Opcode::kSDot:
    case Opcode::kUDot:
    case Opcode::kSUDot:
      ComputeIntegerDot(f, lane);
      return true;
    case Opcode::kBitcast:
      if (r.Of(f.operand(0), lane).size() * from.bits() != f.Out(lane).size() * to.bits()) return false;
      Reinterpret(r.Of(f.operand(0), lane), from.bits(), f.Out(lane), to.bits());
      return true;
    case Opcode::kConvertUToPtr:
    case Opcode::kConvertPtrToU:
      f.Set(lane, 0, f.In(0, lane).Masked(to.bit_mask()));
      return true;
    case Opcode::kPtrEqual:
    case Opcode::kPtrNotEqual: {
      const Op op = f.opcode() == Opcode::kPtrEqual ? Op::kIEq : Op::kINe;
      f.Set(lane, 0, arithmetic.Apply(op, kBool, kI64, {f.In(0, lane), f.In(1, lane)}));
      return true;
    }
    case Opcode::kReadClockKHR:  // its result stays undefined
      return true;
    case Opcode::kExtInst:
      return ComputeExtended(r, f, lane);
    default:
      return false;
  }
}

}  // namespace

std::array<Cell, 2> SplitFloat(Real number, Type exponent) {
  const SoftFloat soft(number.type.bits(), number.cell.bits);
  if (!number.cell.known() || soft.IsNan() || soft.IsInf()) return {kUnknown, kUnknown};
  if (exponent.IsVoid()) {
    double whole = 0;
    const double fraction = std::modf(soft.ToDouble(), &whole);
    return {number.Number(fraction).cell, number.Number(whole).cell};
  }
  int power = 0;
  const double fraction = std::frexp(soft.ToDouble(), &power);
  return {number.Number(fraction).cell, Cell{static_cast<uint64_t>(power) & exponent.bit_mask()}};
}

bool ComputeForeignValue(Registers& registers, Value value, LaneList lanes) {
  const Foreign foreign(registers, value);
  return std::ranges::all_of(lanes, [&](uint32_t lane) { return ComputeLane(registers, foreign, lane); });
}

}  // namespace irpass::interpreter
