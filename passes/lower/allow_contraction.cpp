// For a host on which precise arithmetic is slow.
#include <irpass/passes/builtin.h>

namespace irpass {
namespace {

PassResult AllowContraction(PassContext& context) {
  Shader& shader = context.shader();
  return ForEachInstruction(shader, [&](Builder& /*b*/, Value value) {
    const Flags flags = shader.FlagsOf(value);
    shader.SetFlags(value, Without(flags, Flags::kPrecise));
    return Has(flags, Flags::kPrecise);
  });
}

constexpr std::string_view kExample = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %y = fmul precise f32 %x, %x
  store %out, %y
})";

}  // namespace

constexpr Pass passes::kAllowContraction{
    .name = "allow-contraction",
    .summary = "Clears every precise mark, so that the device may fuse and reassociate.",
    .details =
        "Demands to keep NaN, Inf and signed zero stay. `allow-contraction,force-precise` leaves marks only where a "
        "bias needs one.",
    .example = {.shader = kExample},
    .run = AllowContraction,
};

}  // namespace irpass
