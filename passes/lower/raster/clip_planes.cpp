// No modern API has fixed-function clip planes.
//
//   clip_distance[own + i] = dot(position, plane[i])
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface_rewrite.h>

#include "lower/examples.h"

namespace irpass {
namespace {

constexpr uint32_t kMaxDistances = 8;

uint64_t CountCullDistances(const Shader& shader, Value function) {
  const std::optional<BuiltInPlace> place = FindBuiltIn(shader, function, Storage::kOutput, BuiltIn::kCullDistance);
  if (!place) return 0;
  const Type type = shader.PointeeOf(place->variable);
  return shader.ElementCount(place->member ? shader.ElementType(type, *place->member) : type);
}

Status StoreDistances(PassContext& context, Builder& b, const Interface& own) {
  Shader& shader = b.shader();
  const std::optional<BuiltInPlace> place = FindBuiltIn(shader, own.function, Storage::kOutput, BuiltIn::kPosition);
  if (!place) return Error{"the shader writes no position to clip"};
  if (!own.slots.empty() && own.slots[0].capture_offset) return Error{"transform feedback captures the clip distances"};
  const uint32_t own_count = own.slots.empty() ? 0 : shader.ElementCount(own.slots[0].type);
  const uint64_t total = CountCullDistances(shader, own.function) + own_count + context.arguments().size();
  if (total > kMaxDistances)
    return Error{"that makes " + std::to_string(total) + " clip and cull distances, and devices need only have 8"};

  std::vector<Value> distances(own_count);
  for (uint32_t index = 0; index < own_count; ++index)
    distances[index] = b.Extract(b.Load(PointerTo(b, own.slots[0])), index);
  const Value position =
      b.Load(RequireBuiltIn(b, own.function, Storage::kOutput, BuiltIn::kPosition, kF32.WithLanes(4)));
  for (const PassArgument& argument : context.arguments()) {
    const auto plane = LoadArgument(b, argument);
    if (!plane) return plane.error();
    distances.push_back(b.Dot(position, *plane));
  }
  const Type type = shader.ArrayType(kF32, static_cast<uint32_t>(distances.size()));
  const Value output = RequireBuiltIn(b, own.function, Storage::kOutput, BuiltIn::kClipDistance, type);
  if (const std::optional<uint32_t> stream = shader.Find(place->variable, Decoration::kStream)) {
    shader.SetAttributes(output, shader.With(shader.AttributesOf(output), {Decoration::kStream, *stream}));
  }
  b.Store(output, b.Construct(type, distances));
  return {};
}

PassResult ClipPlanes(PassContext& context) {
  const auto stage = LastVertexStage(context.view());
  if (!stage) return stage.error();
  if (context.arguments().empty()) return false;
  const auto is_distance = [](const Slot& slot) { return slot.builtin == BuiltIn::kClipDistance; };
  return RewriteOutputs(context, *stage, is_distance,
                        [&](Builder& b, const Interface& own) { return StoreDistances(context, b, own); });
}

constexpr std::array kParameters = {
    Parameter{.key = Parameter::kNumbered,
              .type = ParameterType::kFloat,
              .description = "A plane in clip space. One of zeros clips nothing.",
              .lanes = 4,
              .dynamic = true},
};

}  // namespace

constexpr Pass passes::kClipPlanes{
    .name = "clip-planes",
    .summary = "Clips away what has a negative dot product of Position with a plane.",
    .details =
        "Each plane adds a clip distance after the shader's own. With its cull distances, there may be 8 in all.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "0=1:0:0:0.5,1=0:-1:0:0", .shader = kPositionExample},
    .run = ClipPlanes,
};

}  // namespace irpass
