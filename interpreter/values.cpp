// The instructions whose result depends only on their operands.
#include <algorithm>

#include "registers.h"

namespace irpass::interpreter {
namespace {

// A scalar stands for itself in every lane.
Cell Component(ConstCells cells, size_t index) { return cells[cells.size() == 1 ? 0 : index]; }

void ComputeLanewise(Registers& r, Value value, LaneList lanes) {
  const Shader& shader = r.shader();
  const Op op = shader.OpOf(value);
  const uint32_t count = shader.OperandCount(value);
  std::array<Value, 4> operands;
  for (uint32_t at = 0; at < count; ++at) operands[at] = shader.Operand(value, at);
  const Type type = shader.TypeOf(value).scalar();
  const Type source = shader.TypeOf(operands[0]).scalar();
  for (const uint32_t lane : lanes) {
    const Cells result = r.Of(value, lane);
    for (size_t index = 0; index < result.size(); ++index) {
      std::array<Cell, 4> in;
      for (uint32_t at = 0; at < count; ++at) in[at] = Component(r.Of(operands[at], lane), index);
      if (op == Op::kLdexp) in[1].bits = Signed(in[1].bits, shader.TypeOf(operands[1]).bits());
      result[index] = op == Op::kSelect ? Choose(in[0], in[1], in[2])
                                        : r.arithmetic().Apply(op, type, source, ConstCells(in).first(count));
    }
  }
}

void ComputeDynamicLane(Registers& r, Value value, uint32_t lane) {
  const bool inserts = r.shader().OpOf(value) == Op::kInsertDynamic;
  const ConstCells vector = r.Operand(value, 0, lane);
  const Cell index = r.Operand(value, inserts ? 2 : 1, lane)[0];
  const Cells result = r.Of(value, lane);
  if (!index.known() || index.bits >= vector.size()) {
    std::ranges::fill(result, kUnknown);
  } else if (inserts) {
    std::ranges::copy(vector, result.begin());
    result[index.bits] = r.Operand(value, 1, lane)[0];
  } else {
    result[0] = vector[index.bits];
  }
}

void ComputeGeometryOf(Registers& r, Value value, uint32_t lane) {
  const Shader& shader = r.shader();
  VectorOperands operands;
  for (uint32_t at = 0; at < shader.OperandCount(value); ++at) {
    operands.cells[at] = r.Operand(value, at, lane);
    operands.last_type = shader.TypeOf(shader.Operand(value, at));
  }
  const Type first = shader.TypeOf(shader.Operand(value, 0));
  const Type column = first.IsPrimitive() ? first : shader.Describe(first).element;
  operands.scalar = column.scalar();
  operands.rows = column.lanes();
  ComputeGeometry(r.arithmetic(), shader.OpOf(value), operands, r.Of(value, lane));
}

bool ComputeWhole(Registers& r, Value value, uint32_t lane) {
  const Shader& shader = r.shader();
  const Op op = shader.OpOf(value);
  const Cells result = r.Of(value, lane);
  const ConstCells first = shader.OperandCount(value) != 0 ? r.Operand(value, 0, lane) : Cells();
  const auto first_type = [&] { return shader.TypeOf(shader.Operand(value, 0)); };
  switch (op) {
    case Op::kCopy:
    case Op::kOpaque:
    case Op::kCopyLogical:
    case Op::kImageOf:
      std::ranges::copy(first.first(std::min(first.size(), result.size())), result.begin());
      return true;
    case Op::kConstruct: {
      auto next = result.begin();
      for (const Value part : shader.Operands(value)) next = std::ranges::copy(r.Of(part, lane), next).out;
      return true;
    }
    case Op::kExtract:
    case Op::kInsert: {
      // A specialized length may turn out too short for the index.
      const uint32_t index = shader.ImmediateOf(value);
      const uint64_t start = r.layout().FirstCell(first_type(), index);
      if (index >= r.layout().Count(first_type())) {
        std::ranges::fill(result, kUnknown);
      } else if (op == Op::kExtract) {
        std::ranges::copy(first.subspan(start, result.size()), result.begin());
      } else {
        std::ranges::copy(first, result.begin());
        std::ranges::copy(r.Operand(value, 1, lane), result.subspan(start).begin());
      }
      return true;
    }
    case Op::kShuffle:
      for (uint32_t index = 0; index < result.size(); ++index) {
        const uint32_t source = shader.ImmediateOf<Swizzle>(value)[index];
        result[index] = source < first.size() ? first[source] : r.Operand(value, 1, lane)[source - first.size()];
      }
      return true;
    case Op::kExtractDynamic:
    case Op::kInsertDynamic:
      ComputeDynamicLane(r, value, lane);
      return true;
    case Op::kAny:
    case Op::kAll:
      result[0] = first[0];
      for (const Cell cell : first.subspan(1)) {
        result[0] = r.arithmetic().Apply(op == Op::kAny ? Op::kOr : Op::kAnd, kBool, kBool, {result[0], cell});
      }
      return true;
    case Op::kBitcast:
    case Op::kPackDouble:
    case Op::kUnpackDouble:
      Reinterpret(first, first_type().bits(), result, shader.TypeOf(value).bits());
      return true;
    case Op::kCombine:
      result[0] = {(first[0].bits & 0xFFFFFFFF) | (r.Operand(value, 1, lane)[0].bits >> 32 << 32),
                   first[0].unknown | r.Operand(value, 1, lane)[0].unknown};
      return true;
    case Op::kTexelsResident:
      result[0] = {1};
      return true;
    default:
      break;
  }
  if (op >= Op::kPackSnorm4x8 && op <= Op::kUnpackHalf2x16) {
    ComputePacking(r.arithmetic(), op, first, result);
  } else if (op >= Op::kDot && op <= Op::kMatrixInverse) {
    ComputeGeometryOf(r, value, lane);
  } else {
    return false;
  }
  return true;
}

}  // namespace

bool ComputeValue(Registers& registers, Value value, LaneList lanes) {
  const Op op = registers.shader().OpOf(value);
  if (op == Op::kForeign) return ComputeForeignValue(registers, value, lanes);
  if (Has(TraitsOf(op), Traits::kLanewise)) {
    ComputeLanewise(registers, value, lanes);
    return true;
  }
  return std::ranges::all_of(lanes, [&](uint32_t lane) { return ComputeWhole(registers, value, lane); });
}

}  // namespace irpass::interpreter
