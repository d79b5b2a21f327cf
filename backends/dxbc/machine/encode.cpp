// From lanes to masks and swizzles, in the forms that fxc uses.
#include "encode.h"

#include <algorithm>
#include <bit>

namespace irpass::dxbc::backend {
namespace {

using Shape = Argument::Shape;

bool HasOneComponent(OperandType type) {
  using enum OperandType;
  return type == kPrimitiveId || type == kOutputControlPointId || type == kOutputDepth || type == kOutputCoverage ||
         type == kOutputDepthGreaterEqual || type == kOutputDepthLessEqual || type == kOutputStencilRef;
}

void NamePlace(const Place& place, Operand& operand) {
  operand.type = place.type;
  operand.non_uniform = place.non_uniform;
  operand.precision = place.precision;
  operand.index_count = place.index_count;
  std::ranges::copy(place.indices, operand.values.begin());
}

class OperandEncoder {
 public:
  OperandEncoder(Code& code, const Operation& operation, Instruction& instruction)
      : code_(code), instruction_(instruction), info_(InfoOf(operation.opcode)), next_index_(info_.operand_count) {}

  void Encode(const Argument& argument, uint32_t position) {
    Operand& operand = instruction_.operands[position];
    operand = {};
    if (argument.count == 0) return;
    const Lane& first = argument.storage[0];
    if (!first.IsConstant()) NameRegister(first, operand);
    if (argument.shape == Shape::kWhole) return;
    if (argument.shape == Shape::kResult) {
      operand.selection = Selection::kMask;
      for (const Lane& lane : argument.lanes()) operand.mask |= 1U << ComponentOf(lane);
      if (result_ == nullptr) result_ = &argument;
      written_ |= operand.mask;
    } else {
      EncodeSource(argument, info_.TypeOf(position) == 'r', operand);
    }
    if (HasOneComponent(operand.type)) operand.selection = Selection::kScalar;
  }

  uint32_t written() const { return written_; }

 private:
  uint32_t ComponentOf(const Lane& lane) const {
    return lane.IsTemp() ? code_.temps[lane.value].component : lane.value;
  }

  // These fill a blank operand in place, since copying one that was just written byte by byte stalls the processor.
  void NameTemp(TempId temp, Operand& operand) const {
    operand.type = OperandType::kTemp;
    operand.precision = code_.temps[temp].precision;
    operand.index_count = 1;
    operand.values[0] = code_.temps[temp].register_index;
  }

  void NameRegister(const Lane& lane, Operand& operand) {
    lane.IsTemp() ? NameTemp(lane.value, operand) : NamePlace(code_.places[lane.place], operand);
    operand.negate = lane.negate;
    operand.absolute = lane.absolute;
    for (size_t at = 0; at < operand.index_count && !lane.IsTemp(); ++at) {
      const TempId temp = code_.places[lane.place].relative[at];
      if (temp == 0) continue;
      Operand& index = instruction_.operands[next_index_++] = {};
      NameTemp(temp, index);
      index.selection = Selection::kSelect;
      index.swizzle = code_.temps[temp].component;
      operand.relative[at] = &index;
    }
  }

  // A spare slot repeats a lane that is read anyway, since drivers have crashed on lanes that were never written.
  void EncodeSource(const Argument& argument, bool is_view, Operand& operand) const {
    std::array<Lane, 4> slots;
    for (uint32_t slot = 0; slot < 4; ++slot)
      slots[slot] = argument.storage[argument.shape == Shape::kVector ? slot % argument.count : 0];
    for (uint32_t lane = 0; argument.shape == Shape::kLanewise && result_ != nullptr && lane < result_->count; ++lane) {
      slots[ComponentOf(result_->storage[lane])] = argument.storage[lane];
    }
    const bool is_single = argument.shape == Shape::kScalar ||
                           (argument.shape == Shape::kLanewise && !is_view && std::has_single_bit(written_));
    if (slots[0].IsConstant()) {
      operand.type = OperandType::kImmediate32;
      operand.selection = is_single ? Selection::kScalar : Selection::kMask;
      for (uint32_t slot = 0; slot < 4; ++slot) operand.values[slot] = slots[slot].value;
      return;
    }
    operand.selection = is_single ? Selection::kSelect : Selection::kSwizzle;
    operand.swizzle = 0;
    for (uint32_t slot = 0; slot < 4; ++slot) operand.swizzle |= ComponentOf(slots[slot]) << (2 * slot);
  }

  Code& code_;
  Instruction& instruction_;
  const OpcodeInfo& info_;
  uint32_t next_index_;
  const Argument* result_ = nullptr;
  uint32_t written_ = 0;
};

}  // namespace

Operand OperandOf(const Place& place) {
  Operand operand;
  NamePlace(place, operand);
  return operand;
}

void ToInstruction(Code& code, const Operation& operation, Instruction& instruction) {
  constexpr uint32_t kPreciseBit = 19;
  OperandEncoder encoder(code, operation, instruction);
  const std::span<const Argument> arguments = code.ArgumentsOf(operation);
  for (uint32_t position = 0; position < InfoOf(operation.opcode).operand_count; ++position)
    encoder.Encode(arguments[position], position);
  instruction.opcode = operation.opcode;
  instruction.controls = operation.controls | (operation.is_precise ? encoder.written() << kPreciseBit : 0);
  instruction.texel_offset = operation.texel_offset;
}

}  // namespace irpass::dxbc::backend
