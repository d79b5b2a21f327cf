#include "paths.h"

#include <algorithm>
#include <utility>

namespace irpass::dxbc::validate {
namespace {

using enum Opcode;

bool Test(const llvm::BitVector& bits, uint32_t bit) { return bit < bits.size() && bits[bit]; }

void Assign(llvm::BitVector& bits, uint32_t bit, bool value) {
  if (bit < bits.size()) bits[bit] = value;
}

// Whether each lane of the result comes from the same slot of each source.
bool IsLaneWise(const Instruction& instruction) {
  const OpcodeInfo& info = instruction.info();
  return info.kind == OpcodeKind::kArithmetic && (instruction.opcode < kDp2 || instruction.opcode > kDp4) &&
         info.signature.find('d') == std::string_view::npos;
}

}  // namespace

void PathRules::Start(const Declared& declared, bool are_written) {
  const uint32_t temps = declared.phase.temps;
  varying_axes_ = 0;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    if (declared.thread_group[axis] > 1) varying_axes_ |= 1U << axis;
  }
  lanes_ = {llvm::BitVector(4 * temps, !are_written), llvm::BitVector(4 * temps), true};
  open_.clear();
}

bool PathRules::IsInDivergentBranch() const {
  return std::ranges::any_of(open_, [](const Construct& it) { return it.is_divergent && it.opcode != kLoop; });
}

void PathRules::CheckWritten(const Operand& operand) {
  if (operand.type != OperandType::kTemp) return;
  for (uint32_t slot = 0; slot < 4; ++slot) {
    check_.That(
        !Test(lanes_.unwritten, (4 * operand.values[0]) + operand.Lane(slot)),
        "a lane of a temp is read, if only through a spare slot of a swizzle, and some path leaves it unwritten");
  }
}

bool PathRules::Varies(const Operand& operand, uint32_t slot) const {
  const uint32_t lane = operand.Lane(slot);
  if (operand.type == OperandType::kTemp) return Test(lanes_.varying, (4 * operand.values[0]) + lane);
  if (operand.type == OperandType::kThreadIdInGroupFlattened) return varying_axes_ != 0;
  if (IsThreadId(operand.type)) return Field(varying_axes_, lane, 1) != 0;
  return std::ranges::any_of(operand.relative, [&](const Operand* index) {
    return index != nullptr && Test(lanes_.varying, (4 * index->values[0]) + index->Lane(0));
  });
}

void PathRules::Write(const Operand& operand, uint32_t varying) {
  if (operand.type != OperandType::kTemp) return;
  for (uint32_t lane = 0; lane < 4; ++lane) {
    if (Field(operand.mask, lane, 1) == 0) continue;
    Assign(lanes_.unwritten, (4 * operand.values[0]) + lane, false);
    Assign(lanes_.varying, (4 * operand.values[0]) + lane, Field(varying, lane, 1) != 0);
  }
}

// For a break or a continue. The threads part if it, or a branch between it and its target, is divergent.
void PathRules::Leave(Opcode opcode, bool is_conditional, bool is_varying) {
  auto target = open_.rbegin();
  for (; target->opcode != kLoop && (target->opcode != kSwitch || opcode != kBreak); ++target)
    is_varying |= target->is_divergent;
  if (opcode == kBreak) {
    target->is_divergent |= is_varying;
    target->exit.Join(lanes_);
  } else {
    target->repeats |= lanes_.is_reached;
  }
  if (!is_conditional) lanes_ = {};
}

void PathRules::Open(const Instruction& instruction, bool is_varying) {
  Construct& opened =
      open_.emplace_back(Construct{.opcode = instruction.opcode, .is_divergent = is_varying, .entry = lanes_});
  if (opened.opcode == kSwitch) lanes_ = {};
  if (opened.opcode != kIf) return;
  const Operand& tested = instruction.operands[0];
  const Condition condition{Declared::KeyOf(tested), tested.Lane(0), instruction.Has(Control::kNonZero)};
  opened.opposite = {condition.key, condition.lane, !condition.is_nonzero};
  // fxc may write an else as a second if, with the opposite test. Exactly one of the two is taken.
  if (just_closed_ && just_closed_->opposite == condition) {
    lanes_ = std::move(just_closed_->entry);
    opened.entry = std::move(just_closed_->exit);
  }
}

void PathRules::Close() {
  just_closed_.reset();
  Construct closed = open_.pop_back_val();
  if (closed.opcode == kLoop) {
    check_.That(!closed.has_barrier || !closed.is_divergent || !(closed.repeats || lanes_.is_reached),
                "a group barrier cannot be in a loop whose end depends on the thread's ID");
  } else {
    closed.exit.Join(lanes_);
    if (closed.opcode == kIf && !closed.has_default) just_closed_ = closed;
    if (!closed.has_default) closed.exit.Join(closed.entry);
  }
  lanes_ = std::move(closed.exit);
}

void PathRules::Follow(const Instruction& instruction, bool is_varying) {
  const Opcode opcode = instruction.opcode;
  const bool is_conditional = instruction.info().kind == OpcodeKind::kTest;
  switch (opcode) {
    case kIf:
    case kLoop:
    case kSwitch:
      return Open(instruction, is_varying);
    case kElse:
      open_.back().exit = std::exchange(lanes_, open_.back().entry);
      open_.back().has_default = true;
      break;
    case kCase:
    case kDefault:
      lanes_.Join(open_.back().entry);
      open_.back().has_default |= opcode == kDefault;
      break;
    case kEndIf:
    case kEndLoop:
    case kEndSwitch:
      return Close();
    case kBreak:
    case kBreakC:
      return Leave(kBreak, is_conditional, is_varying);
    case kContinue:
    case kContinueC:
      return Leave(kContinue, is_conditional, is_varying);
    case kRet:
      lanes_ = {};
      break;
    case kCall:
    case kCallC:
    case kInterfaceCall:
      lanes_.unwritten.reset();
      lanes_.varying.reset();
      break;
    case kSync:
      if (!instruction.Has(Control::kSyncThreads)) break;
      check_.That(!IsInDivergentBranch(), "a group barrier cannot be in a branch that depends on the thread's ID");
      for (Construct& construct : open_) construct.has_barrier = true;
      break;
    default:
      break;
  }
}

void PathRules::Add(const Instruction& instruction) {
  const OpcodeInfo& info = instruction.info();
  const bool is_lane_wise = IsLaneWise(instruction);
  uint32_t varying = 0;
  for (uint32_t position = 0; position < info.operand_count; ++position) {
    const Operand& operand = instruction.operands[position];
    for (const Operand* index : operand.relative) {
      if (index != nullptr) CheckWritten(*index);
    }
    if (position < info.destination_count) continue;
    CheckWritten(operand);
    for (uint32_t slot = 0; slot < 4; ++slot) {
      if (Varies(operand, slot)) varying |= is_lane_wise ? 1U << slot : 0xF;
    }
  }
  for (uint32_t position = 0; position < info.destination_count; ++position)
    Write(instruction.operands[position], IsInDivergentBranch() ? 0xF : varying);
  Follow(instruction, varying != 0);
  if (instruction.opcode != kEndIf) just_closed_.reset();
}

}  // namespace irpass::dxbc::validate
