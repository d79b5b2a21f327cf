#include "function_writer.h"

#include <algorithm>

namespace irpass::spirv::backend {
namespace {

constexpr uint32_t kPhiWords = 7;  // in a loop's header, which has two predecessors
// Marks an arm that is only a jump, which the construct's own branch makes.
constexpr Id kSkippedArm = ~0U;

uint32_t ControlOf(const Shader& shader, Value opener) {
  const auto hints = shader.ImmediateOf<Hints>(opener);
  return Raw(Has(hints, Hints::kNever) ? Hints::kNever : hints & Hints::kAlways);
}

bool IsLoopBody(const Shader& shader, Value opener) {
  return shader.OpOf(opener) == Op::kBlock && Has(shader.ImmediateOf<Hints>(opener), Hints::kLoopBody);
}

}  // namespace

FunctionWriter::FunctionWriter(Output& output, InstructionWriter& instructions, Section& code)
    : out_(output),
      shader_(output.shader),
      instructions_(instructions),
      code_(code),
      edges_(1, Edge{}, shader_.scratch()),
      arguments_(shader_.scratch()),
      loops_(shader_.scratch()),
      constructs_(shader_.scratch()) {}

// Variables must come first, so they go straight to `functions` while the code is collected apart.
void FunctionWriter::Write(Value function, Section& functions) {
  const Id signature = out_.FunctionTypeId(function);
  const Id result = out_.TypeId(shader_.TypeOf(function));
  functions.Add(Opcode::kFunction, result, instructions_.Use(function), ControlOf(shader_, function), signature);
  for (const Value param : shader_.Params(function)) {
    const Id type = out_.TypeId(shader_.TypeOf(param));
    functions.Add(Opcode::kFunctionParameter, type, instructions_.Define(param, Sign::kUnsigned));
  }
  instructions_.EnterBlock(out_.NewId());
  instructions_.EnterArm();
  functions.Add(Opcode::kLabel, instructions_.block());
  constructs_.assign(1, function);
  code_.Clear();

  const Value end = shader_.EndOf(function);
  for (Value value = FirstAfter(shader_, function); value != end; value = shader_.Next(value)) {
    const Op op = shader_.OpOf(value);
    if (!shader_.Is(value, Traits::kPinned | Traits::kTerminator)) {
      instructions_.Write(value);
    } else if (Has(TraitsOf(op), Traits::kStructural)) {
      value = WriteStructure(value);
    } else if (op == Op::kJump) {
      WriteJump(value);
    } else if (op == Op::kVariable) {
      const bool is_constant = shader_.OperandCount(value) == 0 || shader_.IsGlobal(shader_.Operand(value, 0));
      instructions_.WriteVariable(value, functions, is_constant && loops_.empty());
    } else if (IsUntypedVariable(shader_, value)) {
      instructions_.WriteTo(value, functions);
    } else if (op != Op::kParam) {
      if (shader_.Is(value, Traits::kTerminator)) BeforeOtherTerminator();
      instructions_.Write(value);
    }
  }
  instructions_.LeaveArm();
  functions.Append(code_);
  functions.Add(Opcode::kFunctionEnd);
}

Value FunctionWriter::WriteStructure(Value marker) {
  switch (shader_.OpOf(marker)) {
    case Op::kIf:
      return OpenIf(marker);
    case Op::kElse:
    case Op::kCase:
      instructions_.LeaveArm();
      return EnterArm(marker);
    case Op::kEnd:
      CloseConstruct(marker);
      return marker;
    case Op::kLoop:
      OpenLoop(marker);
      break;
    case Op::kSwitch:
      OpenSwitch(marker);
      break;
    default:
      if (IsLoopBody(shader_, marker)) {
        loops_.back().has_body = true;
        out_.written[shader_.EndOf(marker)].ids[0] = LabelOf(loops_.back().opener);
        break;
      }
      // A block is a switch with nothing but a default.
      BeforeOtherTerminator();
      const Id zero = out_.ZeroId();
      const Id first = out_.NewId();
      code_.Add(Opcode::kSelectionMerge, LabelOf(shader_.EndOf(marker)), 0U);
      code_.Add(Opcode::kSwitch, zero, first);
      StartBlock(first);
  }
  constructs_.push_back(marker);
  instructions_.EnterArm();
  return marker;
}

Value FunctionWriter::OpenIf(Value branch) {
  if (const std::optional<Guard> guard = loops_.empty() ? std::nullopt : AsGuard(shader_, branch)) {
    const Value loop = loops_.back().opener;
    const bool is_outermost = constructs_.back() == loop || IsLoopBody(shader_, constructs_.back());
    if (is_outermost && shader_.Target(guard->jump) == shader_.EndOf(loop)) return WriteGuard(branch, *guard);
  }

  BeforeOtherTerminator();
  const Id condition = instructions_.Use(shader_.Operand(branch, 0));
  const std::array arms = {branch, shader_.NextMarker(branch)};
  std::array jumps = {LoneJump(shader_, arms[0]), LoneJump(shader_, arms[1])};
  // A phi tells its predecessors apart by block.
  if (jumps[0] && jumps[1] && shader_.Target(jumps[0]) == shader_.Target(jumps[1])) jumps[0] = {};
  std::array<Id, 2> targets{};
  for (size_t side = 0; side < 2; ++side) {
    targets[side] = jumps[side] ? AddEdge(jumps[side]) : LabelOf(arms[side]);
    if (jumps[side]) out_.written[arms[side]].ids[0] = kSkippedArm;
  }
  code_.Add(Opcode::kSelectionMerge, LabelOf(shader_.EndOf(branch)), ControlOf(shader_, branch));
  code_.Add(Opcode::kBranchConditional, condition, targets[0], targets[1]);
  constructs_.push_back(branch);
  return EnterArm(branch);
}

// A loop's own test needs no merge block.
Value FunctionWriter::WriteGuard(Value branch, const Guard& guard) {
  const Id condition = instructions_.Use(shader_.Operand(branch, 0));
  const Id exit = AddEdge(guard.jump);
  const Value following = shader_.Next(shader_.EndOf(branch));
  const bool goes_on_to_repeat = IsJumpTo(shader_, following, loops_.back().opener);
  const Id stay = goes_on_to_repeat ? AddEdge(following) : out_.NewId();
  BeforeBranch();
  code_.Add(Opcode::kBranchConditional, condition, guard.taken_if ? exit : stay, guard.taken_if ? stay : exit);
  if (goes_on_to_repeat) return following;
  StartBlock(stay);
  return shader_.EndOf(branch);
}

Value FunctionWriter::EnterArm(Value marker) {
  instructions_.EnterArm();
  if (LabelOf(marker) == kSkippedArm) return shader_.Next(marker);
  StartJoin(marker);
  return marker;
}

void FunctionWriter::OpenSwitch(Value branch) {
  BeforeOtherTerminator();
  const Value end = shader_.EndOf(branch);
  const Value selector = shader_.Operand(branch, 0);
  const Type type = WithSign(shader_.TypeOf(selector), instructions_.NaturalSign(selector));
  Words words = {instructions_.Use(selector), 0};
  bool goes_to_end = false;
  for (Value arm = shader_.NextMarker(branch); arm != end; arm = shader_.NextMarker(arm)) {
    const Value jump = LoneJump(shader_, arm);
    const bool is_skipped = IsJumpTo(shader_, jump, end) && !IsJumpTo(shader_, shader_.Previous(arm), arm) &&
                            (!goes_to_end || shader_.Params(end).empty());
    if (is_skipped) {
      out_.written[arm].ids[0] = kSkippedArm;
      if (!std::exchange(goes_to_end, true)) AddEdge(jump);
    } else {
      llvm::SmallVector<Value, 8> on_entry;
      for (const Value param : shader_.Params(arm)) on_entry.push_back(shader_.Operand(param, 0));
      AddEdge(arm, on_entry, false);
    }
    const Id target = LabelOf(is_skipped ? end : arm);
    if (shader_.CaseValues(arm).empty()) words[1] = target;
    for (const Value constant : shader_.CaseValues(arm)) {
      AppendNumber(words, type, shader_.BitsOf(constant));
      words.push_back(target);
    }
  }
  code_.Add(Opcode::kSelectionMerge, LabelOf(end), ControlOf(shader_, branch));
  code_.Add(Opcode::kSwitch, words);
}

// The loop's own label stands for its continue target.
void FunctionWriter::OpenLoop(Value loop) {
  Words on_entry;
  for (const Value param : shader_.Params(loop)) on_entry.push_back(instructions_.Use(shader_.Operand(param, 0)));
  const Id header = out_.NewId();
  const Id before = instructions_.block();
  BeforeBranch();
  code_.Add(Opcode::kBranch, header);
  StartBlock(header);
  loops_.push_back({.opener = loop, .header = header, .first_phi = code_.words().size()});
  size_t index = 0;
  for (const Value param : shader_.Params(loop)) {
    const Sign sign = instructions_.NaturalSign(shader_.Operand(param, 0));
    const Id type = out_.TypeId(WithSign(shader_.TypeOf(param), sign));
    code_.Add(Opcode::kPhi, type, instructions_.Define(param, sign), on_entry[index++], before, 0U, 0U);
  }
  header_is_open_ = true;
}

void FunctionWriter::CloseConstruct(Value end) {
  const Value opener = constructs_.back();
  constructs_.pop_back();
  instructions_.LeaveArm();
  if (shader_.OpOf(opener) == Op::kLoop) {
    const Loop& loop = loops_.back();
    if (!loop.has_body) {
      StartBlock(LabelOf(opener));
      Words arguments;
      for (const Value param : shader_.Params(opener)) {
        arguments.push_back(MergeArguments(opener, param, static_cast<uint32_t>(arguments.size()), false));
      }
      CloseBackEdge(arguments);
      code_.Add(Opcode::kBranch, loop.header);
    }
    loops_.pop_back();
  }
  StartJoin(end);
}

void FunctionWriter::WriteJump(Value jump) {
  const Id target = AddEdge(jump);
  BeforeBranch();
  code_.Add(Opcode::kBranch, target);
}

Id FunctionWriter::LabelOf(Value marker) {
  Id& label = out_.written[marker].ids[0];
  if (label == 0) label = out_.NewId();
  return label;
}

Id FunctionWriter::AddEdge(Value jump) {
  const Value label = shader_.Target(jump);
  const Values resolved = shader_.ResolveOperands(jump);
  const llvm::SmallVector<Value, 8> arguments(resolved.begin(), resolved.end());
  const bool repeats = shader_.OpOf(label) == Op::kLoop;
  AddEdge(label, arguments, repeats);
  if (!repeats || !loops_.back().has_body) return LabelOf(label);
  CloseBackEdge(std::span(arguments_).subspan(edges_.back().first_argument));
  return loops_.back().header;
}

// The first edge to a label decides the signs of its parameters.
void FunctionWriter::AddEdge(Value label, Values arguments, bool signs_are_fixed) {
  const uint32_t previous = out_.written[label].scope;
  const auto first_argument = static_cast<uint32_t>(arguments_.size());
  size_t index = 0;
  for (const Value param : shader_.Params(label)) {
    const Value argument = arguments[index++];
    if (previous == 0 && !signs_are_fixed) out_.written[param].natural = instructions_.NaturalSign(argument);
    arguments_.push_back(instructions_.Use(argument, instructions_.NaturalSign(param)));
  }
  out_.written[label].scope = static_cast<uint32_t>(edges_.size());
  edges_.push_back({instructions_.block(), first_argument, previous});
}

void FunctionWriter::CloseBackEdge(std::span<const Id> arguments) {
  size_t phi_end = loops_.back().first_phi;
  for (const Id argument : arguments) {
    phi_end += kPhiWords;
    code_.words()[phi_end - 2] = argument;
    code_.words()[phi_end - 1] = instructions_.block();
  }
}

void FunctionWriter::StartBlock(Id label) {
  code_.Add(Opcode::kLabel, label);
  instructions_.EnterBlock(label);
}

void FunctionWriter::StartJoin(Value label) {
  StartBlock(LabelOf(label));
  uint32_t index = 0;
  for (const Value param : shader_.Params(label)) {
    const Id id = MergeArguments(label, param, index++, true);
    out_.written[param].ids[Raw(instructions_.NaturalSign(param))] = id;
  }
}

Id FunctionWriter::MergeArguments(Value label, Value param, uint32_t index, bool defines_param) {
  const Sign sign = instructions_.NaturalSign(param);
  const Type type = WithSign(shader_.TypeOf(param), sign);
  Words words = {0, 0};
  bool all_agree = true;
  for (uint32_t at = out_.written[label].scope; at != 0; at = edges_[at].previous) {
    words.append({arguments_[edges_[at].first_argument + index], edges_[at].from});
    all_agree &= words[words.size() - 2] == words[2];
  }
  if (all_agree) return words.size() > 2 ? words[2] : out_.UndefId(type);
  if (type.IsPrimitive()) out_.features.UseScalar(type, true);
  words[0] = out_.TypeId(type);
  words[1] = defines_param ? instructions_.Define(param, sign) : out_.NewId();
  code_.Add(Opcode::kPhi, words);
  return words[1];
}

void FunctionWriter::BeforeBranch() {
  if (!std::exchange(header_is_open_, false)) return;
  const Value loop = loops_.back().opener;
  const Id merge = LabelOf(shader_.EndOf(loop));
  code_.Add(Opcode::kLoopMerge, merge, LabelOf(loop), ControlOf(shader_, loop));
}

void FunctionWriter::BeforeOtherTerminator() {
  if (!header_is_open_) return;
  const Id next = out_.NewId();
  BeforeBranch();
  code_.Add(Opcode::kBranch, next);
  StartBlock(next);
}

}  // namespace irpass::spirv::backend
