// A function's constructs as blocks, merge instructions and phis. Its exits must have been legalized.
#pragma once

#include <irpass/ir/control_flow.h>

#include "instruction_writer.h"

namespace irpass::spirv::backend {

class FunctionWriter {
 public:
  FunctionWriter(Output& output, InstructionWriter& instructions, Section& code);

  // Its id must have been defined.
  void Write(Value function, Section& functions);

 private:
  // A branch to a label, with an id in arguments_ for each of its parameters.
  struct Edge {
    Id from = 0;
    uint32_t first_argument = 0;
    uint32_t previous = 0;
  };

  struct Loop {
    Value opener{};
    Id header = 0;
    size_t first_phi = 0;   // in the code; each is patched when the back edge is known
    bool has_body = false;  // a block whose end is the continue target
  };

  // These return the last instruction that they have dealt with.
  Value WriteStructure(Value marker);
  Value OpenIf(Value branch);
  Value WriteGuard(Value branch, const Guard& guard);
  Value EnterArm(Value marker);
  void OpenSwitch(Value branch);
  void OpenLoop(Value loop);
  void CloseConstruct(Value end);
  void WriteJump(Value jump);

  Id LabelOf(Value marker);
  // Records a branch from the current block, and returns the label to go to.
  Id AddEdge(Value jump);
  void AddEdge(Value label, Values arguments, bool signs_are_fixed);
  void CloseBackEdge(std::span<const Id> arguments);
  void StartBlock(Id label);
  void StartJoin(Value label);
  // The id of one parameter, from the edges to its label. It is a phi unless they all agree.
  Id MergeArguments(Value label, Value param, uint32_t index, bool defines_param);
  // A loop's header holds what precedes its first branch. These two end it, if it is still open.
  void BeforeBranch();
  void BeforeOtherTerminator();

  Output& out_;
  Shader& shader_;
  InstructionWriter& instructions_;
  Section& code_;
  ScratchVector<Edge> edges_;
  ScratchVector<Id> arguments_;
  ScratchVector<Loop> loops_;
  ScratchVector<Value> constructs_;
  bool header_is_open_ = false;
};

}  // namespace irpass::spirv::backend
