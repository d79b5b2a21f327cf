// Instructions other than control flow, and the ids that stand for values.
#pragma once

#include <irpass/formats/spirv/float_controls.h>

#include "output.h"

namespace irpass::spirv::backend {

inline bool IsUntypedVariable(const Shader& shader, Value value) {
  return shader.OpOf(value) == Op::kForeign &&
         ForeignOp(shader.ImmediateOf(value)).opcode == ToForeign(Opcode::kUntypedVariableKHR);
}

class InstructionWriter {
 public:
  InstructionWriter(Output& output, Section& code);

  void Write(Value value) { WriteTo(value, code_); }
  void WriteTo(Value value, Section& section);
  void WriteVariable(Value variable, Section& section, bool with_initializer);
  // Gives a value that the caller writes its id, name and decorations.
  Id Define(Value value, Sign sign);

  Sign NaturalSign(Value value) { return out_.written[value].natural; }
  Id Use(Value value) { return Use(value, NaturalSign(value)); }
  // May write an instruction, so call this before starting the one that needs the id.
  Id Use(Value value, Sign sign) {
    const Written& written = out_.written[value];
    const Id id = written.ids[Raw(sign)];
    return id != 0 && sign == written.natural && written.handle_depth == 0 ? id : WriteOnDemand(value, sign);
  }

  // An id that was written on demand lasts to the end of its arm, or for an image to the end of its block.
  void EnterArm();
  void LeaveArm();
  void EnterBlock(Id label) { block_ = label; }
  Id block() const { return block_; }

  // The float widths, or-ed together, at which some instruction keeps NaN, Inf or signed zero without a mode saying so.
  uint32_t widths_to_preserve() const { return widths_to_preserve_; }

 private:
  // Each appends the operands to `words`, and returns the opcode and the sign of the result.
  struct Form {
    Opcode opcode;
    Sign sign = Sign::kUnsigned;
  };
  Form Encode(Value value, Words& words);
  Form EncodePlain(Value value, Words& words);
  Form EncodeComposite(Value value, Words& words);
  Form EncodeMemory(Value value, Words& words);
  Form EncodeAtomic(Value value, Words& words);
  Form EncodeImageAccess(Value value, Words& words);
  Form EncodeSelect(Value value, Words& words);
  Form EncodeForeign(Value value, Words& words);

  Id Emit(Value value, Section& section);
  void WriteSpecialization(Value value);
  Id WriteOnDemand(Value value, Sign sign);
  bool DeferHandle(Value value);
  bool IsSignChange(Value value) const;
  void DecorateFloat(Id id, Value value);
  // That of the first integer operand in a range that is not a constant.
  Sign PrevailingSign(Value value, uint32_t first, uint32_t stop);
  void AppendOperands(Value value, uint32_t first, uint32_t stop, std::optional<Sign> sign, Words& words);

  Output& out_;
  Shader& shader_;
  Section& code_;
  FloatDefaults float_defaults_;
  bool has_float_controls2_;
  uint32_t widths_to_preserve_ = 0;
  Id block_ = 0;
  ScratchVector<uint8_t> arm_is_open_;
  ScratchVector<uint32_t> open_arms_;
  std::array<Opcode, kOpCount> last_opcodes_{};  // so that the needs of an opcode are looked up once
};

}  // namespace irpass::spirv::backend
