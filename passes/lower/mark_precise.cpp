// For a host whose loose float math breaks a shader in ways that `force-precise` does not cover.
#include <irpass/passes/builtin.h>
#include <irpass/passes/precision.h>

namespace irpass {
namespace {

PassResult MarkPrecise(PassContext& context) {
  Shader& shader = context.shader();
  return ForEachInstruction(shader, [&](Builder& /*b*/, Value value) {
    if (shader.OpOf(value) == Op::kSelect && !shader.TypeOf(value).IsFloat()) return false;
    return shader.Is(value, Traits::kFloat) && MakePrecise(shader, value);
  });
}

}  // namespace

constexpr Pass passes::kMarkPrecise{
    .name = "mark-precise",
    .summary = "Marks all float arithmetic precise.",
    .details = "The device may then neither fuse, reassociate nor narrow it: relaxed precision is cleared from it too.",
    .run = MarkPrecise,
};

}  // namespace irpass
