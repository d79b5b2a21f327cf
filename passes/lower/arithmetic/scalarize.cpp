// For a driver that miscompiles vector arithmetic, or a pass that wants to see each lane.
#include <irpass/passes/builtin.h>
#include <irpass/passes/lanes.h>

namespace irpass {
namespace {

PassResult Scalarize(PassContext& context) {
  Shader& shader = context.shader();
  return ForEachInstruction(shader, [&](Builder& b, Value value) {
    const Op op = shader.OpOf(value);
    const Type type = shader.TypeOf(value);
    const bool is_lanewise = shader.Is(value, Traits::kLanewise) || (op >= Op::kDdx && op <= Op::kFwidthCoarse);
    if (!is_lanewise || !type.IsVector()) return false;
    // A host that only stores narrow numbers cannot take their vectors apart.
    if (shader.info().IsStorageOnly(type) || shader.info().IsStorageOnly(shader.TypeOf(shader.Operand(value, 0))))
      return false;
    shader.Replace(value, Scalarized(b, value));
    return true;
  });
}

}  // namespace

constexpr Pass passes::kScalarize{
    .name = "scalarize",
    .summary = "Does vector arithmetic one lane at a time.",
    .details = "Ops that mix lanes, such as `dot`, and loads, stores and parameters keep their vectors.",
    .example = {.shader = R"(%in = var input f32x2 @location(0)
%out = var output f32x2 @location(0)
entry vertex function {
  %x = load f32x2 %in
  %y = sqrt f32x2 %x
  store %out, %y
})"},
    .run = Scalarize,
};

}  // namespace irpass
