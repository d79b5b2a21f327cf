// Derivatives and interpolation. Each four lanes are a quad, in reading order.
#include "machine.h"

namespace irpass::interpreter {
namespace {

std::array<uint32_t, 2> Neighbours(uint32_t lane, Axis axis, bool coarse) {
  const uint32_t bit = axis == Axis::kX ? 1 : 2;
  const uint32_t first = lane & ~(coarse ? 3 : bit);
  return {first, first | bit};
}

// A compute shader's quads may instead be squares of its workgroup.
uint32_t LaneOfQuadMember(const Machine& m, uint32_t lane, uint32_t member) {
  if (m.quad_row_length == 0) return (lane & ~3U) | member;
  const uint32_t x = lane % m.quad_row_length;
  const uint32_t y = lane / m.quad_row_length;
  return (((y & ~1U) | (member >> 1)) * m.quad_row_length) + ((x & ~1U) | (member & 1));
}

}  // namespace

std::optional<std::array<uint32_t, 2>> DerivativeLanes(const Machine& m, uint32_t lane, Axis axis, bool coarse) {
  const uint32_t own = m.quad_row_length == 0 ? lane & 3 : (lane & 1) | ((lane / m.quad_row_length & 1) << 1);
  std::array<uint32_t, 2> pair = Neighbours(own, axis, coarse);
  for (uint32_t& member : pair) member = LaneOfQuadMember(m, lane, member);
  return m.IsActive(pair[0]) && m.IsActive(pair[1]) ? std::optional(pair) : std::nullopt;
}

// All but the fine ones are coarse. A device may take those along either row or column.
void RunDerivative(Machine& m, Value value, uint32_t lane) {
  const Op op = m.shader.OpOf(value);
  const bool is_open = op < Op::kDdxFine || op > Op::kFwidthFine;
  const bool coarse = is_open && m.options.error_seed % 2 == 0;
  const Real zero{&m.registers.arithmetic(), m.shader.TypeOf(value).scalar()};
  const Cells result = m.registers.Of(value, lane);
  for (size_t index = 0; index < result.size(); ++index) {
    const auto slope = [&](Axis axis, bool is_coarse) {
      const auto pair = DerivativeLanes(m, lane, axis, is_coarse);
      const auto at = [&](uint32_t member) { return zero.With(m.registers.Operand(value, 0, member)[index]); };
      return pair ? (at((*pair)[1]) - at((*pair)[0])).cell : kUnknown;
    };
    const auto along = [&](Axis axis) {
      const Cell cell = slope(axis, coarse);
      return zero.With(is_open && m.options.exact_only && cell != slope(axis, false) ? kUnknown : cell);
    };
    if (op == Op::kDdx || op == Op::kDdxFine || op == Op::kDdxCoarse) {
      result[index] = along(Axis::kX).cell;
    } else if (op == Op::kDdy || op == Op::kDdyFine || op == Op::kDdyCoarse) {
      result[index] = along(Axis::kY).cell;
    } else {
      result[index] = (along(Axis::kX).Then(Op::kFAbs) + along(Axis::kY).Then(Op::kFAbs)).cell;
    }
  }
}

// A pixel is fully covered and has one sample, so only an offset changes the value.
void RunInterpolation(Machine& m, Value value, uint32_t lane) {
  const Value pointer = m.shader.Operand(value, 0);
  const Cells result = m.registers.Of(value, lane);
  Load(m, pointer, lane, result);
  const Target target = m.memory.Resolve(m.registers.Of(pointer, lane)[0], Storage::kInput);
  if (m.shader.OpOf(value) != Op::kInterpolateAtOffset || !target.exact) return;
  if (m.options.exact_only) return void(std::ranges::fill(result, kUnknown));

  const Real zero{&m.registers.arithmetic(), m.shader.TypeOf(value).scalar()};
  const Type offset_type = m.shader.TypeOf(m.shader.Operand(value, 1)).scalar();
  const uint32_t bytes = BytesOfCell(zero.type);
  for (const Axis axis : {Axis::kX, Axis::kY}) {
    const std::array pair = Neighbours(lane, axis, false);
    const Cell offset =
        zero.arithmetic->Apply(Op::kFConvert, zero.type, offset_type, {m.registers.Operand(value, 1, lane)[Raw(axis)]});
    for (size_t index = 0; index < result.size(); ++index) {
      const auto at = [&](uint32_t member) {
        if (member >= m.lanes.size()) return zero.With(kUnknown);
        return zero.With(
            m.memory.Read(*target.region, target.place.offset + (index * bytes), bytes, member, Ordering::kPlain));
      };
      result[index] = (zero.With(result[index]) + (at(pair[1]) - at(pair[0])) * zero.With(offset)).cell;
    }
  }
}

}  // namespace irpass::interpreter
