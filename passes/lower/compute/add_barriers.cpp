// A guest whose threads run in lockstep needs no barrier between a write to workgroup memory and a neighbour's read.
#include <irpass/ir/control_flow.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/divergence.h>
#include <irpass/passes/workgroup.h>

namespace irpass {
namespace {

enum class Touch : uint8_t { kNone = 0, kRead = 1, kWrite = 2, kAtomic = 4 };

}  // namespace

template <>
inline constexpr bool kIsBitmask<Touch> = true;

namespace {

// Reads may follow reads, and atomics atomics.
bool Conflict(Touch before, Touch now) {
  const Touch both = before | now;
  return before != Touch::kNone && now != Touch::kNone && both != Touch::kRead && both != Touch::kAtomic;
}

Touch TouchOf(const Shader& shader, Value value) {
  const Op op = shader.OpOf(value);
  if (op != Op::kLoad && op != Op::kStore && !shader.Is(value, Traits::kIsAtomic)) return Touch::kNone;
  if (shader.StorageOf(shader.Operand(value, 0)) != Storage::kWorkgroup) return Touch::kNone;
  if (op == Op::kLoad) return Touch::kRead;
  return op == Op::kStore ? Touch::kWrite : Touch::kAtomic;
}

class BarrierPlacer {
 public:
  BarrierPlacer(Shader& shader, const Divergence& divergence, Scope scope)
      : shader_(shader), divergence_(divergence), scope_(scope), touches_(shader), arriving_(shader) {}

  bool Run() {
    Survey();
    return ForEachInstruction(shader_, [&](Builder& b, Value value) {
      const bool can_wait = CanWait(value);
      // Where threads go different ways, the last place for a barrier is before they do.
      const bool is_step = !shader_.Is(value, Traits::kOpens) || !CanWait(FirstInside(value));
      const bool waits = can_wait && is_step && Conflict(pending_, touches_.Get(value));
      if (waits) WorkgroupBarrier(b, scope_);
      if (waits || IsBarrier(value)) pending_ = Touch::kNone;
      Follow(value);
      return waits;
    });
  }

 private:
  // A construct touches what anything in it does.
  void Survey() {
    std::vector<Value> open;
    for (const Value value : shader_.Code()) {
      Touch touch = touches_[value] = TouchOf(shader_, value);
      if (shader_.Is(value, Traits::kOpens)) open.push_back(value);
      if (shader_.OpOf(value) == Op::kEnd) {
        touch = touches_.Get(open.back());
        open.pop_back();
      }
      if (!open.empty()) touches_[open.back()] |= touch;
    }
  }

  // A switch's first case is a marker, and so has no flow of its own.
  Value FirstInside(Value opener) const {
    return FirstAfter(shader_, shader_.OpOf(opener) == Op::kSwitch ? shader_.NextMarker(opener) : opener);
  }

  bool CanWait(Value value) const {
    return scope_ == Scope::kSubgroup || divergence_.OfFlow(value) < Spread::kSubgroups;
  }

  bool IsBarrier(Value value) const {
    constexpr uint64_t kWorkgroupMemory = 0x100;
    if (shader_.OpOf(value) != Op::kControlBarrier) return false;
    const auto number = [&](uint32_t at) { return shader_.SplatBits(shader_.Operand(value, at)).value_or(0); };
    return (number(0) == Raw(scope_) || number(0) == Raw(Scope::kWorkgroup)) && (number(2) & kWorkgroupMemory) != 0;
  }

  void Follow(Value value) {
    const Op op = shader_.OpOf(value);
    if (op == Op::kFunction) pending_ = Touch::kNone;
    if (op == Op::kJump) arriving_[shader_.Target(value)] |= pending_;
    if (shader_.Is(value, Traits::kOpens)) {
      arriving_[value] = pending_;
      // What the round before may have left.
      if (op == Op::kLoop) pending_ |= touches_.Get(value);
    } else if (shader_.Is(value, Traits::kStructural)) {
      pending_ = arriving_.Get(value) | (op == Op::kEnd ? Touch::kNone : arriving_.Get(shader_.OpenerOf(value)));
    } else {
      pending_ |= touches_.Get(value);
    }
  }

  Shader& shader_;
  const Divergence& divergence_;
  Scope scope_;
  ValueMap<Touch> touches_;
  ValueMap<Touch> arriving_;      // at a marker
  Touch pending_ = Touch::kNone;  // since the last barrier
};

PassResult AddBarriers(PassContext& context) {
  const Shader& view = context.view();
  bool has_shared_memory = false;
  for (const Value global : view.Globals())
    has_shared_memory |= view.OpOf(global) == Op::kVariable && view.StorageOf(global) == Storage::kWorkgroup;
  if (!has_shared_memory) return false;
  if (PassResult promoted = context.Run(passes::kPromoteVariables); !promoted) return promoted;
  const Scope scope = context.argument("scope").integer() == 0 ? Scope::kWorkgroup : Scope::kSubgroup;
  const auto& divergence = context.Get<Divergence>();
  return BarrierPlacer(context.shader(), divergence, scope).Run();
}

constexpr auto kScopes = std::to_array<std::string_view>({"workgroup", "subgroup"});
constexpr std::array kParameters = {
    Parameter{.key = "scope",
              .type = ParameterType::kChoice,
              .description = "Who waits. A subgroup is enough if the host's is as wide as the guest's.",
              .default_value = "workgroup",
              .choices = kScopes},
};

}  // namespace

constexpr Pass passes::kAddBarriers{
    .name = "add-barriers",
    .summary = "Puts a barrier between accesses to workgroup memory that could race.",
    .details =
        "A workgroup can wait only where all its threads do, so a divergent branch gets barriers round it and none "
        "inside, and what follows a divergent return gets none. A subgroup can wait anywhere.",
    .parameters = kParameters,
    .example = {.shader = R"(%cell = var workgroup i32
entry compute local_size(64, 1, 1) function {
  store %cell, 1
  %x = load i32 %cell
})"},
    .run = AddBarriers,
};

}  // namespace irpass
