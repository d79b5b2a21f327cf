// For stages, or targets, that are not numbered alike.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface_rewrite.h>

#include <set>

#include "lower/examples.h"

namespace irpass {
namespace {

// Where a variable starts, or a member of its block that has a location of its own.
struct Start {
  const Slot* slot;
  uint32_t to;
};

Status PlanMoves(PassContext& context, const Interface& declared, std::vector<Start>& moves) {
  const Shader& shader = context.view();
  std::set<std::array<uint32_t, 4>> taken;
  const Slot* first = nullptr;
  uint32_t distance = 0;
  for (const Slot& slot : declared.slots) {
    if (first == nullptr || !SharesAttributes(shader, *first, slot)) first = &slot;
    const PassArgument* argument = NumberedArgument(context, slot.location);
    const uint32_t to = argument != nullptr
                            ? static_cast<uint32_t>(argument->integer())
                            : slot.location + static_cast<uint32_t>(context.argument("shift").integer());
    if (first == &slot) distance = to - slot.location;
    if (argument != nullptr && to != slot.location + distance)
      return Error{DescribeSlot(shader, slot) + " can move only with the rest of its variable"};
    const uint32_t source = shader.Find(slot.attributes, Decoration::kIndex).value_or(0);
    if (source != 0 && distance != 0) return Error{"the second blend source must stay at location 0"};
    for (uint32_t word = 0; word < slot.type.lanes() * std::max(slot.type.bits() / 32, 1U); ++word) {
      const uint32_t component = slot.component + word;
      const uint32_t is_patch = shader.Find(slot.attributes, Decoration::kPatch) ? 1 : 0;
      if (!taken.insert({slot.location + distance + (component / 4), component % 4, source, is_patch}).second)
        return Error{DescribeSlot(shader, slot) + " would overlap another"};
    }
    if (first == &slot) moves.push_back({&slot, slot.location + distance});
  }
  return {};
}

PassResult RemapLocations(PassContext& context) {
  if (const Status status = CheckArguments(context, {Parameter::kNumbered, "shift"}, 0, 255); !status)
    return status.error();
  Shader& shader = context.shader();
  if (shader.entry_points().size() != 1) return Error{"needs one entry point: choose it with `keep-entry-point`"};
  const Stage stage = shader.entry_points()[0].stage;
  if (Raw(stage) > Raw(Stage::kFragment))
    return Error{"a " + std::string(NameOf(stage)) + " shader's locations cannot be moved"};
  const auto interfaces =
      FindInterfaces(shader, stage, context.argument("of").integer() == 0 ? Storage::kInput : Storage::kOutput);
  if (!interfaces) return interfaces.error();
  std::vector<Start> moves;
  if (const Status status = PlanMoves(context, interfaces->front(), moves); !status) return status.error();
  if (std::ranges::all_of(moves, [](Start start) { return start.to == start.slot->location; })) return false;
  const auto block_of = [&](Value variable) {
    const Type type = shader.PointeeOf(variable);
    return IsPerVertex(shader, stage, variable) ? shader.ElementType(type, 0) : type;
  };
  for (const Start& start : moves) {
    const Value variable = start.slot->variable;
    const auto has_same_block = [&](Value other) {
      return other != variable && shader.OpOf(other) == Op::kVariable && block_of(other) == block_of(variable);
    };
    if (shader.KindOf(block_of(variable)) == TypeKind::kStruct &&
        shader.Find(shader.Describe(block_of(variable)).attributes, Decoration::kBlock) &&
        std::ranges::any_of(shader.entry_points()[0].variables, has_same_block)) {
      return Error{DescribeSlot(shader, *start.slot) + " is in a block whose type another variable has too"};
    }
    RemoveAttribute(shader, *start.slot, Decoration::kLocation);
    SetAttribute(shader, *start.slot, {Decoration::kLocation, start.to});
  }
  return true;
}

constexpr auto kSides = std::to_array<std::string_view>({"inputs", "outputs"});

constexpr std::array kParameters = {
    Parameter{.key = "of", .type = ParameterType::kChoice, .description = "Which.", .choices = kSides},
    Parameter{.key = Parameter::kNumbered, .type = ParameterType::kInteger, .description = "Where location N goes."},
    Parameter{.key = "shift",
              .type = ParameterType::kInteger,
              .description = "Added to the locations that are not named.",
              .default_value = "0"},
};

}  // namespace

constexpr Pass passes::kRemapLocations{
    .name = "remap-locations",
    .summary = "Moves inputs or outputs to other locations.",
    .details =
        "All move at once, so two may swap. An array or a matrix moves whole, with its first location. For DXBC input "
        "a location is a register, and its semantic stays with the register.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "of=outputs,0=1,1=0", .shader = kColourExample},
    .run = RemapLocations,
};

}  // namespace irpass
