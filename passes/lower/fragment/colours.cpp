#include "lower/fragment/colours.h"

#include <irpass/passes/argument_values.h>
#include <irpass/passes/interface_rewrite.h>
#include <irpass/passes/interface_uses.h>
#include <irpass/passes/retype.h>

namespace irpass {
namespace {

uint32_t SourceOf(const Shader& shader, const Slot& slot) {
  return shader.Find(slot.attributes, Decoration::kIndex).value_or(0);
}

Value WithPiece(Builder& b, Value colour, const Slot& slot) {
  Shader& shader = b.shader();
  const Value piece = ConvertWidth(b, b.Load(PointerTo(b, slot)), slot.type.WithBits(32));
  const uint32_t lanes = slot.type.lanes();
  if (lanes == kMaxLanes) return piece;
  if (!colour) {
    const Type scalar = shader.TypeOf(piece).scalar();
    const Value zero = shader.Zero(scalar);
    colour = shader.Composite(scalar.WithLanes(4),
                              std::array{zero, zero, zero, scalar.IsFloat() ? shader.Float(kF32, 1) : shader.Int(1)});
  }
  for (uint32_t lane = 0; lane < lanes; ++lane)
    colour = b.Insert(colour, lanes == 1 ? piece : b.Extract(piece, lane), slot.component + lane);
  return colour;
}

Status RewriteLocation(Builder& b, const Interface& outputs, const Slot& first,
                       const std::function<Status(Builder&, Colours&)>& edit) {
  Shader& shader = b.shader();
  Colours colours{outputs.function, first.location, first.type.scalar_kind()};
  std::array<const Slot*, 2> places{};
  for (const Slot& slot : outputs.slots) {
    if (slot.location != first.location) continue;
    if (slot.type.scalar_kind() != colours.kind || slot.type.IsBool() || slot.type.bits() > 32 ||
        slot.component > kMaxLanes - slot.type.lanes()) {
      return Error{DescribeSlot(shader, slot) + " does not fit a colour"};
    }
    const uint32_t source = SourceOf(shader, slot);
    colours.sources[source] = WithPiece(b, colours.sources[source], slot);
    places[source] = &slot;
  }
  if (Status status = edit(b, colours); !status) return status;
  for (const uint32_t source : {0U, 1U}) {
    if (!colours.sources[source] || places[source] == nullptr) continue;
    Slot place = *places[source];
    if (!colours.sources[1]) place.attributes = shader.Without(place.attributes, Decoration::kIndex);
    b.Store(RequireInPlaceOf(shader, outputs.function, place, Type(colours.kind, 32, kMaxLanes)),
            colours.sources[source]);
  }
  return {};
}

}  // namespace

PassResult RewriteColours(PassContext& context, const std::function<bool(uint32_t location)>& chooses,
                          const std::function<Status(Builder& b, Colours& colours)>& edit) {
  const auto is_chosen = [&](const Slot& slot) { return !slot.builtin && chooses(slot.location); };
  return RewriteOutputs(context, Stage::kFragment, is_chosen, [&](Builder& b, const Interface& outputs) -> Status {
    for (const Slot& slot : outputs.slots) {
      if (&*std::ranges::find(outputs.slots, slot.location, &Slot::location) != &slot) continue;
      if (Status status = RewriteLocation(b, outputs, slot, edit); !status) return status;
    }
    return {};
  });
}

PassResult EditColours(PassContext& context,
                       const std::function<Result<Value>(Builder& b, Value colour, ScalarKind& kind,
                                                         const PassArgument& argument)>& edit) {
  const auto has_argument = [&](uint32_t location) { return NumberedArgument(context, location) != nullptr; };
  return RewriteColours(context, has_argument, [&](Builder& b, Colours& colours) -> Status {
    const ScalarKind before = colours.kind;
    for (Value& colour : colours.sources) {
      if (!colour) continue;
      colours.kind = before;
      const Result<Value> edited = edit(b, colour, colours.kind, *NumberedArgument(context, colours.location));
      if (!edited) return edited.error();
      colour = *edited;
    }
    return {};
  });
}

PassResult AtFinalAlpha(PassContext& context,
                        const std::function<Status(Builder& b, Value function, Value alpha)>& build) {
  Shader& shader = context.shader();
  Result<std::vector<Interface>> alphas = FindInterfaces(shader, Stage::kFragment, Storage::kOutput);
  if (!alphas) return alphas.error();
  for (Interface& outputs : *alphas) {
    const InterfaceUses uses(shader, outputs.function);
    std::erase_if(outputs.slots, [&](const Slot& slot) {
      return slot.location != 0 || SourceOf(shader, slot) != 0 || !slot.type.IsFloat() ||
             slot.component + slot.type.lanes() != kMaxLanes || !uses.Writes(slot, slot.type.lanes() - 1);
    });
  }
  return AtFinalOutputs(context, kFragmentStage, [&](Builder& b, const EntryPoint& entry) {
    const std::vector<Slot>& slots = std::ranges::find(*alphas, entry.function, &Interface::function)->slots;
    if (slots.empty()) return Status();
    const Value piece = b.Load(PointerTo(b, slots[0]));
    const uint32_t last = slots[0].type.lanes() - 1;
    return build(b, entry.function, ConvertWidth(b, last == 0 ? piece : b.Extract(piece, last), kF32));
  });
}

Value LoadPixel(Builder& b, Value function) {
  const Value position = LoadBuiltIn(b, function, BuiltIn::kFragCoord, kFloatColour);
  return b.FToS(kI32.WithLanes(2), b.Shuffle(position, position, {0, 1}, 2));
}

}  // namespace irpass
