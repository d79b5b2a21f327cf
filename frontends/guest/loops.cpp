// A loop is a strongly connected component, and the loops in it are the components that remain without its header.
#include "loops.h"

#include <algorithm>
#include <utility>

namespace irpass::guest {
namespace {

class LoopFinder {
 public:
  explicit LoopFinder(Graph& graph) : graph_(graph), nesting_(graph.nodes.size()), marks_(graph.nodes.size()) {}

  std::vector<Nesting> Run() {
    headers_ = {kNoNode};
    while (!headers_.empty()) {
      region_ = headers_.back();
      headers_.pop_back();
      FindComponents(region_ == kNoNode ? Graph::kEntry : region_);
      FindEntries();
      for (const Cycle& cycle : cycles_) MakeLoop(cycle);
      for (const NodeIndex node : visited_) marks_[node] = {};
    }
    return std::move(nesting_);
  }

 private:
  static constexpr uint32_t kNoCycle = ~0U;

  struct Mark {
    uint32_t number = 0;  // from one, in the order of the search
    uint32_t lowest = 0;
    uint32_t next_edge = 0;
    uint32_t cycle = kNoCycle;
    std::optional<uint32_t> entry{};  // which of its cycle's it is
    bool is_pending = false;
    bool repeats_itself = false;
  };

  struct Cycle {
    std::vector<NodeIndex> nodes;
    std::vector<NodeIndex> entries{};
    std::vector<uint32_t> edges_in{};  // to its entries, from inside and outside
  };

  bool IsInRegion(NodeIndex node) const { return node != kNoNode && nesting_[node].loop == region_; }

  // Tarjan's algorithm.
  void FindComponents(NodeIndex start) {
    visited_.clear();
    cycles_.clear();
    Enter(start);
    while (!path_.empty()) {
      const NodeIndex node = path_.back();
      Mark& mark = marks_[node];
      const std::span<const Edge> edges = graph_.EdgesOf(node);
      if (mark.next_edge == edges.size()) {
        Leave(node);
        continue;
      }
      const NodeIndex to = edges[mark.next_edge++].to;
      if (!IsInRegion(to)) continue;
      mark.repeats_itself |= to == node;
      if (marks_[to].is_pending) mark.lowest = std::min(mark.lowest, marks_[to].number);
      if (marks_[to].number == 0) Enter(to);
    }
  }

  void Enter(NodeIndex node) {
    visited_.push_back(node);
    marks_[node].number = marks_[node].lowest = static_cast<uint32_t>(visited_.size());
    marks_[node].is_pending = true;
    pending_.push_back(node);
    path_.push_back(node);
  }

  void Leave(NodeIndex node) {
    const Mark& mark = marks_[node];
    path_.pop_back();
    if (!path_.empty()) marks_[path_.back()].lowest = std::min(marks_[path_.back()].lowest, mark.lowest);
    if (mark.lowest != mark.number) return;
    const auto first = std::find(pending_.rbegin(), pending_.rend(), node).base() - 1;
    const bool is_cycle = pending_.back() != node || mark.repeats_itself;
    for (const NodeIndex member : std::span(first, pending_.end())) {
      marks_[member].is_pending = false;
      if (is_cycle) marks_[member].cycle = static_cast<uint32_t>(cycles_.size());
    }
    if (is_cycle) cycles_.push_back({{first, pending_.end()}});
    pending_.erase(first, pending_.end());
  }

  template <class Visit>
  void ForEachEdgeToCycle(Visit visit) {
    for (const NodeIndex from : visited_) {
      const Slice<Edge> edges = graph_.nodes[from].edges;
      for (uint32_t edge = edges.offset; edge < edges.offset + edges.size; ++edge) {
        const NodeIndex to = graph_.edges[edge].to;
        if (IsInRegion(to) && marks_[to].cycle != kNoCycle) visit(from, edge, to, cycles_[marks_[to].cycle]);
      }
    }
  }

  void FindEntries() {
    if (cycles_.empty()) return;
    ForEachEdgeToCycle([&](NodeIndex from, uint32_t /*edge*/, NodeIndex to, Cycle& cycle) {
      if (marks_[from].cycle == marks_[to].cycle || marks_[to].entry) return;
      marks_[to].entry = static_cast<uint32_t>(cycle.entries.size());
      cycle.entries.push_back(to);
    });
    ForEachEdgeToCycle([&](NodeIndex /*from*/, uint32_t edge, NodeIndex to, Cycle& cycle) {
      if (marks_[to].entry) cycle.edges_in.push_back(edge);
    });
  }

  void MakeLoop(const Cycle& cycle) {
    const NodeIndex header = cycle.entries.size() == 1 ? cycle.entries[0] : AddDispatcher(cycle);
    for (const NodeIndex node : cycle.nodes) nesting_[node].loop = header;
    nesting_[header] = {.is_header = true, .loop = region_};
    headers_.push_back(header);
  }

  NodeIndex AddDispatcher(const Cycle& cycle) {
    const auto dispatcher = static_cast<NodeIndex>(graph_.nodes.size());
    for (const uint32_t index : cycle.edges_in) {
      Edge& edge = graph_.edges[index];
      edge.choice = marks_[std::exchange(edge.to, dispatcher)].entry;
    }
    graph_.nodes.push_back(
        {.edges = {static_cast<uint32_t>(graph_.edges.size()), static_cast<uint32_t>(cycle.entries.size())}});
    for (const NodeIndex entry : cycle.entries) graph_.edges.push_back({entry});
    nesting_.emplace_back();
    marks_.emplace_back();
    return dispatcher;
  }

  Graph& graph_;
  std::vector<Nesting> nesting_;
  std::vector<Mark> marks_;
  std::vector<NodeIndex> headers_;  // of the loops that have yet to be searched
  NodeIndex region_ = kNoNode;
  std::vector<NodeIndex> visited_;
  std::vector<NodeIndex> path_;
  std::vector<NodeIndex> pending_;
  std::vector<Cycle> cycles_;
};

}  // namespace

std::vector<Nesting> FindLoops(Graph& graph) { return LoopFinder(graph).Run(); }

}  // namespace irpass::guest
