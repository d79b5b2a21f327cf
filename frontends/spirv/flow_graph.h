// A function's blocks and branches, and where in a tree of constructs each block belongs.
//
// This follows Ramsey, "Beyond Relooper" (2022). A block that only one branch leads to is placed at that branch. Any
// other, a join, follows a construct that its immediate dominator opens. Declared merge blocks are always joins of
// their header, since that is where lanes reconverge. So any reducible graph can be read, whoever produced it.
#pragma once

#include "module.h"

namespace irpass::spirv::frontend {

// An index into a FlowGraph. Zero is none.
using BlockIndex = uint32_t;

struct Block {
  // From the words.
  uint32_t label_id = 0;
  uint32_t first = 0;          // the offset after the label
  uint32_t phis_end = 0;       // the offset after the last phi, or `first`
  uint32_t latest_parent = 0;  // the word of its phis that named the last branch to it
  uint32_t body_end = 0;       // the offset of the merge instruction or else the terminator
  uint32_t terminator = 0;
  Hints hints = Hints::kNone;
  BlockIndex merge = 0;  // cleared if an outer header has the same
  BlockIndex continue_target = 0;
  Slice<BlockIndex> targets{};  // as the terminator lists them, the default of a switch first

  // From the analysis.
  uint32_t order = 0;  // in reverse postorder
  uint32_t forward_edges = 0;
  bool is_loop = false;
  bool is_switch = false;
  bool has_tangled_cases = false;  // they share code in a way that is not plain fall-through
  BlockIndex dominator = 0;
  BlockIndex header = 0;  // that declares it as its merge or continue target
  BlockIndex last_predecessor = 0;
  BlockIndex case_of = 0;
  BlockIndex falls_from = 0;
  BlockIndex falls_to = 0;
  BlockIndex outermost_join = 0;  // a list through next_join, by falling order
  BlockIndex next_join = 0;
  bool is_join = false;

  // While it is being read.
  Value label{};       // where forward branches to it jump, as long as they may
  Value loop_label{};  // the same for back edges
  bool is_reached = false;
  bool is_read = false;
  uint32_t arm = 0;  // one more than its index among the arms of the switch that is being opened
};

class FlowGraph {
 public:
  static constexpr BlockIndex kEntry = 1;

  explicit FlowGraph(Module& module);

  // Reads from a function's first label up to its OpFunctionEnd, and analyzes what it finds.
  void Build();

  Block& operator[](BlockIndex index) { return blocks_[index]; }
  std::span<const BlockIndex> Targets(const Block& block) const {
    return {targets_.data() + block.targets.offset, block.targets.size};
  }
  // Whether one case of a switch runs on into this one.
  bool IsFallenInto(BlockIndex index) const { return blocks_[index].falls_from != 0 && !blocks_[index].is_join; }

 private:
  void FindBlocks();
  void ScanBlock(Block& block);
  void ReadBranches(Block& block);
  BlockIndex BlockAt(uint32_t word_index);
  void Order();
  void FindDominators();
  void AddForwardEdge(BlockIndex from, BlockIndex to);
  void NoteFallThrough(BlockIndex from, BlockIndex to);
  void FindJoins();

  struct Visit {
    BlockIndex block;
    uint32_t next_successor;
  };

  Module& m_;
  ScratchVector<Block> blocks_;
  ScratchVector<BlockIndex> targets_;
  ScratchVector<BlockIndex> ordered_;
  ScratchVector<Visit> stack_;
};

}  // namespace irpass::spirv::frontend
