// Where the fields of tokens lie, for the decoder and the encoder.
#pragma once

#include <irpass/formats/dxbc/program.h>

namespace irpass::dxbc {

// Any token: another follows.
inline constexpr uint32_t kExtended = 1U << 31;
constexpr bool IsExtended(uint32_t token) { return (token & kExtended) != 0; }

// The opcode token.
inline constexpr uint32_t kOpcodeBits = 11;
inline constexpr uint32_t kControls = 0x00FFF800;
inline constexpr uint32_t kCustomDataControls = 0xFFFFF800;
inline constexpr uint32_t kLengthBit = 24;
inline constexpr uint32_t kMaxLength = 127;

// Whether the length may stand in a word of its own.
constexpr bool MayBeLong(Opcode opcode) {
  return opcode == Opcode::kDclFunctionBody || opcode == Opcode::kDclFunctionTable || opcode == Opcode::kDclInterface ||
         opcode == Opcode::kInterfaceCall;
}

// Extended opcode tokens.
inline constexpr uint32_t kOffsetsExtension = 1;
inline constexpr uint32_t kDimensionExtension = 2;
inline constexpr uint32_t kReturnTypesExtension = 3;
inline constexpr uint32_t kOffsetsBit = 9;

// The operand token.
inline constexpr uint32_t kOneLane = 1;
inline constexpr uint32_t kFourLanes = 2;
inline constexpr uint32_t kTypeBit = 12;
inline constexpr uint32_t kIndexCountBit = 20;
inline constexpr uint32_t kIndexBit = 22;
inline constexpr uint32_t kIndex32 = 0;
inline constexpr uint32_t kIndex64 = 1;
inline constexpr uint32_t kIndexRelative = 2;
inline constexpr uint32_t kIndex32PlusRelative = 3;

// The extended operand token.
inline constexpr uint32_t kModifiersExtension = 1;
inline constexpr uint32_t kNegateBit = 6;
inline constexpr uint32_t kAbsoluteBit = 7;
inline constexpr uint32_t kPrecisionBit = 14;
inline constexpr uint32_t kNonUniformBit = 17;

// Zero for a register.
constexpr uint32_t ImmediateWords(const Operand& operand) {
  if (operand.type != OperandType::kImmediate32 && operand.type != OperandType::kImmediate64) return 0;
  if (operand.selection < Selection::kNoLanes) return 4;
  return operand.type == OperandType::kImmediate64 ? 2 : 1;
}

}  // namespace irpass::dxbc
