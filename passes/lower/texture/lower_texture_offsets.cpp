// Vulkan and Direct3D take an offset that is not a constant only for gathers, and Vulkan only with a feature.
#include <irpass/passes/builtin.h>
#include <irpass/passes/retype.h>

#include "chosen_textures.h"

namespace irpass {
namespace {

using enum ImageOptions;

bool HasOffset(const ImageAccess& access, const PassContext& context) {
  if (access.op == Op::kGather && context.argument("gathers").integer() == 0) return false;
  return access.Get(kOffset) || (access.Get(kConstOffset) && context.argument("constants").integer() != 0);
}

Value LodOfGradients(Builder& b, const ImageAccess& access) {
  const Value size = access.SizeAt(b, b.shader().Int(0));
  const auto reach = [&](Value gradient) {
    return b.Length(b.FMul(ConvertWidth(b, gradient, b.shader().TypeOf(size)), size));
  };
  const Value along_x = reach(access.Get(kGrad));
  return b.Log2(b.NMax(b.NMax(along_x, reach(access.gradient_y())), b.shader().Float(kF32, 1)));
}

// The nearest one.
Value LevelOf(Builder& b, const ImageAccess& access) {
  Shader& shader = b.shader();
  Value lod = access.Get(kGrad) ? LodOfGradients(b, access) : access.Get(kLod);
  if (!lod) return shader.Int(0);
  lod = ConvertWidth(b, lod, kF32);
  if (const Value least = access.Get(kMinLod)) lod = b.NMax(lod, ConvertWidth(b, least, kF32));
  const Value nearest = b.Ceil(b.FSub(lod, shader.Float(kF32, 0.5)));
  const Value level = b.FToU(kI32, b.NClamp(nearest, shader.Zero(kF32), shader.Float(kF32, 31)));
  return b.UMin(level, b.ISub(b.ImageLevels(kI32, access.Image(b)), shader.Int(1)));
}

Status MoveCoordinate(Builder& b, ImageAccess& access) {
  const Value offset = access.Get(kOffset) ? access.Get(kOffset) : access.Get(kConstOffset);
  access.Set(kOffset, {});
  access.Set(kConstOffset, {});
  if (!access.is_filtered()) {
    const Value plane = access.Plane(b);
    access.SetPlane(b, b.IAdd(plane, ConvertWidth(b, offset, b.shader().TypeOf(plane).Signed())));
    return {};
  }
  access.Project(b);
  // An offset that differs within a quad must not count toward the derivatives.
  ImageAccess with_gradients = access;
  if (access.op == Op::kSample) with_gradients.MakeGradientsExplicit(b);
  // Direct3D has no comparison with gradients.
  if (!Has(access.options, kCompare)) access = with_gradients;
  const Value size = access.SizeAt(b, LevelOf(b, with_gradients));
  const Value step = b.FDiv(b.SToF(b.shader().TypeOf(size), offset), size);
  access.SetPlane(b, b.FAdd(access.Plane(b), step));
  return {};
}

constexpr std::array kParameters = {
    Parameter{.key = "gathers", .description = "Whether gathers lose theirs too.", .default_value = "true"},
    Parameter{.key = "constants",
              .description = "Whether constant offsets go too, as those outside the host's range must.",
              .default_value = "false"},
    kTexturesParameter,
};

}  // namespace

constexpr Pass passes::kLowerTextureOffsets{
    .name = "lower-texture-offsets",
    .summary = "Adds texel offsets that are not constants to the coordinate.",
    .details =
        "It is exact for fetches. A sample moves by texels of the level that is nearest to its level of detail, so "
        "filtering between levels, or a sampler's own bias or clamp, makes it approximate. Run `split-gathers` first "
        "for gathers with four offsets.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.shader = R"(%texture = var uniform_constant sampled_image<image<f32, 2d>> @set(0) @binding(0)
%in = var input f32x2 @location(0)
%out = var output f32x4 @location(0)
entry fragment function {
  %t = load sampled_image<image<f32, 2d>> %texture
  %uv = load f32x2 %in
  %offset = ftos i32x2 %uv
  %texel = gather f32x4 %t, %uv, 0, %offset [offset]
  store %out, %texel
})"},
    .run = [](PassContext& context) { return ChangeChosenAccesses(context, HasOffset, MoveCoordinate); },
};

}  // namespace irpass
