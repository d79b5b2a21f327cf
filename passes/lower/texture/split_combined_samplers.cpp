// For a host that binds images and samplers apart.
#include <irpass/ir/declare.h>
#include <irpass/passes/access_path.h>
#include <irpass/passes/builtin.h>

#include <set>

namespace irpass {
namespace {

// What a handle, an array of them or a pointer to either is at the core.
bool IsCombined(const Shader& shader, Type type) {
  while (shader.KindOf(type) == TypeKind::kArray || shader.KindOf(type) == TypeKind::kPointer)
    type = shader.Describe(type).element;
  return shader.KindOf(type) == TypeKind::kSampledImage &&
         shader.Describe(shader.Describe(type).element).image.dim != Dim::kBuffer;
}

bool PointsToCombined(const Shader& shader, Value value) {
  const Type type = shader.TypeOf(value);
  return shader.KindOf(type) == TypeKind::kPointer && shader.StorageOf(value) == Storage::kUniformConstant &&
         IsCombined(shader, type);
}

// The same type, with the image or a sampler at the core.
Type HalfOf(Shader& shader, Type type, bool sampler) {
  TypeInfo info = shader.Describe(type);
  if (info.kind == TypeKind::kSampledImage) return sampler ? SamplerType(shader) : info.element;
  info.element = HalfOf(shader, info.element, sampler);
  return shader.InternType(info);
}

Descriptor DescriptorOf(const Shader& shader, Value variable) {
  return {shader.Find(variable, Decoration::kDescriptorSet).value_or(0),
          shader.Find(variable, Decoration::kBinding).value_or(0)};
}

// Leaves the images in the old variables.
Status DeclareSamplers(PassContext& context, ValueMap<Value>& samplers) {
  Shader& shader = context.shader();
  const int64_t set = context.argument("set").integer();
  const int64_t offset = context.argument("offset").integer();
  std::set<Descriptor> taken;
  for (const Value global : shader.Globals()) {
    if (shader.Find(global, Decoration::kBinding)) taken.insert(DescriptorOf(shader, global));
  }
  for (const Value image : shader.Globals()) {
    if (shader.OpOf(image) != Op::kVariable || !PointsToCombined(shader, image)) continue;
    const int64_t binding = shader.Find(image, Decoration::kBinding).value_or(0) + offset;
    if (binding < 0 || binding > INT32_MAX || set > INT32_MAX)
      return Error{"a sampler's set or binding would be out of range"};
    const Type type = shader.TypeOf(image);
    const Value sampler = samplers[image] =
        Builder(shader).Variable(Storage::kUniformConstant, HalfOf(shader, shader.PointeeOf(image), true));
    AttributeList attributes =
        shader.With(shader.AttributesOf(image), {Decoration::kBinding, static_cast<uint32_t>(binding)});
    if (set >= 0) attributes = shader.With(attributes, {Decoration::kDescriptorSet, static_cast<uint32_t>(set)});
    shader.SetAttributes(sampler, attributes);
    const Descriptor place = DescriptorOf(shader, sampler);
    if (place != DescriptorOf(shader, image) && taken.contains(place))
      return Error{"the sampler's binding " + std::to_string(place.set) + ":" + std::to_string(binding) + " is taken"};
    const std::string name(shader.View(shader.NameOf(image)));
    if (!name.empty()) shader.SetName(sampler, shader.AddText(name + "_sampler"));
    shader.SetType(image, HalfOf(shader, type, false));
  }
  return {};
}

PassResult SplitCombinedSamplers(PassContext& context) {
  Shader& shader = context.shader();
  Status status = InlineIfPassed(context, [&](Value argument) { return PointsToCombined(shader, argument); });
  const uint32_t values_before = shader.value_count();
  ValueMap<Value> samplers(shader);  // for each pointer to an image
  if (status) status = DeclareSamplers(context, samplers);
  if (!status) return status.error();
  if (shader.value_count() == values_before) return false;

  for (const Value value : shader.Code()) {
    bool uses_image = false;
    for (const Value operand : shader.Operands(value)) uses_image |= static_cast<bool>(samplers.Get(operand));
    if (!uses_image) continue;
    const Op op = shader.OpOf(value);
    const Type type = shader.TypeOf(value);
    if (op != Op::kAccess && op != Op::kCopy && (op != Op::kLoad || shader.KindOf(type) != TypeKind::kSampledImage))
      return Error{"a combined sampler is used by `" + std::string(shader.OpNameOf(value)) + "`, and cannot be split"};
    Builder b(shader, value);
    const Value sampler = Repeat(b, value);
    shader.SetOperand(sampler, 0, samplers.Get(shader.Operand(value, 0)));
    shader.SetType(sampler, HalfOf(shader, type, true));
    shader.SetType(value, HalfOf(shader, type, false));
    b.SetFlags(shader.FlagsOf(value) & Flags::kNonUniform);
    if (op == Op::kLoad) {
      shader.Replace(value, b.Combine(type, Repeat(b, value), sampler));
    } else {
      samplers[value] = sampler;
    }
  }
  return true;
}

constexpr std::array kParameters = {
    Parameter{.key = "set",
              .type = ParameterType::kInteger,
              .description = "The samplers' set, or -1 for that of each image.",
              .default_value = "-1"},
    Parameter{.key = "offset",
              .type = ParameterType::kInteger,
              .description = "What is added to an image's binding to give its sampler's.",
              .default_value = "0"},
};

}  // namespace

constexpr Pass passes::kSplitCombinedSamplers{
    .name = "split-combined-samplers",
    .summary = "Splits each combined image and sampler into two variables.",
    .details =
        "The image keeps the name and the binding. By default the sampler shares that binding, which Vulkan allows for "
        "a combined descriptor. A binding that something else has is an error.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "offset=1000",
                .shader = R"(%texture = var uniform_constant sampled_image<image<f32, 2d>> @set(0) @binding(0)
%in = var input f32x2 @location(0)
%out = var output f32x4 @location(0)
entry fragment function {
  %t = load sampled_image<image<f32, 2d>> %texture
  %uv = load f32x2 %in
  %texel = sample f32x4 %t, %uv
  store %out, %texel
})"},
    .run = SplitCombinedSamplers,
};

}  // namespace irpass
