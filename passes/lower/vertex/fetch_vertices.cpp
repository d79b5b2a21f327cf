// For formats, strides and offsets that the host's vertex input cannot take at all.
//
//   in f32x4 normal  ->  decode(buffer[offset + vertex_index * stride])
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface_rewrite.h>

#include <charconv>

#include "lower/examples.h"
#include "lower/vertex/attributes.h"
#include "lower/word_buffer.h"

namespace irpass {
namespace {

std::optional<uint32_t> OffsetIn(std::string_view text) {
  const size_t at = text.find('@');
  if (at == std::string_view::npos) return 0;
  uint32_t offset = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result parsed = std::from_chars(text.data() + at + 1, end, offset);
  return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional(offset) : std::nullopt;
}

Status CheckAttribute(std::string_view text) {
  return OffsetIn(text) ? CheckFormat(text.substr(0, text.find('@'))) : Error{"an offset in bytes after the @"};
}

Value InstanceElement(Builder& b, Value function, Value divisor) {
  Shader& shader = b.shader();
  const Value instance = LoadBuiltIn(b, function, BuiltIn::kInstanceIndex);
  if (divisor == shader.Int(1)) return instance;
  const Value first = LoadBuiltIn(b, function, BuiltIn::kBaseInstance);
  const Value from_first = b.ISub(instance, first);
  const Value steps = b.UDiv(from_first, b.UMax(divisor, shader.Int(1)));
  return b.IAdd(first, b.Select(b.IEq(divisor, shader.Int(0)), shader.Int(0), steps));
}

Value LoadWords(Builder& b, const WordBuffer& buffer, Value address, uint32_t count, bool is_aligned) {
  Shader& shader = b.shader();
  const Value first = b.UShr(address, shader.Int(2));
  std::array<Value, kMaxLanes + 1> words{};
  for (uint32_t at = 0; at < count + (is_aligned ? 0 : 1); ++at)
    words[at] = buffer.LoadOrZero(b, b.IAdd(first, shader.Int(at)));
  if (!is_aligned) {
    const Value down = b.Shl(b.IAnd(address, shader.Int(3)), shader.Int(3));
    // In two steps, since a shift by 32 is undefined.
    const Value up = b.ISub(shader.Int(31), down);
    for (uint32_t at = 0; at < count; ++at) {
      const Value low = b.UShr(words[at], down);
      words[at] = b.IOr(low, b.Shl(b.Shl(words[at + 1], shader.Int(1)), up));
    }
  }
  return count == 1 ? words[0] : b.Construct(kI32.WithLanes(count), Values(words).first(count));
}

PassResult FetchVertices(PassContext& context) {
  const auto descriptor = DescriptorArgument(context);
  if (!descriptor) return descriptor.error();
  if (const Status status = CheckArguments(context, {"stride", "offset", "divisor"}, 0, UINT32_MAX); !status)
    return status.error();
  return DecodeAttributes(context, [&](Builder& b, const AttributeToDecode& attribute) -> Result<Value> {
    Shader& shader = b.shader();
    const auto buffer = WordBuffer::Require(b, *descriptor, WordBuffer::Use::kRead);
    if (!buffer) return buffer.error();
    const auto arguments = LoadArguments(b, context, "stride", "offset", "divisor");
    if (!arguments) return arguments.error();
    const auto [stride, base, divisor] = *arguments;
    const Value element = context.argument("per-instance").integer() != 0
                              ? InstanceElement(b, attribute.function, divisor)
                              : LoadBuiltIn(b, attribute.function, BuiltIn::kVertexIndex);
    const uint32_t offset = OffsetIn(attribute.argument.text).value_or(0);
    const Value start = b.IAdd(base, shader.Int(offset));
    const Value address = b.IAdd(b.IMul(element, stride), start);
    const bool is_aligned =
        (shader.SplatBits(stride).value_or(1) | shader.SplatBits(base).value_or(1) | offset) % 4 == 0;
    const Value words = LoadWords(b, *buffer, address, attribute.format.word_count(), is_aligned);
    return attribute.format.DecodeWords(b, words, attribute.lanes);
  });
}

constexpr std::array kParameters = {
    Parameter{.key = Parameter::kNumbered,
              .type = ParameterType::kText,
              .description = "The format of the attribute at location N, and perhaps `@` and its offset in bytes.",
              .check = CheckAttribute},
    Parameter{.key = "set",
              .type = ParameterType::kInteger,
              .description = "The storage buffer's set.",
              .default_value = "0"},
    Parameter{.key = "binding", .type = ParameterType::kInteger, .description = "Its binding."},
    Parameter{.key = "stride",
              .type = ParameterType::kInteger,
              .description = "The bytes from one element to the next.",
              .dynamic = true},
    Parameter{.key = "offset",
              .type = ParameterType::kInteger,
              .description = "The bytes before the first.",
              .default_value = "0",
              .dynamic = true},
    Parameter{.key = "per-instance",
              .description = "Elements belong to instances, and not to vertices.",
              .default_value = "false"},
    Parameter{.key = "divisor",
              .type = ParameterType::kInteger,
              .description = "How many instances share an element; 0 for all.",
              .default_value = "1",
              .dynamic = true},
};

}  // namespace

constexpr Pass passes::kFetchVertices{
    .name = "fetch-vertices",
    .summary = "Reads vertex attributes from a storage buffer, in place of inputs.",
    .details =
        "Run it once for each vertex buffer. Formats are those of `lower-vertex-formats`, and nothing needs to be "
        "aligned. Bytes past the buffer's last whole word read as zero.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "0=r32g32_sfloat@4,set=3,binding=30,stride=12", .shader = kPositionExample},
    .run = FetchVertices,
};

}  // namespace irpass
