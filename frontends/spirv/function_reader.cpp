#include "function_reader.h"

#include <algorithm>

namespace irpass::spirv::frontend {

namespace {

// The word of the current phi that names a block, or its size if none does. The search spreads out from `near`.
uint32_t FindParent(Module& m, uint32_t parent, uint32_t near) {
  constexpr uint32_t kFirst = 4;
  if (near < kFirst || near >= m.size()) near = kFirst;
  for (uint32_t distance = 0; distance < m.size(); distance += 2) {
    for (const uint32_t at : {near + distance, near - distance}) {
      if (at >= kFirst && at < m.size() && m.Word(at) == parent) return at;
    }
  }
  return m.size();
}

}  // namespace

FunctionReader::FunctionReader(Module& module, Annotations& annotations, InstructionReader& instructions)
    : m_(module),
      shader_(module.shader()),
      annotations_(annotations),
      instructions_(instructions),
      graph_(module),
      frames_(shader_.scratch()),
      arms_(shader_.scratch()) {}

void FunctionReader::Read(Value function) {
  function_ = function;
  m_.EnterFunction(function);
  Value param = function;
  while (m_.Advance() && m_.opcode() != Opcode::kLabel && m_.opcode() != Opcode::kFunctionEnd) {
    if (m_.opcode() != Opcode::kFunctionParameter) continue;
    param = shader_.Next(param);
    m_.Adopt(param);
    annotations_.Apply(m_.IdAt(2), param);
    m_.Alias(m_.NewIdAt(2), m_.TypeAt(1), param);
  }
  if (!m_.failed()) graph_.Build();

  BlockIndex next = FlowGraph::kEntry;
  while (!m_.failed() && (next != 0 || !frames_.empty())) {
    if (next != 0) {
      next = ReadBlock(next);
    } else {
      m_.LeaveArm();
      next = arms_.size() > frames_.back().first_arm ? EnterNextArm() : CloseConstruct();
    }
  }
  if (!m_.failed()) m_.LeaveArm();
}

BlockIndex FunctionReader::ReadBlock(BlockIndex index) {
  Block& block = graph_[index];
  if (std::exchange(block.is_read, true)) {
    m_.Fail("the control flow is not structured");
    return 0;
  }
  BlockIndex join = block.outermost_join;
  if (block.is_loop) {
    for (; block.merge != 0 && join != block.merge; join = graph_[join].next_join) OpenBlockBefore(join);
    if (block.merge != 0) join = graph_[join].next_join;
    OpenLoop(index);
  }
  for (bool more = m_.Seek(block.first); more && m_.offset() < block.body_end; more = m_.Advance())
    instructions_.Read();
  if (!m_.Seek(block.terminator)) return 0;

  // The innermost join can follow the `if` or `switch` itself, unless the branch is a mere conditional exit.
  const std::span<const BlockIndex> targets = graph_.Targets(block);
  const bool is_selection = block.merge != 0 && block.continue_target == 0 && !block.is_loop;
  const bool opens = block.is_switch || (targets.size() == 2 &&
                                         (is_selection || (!IsJump(index, targets[0]) && !IsJump(index, targets[1]))));
  for (; join != 0 && (!opens || graph_[join].next_join != 0); join = graph_[join].next_join) OpenBlockBefore(join);
  if (!m_.Seek(block.terminator)) return 0;

  if (block.is_switch) return ReadSwitch(index, join);
  if (targets.size() == 2) return ReadConditional(index, join);
  if (targets.size() == 1) return FollowEdge(index, targets[0]);
  instructions_.Read();
  const Value last = shader_.Previous(m_.cursor());
  if (shader_.OpOf(last) == Op::kReturn) {
    const Type returned = shader_.OperandCount(last) == 0 ? kVoid : shader_.TypeOf(shader_.Operand(last, 0));
    if (returned != shader_.TypeOf(function_)) m_.Fail("the function returns another type");
  }
  return 0;
}

BlockIndex FunctionReader::ReadConditional(BlockIndex index, BlockIndex join) {
  const Block& block = graph_[index];
  const std::span<const BlockIndex> targets = graph_.Targets(block);
  const Value condition = m_.ValueAt(1);
  const std::array jumps = {IsJump(index, targets[0]), IsJump(index, targets[1])};
  if (join != 0 || (!jumps[0] && !jumps[1])) {
    const Value branch = Open(Op::kIf, condition, block.continue_target == 0 ? block.hints : Hints::kNone, join);
    frames_.back().branch = index;
    arms_.push_back(targets[1]);
    m_.EnterArm();
    m_.MoveBefore(shader_.NextMarker(branch));
    return FollowEdge(index, targets[0]);
  }

  // A conditional exit. The other edge goes on after it, so that a loop's back edge ends up at the loop's end.
  const size_t exit = jumps[0] && (!jumps[1] || graph_[targets[0]].order > block.order) ? 0 : 1;
  const Value resume = m_.cursor();
  const Value branch = shader_.InsertConstruct(resume, {Op::kIf, kVoid, Values(&condition, 1)});
  m_.Check(branch);
  const std::array arm_ends = {shader_.NextMarker(branch), shader_.EndOf(branch)};
  m_.MoveBefore(arm_ends[1 - exit]);
  m_.Emit(Op::kJump, kVoid, {}, arm_ends[1].index());
  m_.MoveBefore(arm_ends[exit]);
  m_.EnterArm();
  FollowEdge(index, targets[exit]);
  m_.LeaveArm();
  m_.MoveBefore(resume);
  return FollowEdge(index, targets[1 - exit]);
}

BlockIndex FunctionReader::ReadSwitch(BlockIndex index, BlockIndex join) {
  const Block& block = graph_[index];
  const std::span<const BlockIndex> targets = graph_.Targets(block);
  const Value selector = m_.ValueAt(1);
  const Type type = shader_.TypeOf(selector);
  if (!type.IsInt() || !type.IsScalar() || m_.size() - 3 != (targets.size() - 1) * (type == kI64 ? 3 : 2)) {
    m_.Fail("the selector is not an integer of the literals' width");
    return 0;
  }

  struct Arm {
    BlockIndex target;
    llvm::SmallVector<Value, 2> literals;
  };
  llvm::SmallVector<Arm, 8> arms;
  llvm::SmallVector<uint64_t, 16> seen;
  for (uint32_t at = 0; at < targets.size(); ++at) {
    uint32_t& arm = graph_[targets[at]].arm;
    if (arm == 0) {
      arms.push_back({targets[at], {}});
      arm = static_cast<uint32_t>(arms.size());
    }
    if (at == 0) continue;
    const uint64_t bits =
        type == kI64 ? m_.Word(3 * at) | (uint64_t{m_.Word((3 * at) + 1)} << 32) : m_.Word((2 * at) + 1);
    seen.push_back(bits & type.bit_mask());
    if (targets[at] != targets[0]) arms[arm - 1].literals.push_back(shader_.Constant(type, bits));
  }
  std::ranges::sort(seen);
  if (std::ranges::adjacent_find(seen) != seen.end()) m_.Fail("two cases have the same value");

  // Arms go in the order of their blocks, except that each is followed by the one that it falls into.
  llvm::SmallVector<BlockIndex, 16> heads;
  for (const Arm& arm : arms) {
    if (graph_[arm.target].case_of != index || !graph_.IsFallenInto(arm.target)) heads.push_back(arm.target);
  }
  std::ranges::sort(heads);
  const Value branch = Open(Op::kSwitch, selector, block.hints, join);
  frames_.back().branch = index;
  m_.MoveBefore(branch);
  Value marker = branch;
  for (BlockIndex target : heads) {
    while (target != 0) {
      AddCase(marker, index, target, arms[graph_[target].arm - 1].literals);
      const BlockIndex next = graph_[target].case_of == index ? graph_[target].falls_to : 0;
      target = graph_.IsFallenInto(next) ? next : 0;
    }
  }
  for (const Arm& arm : arms) graph_[arm.target].arm = 0;
  std::reverse(arms_.begin() + static_cast<ptrdiff_t>(frames_.back().first_arm), arms_.end());
  return m_.failed() ? 0 : EnterNextArm();
}

void FunctionReader::AddCase(Value& marker, BlockIndex from, BlockIndex to, Values literals) {
  marker = shader_.InsertCase(marker, literals);
  arms_.push_back(to);
  if (graph_[to].case_of == from && graph_.IsFallenInto(to)) {
    ReadPhiArguments(from, to);
    AddParams(marker, graph_[to], true);
  }
}

BlockIndex FunctionReader::EnterNextArm() {
  Frame& frame = frames_.back();
  const BlockIndex target = arms_.back();
  arms_.pop_back();
  frame.marker = shader_.NextMarker(frame.marker);
  m_.MoveBefore(shader_.NextMarker(frame.marker));
  m_.EnterArm();
  const auto is_fallen_into = [&](BlockIndex index) {
    return graph_[index].case_of == frame.branch && graph_.IsFallenInto(index);
  };
  if (arms_.size() > frame.first_arm && is_fallen_into(arms_.back())) graph_[arms_.back()].label = m_.cursor();
  if (!is_fallen_into(target)) return FollowEdge(frame.branch, target);
  graph_[target].label = {};
  BindPhisToParams(graph_[target], frame.marker);
  return target;
}

BlockIndex FunctionReader::CloseConstruct() {
  const Frame frame = frames_.back();
  frames_.pop_back();
  graph_[frame.loop].loop_label = {};
  const Value end = shader_.EndOf(frame.marker);
  Value next = shader_.Next(end);
  while (shader_.OpOf(next) == Op::kParam) next = shader_.Next(next);
  m_.MoveBefore(next);

  Block& after = graph_[frame.after];
  after.label = {};
  if (!after.is_reached) {
    m_.Emit(Op::kUnreachable, kVoid, {});
    return 0;
  }
  BindPhisToParams(after, end);
  return frame.after;
}

BlockIndex FunctionReader::FollowEdge(BlockIndex from, BlockIndex to) {
  Block& target = graph_[to];
  ReadPhiArguments(from, to);
  if (!IsJump(from, to)) {
    BindPhis(target);
    return to;
  }
  const bool is_back_edge = target.order <= graph_[from].order;
  const Value label = is_back_edge ? target.loop_label : target.label;
  if (!label && m_.Seek(graph_[from].terminator)) {
    m_.Fail("the branch to %" + std::to_string(target.label_id) + " enters a construct from outside");
  }
  target.is_reached = true;
  m_.Emit({Op::kJump, kVoid, arguments_, label.index()});
  return 0;
}

Value FunctionReader::Open(Op op, Value operand, Hints hints, BlockIndex after) {
  const Value opener = shader_.InsertConstruct(m_.cursor(), {op, kVoid, Values(&operand, operand ? 1 : 0), Raw(hints)});
  if (op == Op::kIf) m_.Check(opener);
  frames_.push_back({.marker = opener, .after = after, .first_arm = arms_.size()});
  if (after != 0) {
    graph_[after].label = shader_.EndOf(opener);
    AddParams(shader_.EndOf(opener), graph_[after], false);
  }
  return opener;
}

void FunctionReader::OpenBlockBefore(BlockIndex join) {
  m_.MoveBefore(shader_.EndOf(Open(Op::kBlock, {}, Hints::kNone, join)));
  m_.EnterArm();
}

// The header's phis already stand for their values on entry. They now become the loop's parameters.
void FunctionReader::OpenLoop(BlockIndex index) {
  Block& block = graph_[index];
  arguments_.clear();
  ForEachPhi(block, [&] {
    arguments_.push_back(m_.ValueAt(2));
    m_.IdAt(2).kind = Id::Kind::kUndefined;
  });
  const Value loop = Open(Op::kLoop, {}, block.continue_target != 0 ? block.hints : Hints::kNone, block.merge);
  frames_.back().loop = index;
  block.loop_label = loop;
  AddParams(loop, block, true);
  m_.MoveBefore(shader_.EndOf(loop));
  m_.EnterArm();
  BindPhisToParams(block, loop);
}

template <class Visit>
void FunctionReader::ForEachPhi(const Block& block, Visit visit) {
  if (block.phis_end == block.first) return;
  for (bool more = m_.Seek(block.first); more && m_.offset() < block.phis_end; more = m_.Advance()) {
    if (m_.opcode() == Opcode::kPhi) visit();
  }
}

void FunctionReader::ReadPhiArguments(BlockIndex from, BlockIndex to) {
  arguments_.clear();
  const uint32_t parent = graph_[from].label_id;
  // The phis of one block nearly always list their parents in one order, which is that of the code or its reverse.
  uint32_t& at = graph_[to].latest_parent;
  ForEachPhi(graph_[to], [&] {
    at = FindParent(m_, parent, at);
    if (at >= m_.size()) return m_.Fail("it has no value for the branch from %" + std::to_string(parent));
    arguments_.push_back(m_.ValueAt(at - 1));
    if (shader_.TypeOf(arguments_.back()) != m_.TypeAt(1).Signless())
      m_.Fail("a value's type differs from the result's");
  });
}

void FunctionReader::AddParams(Value label, const Block& block, bool with_entry_values) {
  const Value before = shader_.Next(label);
  size_t index = 0;
  ForEachPhi(block, [&] {
    const Values entry = with_entry_values ? Values(arguments_).subspan(index++, 1) : Values();
    const Id& id = m_.IdAt(2);
    const Value param =
        shader_.Insert(before, {Op::kParam, m_.TypeAt(1).Signless(), entry, 0, id.flags & Flags::kRelaxed});
    if (shader_.TypeOf(param).IsVoid()) m_.Fail("the result's type is void");
    annotations_.ApplyName(id, param);
  });
}

void FunctionReader::BindPhis(const Block& block) {
  size_t index = 0;
  ForEachPhi(block, [&] { m_.Alias(m_.NewIdAt(2), m_.TypeAt(1), arguments_[index++]); });
}

void FunctionReader::BindPhisToParams(const Block& block, Value label) {
  arguments_.clear();
  for (const Value param : shader_.Params(label)) {
    m_.Adopt(param);
    arguments_.push_back(param);
  }
  BindPhis(block);
}

}  // namespace irpass::spirv::frontend
