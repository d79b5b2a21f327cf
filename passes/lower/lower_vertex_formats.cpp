// Decodes, in the shader, vertex attributes whose format the host cannot fetch. Each input that touches such a
// location becomes private, and is filled from new inputs when the entry point starts.
//
//   in f32x4 normal  ->  in i32 normal; private f32x4 = decode(normal)
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface.h>
#include <irpass/passes/retype.h>
#include <llvm/ADT/DenseMap.h>

#include <algorithm>

#include "lower/vertex_format.h"

namespace irpass {
namespace {

const VertexFormat* FormatAt(const PassContext& context, uint32_t location) {
  const std::span<const PassArgument> arguments = context.arguments();
  const auto found = std::ranges::find(arguments, location, &PassArgument::number);
  return found != arguments.end() ? &kVertexFormats[static_cast<size_t>(found->integer())] : nullptr;
}

// Whether the slot has a format, or why it cannot have it.
Result<bool> IsLowered(PassContext& context, const Slot& slot) {
  const VertexFormat* format = FormatAt(context, slot.location);
  if (format == nullptr && slot.location_count() == 2) format = FormatAt(context, slot.location + 1);
  if (format == nullptr) return false;
  const ScalarKind kind = format->shader_kind();
  if (slot.type.scalar_kind() == kind && slot.type.bits() <= 32 && slot.component <= kMaxLanes - slot.type.lanes()) {
    return true;
  }
  const char* integer = format->is_signed ? "signed integer" : "unsigned integer";
  return Error{"type mismatch: " + DescribeSlot(context.shader(), slot) + " cannot be read as " +
               std::string(format->name) + ", which needs one to four " +
               (kind == ScalarKind::kFloat ? "float" : integer) + " components of at most 32 bits"};
}

// Inputs that share a location by their components share one fetch.
Value FetchAndDecode(Builder& b, const Interface& inputs, const Slot& first, const VertexFormat& format) {
  uint32_t lanes = 0;
  for (const Slot& slot : inputs.slots) {
    if (slot.location == first.location) lanes = std::max(lanes, slot.component + slot.type.lanes());
  }
  return format.Decode(b, b.Load(DeclareInPlaceOf(b.shader(), inputs.function, first, format.FetchedType(lanes))),
                       lanes);
}

Value ComponentsOf(Builder& b, Value channels, const Slot& slot) {
  const uint32_t lanes = slot.type.lanes();
  if (b.shader().TypeOf(channels).lanes() == lanes) return channels;
  if (lanes == 1) return b.Extract(channels, slot.component);
  Swizzle swizzle;
  for (uint32_t lane = 0; lane < lanes; ++lane) swizzle.Set(lane, slot.component + lane);
  return b.Shuffle(channels, channels, swizzle, lanes);
}

// For a part of an array or matrix that the host fetches as before.
Value FetchUnchanged(Builder& b, const Interface& inputs, const Slot& slot) {
  Shader& shader = b.shader();
  const Value input = DeclareInPlaceOf(shader, inputs.function, slot, slot.type);
  shader.SetFlags(input, shader.FlagsOf(slot.variable));
  if (slot.component != 0) {
    shader.SetAttributes(input, shader.With(shader.AttributesOf(input), {Decoration::kComponent, slot.component}));
  }
  return b.Load(input);
}

void FillAtStart(PassContext& context, const Interface& inputs, Values lowered) {
  Builder b(context.shader());
  b.MoveAfter(inputs.function);
  llvm::DenseMap<uint64_t, Value> decoded;
  for (const Slot& slot : inputs.slots) {
    if (std::ranges::count(lowered, slot.variable) == 0) continue;
    Value value;
    if (const VertexFormat* format = FormatAt(context, slot.location)) {
      Value& channels = decoded[slot.location];
      if (!channels) channels = FetchAndDecode(b, inputs, slot, *format);
      value = ConvertWidth(b, ComponentsOf(b, channels, slot), slot.type);
    } else {
      value = FetchUnchanged(b, inputs, slot);
    }
    b.Store(PointerTo(b, slot), value);
  }
}

PassResult LowerVertexFormats(PassContext& context) {
  const Result<std::vector<Interface>> interfaces = FindInterfaces(context.shader(), Stage::kVertex, Storage::kInput);
  if (!interfaces) return interfaces.error();
  std::vector<Value> lowered;
  for (const Interface& inputs : *interfaces) {
    for (const Slot& slot : inputs.slots) {
      const Result<bool> is_lowered = IsLowered(context, slot);
      if (!is_lowered) return is_lowered.error();
      if (*is_lowered) lowered.push_back(slot.variable);
    }
  }
  if (const Status isolated = Isolate(context, Stage::kVertex, lowered); !isolated) return isolated.error();
  for (const Interface& inputs : *interfaces) FillAtStart(context, inputs, lowered);
  MakePrivate(context.shader(), lowered);
  return !lowered.empty();
}

constexpr auto kFormatNames = [] {
  std::array<std::string_view, kVertexFormats.size()> names;
  std::ranges::transform(kVertexFormats, names.begin(), &VertexFormat::name);
  return names;
}();

constexpr std::array kParameters = {Parameter{
    .key = Parameter::kNumbered,
    .type = ParameterType::kChoice,
    .description = "The format of the attribute at location N. Channels are named from the lowest bit.",
    .choices = kFormatNames,
}};

constexpr std::string_view kExample = R"(
%in = var input f32x2 @location(0)
%out = var output f32x2 @location(0)
entry vertex function {
  %x = load f32x2 %in
  store %out, %x
})";

}  // namespace

constexpr Pass passes::kLowerVertexFormats{
    .name = "lower-vertex-formats",
    .summary = "Decodes, in a vertex shader, attribute formats that the host cannot fetch.",
    .details =
        "For a 10-10-10-2 format the host binds R32_UINT. For a scaled format it binds the UINT or SINT format with "
        "the "
        "same channels. For a three-channel integer format it binds four channels, and alpha reads as 1. A location "
        "that the shader does not declare is ignored.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "0=r8g8_uscaled", .shader = kExample},
    .run = LowerVertexFormats,
};

}  // namespace irpass
