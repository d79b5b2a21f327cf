// A function's body, from its flow graph to a tree of constructs.
#pragma once

#include "flow_graph.h"
#include "instructions.h"

namespace irpass::spirv::frontend {

class FunctionReader {
 public:
  FunctionReader(Module& module, Annotations& annotations, InstructionReader& instructions);

  // The current instruction is the OpFunction for which `function` and its parameters were declared.
  void Read(Value function);

 private:
  // An open construct. The constructs nest as deep as the input likes, so they are a stack and not a recursion.
  struct Frame {
    Value marker{};        // of the arm that is being read
    BlockIndex after = 0;  // the join that follows the construct
    BlockIndex branch = 0;
    BlockIndex loop = 0;
    size_t first_arm = 0;  // in arms_, which holds the targets of the arms that are still to be read, the next one last
  };

  // These return the block that continues the current arm, or none if the arm is terminated.
  BlockIndex ReadBlock(BlockIndex index);
  BlockIndex ReadConditional(BlockIndex index, BlockIndex join);
  BlockIndex ReadSwitch(BlockIndex index, BlockIndex join);
  BlockIndex FollowEdge(BlockIndex from, BlockIndex to);
  BlockIndex EnterNextArm();
  BlockIndex CloseConstruct();

  Value Open(Op op, Value operand, Hints hints, BlockIndex after);
  void OpenBlockBefore(BlockIndex join);
  void OpenLoop(BlockIndex index);
  bool IsJump(BlockIndex from, BlockIndex to) {
    return graph_[to].is_join || graph_[to].order <= graph_[from].order || graph_[to].label;
  }
  void AddCase(Value& marker, BlockIndex from, BlockIndex to, Values literals);

  template <class Visit>
  void ForEachPhi(const Block& block, Visit visit);
  void ReadPhiArguments(BlockIndex from, BlockIndex to);
  void AddParams(Value label, const Block& block, bool with_entry_values);
  void BindPhis(const Block& block);
  void BindPhisToParams(const Block& block, Value label);

  Module& m_;
  Shader& shader_;
  Annotations& annotations_;
  InstructionReader& instructions_;
  FlowGraph graph_;
  Value function_;
  ScratchVector<Frame> frames_;
  ScratchVector<BlockIndex> arms_;
  Operands arguments_;  // one for each phi of the block that is being entered
};

}  // namespace irpass::spirv::frontend
