// Consoles draw a rectangle from three of its corners.
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/interface/generated_stage.h"

namespace irpass {
namespace {

// The right angle lies opposite the longest edge.
Value FindCorner(Builder& b, const std::array<Value, 3>& positions) {
  std::array<Value, 3> points{};
  for (size_t at = 0; at < 3; ++at) {
    const Value xy = b.Shuffle(positions[at], positions[at], {0, 1}, 2);
    points[at] = b.FDiv(xy, b.Shuffle(positions[at], positions[at], {3, 3}, 2));
  }
  Value corner = b.shader().Int(0);
  Value longest;
  for (uint32_t at = 0; at < 3; ++at) {
    const Value edge = b.FSub(points[(at + 1) % 3], points[(at + 2) % 3]);
    const Value length = b.Dot(edge, edge);
    if (longest) corner = b.Select(b.FGt(length, longest), b.shader().Int(at), corner);
    longest = longest ? b.FMax(length, longest) : length;
  }
  return corner;
}

PassResult GenerateRectangles(PassContext& context) {
  using enum ExecutionMode;
  const auto stage =
      GeneratedStage::Replace(context, Stage::kGeometry, 3,
                              {{kTriangles}, {kInvocations, {1}}, {kOutputTriangleStrip}, {kOutputVertices, {4}}});
  if (!stage) return stage.error();
  Shader& shader = context.shader();
  Builder b(shader, stage->end);
  std::array<Value, 3> positions{};
  for (uint32_t at = 0; at < 3; ++at) positions[at] = stage->Load(b, BuiltIn::kPosition, 0, at);
  if (!positions[0]) return Error{"the shader writes no position"};
  std::array<Value, 3> order = {FindCorner(b, positions)};
  for (const uint32_t at : {1U, 2U}) {
    const Value later = b.IAdd(order[0], shader.Int(at));
    order[at] = b.UMod(later, shader.Int(3));
  }
  for (size_t at = 0; at < 4; ++at) {
    stage->Emit(b, [&](const Slot& input) {
      const auto load = [&](Value vertex) { return b.Load(PointerTo(b, input, vertex)); };
      if (!input.type.IsFloat() || shader.Find(input.attributes, Decoration::kFlat)) return load(shader.Int(0));
      if (at < 3) return load(order[at]);
      const std::array values = {load(order[0]), load(order[1]), load(order[2])};
      return b.FAdd(b.FSub(values[1], values[0]), values[2]);
    });
  }
  return true;
}

}  // namespace

constexpr Pass passes::kGenerateRectangles{
    .name = "generate-rectangles",
    .summary = "Replaces a shader by a geometry shader that completes each of its triangles to a rectangle.",
    .details =
        "The fourth corner lies across the longest edge. Flat outputs and integers are those of the first vertex.",
    .changes_results = true,
    .example = {.shader = kPositionExample},
    .run = GenerateRectangles,
};

}  // namespace irpass
