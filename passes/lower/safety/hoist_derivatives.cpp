// A derivative is undefined where some lanes of its quad have gone another way, and drivers differ in what they make
// of it. If its operand can be had before the lanes part, it is taken there.
#include <irpass/passes/alias.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/divergence.h>
#include <irpass/passes/image_access.h>

#include <algorithm>

namespace irpass {
namespace {

bool IsDerivative(Op op) { return op >= Op::kDdx && op <= Op::kFwidthCoarse; }

class Hoister {
 public:
  Hoister(Shader& shader, const Divergence& divergence) : shader_(shader), divergence_(divergence), states_(shader) {}

  bool Run() {
    bool changed = false;
    for (const Value value : shader_.Code()) {
      const Op op = shader_.OpOf(value);
      if (shader_.Is(value, Traits::kStructural) && !shader_.Is(value, Traits::kOpens)) {
        if (!IsDivergent(shader_.OpenerOf(value))) anchor_ = shader_.OpenerOf(value);
      } else if (op == Op::kParam) {
        if (IsDivergent(value)) states_[value] = State::kStuck;
      } else if (op == Op::kFunction || !IsDivergent(value)) {
        anchor_ = value;
        if (IsDivergent(shader_.Next(value)) && !shader_.TypeOf(value).IsVoid()) states_[value] = State::kStuck;
      } else if (op == Op::kSample && CanHoist() && states_.Get(shader_.Operand(value, 1)) != State::kStuck) {
        changed = SampleWithGradients(value);
      } else {
        changed |= Classify(value);
      }
    }
    return changed;
  }

 private:
  enum class State : uint8_t { kBeforeAnchor, kMovable, kStuck };

  bool IsDivergent(Value value) const { return divergence_.OfFlow(value) == Spread::kLanes; }

  // Not in a function that is divergent from its start.
  bool CanHoist() const { return shader_.OpOf(anchor_) != Op::kFunction; }

  bool MayRunAnywhere(Value value) const {
    const Op op = shader_.OpOf(value);
    if (op != Op::kLoad) return IsDerivative(op) || !shader_.Is(value, Traits::kEffects);
    Value pointer = shader_.Operand(value, 0);
    for (; shader_.OpOf(pointer) == Op::kAccess; pointer = shader_.Operand(pointer, 0)) {
      for (uint32_t at = 1; at < shader_.OperandCount(pointer); ++at) {
        if (!shader_.IsConstant(shader_.Operand(pointer, at))) return false;
      }
    }
    return shader_.OpOf(pointer) == Op::kVariable && KindOfMemory(shader_, pointer) == MemoryKind::kReadOnly;
  }

  // For an instruction in divergent flow. Returns whether it was hoisted.
  bool Classify(Value value) {
    bool is_movable = CanHoist() && MayRunAnywhere(value);
    for (const Value operand : shader_.Operands(value)) is_movable &= states_.Get(operand) != State::kStuck;
    states_[value] = is_movable ? State::kMovable : State::kStuck;
    if (!is_movable || !IsDerivative(shader_.OpOf(value))) return false;
    // A copy, so that the walk goes on from where the original is.
    Builder b(shader_, value);
    b.SetFlags(shader_.FlagsOf(value));
    const Value copy = b.Emit(shader_.OpOf(value), {shader_.Operand(value, 0)});
    shader_.Replace(value, copy);
    Hoist(copy);
    return true;
  }

  bool SampleWithGradients(Value sample) {
    const Value previous = shader_.Previous(sample);
    Builder b(shader_, sample);
    ImageAccess access(shader_, sample);
    access.MakeGradientsExplicit(b);
    const Value built = access.Build(b);
    shader_.Replace(sample, built);
    for (const Value value : shader_.Range(shader_.Next(previous), shader_.Next(built))) Classify(value);
    return true;
  }

  // Operands first.
  void Hoist(Value root) {
    for (std::vector<Value> stack = {root}; !stack.empty();) {
      const Value value = stack.back();
      const size_t depth = stack.size();
      for (const Value operand : shader_.Operands(value)) {
        if (states_.Get(operand) == State::kMovable) stack.push_back(operand);
      }
      if (stack.size() != depth) continue;
      stack.pop_back();
      if (std::exchange(states_[value], State::kBeforeAnchor) == State::kMovable || value == root)
        shader_.MoveRange(value, shader_.Next(value), anchor_);
    }
  }

  Shader& shader_;
  const Divergence& divergence_;
  ValueMap<State> states_;
  Value anchor_;  // the last instruction in scope that the whole quad reaches
};

PassResult HoistDerivatives(PassContext& context) {
  const auto is_candidate = [&](Op op) { return context.view().MayContain(op); };
  using enum Op;
  if (std::ranges::none_of(std::array{kSample, kDdx, kDdy, kFwidth, kDdxFine, kDdyFine, kFwidthFine, kDdxCoarse,
                                      kDdyCoarse, kFwidthCoarse},
                           is_candidate))
    return false;
  if (PassResult promoted = context.Run(passes::kPromoteVariables); !promoted) return promoted;
  const auto& divergence = context.Get<Divergence>();
  return Hoister(context.shader(), divergence).Run();
}

}  // namespace

constexpr Pass passes::kHoistDerivatives{
    .name = "hoist-derivatives",
    .summary = "Takes derivatives before the branch at which a quad's lanes may part.",
    .details =
        "A sample stays where it is, and is given gradients. The operand must be known by then, or follow from inputs "
        "and uniforms by arithmetic alone; otherwise nothing changes. Direct3D has no depth comparison with gradients.",
    .changes_results = true,
    .example = {.shader = R"(%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry fragment function {
  %x = load f32 %in
  %near = flt bool %x, 0.5
  if %near {
    %slope = ddx f32 %x
    store %out, %slope
  }
})"},
    .run = HoistDerivatives,
};

}  // namespace irpass
