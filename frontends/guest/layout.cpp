#include "layout.h"

#include "loops.h"

#include <algorithm>
#include <utility>

namespace irpass::guest {
namespace {

class Planner {
 public:
  explicit Planner(Graph& graph) : graph_(graph), nesting_(FindLoops(graph)), plan_(graph.nodes.size()) {}

  std::vector<Placement> Run() {
    Order();
    FindDominators(false);
    // A hint acts as one more edge.
    if (KeepUsableMeetings()) FindDominators(true);
    for (const NodeIndex node : ordered_) Place(node);
    return std::move(plan_);
  }

 private:
  struct Dominance {
    NodeIndex dominator = kNoNode;
    uint32_t forward_edges = 0;
  };

  // Reverse postorder.
  void Order() {
    std::vector<bool> seen(graph_.nodes.size());
    std::vector<std::pair<NodeIndex, uint32_t>> path = {{Graph::kEntry, 0}};
    while (!path.empty()) {
      const auto [node, position] = path.back();
      const std::span<const Edge> edges = graph_.EdgesOf(node);
      if (position == edges.size()) {
        ordered_.push_back(node);
        path.pop_back();
        continue;
      }
      ++path.back().second;
      const NodeIndex to = edges[position].to;
      if (to == kNoNode || seen[to]) continue;
      seen[to] = true;
      path.emplace_back(to, 0);
    }
    std::ranges::reverse(ordered_);
    for (uint32_t order = 0; order < ordered_.size(); ++order) plan_[ordered_[order]].order = order;
  }

  NodeIndex CommonDominator(NodeIndex a, NodeIndex b) const {
    while (a != b) {
      NodeIndex& later = plan_[a].order > plan_[b].order ? a : b;
      later = dominance_[later].dominator;
    }
    return a;
  }

  // Every forward edge to a node is seen before the node is, so one sweep is enough.
  void FindDominators(bool with_meetings) {
    dominance_.assign(graph_.nodes.size(), {});
    for (const NodeIndex from : ordered_) {
      for (const Edge& edge : graph_.EdgesOf(from)) AddEdge(from, edge.to);
      if (!with_meetings) continue;
      for (const NodeIndex meeting : graph_.nodes[from].meetings) AddEdge(from, meeting);
    }
  }

  void AddEdge(NodeIndex from, NodeIndex to) {
    if (to == kNoNode || plan_[to].order <= plan_[from].order) return;
    Dominance& target = dominance_[to];
    target.dominator = target.forward_edges++ == 0 ? from : CommonDominator(from, target.dominator);
  }

  NodeIndex InnermostLoop(NodeIndex node) const { return nesting_[node].is_header ? node : nesting_[node].loop; }

  // Returns whether there are any.
  bool KeepUsableMeetings() {
    bool any = false;
    for (const NodeIndex from : ordered_) {
      std::vector<NodeIndex>& meetings = graph_.nodes[from].meetings;
      std::erase_if(meetings, [&](NodeIndex meeting) {
        NodeIndex loop = InnermostLoop(from);
        while (loop != nesting_[meeting].loop && loop != kNoNode) loop = nesting_[loop].loop;
        return loop != nesting_[meeting].loop || CommonDominator(from, meeting) != from;
      });
      any |= !meetings.empty();
    }
    return any;
  }

  // The outermost loop that holds the node's dominator and not the node, or none.
  NodeIndex LoopLeftBy(NodeIndex node) const {
    NodeIndex left = kNoNode;
    for (NodeIndex loop = InnermostLoop(dominance_[node].dominator); loop != nesting_[node].loop;
         loop = nesting_[loop].loop)
      left = loop;
    return left;
  }

  // As in `if (c) { ...; break; }`: lanes meet only at what follows it, so it may stay in the loop, and needs no flag.
  bool IsOnTheWayOut(NodeIndex node, NodeIndex loop) {
    const std::span<const Edge> edges = graph_.EdgesOf(node);
    if (edges.size() != 1 || edges[0].to == kNoNode || plan_[edges[0].to].order <= plan_[node].order) return false;
    return LoopLeftBy(edges[0].to) == loop;
  }

  void Place(NodeIndex node) {
    Placement& placement = plan_[node];
    placement.is_header = nesting_[node].is_header;
    if (node == Graph::kEntry) return;
    const NodeIndex loop = LoopLeftBy(node);
    placement.is_at_edge = dominance_[node].forward_edges == 1 && (loop == kNoNode || IsOnTheWayOut(node, loop));
    if (placement.is_at_edge) return;
    placement.next = std::exchange(loop != kNoNode ? plan_[loop].exits : plan_[dominance_[node].dominator].joins, node);
  }

  Graph& graph_;
  std::vector<Nesting> nesting_;
  std::vector<Placement> plan_;
  std::vector<NodeIndex> ordered_;
  std::vector<Dominance> dominance_;
};

}  // namespace

std::vector<Placement> PlanLayout(Graph& graph) { return Planner(graph).Run(); }

}  // namespace irpass::guest
