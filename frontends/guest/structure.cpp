#include "structure.h"

#include <irpass/ir/clone.h>

namespace irpass::guest {
namespace {

class Structurer {
 public:
  Structurer(Shader& shader, const Blocks& blocks, Graph& graph, std::span<const Placement> plan)
      : shader_(shader), blocks_(blocks), graph_(graph), plan_(plan), states_(graph.nodes.size()) {}

  void Run() {
    GiveEachNodeCode();
    tasks_.push_back({Graph::kEntry, shader_.EndOf(blocks_.function)});
    while (!tasks_.empty()) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      Place(task.node, task.before);
    }
    shader_.RemoveRange(shader_.Next(blocks_.function), shader_.Next(blocks_.fence));
  }

 private:
  struct State {
    Code code{};
    Value label{};  // for forward edges
    Value loop{};   // for back edges
  };

  // The node goes at the end of an arm.
  struct Task {
    NodeIndex node;
    Value before;
  };

  // The first node of a block has the block's own code. The rest is put before all blocks.
  void GiveEachNodeCode() {
    std::vector<Code> codes(blocks_.all.size());
    for (BlockIndex block = 0; block < codes.size(); ++block) codes[block] = blocks_.CodeOf(shader_, block);
    const Value spare = codes[0].first;
    std::vector<bool> is_taken(codes.size());
    Cloner cloner(shader_);
    for (NodeIndex node = 0; node < graph_.nodes.size(); ++node) {
      const BlockIndex block = graph_.nodes[node].block;
      Code& code = states_[node].code;
      code = block == kNoBlock ? BuildDispatcher(node, spare) : codes[block];
      if (block == kNoBlock) continue;
      if (is_taken[block]) {
        cloner.Clone(code.first, shader_.Next(code.last), spare);
        code = {cloner.Lookup(code.first), cloner.Lookup(code.branching), cloner.Lookup(code.last)};
        for (Edge& edge : graph_.EdgesOf(node)) edge.site = cloner.Lookup(edge.site);
      }
      is_taken[block] = true;
    }
  }

  Code BuildDispatcher(NodeIndex node, Value before) {
    if (!choice_) choice_ = Builder(shader_, shader_.EndOf(blocks_.function)).Variable(Storage::kFunction, kI32);
    Builder b(shader_, before);
    b.SetAddress(std::nullopt);
    const Value choice = b.Load(choice_);
    const Value branch = b.OpenSwitch(choice);
    Value arm = branch;
    uint32_t index = 0;
    for (Edge& edge : graph_.EdgesOf(node)) {
      const Value value = shader_.Int(index);
      arm = shader_.InsertCase(arm, Values(&value, index++ == 0 ? 0 : 1));
      b.MoveIntoArm(arm);
      edge.site = b.Unreachable();
    }
    return {choice, branch, shader_.Insert(before, {.op = Op::kUnreachable})};
  }

  // Adds a construct that `follower` follows, if any does. Returns its end.
  Value Open(Op op, Value before, NodeIndex follower) {
    const Value end = shader_.EndOf(shader_.InsertConstruct(before, {.op = op}));
    if (follower == kNoNode) {
      shader_.Insert(before, {.op = Op::kUnreachable});
    } else {
      states_[follower].label = end;
      tasks_.push_back({follower, before});
    }
    return end;
  }

  void Place(NodeIndex node, Value before) {
    const Placement& placement = plan_[node];
    const Code code = states_[node].code;
    if (placement.is_header) {
      NodeIndex exit = placement.exits;
      for (; exit != kNoNode && plan_[exit].next != kNoNode; exit = plan_[exit].next)
        before = Open(Op::kBlock, before, exit);
      before = Open(Op::kLoop, before, exit);
      states_[node].loop = shader_.OpenerOf(before);
      shader_.SetAddress(states_[node].loop, shader_.AddressOf(code.first));
    }
    // What comes before the branches stays in scope at the joins.
    shader_.MoveRange(code.first, code.branching, before);
    for (NodeIndex join = placement.joins; join != kNoNode; join = plan_[join].next)
      before = Open(Op::kBlock, before, join);
    shader_.MoveRange(code.branching, shader_.Next(code.last), before);
    for (const Edge& edge : graph_.EdgesOf(node)) Connect(node, edge);
  }

  void Connect(NodeIndex from, const Edge& edge) {
    Builder b(shader_, edge.site);
    if (edge.choice) b.Store(choice_, shader_.Int(*edge.choice));
    if (edge.to == kNoNode) {
      b.Return();
    } else if (plan_[edge.to].order <= plan_[from].order) {
      b.Jump(states_[edge.to].loop);
    } else if (plan_[edge.to].is_at_edge) {
      tasks_.push_back({edge.to, shader_.Next(edge.site)});
    } else {
      b.Jump(states_[edge.to].label);
    }
    shader_.Remove(edge.site);
  }

  Shader& shader_;
  const Blocks& blocks_;
  Graph& graph_;
  std::span<const Placement> plan_;
  std::vector<State> states_;
  std::vector<Task> tasks_;
  Value choice_;
};

}  // namespace

void Structure(Shader& shader, const Blocks& blocks, Graph& graph, std::span<const Placement> plan) {
  Structurer(shader, blocks, graph, plan).Run();
}

}  // namespace irpass::guest
