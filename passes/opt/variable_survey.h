// Which variables can become SSA values, and over what part of the code each is live.
#pragma once

#include <irpass/ir/limits.h>

namespace irpass {

class VariableSurvey {
 public:
  // Positions count the instructions in order, from one.
  struct Variable {
    Value value{};
    bool escapes = false;
    // No value is needed across a construct that starts before `live_from`, nor at a label after `live_until`.
    uint32_t live_from = 0;
    uint32_t live_until = 0;

    uint32_t declared_at = 0;
    uint32_t home_arm = 0;  // all accesses so far are in this arm, and the first stored the whole
    uint32_t last_load_loop = 0;
    bool was_accessed = false;
  };

  struct Loop {
    uint32_t start = 0;
    uint32_t end = 0;
    uint32_t parent = 0;
    uint32_t depth = 0;
    uint32_t skip = 0;         // an ancestor, chosen so that any other is a logarithmic number of steps away
    Slice<uint32_t> stores{};  // in stores_ at first, and in carried_ in the end
  };

  explicit VariableSurvey(Shader& shader);

  // Numbered from one.
  std::span<const Variable> variables() const { return variables_; }
  bool any_promotable() const { return any_promotable_; }
  // The promotable variable that a pointer points into, or zero.
  uint32_t VariableOf(Value pointer) const {
    const uint32_t index = numbers_.Get(pointer);
    return variables_[index].escapes ? 0 : index;
  }
  uint32_t PositionOf(Value marker) const { return numbers_.Get(marker); }
  // The variables that the code's nth loop stores to, from one, and that are live into it.
  std::span<const uint32_t> CarriedBy(uint32_t loop) const {
    return std::span(carried_).subspan(loops_[loop].stores.offset, loops_[loop].stores.size);
  }
  // Whether those lists were too long to finish.
  bool is_too_large() const { return carried_.size() > limits::kJumpOperands / 2; }

 private:
  void Declare(Value variable);
  void NoteMarker(Value marker);
  void NoteUse(Value user, uint32_t operand, uint32_t number);
  bool IsTraceable(Value access) const;
  void FindLiveRanges();
  void FindCarriedVariables();

  Shader& shader_;
  ValueMap<uint32_t> numbers_;  // a pointer's variable, or a marker's position
  ScratchVector<Variable> variables_;
  ScratchVector<Loop> loops_;
  ScratchVector<uint32_t> stores_;
  ScratchVector<uint32_t> carried_;
  ScratchVector<uint32_t> open_arms_;
  ScratchVector<uint8_t> arm_is_open_;
  uint32_t position_ = 0;
  uint32_t loop_ = 0;
  bool in_entry_point_ = false;
  bool any_promotable_ = false;
};

}  // namespace irpass
