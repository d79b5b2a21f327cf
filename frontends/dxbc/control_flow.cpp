#include "control_flow.h"

#include <irpass/ir/limits.h>

namespace irpass::dxbc::frontend {
namespace {

using enum Opcode;

bool EndsRoutine(const Instruction& instruction) {
  return instruction.opcode == kLabel ||
         (instruction.info().kind == OpcodeKind::kPhase && instruction.opcode != kHsDecls);
}

}  // namespace

ControlFlow::ControlFlow(Translator& translator)
    : t_(translator), c_(t_.c), constructs_(c_.shader.scratch()), labels_(c_.shader.scratch()) {}

void ControlFlow::RunDeclarations(Decoder& code) {
  Instruction instruction;
  for (Decoder rest = code; !c_.error && rest.Next(instruction); code = rest) {
    if (instruction.opcode == kHsDecls) continue;
    if (instruction.info().kind != OpcodeKind::kDeclaration) return;
    c_.offset = instruction.offset;
    c_.Spend(kInstructionWork);
    TranslateDeclaration(t_, instruction);
  }
}

void ControlFlow::Run(Decoder code) {
  for (Instruction instruction; !c_.error && code.Next(instruction) && !EndsRoutine(instruction);) {
    c_.offset = instruction.offset;
    c_.Spend(kInstructionWork);
    if (instruction.opcode == kRet && constructs_.size() == base_ && skipped_depth_ == 0) return;
    Translate(instruction, code);
  }
  if (const Status status = code.status(); !status) c_.Fail(status.error());
  if (constructs_.size() != base_ || skipped_depth_ != 0) c_.Fail("an `if`, `loop` or `switch` is never closed");
}

void ControlFlow::RunToReturn(Decoder code) {
  Run(code);
  if (is_reachable_ && !c_.error) Return();
}

void ControlFlow::RunInPlace(Decoder code) {
  Open(c_.b.OpenBlock());
  const size_t outer_base = std::exchange(base_, constructs_.size());
  Run(code);
  base_ = outer_base;
  if (c_.error) return;
  if (t_.registers.HasBreaks() || !is_reachable_) return Close();
  // Nothing left early, so there is no need for the block.
  const Value block = constructs_.back().opener;
  c_.shader.Remove(c_.shader.EndOf(block));
  c_.shader.Remove(block);
  t_.registers.Close();
  constructs_.pop_back();
}

bool ControlFlow::SkipsUnreachable(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const bool closes = opcode == kEndIf || opcode == kEndLoop || opcode == kEndSwitch;
  if (skipped_depth_ == 0 && (closes || opcode == kElse || opcode == kCase || opcode == kDefault)) return false;
  if (opcode == kIf || opcode == kLoop || opcode == kSwitch) ++skipped_depth_;
  if (closes) --skipped_depth_;
  return true;
}

void ControlFlow::Translate(Instruction& instruction, const Decoder& rest) {
  if (!labels_.empty() && instruction.opcode != kCase && instruction.opcode != kDefault) StartLabelledCase();
  if (!is_reachable_ && SkipsUnreachable(instruction)) return;
  switch (instruction.info().kind) {
    case OpcodeKind::kFlow:
      return TranslateFlow(instruction, rest);
    case OpcodeKind::kTest:
      return TranslateTest(instruction);
    case OpcodeKind::kDeclaration:
      return TranslateDeclaration(t_, instruction);
    case OpcodeKind::kPhase:
      c_.Fail("`hs_decls` follows an instruction");
      return;
    default:
      return TranslateStraight(instruction);
  }
}

void ControlFlow::TranslateStraight(Instruction& instruction) {
  const OpcodeInfo& info = instruction.info();
  for (uint32_t index = 0; index < info.operand_count; ++index) {
    Operand& operand = instruction.operands[index];
    if (operand.relative[0] != nullptr &&
        (operand.type == OperandType::kSampler || operand.type == OperandType::kResource)) [[unlikely]] {
      return Dispatch(instruction, operand);
    }
  }
  switch (info.kind) {
    case OpcodeKind::kArithmetic:
      return TranslateArithmetic(t_, instruction);
    case OpcodeKind::kImage:
      return TranslateImage(t_, instruction);
    case OpcodeKind::kMemory:
      return TranslateMemory(t_, instruction);
    case OpcodeKind::kAtomic:
      return TranslateAtomic(t_, instruction);
    default:
      return TranslateEffect(t_, instruction);
  }
}

void ControlFlow::TranslateFlow(const Instruction& instruction, const Decoder& rest) {
  const Operand& operand = instruction.operands[0];
  switch (instruction.opcode) {
    case kElse:
      if (!IsInside(Op::kIf, instruction)) return;
      if (constructs_.back().arm != constructs_.back().opener) c_.Fail("the `if` has a second `else`");
      EndArm();
      return StartArm(c_.shader.NextMarker(constructs_.back().opener));
    case kEndIf:
      if (IsInside(Op::kIf, instruction)) CloseIf();
      return;
    case kLoop:
      return OpenLoop(rest);
    case kEndLoop:
      if (!IsInside(Op::kLoop, instruction)) return;
      if (is_reachable_) Leave(kContinue);
      return Close();
    case kSwitch:
      Open(c_.b.OpenSwitch(t_.operands.Read(operand, 1, Kind::kInt)));
      is_reachable_ = false;
      return;
    case kCase:
      if (operand.type != OperandType::kImmediate32) c_.Fail("a case must be a constant");
      if (IsInside(Op::kSwitch, instruction)) labels_.push_back(c_.shader.Int(operand.values[0]));
      return;
    case kDefault:
      if (IsInside(Op::kSwitch, instruction)) labels_.emplace_back();
      return;
    case kEndSwitch:
      if (IsInside(Op::kSwitch, instruction)) CloseSwitch();
      return;
    case kCall:
      return Call(KeyOf(operand));
    case kInterfaceCall:
      return CallInterface(instruction);
    case kRet:
      return Return();
    default:
      return Leave(instruction.opcode);
  }
}

void ControlFlow::TranslateTest(const Instruction& instruction) {
  const LaneList tested = t_.operands.Pick(instruction.operands[0], 1, Kind::kInt);
  Value condition;
  if (instruction.Has(Control::kNonZero)) {
    condition = t_.registers.Gather(tested, Kind::kBool);
  } else if (t_.registers.KindOf(tested) >= Kind::kInt) {
    condition = c_.b.IEq(t_.registers.Gather(tested, Kind::kInt), c_.shader.Int(0));
  } else {
    condition = c_.b.Not(t_.registers.Gather(tested, Kind::kBool));
  }
  OpenIf(condition);
  switch (instruction.opcode) {
    case kIf:
      return;
    case kDiscard:
      if (t_.Require(ProgramType::kPixel, instruction)) c_.b.Demote();
      break;
    case kRetC:
      Return();
      break;
    case kCallC:
      Call(KeyOf(instruction.operands[1]));
      break;
    default:
      Leave(instruction.opcode == kBreakC ? kBreak : kContinue);
  }
  if (!c_.error) CloseIf();
}

void ControlFlow::Open(Value opener) {
  if (constructs_.size() == limits::kDxbcInputNesting) c_.Fail("branches, loops and calls nest more than 256 deep");
  constructs_.push_back({c_.shader.OpOf(opener), opener, opener});
  t_.registers.Open(opener);
}

bool ControlFlow::IsInside(Op op, const Instruction& instruction) {
  return (constructs_.size() > base_ && constructs_.back().op == op) ||
         c_.Fail("`" + std::string(instruction.info().name) + "` is not directly in `" + std::string(InfoOf(op).name) +
                 "`");
}

void ControlFlow::StartArm(Value marker) {
  constructs_.back().arm = marker;
  c_.b.MoveIntoArm(marker);
  t_.registers.Rewind();
  is_reachable_ = true;
}

void ControlFlow::EndArm() {
  if (is_reachable_) t_.registers.Break(constructs_.size() - 1);
  is_reachable_ = false;
}

void ControlFlow::Close() {
  EndArm();
  is_reachable_ = t_.registers.HasBreaks();
  t_.registers.Close();
  c_.b.MoveAfter(c_.shader.EndOf(constructs_.back().opener));
  constructs_.pop_back();
  if (!is_reachable_) c_.b.Unreachable();
}

void ControlFlow::OpenIf(Value condition) { Open(c_.b.OpenIf(condition)); }

void ControlFlow::CloseIf() {
  if (constructs_.back().arm == constructs_.back().opener) {
    EndArm();
    StartArm(c_.shader.NextMarker(constructs_.back().opener));
  }
  Close();
}

// Only what the body writes can differ between rounds, so it is read ahead.
void ControlFlow::OpenLoop(Decoder body) {
  Open(c_.b.OpenLoop());
  bool calls = false;
  Instruction instruction;
  for (uint32_t depth = 1; depth != 0 && !c_.error && body.Next(instruction);) {
    const Opcode opcode = instruction.opcode;
    c_.Spend(kInstructionWork / 16);
    if (opcode == kLoop) ++depth;
    if (opcode == kEndLoop) --depth;
    calls |= opcode == kCall || opcode == kCallC || opcode == kInterfaceCall;
    for (uint32_t index = 0; index < instruction.info().destination_count; ++index) {
      t_.operands.WillWrite(instruction.operands[index]);
    }
  }
  for (uint32_t number = kFirstOutput; calls && number < t_.registers.size(); ++number) {
    t_.registers.WillWrite(number, 0xF);
  }
  t_.registers.StartLoop();
}

void ControlFlow::StartCase(Values values) {
  Construct& choice = constructs_.back();
  choice.has_default |= values.empty();
  const Value marker = c_.shader.InsertCase(choice.arm, values);
  if (!is_reachable_) return StartArm(marker);
  c_.b.MoveBefore(marker);
  t_.registers.FallThrough(marker);
  choice.arm = marker;
  c_.b.MoveIntoArm(marker);
}

void ControlFlow::StartLabelledCase() {
  const bool is_default = std::ranges::count(labels_, Value()) != 0;
  if (is_default && constructs_.back().has_default) c_.Fail("the `switch` has a second `default`");
  StartCase(is_default ? Values() : Values(labels_));
  labels_.clear();
}

void ControlFlow::CloseSwitch() {
  if (!constructs_.back().has_default) {
    EndArm();
    StartCase({});
  }
  llvm::SmallVector<uint32_t, 32> values;
  for (Value marker = c_.shader.NextMarker(constructs_.back().opener); c_.shader.OpOf(marker) == Op::kCase;
       marker = c_.shader.NextMarker(marker)) {
    for (const Value value : c_.shader.CaseValues(marker)) values.push_back(value.index());
  }
  std::ranges::sort(values);
  if (std::ranges::adjacent_find(values) != values.end()) c_.Fail("the `switch` has the same case twice");
  Close();
}

void ControlFlow::Leave(Opcode opcode) {
  is_reachable_ = false;
  for (size_t depth = constructs_.size(); depth-- > base_;) {
    const Op op = constructs_[depth].op;
    if (opcode == kContinue && op == Op::kLoop) return t_.registers.Continue(depth);
    if (opcode == kBreak && op != Op::kIf) return t_.registers.Break(depth);
  }
  c_.Fail(opcode == kBreak ? "`break` is in no loop or switch" : "`continue` is in no loop");
}

void ControlFlow::Return() {
  is_reachable_ = false;
  if (base_ != 0) return t_.registers.Break(base_ - 1);
  if (!c_.Is(ProgramType::kGeometry)) t_.interface.StoreOutputs();
  c_.b.Return();
}

}  // namespace irpass::dxbc::frontend
