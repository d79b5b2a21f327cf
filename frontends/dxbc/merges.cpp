#include "merges.h"

namespace irpass::dxbc::frontend {

Merges::Merges(Shader& shader)
    : shader_(shader),
      joins_(shader.scratch()),
      paths_(shader.scratch()),
      lanes_(shader.scratch()),
      merges_(shader.scratch()),
      params_(shader.scratch()) {}

Merges::JoinId Merges::AddJoin(Value label) {
  joins_.push_back({.label = label, .last_param = label});
  return static_cast<JoinId>(joins_.size() - 1);
}

std::span<Lane> Merges::AddLanes(size_t count) {
  lanes_.resize(lanes_.size() + count);
  return std::span(lanes_).last(count);
}

std::span<Lane> Merges::AddPath(JoinId join, Value from, size_t lane_count) {
  JoinPoint& point = joins_[Raw(join)];
  paths_.push_back({from, {static_cast<uint32_t>(lanes_.size()), static_cast<uint32_t>(lane_count)}, point.first_path});
  point.first_path = static_cast<uint32_t>(paths_.size() - 1);
  ++point.path_count;
  return AddLanes(lane_count);
}

std::span<Lane> Merges::SetDefaults(JoinId join, size_t lane_count) {
  joins_[Raw(join)].defaults = static_cast<uint32_t>(lanes_.size());
  return AddLanes(lane_count);
}

Lane Merges::Join(JoinId join, uint32_t position) {
  const JoinPoint& point = joins_[Raw(join)];
  const Lane first = Incoming(point, paths_[point.first_path], position);
  bool is_settled = first.IsConstant() || first == lanes_[point.defaults + position];
  Kind kind = Kind::kMask;
  for (uint32_t path = point.first_path; path != kNoPath; path = paths_[path].next) {
    const Lane lane = Incoming(point, paths_[path], position);
    is_settled &= lane == first;
    kind = Meet(kind, KindOf(lane));
  }
  if (is_settled) return first;
  merges_.push_back({join, position, kind});
  return Lane::Merge(static_cast<uint32_t>(merges_.size() - 1));
}

Lane Merges::StartLoop(JoinId join, uint32_t position, Lane on_entry) {
  // A later round may bring any bits.
  const Kind kind = KindOf(on_entry);
  merges_.push_back({join, position, IsTruth(kind) ? Kind::kBits : kind});
  return Lane::Merge(static_cast<uint32_t>(merges_.size() - 1));
}

Kind Merges::KindOf(Lane lane) const {
  if (lane.IsConstant()) return lane.index == 0 || lane.index == ~0U ? Kind::kMask : Kind::kBits;
  if (!lane.IsMerge()) return frontend::KindOf(shader_.TypeOf(lane.value));
  const Merge& merge = merges_[lane.index];
  return merge.bits.value ? KindOf(merge.bits) : merge.kind;
}

Kind Merges::KindOf(const LaneList& lanes) const {
  Kind kind = Kind::kMask;
  for (const Lane lane : lanes) kind = Meet(kind, KindOf(lane));
  return kind;
}

Lane Merges::Settled(Lane lane, Kind wanted) const {
  if (!lane.IsMerge()) return lane;
  const Merge& merge = merges_[lane.index];
  if (wanted == Kind::kBool && merge.truth.value) return merge.truth;
  return merge.bits.value ? merge.bits : lane;
}

Kind Merges::ParamKind(Lane lane, Kind wanted) const {
  const Kind known = merges_[lane.index].kind;
  return known >= Kind::kBool && wanted != Kind::kDouble ? known : wanted;
}

void Merges::AddParam(const LaneList& merges, Kind kind) {
  JoinPoint& point = joins_[Raw(merges_[merges[0].index].join)];
  const Type type = TypeOf(kind, merges.size());
  const Value on_entry = shader_.OpOf(point.label) == Op::kEnd ? Value() : shader_.Undef(type);
  point.last_param = Builder(shader_).AddParam(point.last_param, type, on_entry);
  params_.push_back({point.last_param, kind, merges});
  for (uint32_t at = 0; at < merges.size(); ++at) {
    Merge& merge = merges_[merges[at].index];
    (kind == Kind::kBool && !IsTruth(merge.kind) ? merge.truth : merge.bits) = {point.last_param, at};
  }
}

void Merges::Resolve(LaneList& lanes, Kind wanted) {
  for (uint32_t at = 0; at < lanes.size(); ++at) {
    if (Settled(lanes[at], wanted).IsMerge()) {
      Kind kind = ParamKind(lanes[at], wanted);
      LaneList group;
      for (uint32_t other = at; other < lanes.size(); ++other) {
        const Lane lane = Settled(lanes[other], wanted);
        if (lane.IsMerge() && merges_[lane.index].join == merges_[lanes[at].index].join &&
            ParamKind(lane, wanted) == kind && std::ranges::count(group, lane) == 0) {
          group.Add(lane);
        }
      }
      if (kind == Kind::kDouble && (at % 2 != 0 || group.size() % 2 != 0)) kind = Kind::kInt;
      AddParam(group, kind);
    }
    lanes[at] = Settled(lanes[at], wanted);
  }
}

// An argument may be another merge, so the list grows. Its order is that of each label's parameters.
void Merges::PassArguments() {
  for (size_t next = 0; next < params_.size(); ++next) {  // NOLINT(modernize-loop-convert)
    const Param param = params_[next];
    const JoinPoint point = joins_[Raw(merges_[param.merges[0].index].join)];
    for (uint32_t number = point.first_path; number != kNoPath; number = paths_[number].next) {
      const Path& path = paths_[number];
      LaneList incoming;
      for (const Lane merge : param.merges) incoming.Add(Incoming(point, path, merges_[merge.index].position));
      Builder b(shader_, path.from);
      const Value argument = Gather(b, incoming, param.kind);
      if (shader_.OpOf(path.from) == Op::kJump) {
        shader_.AppendOperand(path.from, argument);
      } else {
        shader_.SetOperand(param.value, 0, argument);
      }
    }
  }
}

}  // namespace irpass::dxbc::frontend
