// Barriers, and a geometry shader's vertices and strips.
#include "translator.h"

namespace irpass::dxbc::frontend {
namespace {

// SPIR-V's memory semantics.
constexpr uint32_t kAcquireRelease = 0x8;
constexpr uint32_t kBufferAndImageMemory = 0x40 | 0x800;
constexpr uint32_t kWorkgroupMemory = 0x100;

void Sync(Context& c, const Instruction& instruction) {
  const bool has_group = c.Is(ProgramType::kCompute);
  uint32_t memory = 0;
  if (instruction.Has(Control::kSyncUavGroup | Control::kSyncUavGlobal)) memory |= kBufferAndImageMemory;
  if (instruction.Has(Control::kSyncSharedMemory) && has_group) memory |= kWorkgroupMemory;
  const bool is_global = instruction.Has(Control::kSyncUavGlobal) || !has_group;
  const Value scope = c.shader.Int(Raw(is_global ? Scope::kDevice : Scope::kWorkgroup));
  const Value semantics = c.shader.Int(memory != 0 ? memory | kAcquireRelease : 0);
  if (instruction.Has(Control::kSyncThreads) && has_group) {
    c.b.ControlBarrier(c.shader.Int(Raw(Scope::kWorkgroup)), scope, semantics);
  } else if (memory != 0) {
    c.b.MemoryBarrier(scope, semantics);
  }
}

void EmitOrCut(Translator& t, const Instruction& instruction) {
  using enum Opcode;
  if (!t.Require(ProgramType::kGeometry, instruction)) return;
  const Opcode opcode = instruction.opcode;
  const uint32_t stream = instruction.info().operand_count != 0 ? instruction.operands[0].values[0] : 0;
  if (stream > (t.has_streams ? 3 : 0)) t.c.Fail("the stream is not declared");
  const Value number = t.c.shader.Int(stream);
  const Values operands(&number, t.has_streams ? 1 : 0);
  if (opcode != kCut && opcode != kCutStream) {
    t.interface.StoreOutputs(stream);
    t.c.b.Emit(Op::kEmitVertex, kVoid, operands);
  }
  if (opcode != kEmit && opcode != kEmitStream) t.c.b.Emit(Op::kEndPrimitive, kVoid, operands);
}

}  // namespace

void TranslateEffect(Translator& t, const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::kSync:
      return Sync(t.c, instruction);
    case Opcode::kNop:
    case Opcode::kAbort:  // these two are for debuggers
    case Opcode::kDebugBreak:
      return;
    default:
      return EmitOrCut(t, instruction);
  }
}

}  // namespace irpass::dxbc::frontend
