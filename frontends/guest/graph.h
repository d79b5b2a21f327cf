// The flow graph of the reachable code. Calls are expanded: a block has a node for each chain of calls that reaches it.
#pragma once

#include "blocks.h"

namespace irpass::guest {

using NodeIndex = uint32_t;
inline constexpr NodeIndex kNoNode = ~0U;

struct Edge {
  NodeIndex to = kNoNode;  // none ends the shader
  Value site{};
  std::optional<uint32_t> choice{};  // what it tells the dispatcher that it goes to
};

struct Node {
  BlockIndex block = kNoBlock;  // none for a dispatcher, which takes the edge that it is told to
  Slice<Edge> edges{};
  std::vector<NodeIndex> meetings{};  // where the guest asked for its lanes to reconverge
};

struct Graph {
  static constexpr NodeIndex kEntry = 0;

  std::span<Edge> EdgesOf(NodeIndex node) {
    return std::span(edges).subspan(nodes[node].edges.offset, nodes[node].edges.size);
  }

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

Result<Graph> BuildGraph(const Shader& shader, const Blocks& blocks, const Recording& recording);

}  // namespace irpass::guest
