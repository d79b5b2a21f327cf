// Direct3D's points are one pixel wide.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/interface/generated_stage.h"

namespace irpass {
namespace {

PassResult GeneratePointQuads(PassContext& context) {
  using enum ExecutionMode;
  constexpr Type kPair = kF32.WithLanes(2);
  if (const Status status = CheckArguments(context, {"point-size", "point-coord"}, -1, 255); !status)
    return status.error();
  const auto stage =
      GeneratedStage::Replace(context, Stage::kGeometry, 1,
                              {{kInputPoints}, {kInvocations, {1}}, {kOutputTriangleStrip}, {kOutputVertices, {4}}});
  if (!stage) return stage.error();
  Shader& shader = context.shader();
  Builder b(shader, stage->end);
  const int64_t size_location = context.argument("point-size").integer();
  const Value own =
      stage->Load(b, size_location < 0 ? std::optional(BuiltIn::kPointSize) : std::nullopt, size_location, 0);
  if (size_location >= 0 && (!own || shader.TypeOf(own) != kF32))
    return Error{"`point-size` is not the location of a 32-bit float"};
  const Value centre = stage->Load(b, BuiltIn::kPosition, 0, 0);
  if (!centre) return Error{"the shader writes no position"};
  const bool has_coordinate = context.argument("point-coord").integer() >= 0;
  const auto location = static_cast<uint32_t>(context.argument("point-coord").integer());
  if (const Status status =
          has_coordinate ? CheckLocationsAreFree(shader, Stage::kGeometry, Storage::kOutput, location) : Status();
      !status)
    return status.error();
  const auto arguments = LoadArguments(b, context, "size", "viewport");
  if (!arguments) return arguments.error();
  const auto [size, viewport] = *arguments;
  const Value pixels = own ? b.FMul(own, size) : size;
  const Value reach = b.FDiv(b.Splat(b.FMul(pixels, b.Extract(centre, 3)), 2), viewport);
  for (const auto& [s, t] : {std::pair(0, 0), std::pair(1, 0), std::pair(0, 1), std::pair(1, 1)}) {
    const auto pair = [&](int x, int y) {
      return shader.Composite(kPair, std::array{shader.Float(kF32, x), shader.Float(kF32, y)});
    };
    const Value step = b.FMul(reach, pair((2 * s) - 1, (2 * t) - 1));
    const Value corner = b.Shuffle(b.FAdd(b.Shuffle(centre, centre, {0, 1}, 2), step), centre, {0, 1, 4, 5}, 4);
    if (has_coordinate) {
      const Value output = RequireAtLocation(shader, stage->function, Storage::kOutput, kPair, location);
      b.Store(output, pair(s, t));
    }
    stage->Emit(b, [&](const Slot& input) {
      return input.builtin == BuiltIn::kPosition ? corner : b.Load(PointerTo(b, input, shader.Int(0)));
    });
  }
  return true;
}

constexpr std::array kParameters = {
    Parameter{.key = "viewport",
              .type = ParameterType::kFloat,
              .description = "Its width and height in pixels. Where +Y is up, negate the height.",
              .lanes = 2,
              .dynamic = true},
    Parameter{.key = "size",
              .type = ParameterType::kFloat,
              .description = "In pixels; or a factor, if the shader gives a size.",
              .default_value = "1",
              .dynamic = true},
    Parameter{.key = "point-size",
              .type = ParameterType::kInteger,
              .description = "The location of a varying that holds the size, or -1 for PointSize.",
              .default_value = "-1"},
    Parameter{.key = "point-coord",
              .type = ParameterType::kInteger,
              .description = "A free location for the coordinate in the point, or -1.",
              .default_value = "-1"},
};

}  // namespace

constexpr Pass passes::kGeneratePointQuads{
    .name = "generate-point-quads",
    .summary = "Replaces a shader by a geometry shader that makes a square of each of its points.",
    .details =
        "The host turns culling off. DXBC has no PointSize or PointCoord, so pass them with `builtins-to-varyings`.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "viewport=640:480,size=4", .shader = kPositionExample},
    .run = GeneratePointQuads,
};

}  // namespace irpass
