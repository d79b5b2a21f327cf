#include "lane.h"

namespace irpass::dxbc::frontend {
namespace {

Value Convert(Builder& b, Value value, Kind kind) {
  Shader& shader = b.shader();
  const Kind from = KindOf(shader.TypeOf(value));
  if (from == kind) return value;
  const uint32_t lanes = shader.TypeOf(value).lanes();
  const Type bits = kI32.WithLanes(lanes);
  if (from == Kind::kBool) value = b.Select(bits, value, shader.Constant(bits, ~0U), shader.Zero(bits));
  if (from == Kind::kFloat) value = b.Bitcast(bits, value);
  if (kind == Kind::kBool) return b.INe(value, shader.Zero(bits));
  return kind == Kind::kFloat ? b.Bitcast(kF32.WithLanes(lanes), value) : value;
}

Value ConstantOf(Shader& shader, Lane lane, Kind kind) {
  return kind == Kind::kBool ? shader.Bool(lane.index != 0) : shader.Constant(TypeOf(kind, 1), lane.index);
}

Value ScalarOf(Builder& b, Value value, uint32_t lane) {
  const Type type = b.shader().TypeOf(value);
  return type.lanes() == 1 ? value : b.Emit(Op::kExtract, type.scalar(), {value}, lane);
}

// Whether the lanes from `first` on start with all of a value, in order.
bool HoldsWhole(const LaneList& lanes, uint32_t first, uint32_t count) {
  if (first + count > lanes.size()) return false;
  for (uint32_t at = 0; at < count; ++at) {
    if (lanes[first + at] != Lane{lanes[first].value, at}) return false;
  }
  return true;
}

// None unless the lanes come from at most two vectors.
Value TryShuffle(Builder& b, const LaneList& lanes) {
  const Shader& shader = b.shader();
  const Value first = lanes[0].value;
  Value second = first;
  Swizzle swizzle;
  for (uint32_t at = 0; at < lanes.size(); ++at) {
    const Lane lane = lanes[at];
    if (lane.IsConstant() || shader.TypeOf(lane.value).lanes() == 1) return {};
    if (second == first) second = lane.value;
    if (lane.value != first && lane.value != second) return {};
    swizzle.Set(at, lane.index + (lane.value == first ? 0 : shader.TypeOf(first).lanes()));
  }
  return b.Shuffle(first, second, swizzle, lanes.size());
}

Value Construct(Builder& b, const LaneList& lanes, Kind kind) {
  Shader& shader = b.shader();
  std::array<Value, kMaxLanes> pieces{};
  uint32_t count = 0;
  bool is_constant = true;
  for (uint32_t at = 0; at < lanes.size(); ++count) {
    const Lane lane = lanes[at];
    is_constant &= lane.IsConstant();
    if (at != 0 && lane == lanes[at - 1] && shader.TypeOf(pieces[count - 1]).lanes() == 1) {
      pieces[count] = pieces[count - 1];
    } else if (lane.IsConstant()) {
      pieces[count] = ConstantOf(shader, lane, kind);
    } else {
      const bool whole = HoldsWhole(lanes, at, shader.TypeOf(lane.value).lanes());
      pieces[count] = Convert(b, whole ? lane.value : ScalarOf(b, lane.value, lane.index), kind);
    }
    at += shader.TypeOf(pieces[count]).lanes();
  }
  const Type type = TypeOf(kind, lanes.size());
  return is_constant ? shader.Composite(type, Values(pieces).first(count))
                     : b.Construct(type, Values(pieces).first(count));
}

Value AssembleDouble(Builder& b, Lane low, Lane high) {
  Shader& shader = b.shader();
  if (low.IsConstant() && high.IsConstant()) return shader.Constant(kF64, low.index | (uint64_t{high.index} << 32));
  if (low.value == high.value && shader.TypeOf(low.value).bits() == 64 && low.index % 2 == 0 &&
      high.index == low.index + 1) {
    return ScalarOf(b, low.value, low.index / 2);
  }
  return b.Bitcast(kF64, Assemble(b, {low, high}, Kind::kInt));
}

Value AssembleDoubles(Builder& b, const LaneList& lanes) {
  if (lanes.size() == 2) return AssembleDouble(b, lanes[0], lanes[1]);
  const Type type = kF64.WithLanes(2);
  if (b.shader().TypeOf(lanes[0].value) == type && HoldsWhole(lanes, 0, 4)) return lanes[0].value;
  const Value first = AssembleDouble(b, lanes[0], lanes[1]);
  return b.Construct(type, first, AssembleDouble(b, lanes[2], lanes[3]));
}

// Has the lanes that are halves of `doubles` name its words instead.
void SplitDoubles(Builder& b, LaneList& lanes, Value doubles) {
  const Value words = b.Bitcast(kI32.WithLanes(2 * b.shader().TypeOf(doubles).lanes()), doubles);
  for (Lane& lane : lanes) {
    if (lane.value == doubles) lane.value = words;
  }
}

}  // namespace

Value Assemble(Builder& b, LaneList lanes, Kind kind) {
  if (kind == Kind::kDouble) return AssembleDoubles(b, lanes);
  Shader& shader = b.shader();
  const Lane first = lanes[0];
  const Type wanted = TypeOf(kind, lanes.size());
  if (shader.TypeOf(first.value) == wanted && HoldsWhole(lanes, 0, lanes.size())) return first.value;

  bool is_one_type = true;
  for (const Lane& lane : lanes) {
    if (shader.TypeOf(lane.value).scalar() == kF64) SplitDoubles(b, lanes, lane.value);
    is_one_type &= !lane.IsConstant() && shader.TypeOf(lane.value).scalar() == shader.TypeOf(lanes[0].value).scalar();
  }
  if (!is_one_type) return lanes.size() == 1 ? ConstantOf(shader, first, kind) : Construct(b, lanes, kind);

  // One cast, after the lanes have been brought together.
  const Type type = shader.TypeOf(lanes[0].value);
  Value value;
  if (lanes.size() == 1) {
    value = ScalarOf(b, lanes[0].value, lanes[0].index);
  } else {
    value = type.lanes() == lanes.size() && HoldsWhole(lanes, 0, lanes.size()) ? lanes[0].value : TryShuffle(b, lanes);
  }
  return Convert(b, value ? value : Construct(b, lanes, KindOf(type)), kind);
}

}  // namespace irpass::dxbc::frontend
