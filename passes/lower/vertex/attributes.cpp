#include "lower/vertex/attributes.h"

#include <irpass/passes/argument_values.h>

namespace irpass {
namespace {

std::string FormatName(const PassArgument& argument) { return argument.text.substr(0, argument.text.find('@')); }

// Whether the slot has a format, or why it cannot have it.
Result<bool> HasFormat(const PassContext& context, const Slot& slot) {
  if (slot.builtin) return false;
  const PassArgument* argument = NumberedArgument(context, slot.location);
  if (argument == nullptr && slot.location_count() == 2) argument = NumberedArgument(context, slot.location + 1);
  if (argument == nullptr) return false;
  const ScalarKind kind = VertexFormat::Parse(FormatName(*argument))->shader_kind();
  if (slot.type.scalar_kind() == kind && slot.type.bits() <= 32 && slot.component <= kMaxLanes - slot.type.lanes()) {
    return true;
  }
  const char* integer = kind == ScalarKind::kSignedInt ? "signed integer" : "unsigned integer";
  return Error{"type mismatch: " + DescribeSlot(context.view(), slot) + " cannot be read as " + FormatName(*argument) +
               ", which needs one to four " + (kind == ScalarKind::kFloat ? "float" : integer) +
               " components of at most 32 bits"};
}

}  // namespace

PassResult DecodeAttributes(PassContext& context,
                            const std::function<Result<Value>(Builder&, const AttributeToDecode&)>& decode) {
  const auto build = [&](Builder& b, const Interface& inputs, const Slot& slot) -> Result<Value> {
    const PassArgument& argument = *NumberedArgument(context, slot.location);
    AttributeToDecode attribute{inputs.function, slot, argument, *VertexFormat::Parse(FormatName(argument)), 0};
    // Inputs that share a location by their components share one fetch.
    for (const Slot& other : inputs.slots) {
      if (!other.builtin && other.location == slot.location)
        attribute.lanes = std::max(attribute.lanes, other.component + other.type.lanes());
    }
    const Result<Value> channels = decode(b, attribute);
    return channels ? ComponentsOf(b, *channels, slot) : channels;
  };
  return RewriteInputs(context, Stage::kVertex, [&](const Slot& slot) { return HasFormat(context, slot); }, build);
}

}  // namespace irpass
