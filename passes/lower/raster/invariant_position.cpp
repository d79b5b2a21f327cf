// Two shaders that compute a position alike must get the same bits, or a second pass over a mesh fights with the first.
// Hosts such as Metal honour Invariant only for arithmetic that is precise, so all that leads to it is marked.
#include <irpass/ir/sources.h>
#include <irpass/passes/alias.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface_uses.h>
#include <irpass/passes/precision.h>

#include <utility>

namespace irpass {
namespace {

// Goes back from stores through operands, parameters, variables, and the conditions under which all those run.
class Causes {
 public:
  Causes(Shader& shader, const Sources& sources)
      : shader_(shader), sources_(sources), notes_(shader), work_(shader.scratch()) {
    Value open;
    Value function;
    for (const Value value : shader.Code()) {
      const Op op = shader.OpOf(value);
      const Value previous = shader.Previous(value);
      // The results of a construct belong to it.
      const bool is_result = op == Op::kParam && !shader.Is(previous, Traits::kOpens);
      const Value parent = is_result ? notes_.Get(previous).parent : open;
      notes_[value].parent = parent;
      if (shader.Is(value, Traits::kOpens)) open = value;
      if (op == Op::kEnd) open = notes_[open].parent;
      if (op == Op::kFunction) function = value;
      if (op == Op::kReturn) Link(function, value);
      if (op == Op::kJump) Link(shader.OpenerOf(shader.Target(value)), value);
      if (op == Op::kStore) Link(RootOf(shader, shader.Operand(value, 0)), value);
    }
  }

  void Add(Value value) {
    if (value && !std::exchange(notes_[value].is_added, true)) work_.push_back(value);
  }

  bool MarkPrecise() {
    bool changed = false;
    while (!work_.empty()) {
      const Value value = work_.back();
      work_.pop_back();
      const bool is_arithmetic =
          shader_.Is(value, Traits::kFloat) && (shader_.OpOf(value) != Op::kSelect || shader_.TypeOf(value).IsFloat());
      changed |= is_arithmetic && !shader_.IsGlobal(value) && MakePrecise(shader_, value);
      AddCausesOf(value);
    }
    return changed;
  }

 private:
  struct Note {
    Value parent;  // the construct round it
    Value link;    // from a variable a list of its stores, and from a construct one of the jumps to it
    bool is_added = false;
  };

  void Link(Value owner, Value item) {
    const Value first = std::exchange(notes_[owner].link, item);
    notes_[item].link = first;
  }

  void AddCausesOf(Value value) {
    const Op op = shader_.OpOf(value);
    Add(notes_[value].parent);
    if (op == Op::kJump || op == Op::kReturn) return;
    for (const Value operand : shader_.Operands(value)) {
      if (shader_.OpOf(operand) != Op::kVariable) Add(operand);
    }
    if (op == Op::kLoad) Add(RootOf(shader_, shader_.Operand(value, 0)));
    if (op == Op::kParam) std::ranges::for_each(sources_.Incoming(value), [&](Value incoming) { Add(incoming); });
    if (op == Op::kStore) return;
    for (Value item = notes_[value].link; item; item = notes_[item].link) Add(item);
  }

  Shader& shader_;
  const Sources& sources_;
  ValueMap<Note> notes_;
  ScratchVector<Value> work_;
};

PassResult InvariantPosition(PassContext& context) {
  using enum Stage;
  constexpr std::array kStages = {kVertex, kTessellationControl, kTessellationEvaluation, kGeometry};
  const auto entries = EntryPointsOf(context.view(), kStages);
  if (!entries) return entries.error();
  Shader& shader = context.shader();
  Causes causes(shader, context.Get<Sources>());
  bool changed = false;
  for (const EntryPoint& entry : *entries) {
    const std::optional<BuiltInPlace> place = FindBuiltIn(shader, entry.function, Storage::kOutput, BuiltIn::kPosition);
    if (!place) continue;
    Slot slot{.variable = place->variable,
              .builtin = BuiltIn::kPosition,
              .is_per_vertex = entry.stage == kTessellationControl};
    if (place->member) slot.path.push_back(*place->member);
    for (const Value user : InterfaceUses(shader, entry.function).Of(slot)) {
      if (shader.OpOf(user) != Op::kLoad) causes.Add(user);
    }
    changed |= SetAttribute(shader, slot, {Decoration::kInvariant});
  }
  return causes.MarkPrecise() || changed;
}

constexpr std::array kPrerequisites = {&passes::kInline, &passes::kPromoteVariables};

constexpr std::string_view kExample = R"(
%in = var input f32x4 @location(0)
%position = var output f32x4 @builtin(position)
entry vertex function {
  %x = load f32x4 %in
  %scaled = fmul f32x4 %x, 0.5
  store %position, %scaled
})";

}  // namespace

constexpr Pass passes::kInvariantPosition{
    .name = "invariant-position",
    .summary = "Marks Position invariant, and all arithmetic that it depends on precise.",
    .details =
        "That includes the conditions of the branches and loops that choose it. Relaxed precision is cleared from it "
        "too.",
    .prerequisites = kPrerequisites,
    .example = {.shader = kExample},
    .run = InvariantPosition,
};

}  // namespace irpass
