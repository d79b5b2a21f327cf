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

}  // namespace

constexpr Pass passes::kAllowContraction{
    .name = "allow-contraction",
    .summary = "Clears every precise mark, so that the device may fuse and reassociate.",
    .details =
        "Demands to keep NaN, Inf and signed zero stay. `allow-contraction,force-precise` leaves marks only where a "
        "bias needs one.",
    .run = AllowContraction,
};

}  // namespace irpass
