#include "survey.h"

namespace irpass::dxbc::frontend {
namespace {

void NoteUavs(Survey& survey, const Instruction& instruction) {
  const OpcodeInfo& info = instruction.info();
  for (uint32_t index = 0; index < info.operand_count; ++index) {
    if (instruction.operands[index].type != OperandType::kUav) continue;
    Survey::UavUse& use = survey.uavs[KeyOf(instruction.operands[index])];
    const bool is_atomic = info.kind == OpcodeKind::kAtomic;
    const bool only_asks = instruction.opcode == Opcode::kResInfo || instruction.opcode == Opcode::kBufInfo;
    use.atomic |= is_atomic;
    use.written |= index < info.destination_count;
    use.read |= is_atomic || (index >= info.destination_count && !only_asks);
  }
}

}  // namespace

Survey::Survey(Context& context, Decoder decoder) {
  for (Instruction instruction; decoder.Next(instruction);) {
    switch (instruction.opcode) {
      case Opcode::kLabel:
        subroutines.try_emplace(KeyOf(instruction.operands[0]), decoder);
        break;
      case Opcode::kHsControlPointPhase:
      case Opcode::kHsForkPhase:
      case Opcode::kHsJoinPhase:
        phases.push_back({instruction.opcode, decoder});
        break;
      case Opcode::kDclForkInstanceCount:
      case Opcode::kDclJoinInstanceCount:
        if (!phases.empty()) phases.back().instances = instruction.words[0];
        break;
      case Opcode::kDclInput:
      case Opcode::kDclInputSiv:
        reads_output_control_points |= instruction.operands[0].type == OperandType::kOutputControlPoint;
        break;
      case Opcode::kSync:
        syncs_uavs |= instruction.Has(Control::kSyncUavGroup | Control::kSyncUavGlobal);
        break;
      default:
        if (instruction.info().kind >= OpcodeKind::kImage) NoteUavs(*this, instruction);
    }
  }
  if (const Status status = decoder.status(); !status) context.Fail(status.error());
}

}  // namespace irpass::dxbc::frontend
