#include "graph.h"

#include <irpass/ir/limits.h>
#include <irpass/ir/text.h>

#include <algorithm>

namespace irpass::guest {
namespace {

class GraphBuilder {
 public:
  GraphBuilder(const Shader& shader, const Blocks& blocks, const Recording& recording)
      : shader_(shader), blocks_(blocks), recording_(recording) {}

  Result<Graph> Run() {
    NodeAt({kOutermost, 0});
    for (NodeIndex node = 0; node < graph_.nodes.size(); ++node) {
      const Spot spot = spots_[node];
      const Slice<Value> sites = blocks_.all[spot.block].sites;
      graph_.nodes[node].edges = {static_cast<uint32_t>(graph_.edges.size()), sites.size};
      for (const Value site : std::span(blocks_.sites).subspan(sites.offset, sites.size)) {
        const Result<NodeIndex> target = Follow(spot, site);
        if (!target) return Error{Locate(shader_, site) + target.error().message};
        graph_.edges.push_back({*target, site});
      }
      if (size_ > uint64_t{shader_.value_count()} + limits::kInlinedInstructions) {
        return limits::Exceeded("inlining the calls would add", limits::kInlinedInstructions, "instructions");
      }
    }
    AddMeetings();
    return std::move(graph_);
  }

 private:
  static constexpr uint32_t kOutermost = 0;

  struct Spot {
    uint64_t key() const { return (uint64_t{frame} << 32) | block; }

    uint32_t frame;
    BlockIndex block;
  };

  // A call that has not returned.
  struct Frame {
    Value site{};
    Spot resume{};
    BlockIndex stop = kNoBlock;
  };

  Spot AfterReturns(Spot spot) const {
    while (spot.block == frames_[spot.frame].stop) spot = frames_[spot.frame].resume;
    return spot;
  }

  NodeIndex NodeAt(Spot spot) {
    spot = AfterReturns(spot);
    const auto [entry, is_new] = nodes_.try_emplace(spot.key(), static_cast<NodeIndex>(spots_.size()));
    if (is_new) {
      spots_.push_back(spot);
      graph_.nodes.push_back({.block = spot.block});
      size_ += blocks_.all[spot.block].size;
    }
    return entry->second;
  }

  Result<NodeIndex> Follow(Spot from, Value site) {
    const Branch& branch = recording_.branches[shader_.ImmediateOf(site) - 1];
    const Spot next{from.frame, from.block + 1};
    if (branch.kind == Branch::Kind::kFallThrough) return NodeAt(next);
    if (branch.kind == Branch::Kind::kReturn)
      return from.frame == kOutermost ? kNoNode : NodeAt(frames_[from.frame].resume);

    const BlockIndex target = blocks_.Find(branch.target);
    if (target == kNoBlock) return Error{"a branch goes to " + Describe(branch.target) + ", where there is no code"};
    if (branch.kind == Branch::Kind::kGoto) return NodeAt({from.frame, target});
    for (uint32_t frame = from.frame; frame != kOutermost; frame = frames_[frame].resume.frame) {
      if (frames_[frame].site == site) return Error{"the call of " + Describe(branch.target) + " is recursive"};
      ++size_;
    }
    const BlockIndex stop = branch.stop ? blocks_.Find(*branch.stop) : kNoBlock;
    if (branch.stop && stop == kNoBlock)
      return Error{"a call stops at " + Describe(*branch.stop) + ", which is not bound"};
    frames_.push_back({site, next, stop});
    return NodeAt({static_cast<uint32_t>(frames_.size()) - 1, target});
  }

  void AddMeetings() {
    if (blocks_.hints.empty()) return;
    for (NodeIndex node = 0; node < spots_.size(); ++node) {
      for (const Blocks::Hint& hint :
           std::ranges::equal_range(blocks_.hints, spots_[node].block, {}, &Blocks::Hint::from)) {
        const BlockIndex block = blocks_.Find(hint.label);
        const auto found =
            block != kNoBlock ? nodes_.find(AfterReturns({spots_[node].frame, block}).key()) : nodes_.end();
        if (found != nodes_.end()) graph_.nodes[node].meetings.push_back(found->second);
      }
    }
  }

  const Shader& shader_;
  const Blocks& blocks_;
  const Recording& recording_;
  Graph graph_;
  std::vector<Spot> spots_;
  std::vector<Frame> frames_ = {Frame{}};
  llvm::DenseMap<uint64_t, NodeIndex> nodes_;
  uint64_t size_ = 0;
};

}  // namespace

Result<Graph> BuildGraph(const Shader& shader, const Blocks& blocks, const Recording& recording) {
  return GraphBuilder(shader, blocks, recording).Run();
}

}  // namespace irpass::guest
