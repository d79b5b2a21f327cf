// For a host without transform feedback.
//
//   buffer[offset + (instance * vertex_count + vertex) * stride + its own offset] = output
#include <irpass/ir/fold.h>
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/capabilities.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface_rewrite.h>

#include "lower/word_buffer.h"

namespace irpass {
namespace {

constexpr uint32_t kBuffers = 4;

void AppendWords(Builder& b, Value value, std::vector<Value>& words) {
  const Type type = b.shader().TypeOf(value);
  if (type == kI32) return words.push_back(value);
  if (type.IsScalar()) return AppendWords(b, b.Bitcast(kI32.WithLanes(type.bits() / 32), value), words);
  for (uint32_t index = 0; index < b.shader().ElementCount(type); ++index)
    AppendWords(b, b.Extract(value, index), words);
}

Value FromBase(Builder& b, Value function, BuiltIn index, BuiltIn base) {
  const Value absolute = LoadBuiltIn(b, function, index);
  return b.ISub(absolute, LoadBuiltIn(b, function, base));
}

// In words. It may stand on any output of the slot's buffer.
Result<uint32_t> StrideOf(const Shader& shader, const Interface& outputs, const Slot& slot) {
  const std::optional<uint32_t> buffer = shader.Find(slot.attributes, Decoration::kXfbBuffer);
  const bool is_narrow = slot.type.IsPrimitive() && slot.type.bits() < 32;
  for (const Slot& other : outputs.slots) {
    const std::optional<uint32_t> stride = shader.Find(other.attributes, Decoration::kXfbStride);
    if (!stride || *stride == 0 || shader.Find(other.attributes, Decoration::kXfbBuffer) != buffer) continue;
    if (!is_narrow && buffer.value_or(kBuffers) < kBuffers && (*stride | slot.capture_offset.value_or(0)) % 4 == 0)
      return *stride / 4;
  }
  return Error{DescribeSlot(shader, slot) + " must be captured in whole words, to one of 4 buffers that has a stride"};
}

Status Capture(PassContext& context, Builder& b, const Interface& outputs) {
  Shader& shader = b.shader();
  const auto first = DescriptorArgument(context);
  if (!first) return first.error();
  const auto arguments = LoadArguments(b, context, "vertex-count", "offsets");
  if (!arguments) return arguments.error();
  const auto [vertex_count, offsets] = *arguments;
  const Value earlier =
      b.IMul(FromBase(b, outputs.function, BuiltIn::kInstanceIndex, BuiltIn::kBaseInstance), vertex_count);
  const Value vertex = b.IAdd(earlier, FromBase(b, outputs.function, BuiltIn::kVertexIndex, BuiltIn::kBaseVertex));
  struct Record {
    const Slot* slot;
    WordBuffer buffer;
    Value start;
  };
  std::vector<Record> records;
  Value fits = shader.Bool(true);
  for (const Slot& slot : outputs.slots) {
    if (!slot.capture_offset) continue;
    const auto stride = StrideOf(shader, outputs, slot);
    if (!stride) return stride.error();
    const uint32_t number = shader.Find(slot.attributes, Decoration::kXfbBuffer).value_or(0);
    const auto buffer = WordBuffer::Require(b, {first->set, first->binding + number}, WordBuffer::Use::kWrite);
    if (!buffer) return buffer.error();
    const Value skipped = b.UMin(b.UShr(b.Extract(offsets, number), shader.Int(2)), buffer->length);
    // Compared in vertices, since the address of one that does not fit may wrap round.
    const Value capacity = b.UDiv(b.ISub(buffer->length, skipped), shader.Int(*stride));
    fits = b.And(fits, b.ULt(vertex, capacity));
    records.push_back({&slot, *buffer, b.IAdd(skipped, b.IMul(vertex, shader.Int(*stride)))});
  }
  b.If(fits, [&] {
    for (const Record& record : records) {
      std::vector<Value> words;
      AppendWords(b, b.Load(PointerTo(b, *record.slot)), words);
      uint32_t at = record.slot->capture_offset.value_or(0) / 4;
      for (const Value word : words) b.Store(record.buffer.At(b, b.IAdd(record.start, shader.Int(at++))), word);
    }
  });
  return {};
}

PassResult LowerTransformFeedback(PassContext& context) {
  const auto stage = LastVertexStage(context.view());
  if (!stage) return stage.error();
  if (!HasMode(context.view(), ExecutionMode::kXfb)) return false;
  if (*stage != Stage::kVertex) return Error{"only a vertex shader knows where in the buffer its vertex goes"};
  Shader& shader = context.shader();
  const auto interfaces = FindInterfaces(shader, *stage, Storage::kOutput, Slots::kAll);
  if (!interfaces) return interfaces.error();
  const auto capture = [&](Builder& b, const EntryPoint& entry) {
    if (entry.FindMode(ExecutionMode::kXfb) == nullptr) return Status();
    return Capture(context, b, *std::ranges::find(*interfaces, entry.function, &Interface::function));
  };
  const auto stored = AtFinalOutputs(context, kVertexStages, capture);
  if (!stored) return stored.error();
  for (const Interface& outputs : *interfaces) {
    for (const Slot& slot : outputs.slots) {
      for (const Decoration kind : {Decoration::kOffset, Decoration::kXfbBuffer, Decoration::kXfbStride})
        RemoveAttribute(shader, slot, kind);
    }
  }
  for (EntryPoint& entry : shader.entry_points()) std::erase(entry.modes, Mode{ExecutionMode::kXfb});
  DropCapability(shader, Capability::kTransformFeedback);
  return true;
}

constexpr std::array kParameters = {
    Parameter{.key = "set",
              .type = ParameterType::kInteger,
              .description = "The set of the storage buffers.",
              .default_value = "0"},
    Parameter{.key = "binding",
              .type = ParameterType::kInteger,
              .description = "The binding of buffer 0. The other three follow it."},
    Parameter{.key = "vertex-count",
              .type = ParameterType::kInteger,
              .description = "The vertices in each instance of the draw.",
              .dynamic = true},
    Parameter{.key = "offsets",
              .type = ParameterType::kInteger,
              .description = "The bytes to skip in each buffer, in multiples of 4.",
              .default_value = "0",
              .lanes = 4,
              .dynamic = true},
};

constexpr std::array kPrerequisites = {&passes::kWidenPosition};

constexpr std::string_view kExample = R"(
%out = var output f32 @location(0) @xfb_buffer(0) @xfb_stride(8) @offset(4)
entry vertex "main" %main (%out) xfb
function %main() {
  store %out, 0.5
})";

}  // namespace

constexpr Pass passes::kLowerTransformFeedback{
    .name = "lower-transform-feedback",
    .summary = "Stores the outputs that a vertex shader marks for transform feedback to storage buffers.",
    .details =
        "Each vertex is stored once, at its own number, so the result is that of transform feedback for lists of "
        "primitives without indices. A vertex that one buffer cannot hold is stored in none, but the "
        "earlier vertices of its primitive are.",
    .parameters = kParameters,
    .prerequisites = kPrerequisites,
    .changes_results = true,
    .example = {.arguments = "set=3,binding=26,vertex-count=3", .shader = kExample},
    .run = LowerTransformFeedback,
};

}  // namespace irpass
