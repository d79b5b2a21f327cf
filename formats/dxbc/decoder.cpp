#include <irpass/formats/dxbc/program.h>

#include "token_layout.h"

namespace irpass::dxbc {
namespace {

constexpr const char* kCutShort = "the instruction ends before its operands do";

bool SetSelection(Operand& operand, uint32_t token) {
  const uint32_t lanes = Field(token, 0, 2);
  if (lanes != kFourLanes) {
    operand.selection = lanes == kOneLane ? Selection::kScalar : Selection::kNoLanes;
    operand.mask = lanes == kOneLane ? 1 : 0;
    operand.swizzle = 0;
    return lanes < kFourLanes;
  }
  operand.selection = static_cast<Selection>(Field(token, 2, 2));
  switch (operand.selection) {
    case Selection::kMask:
      operand.mask = Field(token, 4, 4);
      operand.swizzle = kIdentitySwizzle;
      return true;
    case Selection::kSwizzle:
      operand.mask = 0xF;
      operand.swizzle = Field(token, 4, 8);
      return true;
    case Selection::kSelect:
      operand.mask = 1U << Field(token, 4, 2);
      operand.swizzle = Field(token, 4, 2) * 0b01'01'01'01;
      return true;
    default:
      return false;
  }
}

void SetModifiers(Operand& operand, uint32_t token) {
  operand.negate = Field(token, kNegateBit, 1) != 0;
  operand.absolute = Field(token, kAbsoluteBit, 1) != 0;
  operand.precision = static_cast<MinPrecision>(Field(token, kPrecisionBit, 3));
  operand.non_uniform = Field(token, kNonUniformBit, 1) != 0;
}

Error ErrorAt(size_t offset, const std::string& message) { return {"byte " + std::to_string(offset) + ": " + message}; }

}  // namespace

Result<Decoder> Decoder::Open(Bytes part, size_t origin) {
  const Words words(part);
  if (words.empty()) return ErrorAt(origin, "the program has no version");
  Decoder decoder;
  decoder.origin_ = origin;
  decoder.version_ = {static_cast<ProgramType>(words[0] >> 16), Field(words[0], 4, 4), Field(words[0], 0, 4)};
  const Version version = decoder.version_;
  if (version.type > ProgramType::kCompute) {
    return ErrorAt(origin, "program type " + std::to_string(Raw(version.type)) + " is none of the six stages");
  }
  if (version.major < 4 || version.major > 5 || version.minor > 1) {
    return ErrorAt(origin, "shader model " + std::to_string(version.major) + "." + std::to_string(version.minor) +
                               " is not one of 4.0, 4.1, 5.0 and 5.1");
  }
  // Games have shipped programs that are only a version.
  const size_t length = words.size() > 1 ? words[1] : 0;
  if (length > words.size()) return ErrorAt(origin + 4, "the program is longer than its part");
  decoder.words_ = words.Slice(0, length);
  return decoder;
}

Status Decoder::status() const { return problem_ != nullptr ? ErrorAt(origin_ + (4 * start_), problem_) : Status(); }

bool Decoder::Fail(const char* problem) {
  problem_ = problem;
  stop_ = words_.size();
  return false;
}

bool Decoder::Next(Instruction& instruction) {
  if (stop_ >= words_.size()) return false;
  start_ = stop_;
  at_ = start_ + 1;
  const uint32_t token = words_[start_];
  const uint32_t number = Field(token, 0, kOpcodeBits);
  if (number >= kOpcodes.size() || kOpcodes[number].kind == OpcodeKind::kReserved) return Fail("the opcode is unknown");
  instruction.opcode = static_cast<Opcode>(number);
  instruction.offset = origin_ + (4 * start_);
  instruction.texel_offset = {};
  instruction.dimension = Dimension::kUnknown;
  instruction.stride = instruction.return_types = 0;

  const bool is_data = instruction.opcode == Opcode::kCustomData;
  instruction.controls = token & (is_data ? kCustomDataControls : kControls);
  size_t length = Field(token, kLengthBit, 7);
  const bool has_length_word = is_data || (MayBeLong(instruction.opcode) && (length == 0 || IsExtended(token)));
  if (has_length_word) length = at_ < words_.size() ? words_[at_++] : 0;
  if (length < at_ - start_) return Fail("the instruction's length is too small");
  if (length > words_.size() - start_) return Fail("the instruction runs past the end of the program");
  stop_ = start_ + length;
  if (!has_length_word && IsExtended(token) && !ReadExtensions(instruction)) return false;

  const size_t leading_word = at_;
  const bool word_leads = instruction.opcode == Opcode::kInterfaceCall;
  if (word_leads && at_++ == stop_) return Fail(kCutShort);
  const OpcodeInfo& info = kOpcodes[number];
  operands_used_ = info.operand_count;
  for (uint32_t index = 0; index < info.operand_count; ++index) {
    if (!ReadOperand(instruction, instruction.operands[index])) return false;
  }
  instruction.words = word_leads ? words_.Slice(leading_word, leading_word + 1) : words_.Slice(at_, stop_);
  return instruction.words.size() >= info.word_count || Fail(kCutShort);
}

bool Decoder::ReadExtensions(Instruction& instruction) {
  for (bool more = true; more;) {
    if (at_ == stop_) return Fail(kCutShort);
    const uint32_t token = words_[at_++];
    more = IsExtended(token);
    switch (Field(token, 0, 6)) {
      case kOffsetsExtension:
        for (uint32_t axis = 0; axis < 3; ++axis) {
          instruction.texel_offset[axis] = static_cast<int8_t>((Field(token, kOffsetsBit + (4 * axis), 4) ^ 8) - 8);
        }
        break;
      case kDimensionExtension:
        instruction.dimension = static_cast<Dimension>(Field(token, 6, 5));
        instruction.stride = Field(token, 11, 12);
        break;
      case kReturnTypesExtension:
        instruction.return_types = Field(token, 6, 16);
        break;
      default:
        break;
    }
  }
  return true;
}

// It recurses through ReadIndex, at most Instruction::kMaxOperands deep.
bool Decoder::ReadOperand(Instruction& instruction, Operand& operand) {
  if (at_ == stop_) return Fail(kCutShort);
  const uint32_t token = words_[at_++];
  if (Field(token, kTypeBit, 8) >= kOperandTypeCount) return Fail("an operand's type is unknown");
  operand = {.type = static_cast<OperandType>(Field(token, kTypeBit, 8))};
  if (!SetSelection(operand, token)) return Fail("an operand selects its lanes in an unknown way");
  for (uint32_t last = token; IsExtended(last);) {
    if (at_ == stop_) return Fail(kCutShort);
    last = words_[at_++];
    if (Field(last, 0, 6) == kModifiersExtension) SetModifiers(operand, last);
  }

  if (const uint32_t count = ImmediateWords(operand); count != 0) {
    if (count > stop_ - at_) return Fail(kCutShort);
    for (uint32_t index = 0; index < count; ++index) operand.values[index] = words_[at_++];
    return true;
  }
  operand.index_count = Field(token, kIndexCountBit, 2);
  for (uint32_t index = 0; index < operand.index_count; ++index) {
    const uint32_t representation = Field(token, kIndexBit + (3 * index), 3);
    if (representation == kIndex32 && at_ != stop_) [[likely]] {
      operand.values[index] = words_[at_++];
    } else if (!ReadIndex(instruction, operand, index, representation)) {
      return false;
    }
  }
  return true;
}

bool Decoder::ReadIndex(Instruction& instruction, Operand& operand, uint32_t index, uint32_t representation) {
  if (representation == kIndex64 || representation > kIndex32PlusRelative) {
    return Fail("an index is not 32 bits wide");
  }
  if (representation != kIndexRelative) {
    if (at_ == stop_) return Fail(kCutShort);
    operand.values[index] = words_[at_++];
  }
  if (operands_used_ == Instruction::kMaxOperands) return Fail("the instruction has too many relative indices");
  Operand& relative = instruction.operands[operands_used_++];
  operand.relative[index] = &relative;
  return ReadOperand(instruction, relative);
}

}  // namespace irpass::dxbc
