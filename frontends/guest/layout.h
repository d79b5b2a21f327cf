// Where in a tree of constructs each node belongs, after Ramsey, "Beyond Relooper" (2022).
//
// A node that one edge leads to is placed at that edge. Any other follows a block that its immediate dominator opens.
// Unlike there, what leaves a loop follows that loop, since lanes leave in different rounds and must meet again.
#pragma once

#include "graph.h"

namespace irpass::guest {

struct Placement {
  bool is_header = false;
  bool is_at_edge = false;
  uint32_t order = 0;  // only back edges go to one that is no higher
  // Lists through `next`, the outermost first.
  NodeIndex joins = kNoNode;  // that follow blocks round its branches
  NodeIndex exits = kNoNode;  // that follow its loop
  NodeIndex next = kNoNode;
};

// By node. It may add dispatchers to the graph.
std::vector<Placement> PlanLayout(Graph& graph);

}  // namespace irpass::guest
