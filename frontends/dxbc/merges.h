// The parameters of labels, made on demand.
//
// Where paths join and a lane differs between them, it becomes a merge: a note of what each path brought. Most are
// never read. The first read makes a parameter, so there are no dead ones, lanes that are read together share a vector,
// and the reader settles the type where the paths do not. Jumps get their arguments last, when all paths are known.
#pragma once

#include "lane.h"

namespace irpass::dxbc::frontend {

class Merges {
 public:
  enum class JoinId : uint32_t {};

  explicit Merges(Shader& shader);

  JoinId AddJoin(Value label);
  // A path to a join: a jump, or the opener of a loop or switch that enters it directly. Lanes are numbered by their
  // position in the returned span, which the caller fills at once.
  std::span<Lane> AddPath(JoinId join, Value from, size_t lane_count);
  // For the lanes that a path has too few to mention.
  std::span<Lane> SetDefaults(JoinId join, size_t lane_count);
  uint32_t PathCount(JoinId join) const { return joins_[Raw(join)].path_count; }

  // A lane after a join that has all its paths. The default at that position must be in scope there.
  Lane Join(JoinId join, uint32_t position);
  // A lane at the start of a loop, of which only the value on entry is known yet.
  Lane StartLoop(JoinId join, uint32_t position, Lane on_entry);

  Kind KindOf(Lane lane) const;
  Kind KindOf(const LaneList& lanes) const;
  // Like Assemble, for any lanes.
  Value Gather(Builder& b, LaneList lanes, Kind kind) {
    for (const Lane lane : lanes) {
      if (lane.IsMerge()) Resolve(lanes, kind);
    }
    return Assemble(b, lanes, kind);
  }
  void PassArguments();

 private:
  static constexpr uint32_t kNoPath = ~0U;

  struct Path {
    Value from;
    Slice<Lane> lanes;
    uint32_t next;
  };
  struct JoinPoint {
    Value label;
    Value last_param{};  // or the label
    uint32_t first_path = kNoPath;
    uint32_t path_count = 0;
    uint32_t defaults = 0;
  };
  struct Merge {
    JoinId join;
    uint32_t position;
    Kind kind;
    Lane bits{};   // in a parameter, once one holds it
    Lane truth{};  // the same for a parameter that only says whether it is other than zero
  };
  struct Param {
    Value value;
    Kind kind;
    LaneList merges;
  };

  std::span<Lane> AddLanes(size_t count);
  Lane Incoming(const JoinPoint& join, const Path& path, uint32_t position) const {
    return lanes_[(position < path.lanes.size ? path.lanes.offset : join.defaults) + position];
  }
  // The lane of a parameter that serves a reader, or else the same lane.
  Lane Settled(Lane lane, Kind wanted) const;
  Kind ParamKind(Lane lane, Kind wanted) const;
  void AddParam(const LaneList& merges, Kind kind);
  void Resolve(LaneList& lanes, Kind wanted);

  Shader& shader_;
  ScratchVector<JoinPoint> joins_;
  ScratchVector<Path> paths_;
  ScratchVector<Lane> lanes_;
  ScratchVector<Merge> merges_;
  ScratchVector<Param> params_;
};

}  // namespace irpass::dxbc::frontend
