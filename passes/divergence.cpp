// Spreads only grow, so walks are repeated until nothing that an earlier point depends on has changed.
#include <irpass/passes/divergence.h>

#include <irpass/passes/alias.h>

#include <algorithm>

namespace irpass {
namespace {

Spread SpreadOfInput(const Shader& shader, Value variable) {
  const std::optional<uint32_t> builtin = shader.Find(variable, Decoration::kBuiltIn);
  if (!builtin) {
    const bool only_fragments = std::ranges::all_of(
        shader.entry_points(), [](const EntryPoint& entry) { return entry.stage == Stage::kFragment; });
    return only_fragments && shader.Find(variable, Decoration::kFlat) ? Spread::kQuads : Spread::kLanes;
  }
  // clang-format off
  switch (static_cast<BuiltIn>(*builtin)) {
    using enum BuiltIn;
    case kNumWorkgroups: case kWorkgroupSize: case kNumSubgroups: case kBaseVertex: case kBaseInstance:
    case kPatchVertices: return Spread::kNone;
    case kWorkgroupId: return Spread::kWorkgroups;
    case kSubgroupId: case kSubgroupSize: return Spread::kSubgroups;
    case kFrontFacing: return Spread::kQuads;
    default: return Spread::kLanes;
  }
  // clang-format on
}

bool IsSameInSubgroup(SpirvOpcode opcode) {
  constexpr auto kOpcodes = std::to_array<std::string_view>({"GroupNonUniformAll", "GroupNonUniformAny",
                                                             "GroupNonUniformAllEqual", "GroupNonUniformBroadcast",
                                                             "GroupNonUniformBroadcastFirst", "GroupNonUniformBallot"});
  return std::ranges::count(kOpcodes, NameOf(opcode)) != 0;
}

}  // namespace

class Divergence::Walk {
 public:
  Walk(const Shader& shader, std::vector<Facts>& facts) : shader_(shader), facts_(facts) {}

  // Returns whether another is needed.
  bool Run() {
    is_stale_ = false;
    for (const Value global : shader_.Globals()) Of(global).value = Compute(global);
    for (const Value value : shader_.Code()) Visit(value);
    return is_stale_;
  }

 private:
  struct Frame {
    Value opener;
    Spread outer;  // the flow on entry
    Spread own;    // what its condition, and the exits taken so far, add to that
  };

  Facts& Of(Value value) { return facts_[value.index()]; }

  // For facts that code before the current point may have read.
  void Raise(Spread& spread, Spread to) {
    is_stale_ |= to > spread;
    spread = std::max(spread, to);
  }

  void Visit(Value value) {
    const Op op = shader_.OpOf(value);
    if (op == Op::kEnd) frames_.pop_back();
    if (op == Op::kFunction) {
      frames_.push_back({value, Of(value).flow, Spread::kNone});
      return;
    }
    if (frames_.empty()) return;
    const Spread flow = Of(value).flow = std::max(frames_.back().outer, frames_.back().own);
    if (shader_.Is(value, Traits::kOpens)) {
      frames_.push_back({value, flow, std::max(OfOperands(value), Of(value).exits)});
    } else if (op == Op::kJump) {
      Jump(value);
    } else if (op == Op::kCall) {
      Call(value);
    } else if (op == Op::kReturn) {
      Raise(Of(frames_[0].opener).value, std::max(Leave(0, Spread::kNone), OfOperands(value)));
    } else if (shader_.Is(value, Traits::kTerminator) && op != Op::kUnreachable) {
      Raise(Of(frames_[0].opener).exits, Leave(0, Spread::kNone));
    } else {
      Of(value).value = std::max(Of(value).value, Compute(value));
    }
  }

  Spread OfOperands(Value value) {
    Spread spread = Spread::kNone;
    for (const Value operand : shader_.Operands(value)) spread = std::max(spread, Of(operand).value);
    return spread;
  }

  Spread Compute(Value value) {
    switch (shader_.OpOf(value)) {
      case Op::kVariable:
        if (shader_.StorageOf(value) == Storage::kInput) return SpreadOfInput(shader_, value);
        return Spread::kNone;
      case Op::kLoad:
        return IsUnchanging(RootOf(shader_, shader_.Operand(value, 0))) ? OfOperands(value) : Spread::kLanes;
      case Op::kForeign:
        return IsSameInSubgroup(shader_.ImmediateOf<ForeignOp>(value).opcode) ? Spread::kSubgroups : Spread::kLanes;
      case Op::kCustom:
        return Spread::kLanes;
      default:
        return shader_.Is(value, Traits::kReads) ? Spread::kLanes : OfOperands(value);
    }
  }

  bool IsUnchanging(Value root) const { return KindOfMemory(shader_, root) == MemoryKind::kReadOnly; }

  // Some invocations go to the construct at that depth, so the rest of it runs without them. Returns which.
  Spread Leave(size_t depth, Spread spread) {
    for (size_t at = frames_.size(); at-- > depth;) {
      Frame& frame = frames_[at];
      spread = frame.own = std::max(frame.own, spread);
      if (at != depth && shader_.OpOf(frame.opener) == Op::kLoop) Raise(Of(frame.opener).exits, spread);
    }
    return spread;
  }

  void Jump(Value jump) {
    const Value label = shader_.Target(jump);
    const Value opener = shader_.OpenerOf(label);
    size_t depth = frames_.size() - 1;
    while (frames_[depth].opener != opener) --depth;
    const Spread taken = Leave(depth, Spread::kNone);
    const bool repeats = label == opener;
    if (!repeats && shader_.OpOf(opener) == Op::kLoop) Raise(Of(opener).exits, taken);
    uint32_t index = 0;
    for (const Value param : shader_.Params(label)) {
      const Spread spread = std::max({Of(param).value, taken, Of(shader_.Operand(jump, index++)).value});
      is_stale_ |= repeats && spread != Of(param).value;
      Of(param).value = spread;
    }
  }

  void Call(Value call) {
    const Value function = shader_.Operand(call, 0);
    Raise(Of(function).flow, Of(call).flow);
    uint32_t index = 1;
    for (const Value param : shader_.Params(function)) Raise(Of(param).value, Of(shader_.Operand(call, index++)).value);
    Of(call).value = Of(function).value;
    if (Of(function).exits != Spread::kNone) Raise(Of(frames_[0].opener).exits, Leave(0, Of(function).exits));
  }

  const Shader& shader_;
  std::vector<Facts>& facts_;
  std::vector<Frame> frames_;
  bool is_stale_ = false;
};

Divergence::Divergence(const Shader& shader) : facts_(shader.value_count()) {
  // Real shaders need a few. A chain that needs more would make the cost quadratic.
  constexpr int kMaxWalks = 32;
  Walk walk(shader, facts_);
  for (int count = 0; count < kMaxWalks; ++count) {
    if (!walk.Run()) return;
  }
  for (const Value value : shader.Code()) facts_[value.index()] = {Spread::kLanes, Spread::kLanes, Spread::kLanes};
}

}  // namespace irpass
