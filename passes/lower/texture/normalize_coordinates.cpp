// Vulkan's unnormalized samplers have no levels, layers, offsets, gathers or comparisons, and Direct3D has none at all.
#include <irpass/passes/builtin.h>
#include <irpass/passes/retype.h>

#include "chosen_textures.h"

namespace irpass {
namespace {

bool HasTexelCoordinates(const ImageAccess& access, const PassContext& /*context*/) {
  return (access.is_filtered() || access.op == Op::kImageLod) && access.info.dim != Dim::kCube;
}

Status Normalize(Builder& b, ImageAccess& access) {
  const Value size = access.SizeAt(b, b.shader().Int(0));
  const auto divided = [&](Value x) { return b.FDiv(ConvertWidth(b, x, b.shader().TypeOf(size)), size); };
  access.SetPlane(b, divided(access.Plane(b)));
  if (const Value along_x = access.Get(ImageOptions::kGrad)) {
    const Value first = divided(along_x);
    access.Set(ImageOptions::kGrad, first, divided(access.gradient_y()));
  }
  return {};
}

constexpr std::array kParameters = {kTexturesParameter};

}  // namespace

constexpr Pass passes::kNormalizeCoordinates{
    .name = "normalize-coordinates",
    .summary = "Divides coordinates that count texels by the texture's size, for a normalized sampler.",
    .details = "Gradients are divided too. Layers, cubes and fetches are left alone.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "textures=0:0",
                .shader = R"(%texture = var uniform_constant sampled_image<image<f32, 2d>> @set(0) @binding(0)
%in = var input f32x2 @location(0)
%out = var output f32x4 @location(0)
entry fragment function {
  %t = load sampled_image<image<f32, 2d>> %texture
  %uv = load f32x2 %in
  %texel = sample f32x4 %t, %uv
  store %out, %texel
})"},
    .run = [](PassContext& context) { return ChangeChosenAccesses(context, HasTexelCoordinates, Normalize); },
};

}  // namespace irpass
