// For a host without dual-source blending, or that cannot blend a format.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/fragment/destination.h"

namespace irpass {
namespace {

constexpr auto kFactors = std::to_array<std::string_view>(
    {"zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color", "src_alpha",
     "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha", "constant_color", "one_minus_constant_color",
     "constant_alpha", "one_minus_constant_alpha", "src_alpha_saturate", "src1_color", "one_minus_src1_color",
     "src1_alpha", "one_minus_src1_alpha"});
constexpr auto kOps = std::to_array<std::string_view>({"add", "subtract", "reverse_subtract", "min", "max"});
constexpr auto kRanges = std::to_array<std::string_view>({"unorm", "snorm", "float"});

struct Blender {
  Value Limit(Value value) const { return range == 2 ? value : Saturate(b, value, range == 0 ? 0 : -1); }
  Value Alpha(Value colour) const { return b.Shuffle(colour, colour, {3, 3, 3, 3}, kMaxLanes); }

  // All but one come in pairs, of which the second is one minus the first.
  Value Factor(uint32_t index) const {
    constexpr uint32_t kSaturated = 14;
    const Value one = b.shader().Float(kFloatColour, 1);
    if (index == kSaturated)
      return b.Shuffle(Alpha(b.FMin(source, b.FSub(one, destination))), one, {0, 1, 2, 7}, kMaxLanes);
    if (index > kSaturated) --index;
    const std::array colours = {
        b.shader().Zero(kFloatColour), source, destination, source, destination, constant, constant, second, second};
    constexpr std::array kIsAlpha = {false, false, false, true, true, false, true, false, true};
    const Value first = kIsAlpha[index / 2] ? Alpha(colours[index / 2]) : colours[index / 2];
    return index % 2 == 0 ? first : b.FSub(one, first);
  }

  // A factor of zero also wins against infinity.
  Value Weigh(Value colour, Value factor) const {
    const Value product =
        b.FMul(colour, Limit(SelectChoice(b, factor, kFactors.size(), [&](uint32_t index) { return Factor(index); })));
    const Value is_zero = b.IEq(factor, b.shader().Int(0));
    return b.Select(is_zero, b.shader().Zero(kFloatColour), product);
  }

  Value Equation(Value source_factor, Value destination_factor, Value op) const {
    const Value s = Weigh(source, source_factor);
    const Value d = Weigh(destination, destination_factor);
    return SelectChoice(b, op, kOps.size(), [&](uint32_t index) {
      if (index >= 3) return b.Emit(index == 3 ? Op::kFMin : Op::kFMax, {source, destination});
      return index == 2 ? b.FSub(d, s) : b.Emit(index == 0 ? Op::kFAdd : Op::kFSub, {s, d});
    });
  }

  Builder& b;
  int64_t range;
  Value destination;
  Value source{};
  Value second{};
  Value constant{};
};

PassResult Blend(PassContext& context) {
  return CombineWithDestination(context, [&](Builder& b, const Colours& colours, Value destination) -> Result<Value> {
    if (colours.kind != ScalarKind::kFloat) return Error{"integers cannot be blended"};
    const auto arguments =
        LoadArguments(b, context, "src", "dst", "op", "src-alpha", "dst-alpha", "alpha-op", "constant");
    if (!arguments) return arguments.error();
    const auto [src, dst, op, src_alpha, dst_alpha, alpha_op, constant] = *arguments;
    Blender blender{b, context.argument("range").integer(), destination};
    blender.source = blender.Limit(colours.sources[0]);
    blender.second = colours.sources[1] ? blender.Limit(colours.sources[1]) : b.shader().Zero(kFloatColour);
    blender.constant = blender.Limit(constant);
    const Value colour = blender.Equation(src, dst, op);
    return b.Shuffle(colour, blender.Equation(src_alpha, dst_alpha, alpha_op), {0, 1, 2, 7}, kMaxLanes);
  });
}

constexpr auto kParameters = WithDestination(std::array{
    Parameter{.key = "src",
              .type = ParameterType::kChoice,
              .description = "The factor of the shader's colour.",
              .default_value = "one",
              .choices = kFactors,
              .dynamic = true},
    Parameter{.key = "dst",
              .type = ParameterType::kChoice,
              .description = "That of the target's.",
              .default_value = "zero",
              .choices = kFactors,
              .dynamic = true},
    Parameter{.key = "op",
              .type = ParameterType::kChoice,
              .description = "How they combine.",
              .default_value = "add",
              .choices = kOps,
              .dynamic = true},
    Parameter{.key = "src-alpha",
              .type = ParameterType::kChoice,
              .description = "`src` for alpha.",
              .default_value = "one",
              .choices = kFactors,
              .dynamic = true},
    Parameter{.key = "dst-alpha",
              .type = ParameterType::kChoice,
              .description = "`dst` for alpha.",
              .default_value = "zero",
              .choices = kFactors,
              .dynamic = true},
    Parameter{.key = "alpha-op",
              .type = ParameterType::kChoice,
              .description = "`op` for alpha.",
              .default_value = "add",
              .choices = kOps,
              .dynamic = true},
    Parameter{.key = "constant",
              .type = ParameterType::kFloat,
              .description = "The blend constant.",
              .default_value = "0",
              .lanes = 4,
              .dynamic = true},
    Parameter{.key = "range",
              .type = ParameterType::kChoice,
              .description = "The target's, to which sources and factors are clamped.",
              .default_value = "unorm",
              .choices = kRanges},
});

}  // namespace

constexpr Pass passes::kBlend{
    .name = "blend",
    .summary = "Blends a colour with its target in the shader, by Vulkan's equations.",
    .details =
        "The host turns its own blending off, and must order overlapping fragments. A second blend source is used up; "
        "one that the shader lacks is zero.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "set=3,binding=29,dst=one_minus_src_alpha,range=float", .shader = kColourExample},
    .run = Blend,
};

}  // namespace irpass
