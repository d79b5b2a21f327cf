// The validator does not look into `spirv` instructions, so nothing may be assumed of their operands. This view gives
// an undefined cell for whatever is not there.
#pragma once

#include <irpass/formats/spirv/grammar.h>

#include "registers.h"

namespace irpass::interpreter {

class Foreign {
 public:
  Foreign(Registers& registers, Value value) : registers_(&registers), shader_(&registers.shader()), value_(value) {}

  spirv::Opcode opcode() const { return spirv::FromForeign(shader_->ImmediateOf<ForeignOp>(value_).opcode); }
  Value operand(uint32_t index) const {
    return index < shader_->OperandCount(value_) ? shader_->Operand(value_, index) : Value();
  }
  // A signless scalar or vector. Pointers, and anything else, count as i64.
  Type NumberType(uint32_t index) const { return AsNumber(shader_->TypeOf(operand(index))); }
  Type ResultType() const { return AsNumber(shader_->TypeOf(value_)); }
  std::optional<uint64_t> Literal(uint32_t index) const {
    return shader_->OpOf(operand(index)) == Op::kLiteral ? std::optional(shader_->BitsOf(operand(index)))
                                                         : std::nullopt;
  }
  // Empty unless it is an extended instruction.
  std::string_view InstructionSet() const {
    return shader_->OpOf(operand(0)) == Op::kImport ? shader_->StringOf(operand(0)) : std::string_view();
  }

  Cell In(uint32_t position, uint32_t lane, size_t component = 0) const {
    const ConstCells cells = registers_->Of(operand(position), lane);
    return component < cells.size() ? cells[component] : kUnknown;
  }
  Cells Out(uint32_t lane) const { return registers_->Of(value_, lane); }
  void Set(uint32_t lane, size_t component, Cell cell) const {
    if (component < Out(lane).size()) Out(lane)[component] = cell;
  }

 private:
  static Type AsNumber(Type type) { return type.IsPrimitive() ? type.Signless() : kI64; }

  Registers* registers_;
  const Shader* shader_;
  Value value_;
};

// The two results of GLSL's Modf or, if `exponent` is a type, Frexp.
std::array<Cell, 2> SplitFloat(Real number, Type exponent);

}  // namespace irpass::interpreter
