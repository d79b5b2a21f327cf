// Direct3D and consoles choose dual-source blending by state, and take the second colour from target 1. Vulkan wants
// the shader to say so.
//
//   location 0, location 1, location 2  ->  location 0 @blend_src(0), location 0 @blend_src(1)
#include <irpass/passes/builtin.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface.h>
#include <irpass/passes/retype.h>

#include <algorithm>

namespace irpass {
namespace {

// The slots of the first colour and of the second. A colour may be declared in pieces, or not at all.
struct Sources {
  Value function{};
  std::array<std::vector<Slot>, 2> slots{};
  Type type{};  // holds either colour; void if there is neither
};

Result<Sources> FindSources(const Shader& shader, const Interface& outputs, std::vector<Value>& dropped) {
  const auto index_of = [&](const Slot& slot) { return shader.Find(slot.variable, Decoration::kIndex).value_or(0); };
  const bool already_dual = std::ranges::any_of(outputs.slots, index_of);
  Sources sources{.function = outputs.function};
  const Slot* first = nullptr;
  for (const Slot& slot : outputs.slots) {
    if (slot.location > (already_dual ? 0U : 1U)) {
      dropped.push_back(slot.variable);
      continue;
    }
    if (first == nullptr) {
      first = &slot;
      sources.type = slot.type;
    }
    if (slot.type.scalar_kind() != first->type.scalar_kind()) {
      return Error{"type mismatch: " + DescribeSlot(shader, *first) + " cannot be blended with " +
                   DescribeSlot(shader, slot)};
    }
    if (slot.type.bits() > 32 || slot.component > kMaxLanes - slot.type.lanes()) {
      return Error{DescribeSlot(shader, slot) + " does not fit a colour"};
    }
    sources.type = sources.type.WithBits(std::max(sources.type.bits(), slot.type.bits()))
                       .WithLanes(std::max(sources.type.lanes(), slot.component + slot.type.lanes()));
    sources.slots[slot.location == 1 || index_of(slot) != 0 ? 1 : 0].push_back(slot);
  }
  return sources;
}

// Whether the colours can stay in the variables that they have.
bool AreWholeVariables(const Sources& sources) {
  return std::ranges::all_of(sources.slots, [&](const std::vector<Slot>& slots) {
    return slots.empty() || (slots.size() == 1 && slots[0].path.empty() && slots[0].type == sources.type);
  });
}

// Components that no slot declares are zero.
Value GatherColour(Builder& b, std::span<const Slot> slots, Type type) {
  Value colour = b.shader().Zero(type.Signless());
  for (const Slot& slot : slots) {
    const uint32_t lanes = slot.type.lanes();
    const Value piece = ConvertWidth(b, b.Load(PointerTo(b, slot)), type.WithLanes(lanes));
    if (lanes == type.lanes()) return piece;
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      colour = b.Insert(colour, lanes == 1 ? piece : b.Extract(piece, lane), slot.component + lane);
    }
  }
  return colour;
}

Value CopyToNewOutput(Shader& shader, const Sources& sources, std::span<const Slot> slots) {
  const Value output = slots.empty() ? DeclareAtLocation(shader, sources.function, Storage::kOutput, sources.type, 0)
                                     : DeclareInPlaceOf(shader, sources.function, slots[0], sources.type);
  for (const Value point : FinalOutputPoints(shader, Stage::kFragment, sources.function)) {
    Builder b(shader, point);
    b.Store(output, GatherColour(b, slots, sources.type));
  }
  return output;
}

bool Label(Shader& shader, Value output, uint32_t index) {
  if (shader.Find(output, Decoration::kIndex) == index) return false;
  const AttributeList located = shader.With(shader.AttributesOf(output), {Decoration::kLocation, 0});
  shader.SetAttributes(output, shader.With(located, {Decoration::kIndex, index}));
  return true;
}

PassResult DualSourceBlend(PassContext& context) {
  Shader& shader = context.shader();
  const Result<std::vector<Interface>> interfaces = FindInterfaces(shader, Stage::kFragment, Storage::kOutput);
  if (!interfaces) return interfaces.error();
  std::vector<Value> declared;
  std::vector<Value> retired;
  std::vector<Sources> entries;
  for (const Interface& outputs : *interfaces) {
    Result<Sources> sources = FindSources(shader, outputs, retired);
    if (!sources) return sources.error();
    if (!sources->type.IsVoid()) entries.push_back(std::move(*sources));
    std::ranges::transform(outputs.slots, std::back_inserter(declared), &Slot::variable);
  }
  if (const Status isolated = Isolate(context, Stage::kFragment, declared); !isolated) return isolated.error();
  // One choice for all entry points, because they may share outputs.
  const bool in_place = std::ranges::all_of(entries, AreWholeVariables);
  bool changed = false;
  for (const Sources& sources : entries) {
    for (const uint32_t index : {0U, 1U}) {
      const std::vector<Slot>& slots = sources.slots[index];
      const bool stays = in_place && !slots.empty();
      changed |= Label(shader, stays ? slots[0].variable : CopyToNewOutput(shader, sources, slots), index);
      if (!stays) std::ranges::transform(slots, std::back_inserter(retired), &Slot::variable);
    }
  }
  MakePrivate(shader, retired);
  return changed || !retired.empty();
}

constexpr std::string_view kExample = R"(
%colour = var output f32x4 @location(0)
%factor = var output f32x4 @location(1)
entry fragment function {
  store %colour, 1.0
  store %factor, 0.5
})";

}  // namespace

constexpr Pass passes::kDualSourceBlend{
    .name = "dual-source-blend",
    .summary = "Makes the fragment output at location 1 the second colour of location 0.",
    .details =
        "Outputs at higher locations are dropped. The two colours get one type, wide enough for both, and a colour or "
        "component that the shader does not declare is zero.",
    .changes_results = true,
    .example = {.shader = kExample},
    .run = DualSourceBlend,
};

}  // namespace irpass
