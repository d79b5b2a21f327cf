// For a host whose vertex shaders cannot choose a layer, and for quads, which no host draws.
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface_rewrite.h>

#include "lower/examples.h"
#include "lower/interface/generated_stage.h"

namespace irpass {
namespace {

PassResult GenerateGeometry(PassContext& context) {
  using enum ExecutionMode;
  constexpr std::array kInputs = {kInputPoints, kInputLines, kTriangles, kInputLinesAdjacency};
  constexpr std::array kOutputs = {kOutputPoints, kOutputLineStrip, kOutputTriangleStrip, kOutputTriangleStrip};
  const auto last = static_cast<uint32_t>(context.argument("primitive").integer());
  const auto stage =
      GeneratedStage::Replace(context, Stage::kGeometry, last + 1,
                              {{kInputs[last]}, {kInvocations, {1}}, {kOutputs[last]}, {kOutputVertices, {last + 1}}});
  if (!stage) return stage.error();
  Shader& shader = context.shader();
  Builder b(shader, stage->end);
  for (uint32_t at = 0; at <= last; ++at) {
    for (const auto& [key, builtin] :
         {std::pair("layer", BuiltIn::kLayer), std::pair("viewport", BuiltIn::kViewportIndex)}) {
      const Value value = stage->Load(b, std::nullopt, context.argument(key).integer(), 0);
      if (!value && context.argument(key).integer() < 0) continue;
      if (!value || shader.TypeOf(value) != kI32)
        return Error{"`" + std::string(key) + "` is not the location of a 32-bit integer"};
      b.Store(RequireBuiltIn(b, stage->function, Storage::kOutput, builtin, kI32), value);
    }
    // A quad goes round, and a strip from side to side.
    const Value vertex = shader.Int(last == 3 && at >= 2 ? at ^ 1 : at);
    stage->Emit(b, [&](const Slot& input) { return b.Load(PointerTo(b, input, vertex)); });
  }
  return true;
}

constexpr auto kPrimitives = std::to_array<std::string_view>({"points", "lines", "triangles", "quads"});

constexpr std::array kParameters = {
    Parameter{.key = "primitive",
              .type = ParameterType::kChoice,
              .description = "What is drawn.",
              .default_value = "triangles",
              .choices = kPrimitives},
    Parameter{.key = "layer",
              .type = ParameterType::kInteger,
              .description = "The location of a varying that becomes Layer, or -1.",
              .default_value = "-1"},
    Parameter{.key = "viewport",
              .type = ParameterType::kInteger,
              .description = "The same for ViewportIndex.",
              .default_value = "-1"},
};

}  // namespace

constexpr Pass passes::kGenerateGeometry{
    .name = "generate-geometry",
    .summary = "Replaces a shader by a geometry shader that passes its outputs on.",
    .details = "The host draws quads as lines with adjacency.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "primitive=lines", .shader = kPositionExample},
    .run = GenerateGeometry,
};

}  // namespace irpass
