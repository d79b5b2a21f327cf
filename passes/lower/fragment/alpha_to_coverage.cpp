// Devices differ in their patterns, and some have none for a target of one sample.
#include <irpass/passes/alias.h>
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface_rewrite.h>

#include <utility>

#include "lower/examples.h"
#include "lower/fragment/colours.h"

namespace irpass {
namespace {

// 1/8, 5/8, 7/8 and 3/8 in each square of four pixels.
Value Threshold(Builder& b, Value function) {
  Shader& shader = b.shader();
  const Value odd = b.IAnd(LoadPixel(b, function), shader.Constant(kI32.WithLanes(2), 1));
  const Value y = b.Extract(odd, 1);
  const Value rank = b.IOr(b.Shl(b.IXor(b.Extract(odd, 0), y), shader.Int(1)), y);
  return b.Fma(b.UToF(kF32, rank), shader.Float(kF32, 0.25), shader.Float(kF32, 0.125));
}

Value MaskOutput(Builder& b, Value function) {
  const Value masks =
      RequireBuiltIn(b, function, Storage::kOutput, BuiltIn::kSampleMask, b.shader().ArrayType(kI32, 1));
  return b.Access(masks, b.shader().Int(0));
}

PassResult AlphaToCoverage(PassContext& context) {
  if (const Status status = CheckArguments(context, {"samples"}, 1, 32); !status) return status.error();
  Shader& shader = context.shader();
  Value started;
  return AtFinalAlpha(context, [&](Builder& b, Value function, Value alpha) -> Status {
    const auto samples = LoadArgument(b, context.argument("samples"));
    if (!samples) return samples.error();
    const Value threshold =
        context.argument("dither").integer() != 0 ? Threshold(b, function) : shader.Float(kF32, 0.5);
    const Value share = Saturate(b, alpha);
    const Value covered = b.FToU(kI32, b.Fma(share, b.UToF(kF32, *samples), threshold));
    b.If(b.IEq(covered, shader.Int(0)), [&] { b.Kill(); });
    if (*samples == shader.Int(1)) return {};
    const Value mask = MaskOutput(b, function);
    // The shader's own mask, if it writes one, replaces this.
    if (std::exchange(started, function) != function && shader.OperandCount(RootOf(shader, mask)) == 0) {
      Builder start(shader, shader.Next(function));
      start.Store(MaskOutput(start, function), shader.Int(~0U));
    }
    const Value left_out = b.ISub(shader.Int(32), covered);
    const Value bits = b.UShr(shader.Int(~0U), left_out);
    b.Store(mask, b.IAnd(b.Load(mask), bits));
    return {};
  });
}

constexpr std::array kParameters = {
    Parameter{.key = "samples",
              .type = ParameterType::kInteger,
              .description = "How many the target has.",
              .default_value = "1",
              .dynamic = true},
    Parameter{.key = "dither",
              .description = "Round differently in each of four neighbouring pixels.",
              .default_value = "true"},
};

}  // namespace

constexpr Pass passes::kAlphaToCoverage{
    .name = "alpha-to-coverage",
    .summary = "Covers a share of the samples that follows the final alpha of location 0.",
    .details = "It covers the lowest samples, within the shader's own SampleMask, and discards if that is none.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "samples=4,dither=false", .shader = kColourExample},
    .run = AlphaToCoverage,
};

}  // namespace irpass
