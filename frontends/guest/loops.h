#pragma once

#include "graph.h"

namespace irpass::guest {

// A loop is named by its header.
struct Nesting {
  bool is_header = false;
  NodeIndex loop = kNoNode;  // the innermost that it is in, not counting its own
};

// Makes the graph reducible: a cycle with several entries gets a dispatcher, through which all edges to them go.
std::vector<Nesting> FindLoops(Graph& graph);

}  // namespace irpass::guest
