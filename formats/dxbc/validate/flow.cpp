#include "rules.h"

#include <algorithm>
#include <utility>

namespace irpass::dxbc::validate {

using enum Opcode;

bool FlowRules::IsInside(Opcode opener) const { return std::ranges::count(open_, opener) != 0; }

void FlowRules::Close(Opcode opener) {
  const bool matches = !open_.empty() && (open_.back() == opener || (opener == kIf && open_.back() == kElse));
  if (check_.That(matches, "it ends a construct that is not open")) open_.pop_back();
}

void FlowRules::NoteTemps(const Instruction& instruction) {
  const auto note = [](std::vector<uint8_t>& lanes, const Operand& operand, uint32_t mask) {
    if (operand.type != OperandType::kTemp || operand.values[0] >= 4096) return;
    if (lanes.size() <= operand.values[0]) lanes.resize(operand.values[0] + 1);
    lanes[operand.values[0]] |= mask;
  };
  for (uint32_t position = 0; position < instruction.info().operand_count; ++position) {
    const Operand& operand = instruction.operands[position];
    if (position < instruction.info().destination_count) {
      note(written_, operand, operand.mask);
    } else {
      for (uint32_t slot = 0; slot < 4; ++slot) note(read_, operand, 1U << operand.Lane(slot));
    }
    for (const Operand* index : operand.relative) {
      if (index != nullptr) note(read_, *index, 1U << index->Lane(0));
    }
  }
}

void FlowRules::NoteFallingOut(Opcode opcode) {
  const bool fell_out = std::exchange(falls_out_, opcode != kBreak && opcode != kContinue && opcode != kRet);
  if (opcode == kIf) other_arm_falls_out_.push_back(true);
  if (other_arm_falls_out_.empty()) return;
  if (opcode == kElse) other_arm_falls_out_.back() = fell_out;
  if (opcode == kEndIf) falls_out_ = other_arm_falls_out_.pop_back_val() || fell_out;
}

void FlowRules::Add(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  NoteTemps(instruction);
  const bool is_case = opcode == kCase || opcode == kDefault;
  if (is_case) {
    check_.That(!open_.empty() && open_.back() == kSwitch, "a case must be directly in a switch");
    check_.That(!falls_out_ || previous_ == kSwitch || previous_ == kCase || previous_ == kDefault,
                "a case that has code must not fall through");
  }
  if (opcode == kIf || opcode == kLoop || opcode == kSwitch) open_.push_back(opcode);
  check_.That(open_.size() <= 64, "if, loop and switch nest at most 64 deep");
  if (opcode == kElse && check_.That(!open_.empty() && open_.back() == kIf, "an else must follow its if"))
    open_.back() = kElse;
  if (opcode == kEndIf) Close(kIf);
  if (opcode == kEndLoop) Close(kLoop);
  if (opcode == kEndSwitch) Close(kSwitch);
  if (opcode == kBreak || opcode == kBreakC)
    check_.That(IsInside(kLoop) || IsInside(kSwitch), "a break must be in a loop or a switch");
  if (opcode == kContinue || opcode == kContinueC) check_.That(IsInside(kLoop), "a continue must be in a loop");
  if (opcode == kLabel) {
    check_.That(previous_ == kRet && open_.empty(), "a label must directly follow a ret that is not nested");
    subroutine_ = Declared::KeyOf(instruction.operands[0]);
    labels_.push_back(subroutine_);
  }
  if (opcode == kCall || opcode == kCallC)
    calls_.emplace_back(subroutine_, Declared::KeyOf(instruction.operands[opcode == kCall ? 0 : 1]));
  NoteFallingOut(opcode);
  previous_ = opcode;
  has_code_ = true;
}

// Each round goes one call deeper, so recursion shows as too great a depth.
void FlowRules::CheckCalls() {
  std::ranges::sort(labels_);
  for (const auto& [from, to] : calls_)
    check_.That(std::ranges::binary_search(labels_, to), "a call must name a label");
  llvm::SmallVector<uint64_t, 8> reached = {0};
  for (uint32_t depth = 0; !reached.empty() && check_.That(depth <= 32, "calls nest at most 32 deep"); ++depth) {
    llvm::SmallVector<uint64_t, 8> next;
    for (const auto& [from, to] : calls_) {
      if (std::ranges::binary_search(reached, from)) next.push_back(to);
    }
    std::ranges::sort(next);
    reached = std::move(next);
  }
}

void FlowRules::Finish() {
  check_.That(open_.empty(), "a construct is still open at the end of the program");
  check_.That(!has_code_ || previous_ == kRet, "a program must end with ret");
  CheckCalls();
  written_.resize(std::max(read_.size(), written_.size()));
  for (size_t temp = 0; temp < read_.size(); ++temp) {
    check_.That((read_[temp] & ~written_[temp]) == 0,
                "a lane of a temp is read, if only through a spare slot of a swizzle, and is never written");
  }
  has_code_ = false;
  previous_ = kNop;
  subroutine_ = 0;
  read_.clear();
  written_.clear();
  calls_.clear();
  labels_.clear();
}

}  // namespace irpass::dxbc::validate
