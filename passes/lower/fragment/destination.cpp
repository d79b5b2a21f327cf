#include "lower/fragment/destination.h"

#include <irpass/passes/argument_values.h>
#include <irpass/passes/interface_rewrite.h>

#include "lower/word_buffer.h"

namespace irpass {
namespace {

Result<Value> LoadDestination(PassContext& context, Builder& b, const Colours& colours) {
  Shader& shader = b.shader();
  const Result<Descriptor> descriptor = DescriptorArgument(context);
  if (!descriptor) return descriptor.error();
  const bool is_attachment = context.argument("read").integer() == 0;
  ImageInfo info{.multisampled = context.argument("multisampled").integer() != 0};
  if (is_attachment)
    info = {.dim = Dim::kSubpassData, .usage = ImageInfo::Usage::kStorage, .multisampled = info.multisampled};
  const Type channel(colours.kind, 32);
  const Value before = FindResource(shader, *descriptor);
  const Value image = RequireResource(shader, *descriptor, Storage::kUniformConstant, ImageType(shader, channel, info));
  if (before && before != image) return BindingIsTaken(*descriptor);
  if (is_attachment && !before) {
    for (const Value global : shader.Globals()) {
      if (shader.Find(global, Decoration::kInputAttachmentIndex) == colours.location)
        return Error{"the shader has an input attachment of that index at another binding"};
    }
    shader.SetAttributes(
        image, shader.With(shader.AttributesOf(image), {Decoration::kInputAttachmentIndex, colours.location}));
  }
  std::vector operands = {b.Load(image),
                          is_attachment ? shader.Zero(kI32.WithLanes(2)) : LoadPixel(b, colours.function)};
  ImageOptions options = is_attachment ? ImageOptions::kNone : ImageOptions::kLod;
  if (info.multisampled) options = ImageOptions::kSample;
  if (options != ImageOptions::kNone)
    operands.push_back(info.multisampled ? LoadBuiltIn(b, colours.function, BuiltIn::kSampleId) : shader.Int(0));
  return b.Emit(is_attachment ? Op::kImageRead : Op::kFetch, channel.Signless().WithLanes(4), operands, Raw(options));
}

}  // namespace

PassResult CombineWithDestination(
    PassContext& context,
    const std::function<Result<Value>(Builder& b, const Colours& colours, Value destination)>& combine) {
  const auto is_target = [&](uint32_t location) { return context.argument("location").integer() == int64_t{location}; };
  return RewriteColours(context, is_target, [&](Builder& b, Colours& colours) -> Status {
    if (!colours.sources[0]) return Error{"the shader writes only the second blend source"};
    const Result<Value> destination = LoadDestination(context, b, colours);
    const Result<Value> result = destination ? combine(b, colours, *destination) : destination;
    if (!result) return result.error();
    colours.sources = {*result, Value()};
    return {};
  });
}

}  // namespace irpass
