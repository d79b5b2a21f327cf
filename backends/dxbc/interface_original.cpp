// DXBC input keeps its signatures, since the host and the other stages match them by semantic. They are amended only
// where a pass has added, retyped or removed something.
#include "interface.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace irpass::dxbc::backend {
namespace {

using enum ProgramType;

bool IsDistance(SystemValue value) {
  return value == SystemValue::kClipDistance || value == SystemValue::kCullDistance;
}

// Whether the frontend makes it a built-in, and so never a variable at its location.
bool IsOnlyBuiltIn(const Target& target, SignatureKind kind, const SignatureElement& element) {
  const SystemValue value = element.system_value;
  if (kind == SignatureKind::kInput && target.Is(kVertex))
    return value == SystemValue::kVertexId || value == SystemValue::kInstanceId;
  if (kind == SignatureKind::kInput && target.Is(kPixel))
    return value != SystemValue::kNone && value <= SystemValue::kSampleIndex;
  return kind != SignatureKind::kPatchConstant && element.stream == 0 &&
         (value == SystemValue::kPosition || (IsDistance(value) && !target.Is(kGeometry)));
}

bool ShareRegister(const SignatureElement& a, const SignatureElement& b) {
  return a.register_index == b.register_index && a.stream == b.stream;
}

// The lanes of a register that some element has.
uint32_t TakenLanes(std::span<const Element> elements, const SignatureElement& place) {
  uint32_t lanes = 0;
  for (const Element& element : elements) lanes |= ShareRegister(element.signature, place) ? element.signature.mask : 0;
  return lanes;
}

// Returns whether the element lacked the lane, or had another type.
bool Adapt(SignatureElement& element, uint32_t lane, ComponentType type) {
  const bool is_retyped = (element.type == ComponentType::kUnknown ? ComponentType::kFloat : element.type) != type;
  if ((element.mask & lane) != 0 && !is_retyped) return false;
  const uint32_t lanes = element.mask | lane;
  element.mask = static_cast<uint8_t>((1U << std::bit_width(lanes)) - (1U << std::countr_zero(lanes)));
  element.type = type;
  if (is_retyped) element.precision = MinPrecision::kDefault;
  return true;
}

}  // namespace

void Interface::ReadOriginalSignatures() {
  bool has_inputs = false;
  for (const DxbcOrigin::Part& original : target_.shader.info().dxbc->parts) {
    const Part part{MakeTag((original.tag + "    ")), std::as_bytes(std::span(original.data))};
    const std::optional<SignatureKind> kind = SignatureKindOf(part.tag);
    if (!kind) continue;
    has_inputs |= kind == SignatureKind::kInput;
    const Result<Signature> signature = Signature::Parse(part);
    if (!signature) target_.Fail("the original signature is damaged: " + signature.error().message);
    for (uint32_t index = 0; signature && index < signature->size(); ++index)
      elements(*kind).push_back({(*signature)[index]});
  }
  // A generated stage has only the output signature of the stage before it, which serves for both of its own.
  if (has_inputs || (!target_.Is(kGeometry) && !target_.Is(kHull))) return;
  for (Element& element : elements(SignatureKind::kOutput)) Amend(SignatureKind::kOutput, &element);
  elements(SignatureKind::kInput) = elements(SignatureKind::kOutput);
}

// The input layout, or the stage before, would otherwise still have to supply them.
void Interface::DropRemovedInputs() {
  if (!target_.Is(kVertex) && !target_.Is(kPixel)) return;
  const auto is_removed = [](const Element& it) {
    return it.signature.system_value == SystemValue::kNone && it.signature.usage != 0 && !it.is_mapped;
  };
  is_amended_[Raw(SignatureKind::kInput)] |= std::ranges::any_of(elements(SignatureKind::kInput), is_removed);
  llvm::erase_if(elements(SignatureKind::kInput), is_removed);
}

// Notes that an element is changed, or else adds one.
Element& Interface::Amend(SignatureKind kind, Element* element, const SignatureElement& added) {
  is_amended_[Raw(kind)] = true;
  if (element == nullptr)
    return elements(kind).emplace_back(Element{.signature = added, .edit = Element::Edit::kAdded});
  if (element->edit == Element::Edit::kNone) element->edit = Element::Edit::kChanged;
  return *element;
}

void Interface::AmendLocation(const Cursor& cursor, const SignatureElement& wanted, uint32_t component) {
  const bool is_target = cursor.is_output && target_.Is(kPixel);
  const bool has_one_a_register = is_target || (!cursor.is_output && target_.Is(kVertex));
  const auto lane = static_cast<uint8_t>(1U << component);
  const bool is_taken = (TakenLanes(elements(cursor.kind), wanted) & lane) != 0;
  for (Element& element : elements(cursor.kind)) {
    SignatureElement& it = element.signature;
    if (!ShareRegister(it, wanted)) continue;
    // A system value must lie to the right of any data in its register.
    if (IsOnlyBuiltIn(target_, cursor.kind, it) && (it.mask & (is_taken ? lane : wanted.mask)) != 0) {
      return target_.Fail("location " + std::to_string(wanted.semantic_index) + " is the register that " +
                          std::string(it.name) + " has in the original signature");
    }
    const bool can_grow = has_one_a_register || (component > cursor.component && it.mask >> (component - 1) == 1);
    if (is_taken ? (it.mask & lane) == 0 : !can_grow) continue;
    if (Adapt(it, lane, wanted.type)) Amend(cursor.kind, &element);
    return;
  }
  constexpr std::array kNames = {"LOCATION", "LOCATION_Y", "LOCATION_Z", "LOCATION_W"};
  SignatureElement added = wanted;
  if (!has_one_a_register) added.mask = lane;
  if (!is_target) added.name = kNames[std::countr_zero(added.mask)];
  Amend(cursor.kind, nullptr, added);
}

// For a lane of a built-in that the signature lacks. It goes after all that is there.
Port Interface::AmendSystemValue(const Cursor& cursor, SignatureElement wanted) {
  llvm::SmallVectorImpl<Element>& all = elements(cursor.kind);
  if (cursor.kind == SignatureKind::kPatchConstant) {
    const bool is_generated =
        std::ranges::all_of(all, [](const Element& it) { return it.edit == Element::Edit::kAdded; });
    if (!is_generated || !target_.Is(kHull)) return {};
    Amend(cursor.kind, nullptr, wanted).is_required = true;
    return Claim(cursor, wanted, 0, true);
  }
  if (cursor.is_per_vertex || wanted.system_value == SystemValue::kPrimitiveId) return {};
  Element* last = nullptr;
  uint32_t distance_registers = 0;
  wanted.register_index = 0;
  for (Element& element : all) {
    const SignatureElement& it = element.signature;
    if (it.stream != wanted.stream || it.register_index >= 32) continue;
    wanted.register_index = std::max(wanted.register_index, it.register_index + 1);
    if (it.system_value == wanted.system_value) last = &element;
    if (IsDistance(it.system_value)) distance_registers |= 1U << it.register_index;
  }
  if (last != nullptr && !IsDistance(wanted.system_value)) return {};
  const auto next_lane = static_cast<uint32_t>(last != nullptr ? std::bit_width(last->signature.mask) : 4);
  if (next_lane < 4 && TakenLanes(all, last->signature) >> next_lane == 0) {
    Amend(cursor.kind, last).signature.mask |= 1U << next_lane;
    return Claim(cursor, last->signature, next_lane, false);
  }
  wanted.semantic_index = last != nullptr ? last->signature.semantic_index + 1 : 0;
  if (wanted.system_value != SystemValue::kPosition) wanted.mask = 1;
  if (IsDistance(wanted.system_value))
    target_.Limit(std::popcount(distance_registers) + 1, 2, "registers for clip and cull distances");
  target_.Limit(wanted.register_index + 1, RegisterCount(), "registers for inputs or outputs");
  if (wanted.system_value == SystemValue::kPosition && !cursor.is_output) {
    target_.Notice("SV_Position is added to the inputs in register " + std::to_string(wanted.register_index) +
                   ", where the stage before must have it");
  }
  Amend(cursor.kind, nullptr, wanted);
  return Claim(cursor, wanted, 0, false);
}

}  // namespace irpass::dxbc::backend
