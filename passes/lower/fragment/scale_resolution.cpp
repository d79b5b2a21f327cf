// An emulator draws larger than the guest did, and the shader must not notice.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface_rewrite.h>

#include <utility>

namespace irpass {
namespace {

constexpr Type kPair = kF32.WithLanes(2);

Value Xy(Builder& b, Value vector) { return b.Shuffle(vector, vector, {0, 1}, 2); }
Value WithXy(Builder& b, Value vector, Value xy) {
  const uint32_t lanes = b.shader().TypeOf(vector).lanes();
  return lanes == 2 ? xy : b.Shuffle(xy, vector, {0, 1, 4, lanes == 4 ? 5U : 0U}, lanes);
}

// Null if the image is not scaled.
Result<const PassArgument*> ScaleOf(const PassContext& context, Value image) {
  const Shader& shader = context.view();
  constexpr std::array kSteps = {Op::kLoad, Op::kImageOf, Op::kCombine, Op::kAccess, Op::kCopy};
  while (std::ranges::count(kSteps, shader.OpOf(image)) != 0) image = shader.Operand(image, 0);
  const std::optional<uint32_t> binding = shader.Find(image, Decoration::kBinding);
  if (!binding) return Error{"an image is chosen at run time, so its scale is not known"};
  const bool is_in_set =
      int64_t{shader.Find(image, Decoration::kDescriptorSet).value_or(0)} == context.argument("set").integer();
  return is_in_set ? NumberedArgument(context, *binding) : nullptr;
}

// An offset stays where it is, so the coordinate makes up for its scale.
void ScaleCoordinate(Builder& b, Value read, Value scale) {
  Shader& shader = b.shader();
  const auto options = shader.ImmediateOf<ImageOptions>(read);
  const Value coordinate = shader.Operand(read, 1);
  Value xy = Xy(b, coordinate);
  const Type type = shader.TypeOf(xy);
  Value offset = shader.Zero(type);
  if (Has(options, ImageOptions::kConstOffset | ImageOptions::kOffset))
    offset = shader.Operand(read, Has(options, ImageOptions::kLod) ? 3 : 2);
  xy = b.FToS(type, b.Floor(b.FMul(b.SToF(kPair, b.IAdd(xy, offset)), scale)));
  shader.SetOperand(read, 1, WithXy(b, coordinate, b.ISub(xy, offset)));
}

// A level's size is rounded down, so it comes from the guest's first level and not from the host's own.
void ScaleSize(Builder& b, Value query, Value scale) {
  Shader& shader = b.shader();
  const Values stored = shader.ResolveOperands(query);
  std::vector operands(stored.begin(), stored.end());
  const Value level = operands.size() > 1 ? std::exchange(operands[1], shader.Int(0)) : Value();
  const Value size = b.Emit(shader.OpOf(query), shader.TypeOf(query), operands);
  const Value scaled = b.RoundEven(b.FDiv(b.UToF(kPair, Xy(b, size)), scale));
  const Type type = shader.TypeOf(size).WithLanes(2);
  Value xy = b.FToU(type, scaled);
  if (level) xy = b.UShr(xy, b.Construct(shader.TypeOf(level).WithLanes(2), std::array{level, level}));
  shader.Replace(query, WithXy(b, size, b.UMax(xy, shader.Constant(type, 1))));
}

PassResult ScaleImages(PassContext& context) {
  Shader& shader = context.shader();
  bool changed = false;
  for (const Value value : shader.Code()) {
    const Op op = shader.OpOf(value);
    if (op < Op::kFetch || op > Op::kImageSizeLod) continue;
    const Value image = shader.Operand(value, 0);
    const Dim dim = shader.Describe(op == Op::kTexelPointer ? shader.PointeeOf(image) : shader.TypeOf(image)).image.dim;
    if (dim != Dim::k2D && dim != Dim::kRect) continue;
    const auto argument = ScaleOf(context, image);
    if (!argument) return argument.error();
    if (*argument == nullptr) continue;
    if (op == Op::kImageWrite || op == Op::kTexelPointer) return Error{"the shader writes to an image that is scaled"};
    Builder b(shader, value);
    const auto scale = LoadArgument(b, **argument);
    if (!scale) return scale.error();
    (op >= Op::kImageSize ? ScaleSize : ScaleCoordinate)(b, value, *scale);
    changed = true;
  }
  return changed;
}

PassResult ScaleResolution(PassContext& context) {
  for (const PassArgument& argument : context.arguments()) {
    if (argument.key() != "set" && argument.is_literal() && std::min(argument.reals[0], argument.reals[1]) <= 0)
      return Error{"a scale must be more than 0"};
  }
  const bool has_images = std::ranges::count(context.arguments(), Parameter::kNumbered, &PassArgument::key) != 0;
  auto changed = has_images ? ScaleImages(context) : false;
  if (!changed) return changed.error();
  const PassArgument& target = context.argument("target");
  if (target.is_literal() && target.reals[0] == 1 && target.reals[1] == 1) return changed;
  const auto divide = [&](Builder& b, const Interface& inputs, const Slot& slot) -> Result<Value> {
    const auto scale = LoadArgument(b, target);
    if (!scale) return scale.error();
    const Value position = b.Load(RequireTwin(b.shader(), inputs.function, slot));
    return WithXy(b, position, b.FDiv(Xy(b, position), *scale));
  };
  const auto divided = RewriteInputs(
      context, Stage::kFragment, [](const Slot& slot) { return slot.builtin == BuiltIn::kFragCoord; }, divide);
  if (!divided) return divided.error();
  return *changed || *divided;
}

constexpr std::array kParameters = {
    Parameter{.key = "target",
              .type = ParameterType::kFloat,
              .description = "The scale of the target, in x and y.",
              .default_value = "1",
              .lanes = 2,
              .dynamic = true},
    Parameter{.key = Parameter::kNumbered,
              .type = ParameterType::kFloat,
              .description = "The scale of the image at binding N.",
              .lanes = 2,
              .dynamic = true},
    Parameter{
        .key = "set", .type = ParameterType::kInteger, .description = "The set of those images.", .default_value = "0"},
};

constexpr std::array kPrerequisites = {&passes::kInline, &passes::kPromoteVariables};

constexpr std::string_view kExample = R"(
%in = var input f32x4 @builtin(frag_coord)
%colour = var output f32x4 @location(0)
entry fragment function {
  %x = load f32x4 %in
  store %colour, %x
})";

}  // namespace

constexpr Pass passes::kScaleResolution{
    .name = "scale-resolution",
    .summary = "Hides from a shader that its target and its images are larger than it expects.",
    .details =
        "FragCoord and the sizes of 2D images are divided by their scales, and the coordinates of fetches are "
        "multiplied. Sampling stays as it is, so its offsets count the larger texels. With images alone it suits any "
        "stage.",
    .parameters = kParameters,
    .prerequisites = kPrerequisites,
    .changes_results = true,
    .example = {.arguments = "target=2,0=2,1=2", .shader = kExample},
    .run = ScaleResolution,
};

}  // namespace irpass
