// For the built-ins that a generated stage gives or takes.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/capabilities.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface_rewrite.h>

namespace irpass {
namespace {

struct Movable {
  std::string_view key;
  BuiltIn builtin;
};
constexpr auto kMovables = std::to_array<Movable>({{"layer", BuiltIn::kLayer},
                                                   {"viewport", BuiltIn::kViewportIndex},
                                                   {"point-size", BuiltIn::kPointSize},
                                                   {"point-coord", BuiltIn::kPointCoord}});

PassResult BuiltinsToVaryings(PassContext& context) {
  if (const Status status = CheckArguments(context, {"layer", "viewport", "point-size", "point-coord"}, -1, 255);
      !status)
    return status.error();
  Shader& shader = context.shader();
  const auto location_of = [&](const Slot& slot) -> int64_t {
    for (const Movable& movable : kMovables) {
      if (slot.builtin == movable.builtin) return context.argument(movable.key).integer();
    }
    return -1;
  };
  const auto declare = [&](Value function, Storage storage, const Slot& slot) {
    return RequireAtLocation(shader, function, storage, slot.type, static_cast<uint32_t>(location_of(slot)));
  };
  const bool is_fragment = context.argument("point-coord").integer() >= 0;
  const auto stage = is_fragment ? Stage::kFragment : LastVertexStage(shader);
  if (!stage) return stage.error();
  std::vector<int64_t> given;
  for (const PassArgument& argument : context.arguments()) {
    if (argument.integer() < 0) continue;
    if (is_fragment && argument.key() != "point-coord")
      return Error{"`point-coord` is for a fragment shader, and the others for the stage before"};
    if (std::ranges::count(given, argument.integer()) != 0) return Error{"two built-ins have one location"};
    given.push_back(argument.integer());
    if (const Status status = CheckLocationsAreFree(shader, *stage, is_fragment ? Storage::kInput : Storage::kOutput,
                                                    static_cast<uint32_t>(argument.integer()));
        !status)
      return status.error();
  }
  const auto moves = [&](const Slot& slot) { return location_of(slot) >= 0; };
  if (is_fragment) {
    return RewriteInputs(context, *stage, moves, [&](Builder& b, const Interface& inputs, const Slot& slot) {
      return b.Load(declare(inputs.function, Storage::kInput, slot));
    });
  }
  const auto store = [&](Builder& b, const Interface& outputs) {
    for (const Slot& slot : outputs.slots) {
      const Value output = declare(outputs.function, Storage::kOutput, slot);
      b.Store(output, b.Load(PointerTo(b, slot)));
    }
    return Status();
  };
  auto moved = RewriteOutputs(context, *stage, moves, store);
  if (!moved) return moved.error();
  const auto picks_layer = [&](Value variable) {
    const std::optional<uint32_t> builtin = shader.Find(variable, Decoration::kBuiltIn);
    return builtin == Raw(BuiltIn::kLayer) || builtin == Raw(BuiltIn::kViewportIndex);
  };
  const auto is_needed = [&](const EntryPoint& entry) { return std::ranges::any_of(entry.variables, picks_layer); };
  if (*moved && std::ranges::none_of(shader.entry_points(), is_needed))
    DropCapability(shader, Capability::kShaderViewportIndexLayerEXT, "SPV_EXT_shader_viewport_index_layer");
  return moved;
}

constexpr std::array kParameters = {
    Parameter{
        .key = "layer", .type = ParameterType::kInteger, .description = "For the output Layer.", .default_value = "-1"},
    Parameter{.key = "viewport",
              .type = ParameterType::kInteger,
              .description = "For the output ViewportIndex.",
              .default_value = "-1"},
    Parameter{.key = "point-size",
              .type = ParameterType::kInteger,
              .description = "For the output PointSize.",
              .default_value = "-1"},
    Parameter{.key = "point-coord",
              .type = ParameterType::kInteger,
              .description = "For a fragment shader's input PointCoord.",
              .default_value = "-1"},
};

constexpr std::string_view kExample = R"(
%size = var output f32 @builtin(point_size)
entry vertex function {
  store %size, 4.0
})";

}  // namespace

constexpr Pass passes::kBuiltinsToVaryings{
    .name = "builtins-to-varyings",
    .summary = "Moves built-ins to locations, for a generated stage.",
    .details = "Each argument is a free location, or -1 to leave the built-in as it is.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "point-size=14", .shader = kExample},
    .run = BuiltinsToVaryings,
};

}  // namespace irpass
