// Vulkan and Direct3D need a control shader, where guests may take the levels from their state.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface_rewrite.h>

#include "lower/examples.h"
#include "lower/interface/generated_stage.h"

namespace irpass {
namespace {

PassResult GenerateTessellationControl(PassContext& context) {
  if (const Status status = CheckArguments(context, {"vertices"}, 1, 32); !status) return status.error();
  const auto vertices = static_cast<uint32_t>(context.argument("vertices").integer());
  const auto stage = GeneratedStage::Replace(context, Stage::kTessellationControl, vertices,
                                             {{ExecutionMode::kOutputVertices, {vertices}}});
  if (!stage) return stage.error();
  Shader& shader = context.shader();
  Builder b(shader, stage->end);
  const Value vertex = LoadBuiltIn(b, stage->function, BuiltIn::kInvocationId);
  stage->Emit(b, [&](const Slot& input) { return b.Load(PointerTo(b, input, vertex)); }, vertex);
  for (const auto& [key, builtin] :
       {std::pair("outer", BuiltIn::kTessLevelOuter), std::pair("inner", BuiltIn::kTessLevelInner)}) {
    const auto levels = LoadArgument(b, context.argument(key));
    if (!levels) return levels.error();
    std::vector<Value> elements(shader.TypeOf(*levels).lanes());
    for (uint32_t lane = 0; lane < elements.size(); ++lane) elements[lane] = b.Extract(*levels, lane);
    const Type type = shader.ArrayType(kF32, shader.TypeOf(*levels).lanes());
    const Value output = RequireBuiltIn(b, stage->function, Storage::kOutput, builtin, type);
    SetAttribute(shader, {.variable = output}, {Decoration::kPatch});
    b.Store(output, b.Construct(type, elements));
  }
  return true;
}

constexpr std::array kParameters = {
    Parameter{.key = "vertices", .type = ParameterType::kInteger, .description = "In a patch.", .default_value = "3"},
    Parameter{.key = "outer",
              .type = ParameterType::kFloat,
              .description = "The outer levels.",
              .default_value = "1",
              .lanes = 4,
              .dynamic = true},
    Parameter{.key = "inner",
              .type = ParameterType::kFloat,
              .description = "The inner levels.",
              .default_value = "1",
              .lanes = 2,
              .dynamic = true},
};

}  // namespace

constexpr Pass passes::kGenerateTessellationControl{
    .name = "generate-tessellation-control",
    .summary = "Replaces a vertex shader by a tessellation control shader that passes its outputs on.",
    .details = "For DXBC, give the domain with `--tessellation`.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "outer=4,inner=2", .shader = kPositionExample},
    .run = GenerateTessellationControl,
};

}  // namespace irpass
