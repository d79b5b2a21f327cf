#include "support/dxbc_signatures.h"

#include <algorithm>
#include <tuple>

namespace irpass::test {
namespace {

using dxbc::ComponentType;
using dxbc::Opcode;
using dxbc::OperandType;
using dxbc::ProgramType;
using dxbc::SignatureElement;
using dxbc::SignatureKind;
using dxbc::SystemValue;

// By SystemName.
constexpr auto kSystemElements = std::to_array<SignatureElement>({
    {"TEXCOORD"},
    {"SV_Position", 0, SystemValue::kPosition},
    {"SV_ClipDistance", 0, SystemValue::kClipDistance},
    {"SV_CullDistance", 0, SystemValue::kCullDistance},
    {"SV_RenderTargetArrayIndex", 0, SystemValue::kRenderTargetArrayIndex, ComponentType::kUint},
    {"SV_ViewportArrayIndex", 0, SystemValue::kViewportArrayIndex, ComponentType::kUint},
    {"SV_VertexID", 0, SystemValue::kVertexId, ComponentType::kUint},
    {"SV_PrimitiveID", 0, SystemValue::kPrimitiveId, ComponentType::kUint},
    {"SV_InstanceID", 0, SystemValue::kInstanceId, ComponentType::kUint},
    {"SV_IsFrontFace", 0, SystemValue::kIsFrontFace, ComponentType::kUint},
    {"SV_SampleIndex", 0, SystemValue::kSampleIndex, ComponentType::kUint},
    {"SV_TessFactor", 0, SystemValue::kQuadEdgeFactor},
    {"SV_TessFactor", 1, SystemValue::kQuadEdgeFactor},
    {"SV_TessFactor", 2, SystemValue::kQuadEdgeFactor},
    {"SV_TessFactor", 3, SystemValue::kQuadEdgeFactor},
    {"SV_InsideTessFactor", 0, SystemValue::kQuadInsideFactor},
    {"SV_InsideTessFactor", 1, SystemValue::kQuadInsideFactor},
    {"SV_TessFactor", 0, SystemValue::kTriEdgeFactor},
    {"SV_TessFactor", 1, SystemValue::kTriEdgeFactor},
    {"SV_TessFactor", 2, SystemValue::kTriEdgeFactor},
    {"SV_InsideTessFactor", 0, SystemValue::kTriInsideFactor},
    {"SV_TessFactor", 1, SystemValue::kLineDetailFactor},
    {"SV_TessFactor", 0, SystemValue::kLineDensityFactor},
});

// For the outputs that have no register.
std::optional<SignatureElement> SpecialElement(OperandType type) {
  const auto element = [](std::string_view name, ComponentType component) {
    return SignatureElement{name, 0, SystemValue::kNone, component, SignatureElement::kNoRegister, 1};
  };
  if (type == OperandType::kOutputDepth) return element("SV_Depth", ComponentType::kFloat);
  if (type == OperandType::kOutputDepthGreaterEqual) return element("SV_DepthGreaterEqual", ComponentType::kFloat);
  if (type == OperandType::kOutputDepthLessEqual) return element("SV_DepthLessEqual", ComponentType::kFloat);
  if (type == OperandType::kOutputCoverage) return element("SV_Coverage", ComponentType::kUint);
  if (type == OperandType::kOutputStencilRef) return element("SV_StencilRef", ComponentType::kUint);
  return std::nullopt;
}

}  // namespace

std::optional<SignatureKind> SignatureBuilder::KindOf(OperandType type) const {
  if (type == OperandType::kInput || type == OperandType::kInputControlPoint) return SignatureKind::kInput;
  if (type == OperandType::kOutput) return in_patch_phase_ ? SignatureKind::kPatchConstant : SignatureKind::kOutput;
  if (type == OperandType::kPatchConstant) return SignatureKind::kPatchConstant;
  return SpecialElement(type) ? std::optional(SignatureKind::kOutput) : std::nullopt;
}

SignatureElement SignatureBuilder::DefaultElement(const dxbc::Instruction& declaration, SignatureKind kind) const {
  const dxbc::Operand& operand = declaration.operands[0];
  if (const auto special = SpecialElement(operand.type)) return *special;
  const uint32_t system_name = declaration.words.empty() ? 0 : declaration.words[0];
  SignatureElement element = kSystemElements.at(system_name);
  element.register_index = operand.values.at(operand.index_count - 1);
  element.mask = operand.mask;
  if (system_name == 0) element.semantic_index = element.register_index;
  if (version_.type == ProgramType::kPixel && kind == SignatureKind::kOutput) element.name = "SV_Target";
  return element;
}

void SignatureBuilder::Observe(const dxbc::Instruction& instruction, const ElementOverrides& overrides) {
  const Opcode opcode = instruction.opcode;
  in_patch_phase_ |= opcode == Opcode::kHsForkPhase || opcode == Opcode::kHsJoinPhase;
  has_control_point_phase_ |= opcode == Opcode::kHsControlPointPhase;
  if (opcode == Opcode::kDclStream) stream_ = instruction.operands[0].values[0];
  if (opcode < Opcode::kDclInput || opcode > Opcode::kDclOutputSiv) return;
  const std::optional<SignatureKind> kind = KindOf(instruction.operands[0].type);
  if (!kind) return;

  SignatureElement element = DefaultElement(instruction, *kind);
  element.stream = *kind == SignatureKind::kOutput ? stream_ : 0;
  element.precision = instruction.operands[0].precision;
  element.type = overrides.type.value_or(element.type);
  element.usage = opcode >= Opcode::kDclOutput ? 0xF & ~element.mask : element.mask;
  element.mask |= overrides.mask;
  if (!overrides.semantic.empty()) {
    const size_t digits = overrides.semantic.find_last_not_of("0123456789") + 1;
    element.name = names_.emplace_back(overrides.semantic.substr(0, digits));
    element.semantic_index = std::stoul("0" + overrides.semantic.substr(digits));
    const auto* known = std::ranges::find(kSystemElements, element.name, &SignatureElement::name);
    if (known != kSystemElements.end()) element.system_value = known->system_value;
  }

  // Each phase of a hull shader declares its registers again. Two declarations in one register are two elements.
  std::vector<SignatureElement>& elements = elements_.at(Raw(*kind));
  for (SignatureElement& other : elements) {
    if (other.stream != element.stream) continue;
    if (other.register_index == element.register_index && (other.mask & element.mask) != 0) {
      other.mask |= element.mask;
      return;
    }
    if (other.name == element.name && other.semantic_index == element.semantic_index)
      element.semantic_index += element.name == "TEXCOORD" ? 32 : 1;
  }
  elements.push_back(element);
}

void SignatureBuilder::AddTo(dxbc::Container& container) {
  if (version_.type == ProgramType::kHull && !has_control_point_phase_) elements_[1] = elements_[0];
  const bool has_patches = version_.type == ProgramType::kHull || version_.type == ProgramType::kDomain;
  const uint8_t kinds = has_patches ? 3 : 2;
  for (uint8_t kind = 0; kind < kinds; ++kind) {
    std::ranges::sort(elements_[kind], {}, [](const SignatureElement& it) {
      return std::tuple(it.stream, it.register_index, it.mask, it.name);
    });
    const dxbc::Tag tag = SignatureTag(SignatureKind{kind}, version_, elements_[kind]);
    parts_[kind] = WriteSignature(tag, elements_[kind]);
    container.Set(tag, parts_[kind]);
  }
}

}  // namespace irpass::test
