#include "foreign.h"

namespace irpass::spirv::frontend {
namespace {

// Returns the index of the first word that the layout does not cover.
uint32_t ReadByLayout(Module& m, std::string_view layout, uint32_t index, Operands& operands) {
  const auto read_literal = [&] { operands.push_back(m.shader().Literal(m.Word(index++))); };
  for (size_t at = 0; at < layout.size() && index < m.size() && !m.failed(); ++at) {
    if (layout[at] == '*') --at;
    const char letter = layout[at];
    if (letter == 'i') {
      operands.push_back(m.AnythingAt(index++));
    } else if (letter == 's') {
      for (uint32_t left = Module::WordsOf(m.String(index)); left > 0; --left) read_literal();
    } else {
      const uint32_t mask = m.Word(index);
      read_literal();
      for (const MaskOperands& extra : AllMaskOperands()) {
        if (extra.mask == letter && (mask & extra.bit) != 0) index = ReadByLayout(m, extra.layout, index, operands);
      }
    }
  }
  return index;
}

}  // namespace

Traits EffectsOf(Opcode opcode) {
  if (opcode >= Opcode::kGroupNonUniformElect && opcode <= Opcode::kGroupNonUniformQuadSwap) return Traits::kConvergent;
  switch (opcode) {
    case Opcode::kIAddCarry:
    case Opcode::kISubBorrow:
    case Opcode::kUMulExtended:
    case Opcode::kSMulExtended:
    case Opcode::kSDot:
    case Opcode::kUDot:
    case Opcode::kSUDot:
    case Opcode::kFmaKHR:
    case Opcode::kBitcast:
    case Opcode::kConvertUToPtr:
    case Opcode::kConvertPtrToU:
    case Opcode::kPtrEqual:
    case Opcode::kPtrNotEqual:
    case Opcode::kCooperativeMatrixLengthKHR:
      return Traits::kPure;
    case Opcode::kSDotAccSat:
    case Opcode::kUDotAccSat:
    case Opcode::kSUDotAccSat:
    case Opcode::kPtrDiff:
    case Opcode::kAccessChain:
    case Opcode::kInBoundsAccessChain:
    case Opcode::kPtrAccessChain:
    case Opcode::kInBoundsPtrAccessChain:
    case Opcode::kUntypedAccessChainKHR:
    case Opcode::kUntypedInBoundsAccessChainKHR:
    case Opcode::kUntypedPtrAccessChainKHR:
    case Opcode::kUntypedInBoundsPtrAccessChainKHR:
    case Opcode::kRawAccessChainNV:
    case Opcode::kBufferPointerEXT:
    case Opcode::kConvertUToAccelerationStructureKHR:
      return Traits::kUnsafe;
    case Opcode::kUntypedVariableKHR:
      return Traits::kPinned;
    case Opcode::kSubgroupBallotKHR:
    case Opcode::kSubgroupFirstInvocationKHR:
    case Opcode::kSubgroupAllKHR:
    case Opcode::kSubgroupAnyKHR:
    case Opcode::kSubgroupAllEqualKHR:
    case Opcode::kSubgroupReadInvocationKHR:
    case Opcode::kGroupNonUniformRotateKHR:
    case Opcode::kGroupNonUniformPartitionEXT:
    case Opcode::kGroupNonUniformQuadAllKHR:
    case Opcode::kGroupNonUniformQuadAnyKHR:
      return Traits::kConvergent;
    case Opcode::kIgnoreIntersectionKHR:
    case Opcode::kTerminateRayKHR:
    case Opcode::kEmitMeshTasksEXT:
    case Opcode::kAbortKHR:
      return Traits::kTerminator | Traits::kReads | Traits::kWrites | Traits::kConvergent;
    default:
      return Traits::kReads | Traits::kWrites | Traits::kConvergent;
  }
}

void ReadForeignOperands(Module& module, std::string_view layout, uint32_t first, Operands& operands) {
  if (ReadByLayout(module, layout, first, operands) < module.size()) module.Fail("too many operands");
}

void ReadForeignInstruction(Module& module, Annotations& annotations, Traits effects) {
  Module& m = module;
  const Opcode opcode = m.opcode();
  const Shape* shape = ShapeOf(opcode);
  if (shape == nullptr) return m.Fail("unknown opcode " + std::to_string(Raw(opcode)));
  if (shape->has_type != shape->has_result) return m.Fail("this instruction is not allowed here, or not Vulkan's");
  const uint32_t immediate = ForeignOp(ToForeign(opcode), effects).immediate();

  Operands operands;
  if (opcode == Opcode::kSpecConstantOp) {
    const Shape* inner = ShapeOf(static_cast<Opcode>(m.Word(3)));
    if (inner == nullptr) return m.Fail("unknown opcode " + std::to_string(m.Word(3)));
    operands.push_back(m.shader().Literal(m.Word(3)));
    ReadForeignOperands(m, inner->layout, 4, operands);
  } else {
    ReadForeignOperands(m, shape->layout, shape->has_result ? 3 : 1, operands);
  }
  if (!shape->has_result) {
    m.Emit({Op::kForeign, kVoid, operands, immediate});
    return;
  }

  const Type type = m.TypeAt(1);
  Id& id = m.NewIdAt(2);
  const Value value = m.Emit({Op::kForeign, type, operands, immediate, type.IsVoid() ? Flags::kNone : id.flags});
  annotations.Apply(id, value);
  Module::Bind(id, type, type.IsSignedInt() ? m.Emit(Op::kBitcast, type.Signless(), {value}) : value);
}

}  // namespace irpass::spirv::frontend
