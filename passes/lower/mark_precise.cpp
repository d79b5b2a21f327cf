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

constexpr std::string_view kExample = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %y = fmul f32 %x, %x
  store %out, %y
})";

}  // namespace

constexpr Pass passes::kMarkPrecise{
    .name = "mark-precise",
    .summary = "Marks all float arithmetic precise.",
    .details = "The device may then neither fuse, reassociate nor narrow it: relaxed precision is cleared from it too.",
    .example = {.shader = kExample},
    .run = MarkPrecise,
};

}  // namespace irpass
