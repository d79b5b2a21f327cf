// A coordinate that lies exactly between two texels picks one on the guest, and perhaps the other on the host.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>

#include "chosen_textures.h"

namespace irpass {
namespace {

bool MayHitEdge(const ImageAccess& access, const PassContext& context) {
  const bool is_chosen =
      access.op == Op::kGather || (access.is_filtered() && context.argument("samples").integer() != 0);
  return is_chosen && access.info.dim != Dim::kCube;
}

PassResult NudgeTexelEdges(PassContext& context) {
  return ChangeChosenAccesses(context, MayHitEdge, [&](Builder& b, ImageAccess& access) -> Status {
    const Result<Value> texels = LoadArgument(b, context.argument("texels"));
    if (!texels) return texels.error();
    access.Project(b);
    const Value size = access.SizeAt(b, b.shader().Int(0));
    const Value nudge = b.FDiv(b.Splat(*texels, access.plane_lanes()), size);
    access.SetPlane(b, b.FAdd(access.Plane(b), nudge));
    return {};
  });
}

constexpr std::array kParameters = {
    Parameter{.key = "texels",
              .type = ParameterType::kFloat,
              .description = "How far. The default is half a step of a host with 8 bits of sub-texel precision.",
              .default_value = "0.001953125",
              .dynamic = true},
    Parameter{.key = "samples", .description = "Whether samples move as well as gathers.", .default_value = "false"},
    kTexturesParameter,
};

}  // namespace

constexpr Pass passes::kNudgeTexelEdges{
    .name = "nudge-texel-edges",
    .summary = "Moves the coordinates of gathers by a fraction of a texel, so that all hosts pick the same texels.",
    .details = "The texels are those of level 0. Cubes are left alone.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.shader = R"(%texture = var uniform_constant sampled_image<image<f32, 2d>> @set(0) @binding(0)
%in = var input f32x2 @location(0)
%out = var output f32x4 @location(0)
entry fragment function {
  %t = load sampled_image<image<f32, 2d>> %texture
  %uv = load f32x2 %in
  %texel = gather f32x4 %t, %uv, 0
  store %out, %texel
})"},
    .run = NudgeTexelEdges,
};

}  // namespace irpass
