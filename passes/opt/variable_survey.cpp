#include "variable_survey.h"

#include <irpass/passes/alias.h>

#include <algorithm>
#include <utility>

namespace irpass {
namespace {

// SPIR-V has aggregates of logical pointers in memory, but not as values.
bool MayHoldLogicalPointers(const Shader& shader, Type type) {
  return Has(shader.TraitsOf(type), TypeTraits::kPointer) && shader.KindOf(type) != TypeKind::kPointer &&
         (shader.info().Declares(Capability::kVariablePointers) ||
          shader.info().Declares(Capability::kVariablePointersStorageBuffer));
}

}  // namespace

VariableSurvey::VariableSurvey(Shader& shader)
    : shader_(shader),
      numbers_(shader),
      variables_(1, Variable{.escapes = true}, shader.scratch()),
      loops_(1, Loop{}, shader.scratch()),
      stores_(shader.scratch()),
      carried_(shader.scratch()),
      open_arms_(1, 0, shader.scratch()),
      arm_is_open_(1, 1, shader.scratch()) {
  for (const Shader::InstructionRange& range : {shader.Globals(), shader.Code()}) {
    for (const Value value : range) {
      ++position_;
      const Op op = shader.OpOf(value);
      if (Has(TraitsOf(op), Traits::kStructural)) {
        NoteMarker(value);
        continue;
      }
      if (variables_.size() > 1) {
        uint32_t index = 0;
        for (const Value operand : shader.ResolveOperands(value)) {
          const uint32_t number = numbers_.Get(operand);
          if (number != 0 && shader.OpOf(operand) != Op::kFunction) NoteUse(value, index, number);
          ++index;
        }
      }
      if (op == Op::kVariable) Declare(value);
    }
  }
  FindLiveRanges();
  FindCarriedVariables();
}

void VariableSurvey::Declare(Value variable) {
  const Storage storage = shader_.StorageOf(variable);
  if (storage != Storage::kFunction && storage != Storage::kPrivate) return;
  const bool has_plain_initializer =
      shader_.OperandCount(variable) == 0 || storage == Storage::kFunction ||
      shader_.TypeOf(shader_.Operand(variable, 0)) == shader_.PointeeOf(variable).Signless() ||
      shader_.IsConstantOrUndef(shader_.Operand(variable, 0));
  numbers_[variable] = static_cast<uint32_t>(variables_.size());
  const bool escapes = !has_plain_initializer || MayHoldLogicalPointers(shader_, shader_.PointeeOf(variable));
  variables_.push_back({.value = variable, .escapes = escapes, .live_from = position_, .declared_at = position_});
}

void VariableSurvey::NoteMarker(Value marker) {
  const Op op = shader_.OpOf(marker);
  numbers_[marker] = position_;
  if (op == Op::kFunction)
    in_entry_point_ = std::ranges::count(shader_.entry_points(), marker, &EntryPoint::function) != 0;
  if (!Has(TraitsOf(op), Traits::kOpens)) {
    arm_is_open_[open_arms_.back()] = 0;
    open_arms_.pop_back();
  }
  if (op != Op::kEnd) {
    open_arms_.push_back(static_cast<uint32_t>(arm_is_open_.size()));
    arm_is_open_.push_back(1);
  }
  const auto store_count = static_cast<uint32_t>(stores_.size());
  if (op == Op::kLoop) {
    const Loop& parent = loops_[loop_];
    const Loop& skipped = loops_[parent.skip];
    const bool joins_skips = parent.depth - skipped.depth == skipped.depth - loops_[skipped.skip].depth;
    loops_.push_back({.start = position_,
                      .parent = loop_,
                      .depth = parent.depth + 1,
                      .skip = joins_skips ? skipped.skip : loop_,
                      .stores = {store_count, 0}});
    loop_ = static_cast<uint32_t>(loops_.size()) - 1;
  } else if (op == Op::kEnd && shader_.OpOf(shader_.OpenerOf(marker)) == Op::kLoop) {
    Loop& loop = loops_[loop_];
    loop.end = position_;
    loop.stores.size = store_count - loop.stores.offset;
    loop_ = loop.parent;
  }
}

// Whether extracts and inserts can do what the pointer does.
bool VariableSurvey::IsTraceable(Value access) const {
  Type type = shader_.PointeeOf(shader_.Operand(access, 0));
  for (uint32_t at = 1; at < shader_.OperandCount(access); ++at) {
    const std::optional<uint64_t> index = shader_.SplatBits(shader_.Operand(access, at));
    if (index ? *index >= shader_.ElementCount(type) : !type.IsVector()) return false;
    type = shader_.ElementType(type, static_cast<uint32_t>(index.value_or(0)));
  }
  return true;
}

void VariableSurvey::NoteUse(Value user, uint32_t operand, uint32_t number) {
  Variable& variable = variables_[number];
  const Op op = shader_.OpOf(user);
  // A private variable starts afresh in each entry point, but any other function could find anything in it.
  const bool is_alone = in_entry_point_ || !shader_.IsGlobal(variable.value);
  if (operand == 0 && is_alone && op == Op::kAccess && IsTraceable(user)) {
    numbers_[user] = number;
    return;
  }
  if (operand != 0 || !is_alone || (op != Op::kLoad && op != Op::kStore) || !IsPlainAccess(shader_, user)) {
    variable.escapes = true;
    return;
  }

  const bool stores_whole = op == Op::kStore && shader_.Operand(user, 0) == variable.value;
  if (!std::exchange(variable.was_accessed, true) && stores_whole) {
    variable.home_arm = open_arms_.back();
    variable.live_from = position_;
  } else if (arm_is_open_[variable.home_arm] == 0) {
    variable.home_arm = 0;
    variable.live_from = variable.declared_at;
  }
  if (op == Op::kStore && loop_ != 0) stores_.push_back(number);
  if (op == Op::kLoad) {
    variable.live_until = position_;
    variable.last_load_loop = loop_;
  }
}

// A load in a loop may see what any part of that loop stored in the round before.
void VariableSurvey::FindLiveRanges() {
  for (Variable& variable : variables_) {
    any_promotable_ |= !variable.escapes;
    const auto is_entered_live = [&](uint32_t loop) { return loops_[loop].start > variable.live_from; };
    for (uint32_t loop = variable.last_load_loop; is_entered_live(loop);) {
      variable.live_until = loops_[loop].end;
      loop = is_entered_live(loops_[loop].skip) ? loops_[loop].skip : loops_[loop].parent;
    }
  }
}

// What is live into a loop is live into those inside it, so their short lists can stand for all of their stores.
void VariableSurvey::FindCarriedVariables() {
  if (loops_.size() == 1) return;
  struct Done {
    Slice<uint32_t> stores;
    uint32_t loop;
  };
  ScratchVector<Done> done(shader_.scratch());
  ScratchVector<uint32_t> listed_by(variables_.size(), shader_.scratch());
  for (auto index = static_cast<uint32_t>(loops_.size()) - 1; index > 0 && !is_too_large(); --index) {
    Loop& loop = loops_[index];
    const auto list = [&](const ScratchVector<uint32_t>& source, uint32_t first, uint32_t stop) {
      for (; first < stop; ++first) {
        const uint32_t number = source[first];
        const Variable& variable = variables_[number];
        const bool is_live = !variable.escapes && variable.live_from < loop.start && variable.live_until > loop.start;
        if (is_live && std::exchange(listed_by[number], index) != index) carried_.push_back(number);
      }
    };
    const auto offset = static_cast<uint32_t>(carried_.size());
    uint32_t next = loop.stores.offset;
    for (; !done.empty() && loops_[done.back().loop].parent == index; done.pop_back()) {
      const Slice<uint32_t> inner = loops_[done.back().loop].stores;
      list(stores_, next, done.back().stores.offset);
      list(carried_, inner.offset, inner.offset + inner.size);
      next = done.back().stores.offset + done.back().stores.size;
    }
    list(stores_, next, loop.stores.offset + loop.stores.size);
    done.push_back({loop.stores, index});
    loop.stores = {offset, static_cast<uint32_t>(carried_.size()) - offset};
  }
}

}  // namespace irpass
