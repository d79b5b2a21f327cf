// Vulkan's points have no size unless the shader gives one, while guests take it from their state.
#include <irpass/passes/alias.h>
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/capabilities.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface_rewrite.h>

#include "lower/examples.h"

namespace irpass {
namespace {

Value SizeOutput(Builder& b, const EntryPoint& entry) {
  return RequireBuiltIn(b, entry.function, Storage::kOutput, BuiltIn::kPointSize, kF32);
}

PassResult PointSize(PassContext& context) {
  const auto stage = LastVertexStage(context.view());
  if (!stage) return stage.error();
  Shader& shader = context.shader();
  const bool replaces = context.argument("replace").integer() != 0;
  // The size is stored first, so the shader's own wins on the paths that have one.
  const Result<std::vector<EntryPoint>> entries = EntryPointsOf(shader, kVertexStages);
  for (const EntryPoint& entry : *entries) {
    Builder b(shader, shader.Next(entry.function));
    const auto size = LoadArgument(b, context.argument("size"));
    if (!size) return size.error();
    const Value pointer = SizeOutput(b, entry);
    if (shader.OperandCount(RootOf(shader, pointer)) == 0) b.Store(pointer, *size);
  }
  if (*stage != Stage::kVertex)
    RequireCapability(shader,
                      *stage == Stage::kGeometry ? Capability::kGeometryPointSize : Capability::kTessellationPointSize);
  const PassResult built = AtFinalOutputs(context, kVertexStages, [&](Builder& b, const EntryPoint& entry) -> Status {
    const auto arguments = LoadArguments(b, context, "size", "min", "max");
    if (!arguments) return arguments.error();
    const auto [size, least, most] = *arguments;
    const Value pointer = SizeOutput(b, entry);
    b.Store(pointer, b.NMin(b.NMax(replaces ? size : b.Load(pointer), least), most));
    return {};
  });
  return built ? PassResult(true) : built;
}

constexpr std::array kParameters = {
    Parameter{.key = "size",
              .type = ParameterType::kFloat,
              .description = "In pixels, where the shader gives none.",
              .default_value = "1",
              .dynamic = true},
    Parameter{.key = "replace", .description = "Use it in place of the shader's own too.", .default_value = "false"},
    Parameter{.key = "min",
              .type = ParameterType::kFloat,
              .description = "The least size.",
              .default_value = "0",
              .dynamic = true},
    Parameter{.key = "max",
              .type = ParameterType::kFloat,
              .description = "The greatest.",
              .default_value = "65536",
              .dynamic = true},
};

}  // namespace

constexpr Pass passes::kPointSize{
    .name = "point-size",
    .summary = "Gives each vertex a PointSize, and clamps it.",
    .details =
        "In a geometry shader a size holds for all later vertices. A vertex shader from DXBC has its own, of 1. For "
        "DXBC output, see `generate-point-quads`.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "size=2,max=64", .shader = kPositionExample},
    .run = PointSize,
};

}  // namespace irpass
