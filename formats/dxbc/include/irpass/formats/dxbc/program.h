// The tokenized program of a SHDR or SHEX part, decoded and encoded an instruction at a time.
//
//   Result<Decoder> decoder = Decoder::Open(part.data);
//   for (Instruction instruction; decoder->Next(instruction);) { ... }
//   if (const Status status = decoder->status(); !status) ...
#pragma once

#include <irpass/formats/dxbc/opcode.h>
#include <irpass/formats/dxbc/tokens.h>
#include <irpass/formats/dxbc/words.h>
#include <irpass/ir/result.h>

namespace irpass::dxbc {

// How an operand names its lanes.
enum class Selection : uint8_t { kMask, kSwizzle, kSelect, kNoLanes, kScalar };

inline constexpr uint8_t kIdentitySwizzle = 0b11'10'01'00;

struct Operand {
  // The register's lane that a source gives for a lane of the instruction.
  constexpr uint32_t Lane(uint32_t lane) const { return Field(swizzle, 2 * lane, 2); }
  constexpr bool IsRelative() const {
    return relative[0] != nullptr || relative[1] != nullptr || relative[2] != nullptr;
  }

  OperandType type = OperandType::kNull;
  Selection selection = Selection::kNoLanes;
  // The decoder sets both, whatever the selection. The encoder reads `mask` for kMask, and otherwise `swizzle`.
  uint8_t mask = 0;
  uint8_t swizzle = kIdentitySwizzle;  // two bits a lane
  bool negate = false;
  bool absolute = false;  // before the negation
  bool non_uniform = false;
  MinPrecision precision = MinPrecision::kDefault;
  uint8_t index_count = 0;
  // The constant part of each index, or the words of an immediate: for kScalar one, or two if it is a double.
  std::array<uint32_t, 4> values{};
  // What is added to each index, if anything. Decoded ones point into their Instruction.
  std::array<const Operand*, 3> relative{};
};

struct Instruction {
  static constexpr uint32_t kMaxOperands = 32;  // those that serve as indices included

  Instruction() = default;
  ~Instruction() = default;
  // Operands point to one another.
  Instruction(const Instruction&) = delete;
  Instruction& operator=(const Instruction&) = delete;

  const OpcodeInfo& info() const { return InfoOf(opcode); }
  bool Has(Control control) const { return (controls & Raw(control)) != 0; }
  // The field that starts at bit 11: a declaration's Dimension, Interpolation, SamplerMode, Primitive, Topology,
  // control point count or tessellator setting, a ResinfoReturn, or a CustomData.
  template <class T>
  T Mode() const {
    return static_cast<T>(Field(controls, 11, ModeBits(opcode)));
  }
  uint32_t precise_mask() const { return Field(controls, 19, 4); }
  uint32_t sample_count() const { return Field(controls, 16, 7); }  // of dcl_resource

  static constexpr uint32_t ModeBits(Opcode code) {
    if (code == Opcode::kCustomData) return 21;
    if (code == Opcode::kResInfo) return 2;
    return code == Opcode::kDclResource || code == Opcode::kDclUavTyped ? 5 : 6;
  }

  Opcode opcode = Opcode::kNop;
  uint32_t controls = 0;  // bits 11 to 23 of the opcode token, in place; for custom data, 11 to 31

  // From extended opcode tokens. Each is written if it is not zero.
  std::array<int8_t, 3> texel_offset{};
  Dimension dimension = Dimension::kUnknown;
  uint16_t stride = 0;
  uint16_t return_types = 0;  // four bits of ReturnType a lane, as in the word of a declaration

  // The first info().operand_count are the instruction's own.
  std::array<Operand, kMaxOperands> operands{};
  // What follows the operands: at least info().word_count words. For fcall, the function's index, which precedes them.
  Words words;
  size_t offset = 0;  // in bytes; see Decoder::Open
};

// Checks bounds, opcodes and operand types, but not whether an operand suits its instruction. It never allocates.
class Decoder {
 public:
  // Offsets count from `origin` bytes before the part's data, so pass Container::OffsetOf to have the file's.
  static Result<Decoder> Open(Bytes part, size_t origin = 0);

  Version version() const { return version_; }
  // False at the end, and after an error.
  bool Next(Instruction& instruction);
  Status status() const;

 private:
  bool Fail(const char* problem);
  bool ReadExtensions(Instruction& instruction);
  bool ReadOperand(Instruction& instruction, Operand& operand);
  bool ReadIndex(Instruction& instruction, Operand& operand, uint32_t index, uint32_t representation);

  Words words_;
  Version version_;
  size_t origin_ = 0;
  size_t start_ = 2;  // of the instruction, in words
  size_t at_ = 2;
  size_t stop_ = 2;
  uint32_t operands_used_ = 0;
  const char* problem_ = nullptr;
};

// Appends an instruction's words. It fails if they are more than the format allows.
Status Encode(const Instruction& instruction, std::vector<uint32_t>& words);

}  // namespace irpass::dxbc
