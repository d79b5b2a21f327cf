// A gather with four offsets takes, for each, the texel that a plain gather returns last.
#include <irpass/passes/builtin.h>
#include <irpass/passes/image_access.h>
#include <irpass/passes/lanes.h>

namespace irpass {
namespace {

using enum ImageOptions;

Value Split(Builder& b, ImageAccess access) {
  Shader& shader = b.shader();
  const Value offsets = access.Get(kOffsets) ? access.Get(kOffsets) : access.Get(kConstOffsets);
  const bool are_constant = shader.IsConstantOrUndef(offsets);
  const Type offset_type = shader.ElementType(shader.TypeOf(offsets), 0).Signless();
  const bool is_sparse = Has(access.options, kSparse);
  access.Set(kOffsets, {});
  access.Set(kConstOffsets, {});
  Value code;
  const Value texels =
      BuildLanes(b, is_sparse ? shader.ElementType(access.type, 1).Signless() : access.type, [&](uint32_t at) {
        access.Set(
            are_constant ? kConstOffset : kOffset,
            are_constant ? shader.WithType(shader.ConstantElement(offsets, at), offset_type) : b.Extract(offsets, at));
        const Value gathered = access.Build(b);
        if (!is_sparse) return b.Extract(gathered, 3);
        const Value own_code = b.Extract(gathered, 0);
        code = code ? b.Select(b.TexelsResident(code), own_code, code) : own_code;
        return b.Extract(b.Extract(gathered, 1), 3);
      });
  return is_sparse ? b.Construct(access.type, code, texels) : texels;
}

PassResult SplitGathers(PassContext& context) {
  Shader& shader = context.shader();
  return shader.MayContain(Op::kGather) && ForEachInstruction(shader, [&](Builder& b, Value value) {
           if (shader.OpOf(value) != Op::kGather ||
               !Has(shader.ImmediateOf<ImageOptions>(value), kOffsets | kConstOffsets))
             return false;
           shader.Replace(value, Split(b, ImageAccess(shader, value)));
           return true;
         });
}

}  // namespace

constexpr Pass passes::kSplitGathers{
    .name = "split-gathers",
    .summary = "Turns a gather with four offsets into four gathers with one each.",
    .example = {.shader = R"(%texture = var uniform_constant sampled_image<image<f32, 2d>> @set(0) @binding(0)
%in = var input f32x2 @location(0)
%out = var output f32x4 @location(0)
entry fragment function {
  %t = load sampled_image<image<f32, 2d>> %texture
  %uv = load f32x2 %in
  %texel = gather f32x4 %t, %uv, 0, array<i32x2, 4> ((0, 0), (2, 0), (0, 2), (2, 2)) [const_offsets]
  store %out, %texel
})"},
    .run = SplitGathers,
};

}  // namespace irpass
