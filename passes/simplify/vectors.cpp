// Follows each lane of a vector back to where it was computed, and builds the vector from there in one instruction.
#include "composites.h"

#include <algorithm>

namespace irpass {
namespace {

// A lane may be at hand as a scalar, as a lane of a vector, or both. It is undefined if it is neither.
struct Lane {
  bool IsUndefined() const { return !scalar && !vector; }
  bool Is(Value source, uint32_t at) const { return IsUndefined() || (vector == source && index == at); }

  Value scalar{};
  Value vector{};
  uint32_t index = 0;
};

using Lanes = std::span<const Lane>;

bool MovesLanes(Op op) { return op == Op::kConstruct || op == Op::kInsert || op == Op::kShuffle; }

Lane LaneOfScalar(const Shader& shader, Value scalar) {
  if (shader.OpOf(scalar) == Op::kUndef) return {};
  if (shader.OpOf(scalar) != Op::kExtract || !shader.TypeOf(shader.Operand(scalar, 0)).IsVector()) return {scalar};
  return {scalar, shader.Operand(scalar, 0), shader.ImmediateOf(scalar)};
}

Lane TraceLane(const Shader& shader, Value vector, uint32_t index) {
  constexpr uint32_t kMaxSteps = 16;
  for (uint32_t step = 0; step < kMaxSteps; ++step) {
    const Shader::OperandRange operands = shader.Operands(vector);
    uint32_t at = 0;
    switch (shader.OpOf(vector)) {
      case Op::kUndef:
        return {};
      case Op::kInsert:
        if (shader.ImmediateOf(vector) == index) return LaneOfScalar(shader, operands[1]);
        break;
      case Op::kShuffle:
        index = Swizzle(shader.ImmediateOf(vector))[index];
        [[fallthrough]];
      case Op::kComposite:
      case Op::kConstruct:
        for (; index >= shader.TypeOf(operands[at]).lanes(); ++at) index -= shader.TypeOf(operands[at]).lanes();
        if (shader.TypeOf(operands[at]).IsScalar()) return LaneOfScalar(shader, operands[at]);
        break;
      default:
        return {{}, vector, index};
    }
    vector = operands[at];
  }
  return {{}, vector, index};
}

Value SimplifyExtract(Builder& b, Value value) {
  Shader& shader = b.shader();
  const Value vector = shader.Operand(value, 0);
  const Lane lane = TraceLane(shader, vector, shader.ImmediateOf(value));
  if (lane.scalar) return lane.scalar;
  if (lane.IsUndefined()) return shader.Undef(shader.TypeOf(value));
  return lane.vector != vector ? b.Extract(lane.vector, lane.index) : Value();
}

// The constant lanes, with zero in the others.
Value ConstantLanes(Shader& shader, Type type, Lanes lanes) {
  std::array<Value, kMaxLanes> elements;
  for (size_t at = 0; at < lanes.size(); ++at) {
    elements[at] = shader.IsConstant(lanes[at].scalar) ? lanes[at].scalar : shader.Zero(type.scalar());
  }
  return shader.Composite(type, Values(elements).first(lanes.size()));
}

// A replacement, or the instruction as it stands, which is then left alone.
struct Plan {
  Op op{};
  uint32_t count = 0;
  std::array<Value, kMaxLanes> operands{};
  uint32_t immediate = 0;
};

std::optional<Plan> PlanShuffle(Shader& shader, Type type, Lanes lanes) {
  Plan plan{Op::kShuffle};
  bool has_constant = false;
  for (const Lane& lane : lanes) {
    if (lane.scalar && !lane.vector && !shader.IsConstant(lane.scalar)) return std::nullopt;
    has_constant |= lane.scalar && !lane.vector;
    if (lane.vector && std::ranges::count(plan.operands, lane.vector) == 0) plan.operands[plan.count++] = lane.vector;
  }
  if (plan.count + (has_constant ? 1 : 0) > 2) return std::nullopt;
  if (plan.count == 1) plan.operands[1] = has_constant ? ConstantLanes(shader, type, lanes) : plan.operands[0];
  plan.count = 2;
  const uint32_t second = shader.TypeOf(plan.operands[0]).lanes();
  Swizzle swizzle;
  for (uint32_t at = 0; at < lanes.size(); ++at) {
    const Lane& lane = lanes[at];
    if (lane.vector) swizzle.Set(at, lane.index + (lane.vector == plan.operands[0] ? 0 : second));
    if (lane.scalar && !lane.vector) swizzle.Set(at, second + at);
  }
  plan.immediate = swizzle.immediate();
  return plan;
}

// From the scalars and whole vectors that are at hand.
std::optional<Plan> PlanConstruct(Shader& shader, Type type, Lanes lanes) {
  Plan plan{Op::kConstruct};
  for (uint32_t at = 0; at < lanes.size();) {
    const Lane& lane = lanes[at];
    const uint32_t width = lane.vector ? shader.TypeOf(lane.vector).lanes() : 0;
    bool is_whole = width != 0 && at + width <= lanes.size();
    for (uint32_t next = 0; is_whole && next < width; ++next) is_whole = lanes[at + next].Is(lane.vector, next);
    if (!is_whole && lane.vector && !lane.scalar) return std::nullopt;
    const Value part = is_whole ? lane.vector : lane.scalar;
    plan.operands[plan.count++] = part ? part : shader.Undef(type.scalar());
    at += is_whole ? width : 1;
  }
  return plan;
}

// A vector of the same type with only one lane changed.
std::optional<Plan> PlanInsert(const Shader& shader, Type type, Lanes lanes) {
  for (uint32_t changed = 0; changed < lanes.size() && lanes.size() > 2; ++changed) {
    const Value source = lanes[changed == 0 ? 1 : 0].vector;
    bool fits = source && lanes[changed].scalar && shader.TypeOf(source) == type;
    for (uint32_t at = 0; fits && at < lanes.size(); ++at) fits = at == changed || lanes[at].Is(source, at);
    if (fits) return Plan{Op::kInsert, 2, {source, lanes[changed].scalar}, changed};
  }
  return std::nullopt;
}

// Whether building it another way could make an operand unnecessary.
bool HasIntermediate(const Shader& shader, Value value) {
  for (const Value operand : shader.Operands(value)) {
    const Op op = shader.OpOf(operand);
    if (MovesLanes(op) || (op == Op::kUndef && shader.TypeOf(operand).IsVector()) ||
        LaneOfScalar(shader, operand).vector)
      return true;
  }
  return false;
}

bool IsAlready(const Shader& shader, Value value, const Plan& plan) {
  if (shader.OpOf(value) != plan.op || shader.OperandCount(value) != plan.count) return false;
  for (uint32_t index = 0; index < plan.count; ++index) {
    if (shader.Operand(value, index) != plan.operands[index]) return false;
  }
  return shader.ImmediateOf(value) == plan.immediate;
}

}  // namespace

Value SimplifyVector(Builder& b, Value value) {
  Shader& shader = b.shader();
  if (shader.OpOf(value) == Op::kExtract) return SimplifyExtract(b, value);
  const Type type = shader.TypeOf(value);
  std::array<Lane, kMaxLanes> traced;
  Value source;
  for (uint32_t at = 0; at < type.lanes(); ++at) {
    traced[at] = TraceLane(shader, value, at);
    if (traced[at].vector) source = traced[at].vector;
  }
  const Lanes lanes = Lanes(traced).first(type.lanes());

  if (std::ranges::all_of(lanes, &Lane::IsUndefined)) return shader.Undef(type);
  if (std::ranges::all_of(lanes,
                          [&](const Lane& lane) { return lane.IsUndefined() || shader.IsConstant(lane.scalar); })) {
    return ConstantLanes(shader, type, lanes);
  }
  bool is_identity = shader.TypeOf(source) == type;
  for (uint32_t at = 0; is_identity && at < lanes.size(); ++at) is_identity = lanes[at].Is(source, at);
  if (is_identity) return source;

  const bool overwrites_constant = shader.OpOf(value) == Op::kInsert && shader.IsConstant(shader.Operand(value, 0));
  if (!overwrites_constant && !HasIntermediate(shader, value)) return {};
  std::optional<Plan> plan = source ? PlanShuffle(shader, type, lanes) : std::nullopt;
  if (!plan) plan = PlanInsert(shader, type, lanes);
  if (!plan) plan = PlanConstruct(shader, type, lanes);
  if (!plan || IsAlready(shader, value, *plan)) return {};
  return b.Emit(plan->op, type, Values(plan->operands).first(plan->count), plan->immediate);
}

}  // namespace irpass
