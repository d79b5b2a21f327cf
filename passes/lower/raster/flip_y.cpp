// Vulkan's clip space has +Y down, and that of Direct3D, Metal and OpenGL has it up.
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/raster/position.h"

namespace irpass {
namespace {

PassResult FlipY(PassContext& context) {
  return EditPosition(context,
                      [](Builder& b, Value position) { return b.Insert(position, b.FNeg(b.Extract(position, 1)), 1); });
}

}  // namespace

constexpr Pass passes::kFlipY{
    .name = "flip-y",
    .summary = "Negates Position's y.",
    .details = "If the direction is known only at run time, use `viewport-transform`.",
    .changes_results = true,
    .example = {.shader = kPositionExample},
    .run = FlipY,
};

}  // namespace irpass
