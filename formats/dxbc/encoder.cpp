#include <irpass/formats/dxbc/program.h>

#include "token_layout.h"

namespace irpass::dxbc {
namespace {

uint32_t SelectionBits(const Operand& operand) {
  const uint32_t four = kFourLanes | (Raw(operand.selection) << 2);
  switch (operand.selection) {
    case Selection::kMask:
      return four | (operand.mask << 4);
    case Selection::kSwizzle:
      return four | (operand.swizzle << 4);
    case Selection::kSelect:
      return four | (operand.Lane(0) << 4);
    case Selection::kScalar:
      return kOneLane;
    default:
      return 0;
  }
}

uint32_t Bit(bool value, uint32_t position) { return value ? 1U << position : 0; }

// Appends a token, and marks the one before it as extended.
void Extend(std::vector<uint32_t>& words, uint32_t token) {
  words.back() |= kExtended;
  words.push_back(token);
}

void EncodeOperand(const Operand& operand, std::vector<uint32_t>& words) {
  const size_t token = words.size();
  words.push_back(SelectionBits(operand) | (Raw(operand.type) << kTypeBit) | (operand.index_count << kIndexCountBit));
  const uint32_t modifiers = Bit(operand.negate, kNegateBit) | Bit(operand.absolute, kAbsoluteBit) |
                             (Raw(operand.precision) << kPrecisionBit) | Bit(operand.non_uniform, kNonUniformBit);
  if (modifiers != 0) Extend(words, kModifiersExtension | modifiers);
  words.insert(words.end(), operand.values.begin(), operand.values.begin() + ImmediateWords(operand));
  for (uint32_t index = 0; index < operand.index_count; ++index) {
    const Operand* relative = operand.relative[index];
    const bool has_constant = relative == nullptr || operand.values[index] != 0;
    if (has_constant) words.push_back(operand.values[index]);
    if (relative == nullptr) continue;
    words[token] |= (has_constant ? kIndex32PlusRelative : kIndexRelative) << (kIndexBit + (3 * index));
    EncodeOperand(*relative, words);
  }
}

void EncodeExtensions(const Instruction& instruction, std::vector<uint32_t>& words) {
  uint32_t offsets = 0;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    offsets |= (static_cast<uint8_t>(instruction.texel_offset[axis]) & 0xFU) << (kOffsetsBit + (4 * axis));
  }
  if (offsets != 0) Extend(words, kOffsetsExtension | offsets);
  if (instruction.dimension != Dimension::kUnknown) {
    Extend(words, kDimensionExtension | (Raw(instruction.dimension) << 6) | (instruction.stride << 11));
  }
  if (instruction.return_types != 0) Extend(words, kReturnTypesExtension | (instruction.return_types << 6));
}

}  // namespace

Status Encode(const Instruction& instruction, std::vector<uint32_t>& words) {
  const auto append_words = [&] {
    for (size_t at = 0; at < instruction.words.size(); ++at) words.push_back(instruction.words[at]);
  };
  const size_t start = words.size();
  words.push_back(Raw(instruction.opcode) | instruction.controls);
  EncodeExtensions(instruction, words);
  const bool word_leads = instruction.opcode == Opcode::kInterfaceCall;
  if (word_leads) append_words();
  for (uint32_t index = 0; index < instruction.info().operand_count; ++index) {
    EncodeOperand(instruction.operands[index], words);
  }
  if (!word_leads) append_words();

  const auto length = static_cast<uint32_t>(words.size() - start);
  const bool is_data = instruction.opcode == Opcode::kCustomData;
  if (!is_data && length <= kMaxLength) {
    words[start] |= length << kLengthBit;
    return {};
  }
  if (!is_data && !MayBeLong(instruction.opcode)) return Error{"an instruction is longer than the limit of 127 words"};
  if (!is_data) words[start] |= kExtended;
  words.insert(words.begin() + static_cast<ptrdiff_t>(start) + 1, length + 1);
  return {};
}

}  // namespace irpass::dxbc
