#include "flow_graph.h"

#include "foreign.h"

#include <algorithm>

namespace irpass::spirv::frontend {
namespace {

bool IsTerminator(Opcode opcode) {
  if (opcode < Opcode::kBranch) return false;
  return opcode <= Opcode::kUnreachable || opcode == Opcode::kTerminateInvocation ||
         Has(EffectsOf(opcode), Traits::kTerminator);
}

// Selection and loop controls both say "always" with their lowest bit, and "never" with the next.
Hints HintsOf(uint32_t control) { return static_cast<Hints>(control) & (Hints::kAlways | Hints::kNever); }

}  // namespace

FlowGraph::FlowGraph(Module& module)
    : m_(module),
      blocks_(module.shader().scratch()),
      targets_(module.shader().scratch()),
      ordered_(module.shader().scratch()),
      stack_(module.shader().scratch()) {}

void FlowGraph::Build() {
  blocks_.assign(1, Block{});
  targets_.clear();
  FindBlocks();
  for (BlockIndex index = kEntry; index < blocks_.size() && !m_.failed(); ++index) ReadBranches(blocks_[index]);
  if (m_.failed()) return;
  Order();
  FindDominators();
  FindJoins();
}

void FlowGraph::FindBlocks() {
  for (bool more = true; more && m_.opcode() != Opcode::kFunctionEnd; more = m_.Advance()) {
    const Opcode opcode = m_.opcode();
    const bool is_debug = opcode == Opcode::kLine || opcode == Opcode::kNoLine ||
                          (opcode == Opcode::kExtInst && m_.IdAt(3).kind == Id::Kind::kDropped);
    if (is_debug) continue;
    if (opcode != Opcode::kLabel) return m_.Fail("this instruction is outside any block");
    Id& id = m_.NewIdAt(1);
    id.kind = Id::Kind::kBlock;
    id.index = static_cast<uint32_t>(blocks_.size());
    ScanBlock(blocks_.emplace_back());
  }
  if (blocks_.size() == 1) m_.Fail("a function has no body");
}

// From its label to its terminator.
void FlowGraph::ScanBlock(Block& block) {
  block.label_id = m_.Word(1);
  block.first = block.phis_end = m_.offset() + m_.size();
  while (m_.Advance()) {
    const Opcode opcode = m_.opcode();
    if (m_.has_int64) {
      // The width of a switch's literals depends on its selector's type.
      const Shape* shape = ShapeOf(opcode);
      if (shape != nullptr && shape->has_type) m_.NewIdAt(2).type = m_.TypeAt(1);
    }
    if (opcode == Opcode::kPhi) block.phis_end = m_.offset() + m_.size();
    if (opcode == Opcode::kLabel || opcode == Opcode::kFunctionEnd)
      return m_.Fail("the block before this has no terminator");
    const bool ends_body = opcode == Opcode::kLoopMerge || opcode == Opcode::kSelectionMerge || IsTerminator(opcode);
    if (ends_body && block.body_end == 0) block.body_end = m_.offset();
    if (ends_body && IsTerminator(opcode)) {
      block.terminator = m_.offset();
      return;
    }
  }
}

BlockIndex FlowGraph::BlockAt(uint32_t word_index) {
  const Id& id = m_.IdAt(word_index);
  if (id.kind == Id::Kind::kBlock && id.index < blocks_.size() && blocks_[id.index].label_id == m_.Word(word_index)) {
    return id.index;
  }
  m_.Fail("%" + std::to_string(m_.Word(word_index)) + " is not a block of this function");
  return 0;
}

void FlowGraph::ReadBranches(Block& block) {
  if (block.body_end != block.terminator && m_.Seek(block.body_end)) {
    const bool is_loop = m_.opcode() == Opcode::kLoopMerge;
    block.merge = BlockAt(1);
    if (is_loop) block.continue_target = BlockAt(2);
    block.hints = HintsOf(m_.Word(is_loop ? 3 : 2));
  }
  if (!m_.Seek(block.terminator)) return;
  block.targets.offset = static_cast<uint32_t>(targets_.size());
  if (m_.opcode() == Opcode::kBranch) {
    targets_.push_back(BlockAt(1));
  } else if (m_.opcode() == Opcode::kBranchConditional) {
    targets_.push_back(BlockAt(2));
    if (m_.Word(3) != m_.Word(2)) targets_.push_back(BlockAt(3));
  } else if (m_.opcode() == Opcode::kSwitch) {
    const uint32_t stride = m_.IdAt(1).type.Signless() == kI64 ? 3 : 2;
    for (uint32_t at = 2; at < m_.size(); at += stride) targets_.push_back(BlockAt(at));
    if (m_.size() < 3 || (m_.size() - 3) % stride != 0) m_.Fail("too few operands");
    block.is_switch = m_.size() > 3;
  }
  block.targets.size = static_cast<uint32_t>(targets_.size()) - block.targets.offset;
}

// Visiting the merge block first, and the continue target next, puts them last in reverse postorder.
void FlowGraph::Order() {
  constexpr uint32_t kSeen = ~0U;
  ordered_.clear();
  blocks_[0].order = blocks_[kEntry].order = kSeen;
  stack_.assign(1, {kEntry, 0});
  while (!stack_.empty()) {
    const auto [index, position] = stack_.back();
    const Block& block = blocks_[index];
    if (position == block.targets.size + 2) {
      ordered_.push_back(index);
      stack_.pop_back();
      continue;
    }
    ++stack_.back().next_successor;
    const std::array declared = {block.merge, block.continue_target};
    const BlockIndex successor = position < 2 ? declared[position] : Targets(block)[block.targets.size + 1 - position];
    if (std::exchange(blocks_[successor].order, kSeen) != kSeen) stack_.push_back({successor, 0});
  }
  std::ranges::reverse(ordered_);
  for (uint32_t order = 0; order < ordered_.size(); ++order) blocks_[ordered_[order]].order = order;
}

// In reverse postorder every forward edge to a block is seen before the block is, so one sweep is enough.
void FlowGraph::FindDominators() {
  for (const BlockIndex index : ordered_) {
    Block& block = blocks_[index];
    if (index != kEntry && block.forward_edges == 0) continue;
    if (block.header != 0 && (block.forward_edges > 1 || blocks_[block.header].merge == index)) {
      block.dominator = block.header;
    }
    for (BlockIndex* declared : {&block.merge, &block.continue_target}) {
      Block& target = blocks_[*declared];
      if (*declared != 0 && target.header == 0 && target.order > block.order) {
        target.header = index;
      } else if (declared == &block.merge) {
        block.merge = 0;
      }
    }
    for (const BlockIndex target : Targets(block)) {
      if (blocks_[target].order <= block.order) {
        blocks_[target].is_loop = true;
      } else if (std::exchange(blocks_[target].last_predecessor, index) != index) {
        AddForwardEdge(index, target);
      }
    }
  }
}

void FlowGraph::AddForwardEdge(BlockIndex from, BlockIndex to) {
  Block& target = blocks_[to];
  if (target.forward_edges++ == 0 || target.header != 0) {
    target.dominator = from;
    if (blocks_[from].is_switch && target.header == 0) target.case_of = from;
    return;
  }
  if (target.case_of != 0) NoteFallThrough(from, to);
  while (from != target.dominator) {
    BlockIndex& later = blocks_[from].order > blocks_[target.dominator].order ? from : target.dominator;
    later = blocks_[later].dominator;
  }
}

void FlowGraph::NoteFallThrough(BlockIndex from, BlockIndex to) {
  Block& target = blocks_[to];
  Block& branch = blocks_[target.case_of];
  while (blocks_[from].order > branch.order && blocks_[from].dominator != target.case_of)
    from = blocks_[from].dominator;
  Block& source = blocks_[from];
  const bool is_plain = source.case_of == target.case_of && source.dominator == target.case_of &&
                        (source.falls_to == 0 || source.falls_to == to) &&
                        (target.falls_from == 0 || target.falls_from == from);
  if (is_plain) {
    source.falls_to = to;
    target.falls_from = from;
  } else {
    branch.has_tangled_cases = true;
  }
}

void FlowGraph::FindJoins() {
  for (const BlockIndex index : ordered_) {
    Block& block = blocks_[index];
    const bool is_merge = block.header != 0 && blocks_[block.header].merge == index;
    const bool is_case = block.case_of != 0 && !blocks_[block.case_of].has_tangled_cases && block.header == 0;
    block.is_join = is_merge || (block.forward_edges > 1 && !is_case);
    if (block.is_join)
      block.next_join = std::exchange(blocks_[is_merge ? block.header : block.dominator].outermost_join, index);
  }
}

}  // namespace irpass::spirv::frontend
