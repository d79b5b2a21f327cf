// Hands each instruction to the code for its kind.
#include <irpass/ir/text.h>

#include "foreign.h"
#include "machine.h"

namespace irpass::interpreter {
namespace {

Ordering OrderingOf(const Shader& shader, Value access) {
  return Has(shader.ImmediateOf<MemoryAccess>(access), MemoryAccess::kVolatile) ? Ordering::kAtomic : Ordering::kPlain;
}

bool RunCustom(Machine& m, Value value, uint32_t lane) {
  if (!m.options.custom_op || m.shader.TypeOf(value).IsDescribed()) return false;
  const Cells result = m.registers.Of(value, lane);
  std::vector<Datum> operands;
  std::ranges::fill(result, kUnknown);
  for (const Value operand : m.shader.Operands(value)) {
    if (m.shader.OpOf(operand) == Op::kLiteral) continue;
    if (!m.shader.TypeOf(operand).IsPrimitive()) return false;
    const ConstCells cells = m.registers.Of(operand, lane);
    if (!std::ranges::all_of(cells, &Cell::known)) return true;
    std::ranges::transform(cells, operands.emplace_back(Datum{m.shader.TypeOf(operand)}).lanes.begin(), &Cell::bits);
  }
  const std::optional<Datum> datum = m.options.custom_op(m.shader, value, operands);
  for (uint32_t index = 0; datum && index < result.size(); ++index) {
    result[index] = {(*datum)[index] & m.shader.TypeOf(value).bit_mask()};
  }
  return datum.has_value();
}

bool RunInLane(Machine& m, Value value, uint32_t lane) {
  const Shader& shader = m.shader;
  const Op op = shader.OpOf(value);
  const Cells result = m.registers.Of(value, lane);
  // clang-format off
  switch (op) {
    case Op::kVariable: ResetVariable(m, value, lane); return true;
    case Op::kAccess: RunAccess(m, value, lane); return true;
    case Op::kLoad: Load(m, shader.Operand(value, 0), lane, result, OrderingOf(shader, value)); return true;
    case Op::kStore: Store(m, shader.Operand(value, 0), lane, m.registers.Operand(value, 1, lane), OrderingOf(shader, value)); return true;
    case Op::kArrayLength: RunArrayLength(m, value, lane); return true;
    case Op::kSample: case Op::kSampleLod: case Op::kGather: case Op::kImageLod: RunSamplingOp(m, value, lane); return true;
    case Op::kDemote: m.lanes[lane].helper = m.lanes[lane].outputs.discarded = true; return true;
    case Op::kIsHelper: result[0] = {m.lanes[lane].helper ? 1U : 0U}; return true;
    case Op::kEmitVertex: case Op::kEndPrimitive: RunEmit(m, value, lane); return true;
    case Op::kForeign: return RunForeignAccess(m, value, lane);
    case Op::kCustom: return RunCustom(m, value, lane);
    default: break;
  }
  // clang-format on
  if (Has(TraitsOf(op), Traits::kIsAtomic)) {
    RunAtomic(m, value, lane);
  } else if (op >= Op::kFetch && op <= Op::kImageSamples) {
    RunTexelOp(m, value, lane);
  } else if (op >= Op::kDdx && op <= Op::kFwidthCoarse) {
    RunDerivative(m, value, lane);
  } else if (op >= Op::kInterpolateAtCentroid && op <= Op::kInterpolateAtOffset) {
    RunInterpolation(m, value, lane);
  } else {
    return false;
  }
  return true;
}

bool IsBarrier(Machine& m, Value value) {
  const Op op = m.shader.OpOf(value);
  if (op != Op::kForeign) return op == Op::kControlBarrier || op == Op::kMemoryBarrier;
  const spirv::Opcode opcode = Foreign(m.registers, value).opcode();
  return opcode == spirv::Opcode::kBeginInvocationInterlockEXT || opcode == spirv::Opcode::kEndInvocationInterlockEXT;
}

std::string DescribeMissing(Machine& m, Value value) {
  if (m.shader.OpOf(value) == Op::kCustom) {
    return "no callback computes the custom op `" + std::string(m.shader.OpNameOf(value)) + "`";
  }
  if (m.shader.OpOf(value) != Op::kForeign)
    return "the interpreter lacks `" + std::string(m.shader.OpNameOf(value)) + "`";
  return "the interpreter lacks SPIR-V's opcode " + std::to_string(Raw(Foreign(m.registers, value).opcode()));
}

}  // namespace

void Machine::Stop(Ending ending, Value where, const std::string& reason) {
  if (!running()) return;
  execution.ending = ending;
  execution.reason = where ? Locate(shader, where) + reason : reason;
}

void RunInstruction(Machine& m, Value value) {
  // Copying a large value counts for more than a step, so that the limit bounds the time.
  m.execution.steps += m.registers.Of(value, 0).size() / 16 * m.active.size();
  if (ComputeValue(m.registers, value, m.active)) return;
  // The lanes are in lockstep, so none has to wait.
  if (IsBarrier(m, value)) return m.memory.Barrier(static_cast<uint32_t>(m.lanes.size()));
  if (m.shader.OpOf(value) == Op::kForeign && RunSubgroupOp(m, value)) return;
  for (const uint32_t lane : m.active) {
    if (!RunInLane(m, value, lane)) return m.Stop(Ending::kCannotRun, value, DescribeMissing(m, value));
  }
}

}  // namespace irpass::interpreter
