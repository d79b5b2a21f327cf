#include "interface.h"

#include <irpass/passes/alias.h>

namespace irpass::dxbc::backend {
namespace {

using enum ProgramType;

// Tessellation factors come first, whatever the domain.
constexpr uint32_t kFirstPatchRegister = 6;

ComponentType ComponentTypeOf(Type type) {
  if (type.IsSignedInt()) return ComponentType::kSint;
  return type.IsFloat() && type.bits() == 32 ? ComponentType::kFloat : ComponentType::kUint;
}

bool IsSecondSource(const Shader& shader, Value variable) { return shader.Find(variable, Decoration::kIndex) == 1U; }

bool IsPerSample(const Shader& shader, Value variable) {
  return shader.StorageOf(variable) == Storage::kInput &&
         (shader.Find(variable, Decoration::kSample) ||
          shader.Find(variable, Decoration::kBuiltIn) == Raw(BuiltIn::kSampleId) ||
          shader.Find(variable, Decoration::kBuiltIn) == Raw(BuiltIn::kSamplePosition));
}

// Whether the code loads or stores such a variable. One that is only declared changes nothing.
bool Accesses(const Target& target, bool (*is_wanted)(const Shader&, Value)) {
  const Shader& shader = target.shader;
  if (std::ranges::none_of(target.entry().variables, [&](Value it) { return is_wanted(shader, it); })) return false;
  bool found = false;
  for (const Value value : shader.Code()) {
    if (shader.OpOf(value) != Op::kLoad && shader.OpOf(value) != Op::kStore) continue;
    const Value root = RootOf(shader, shader.Operand(value, 0));
    found |= shader.OpOf(root) == Op::kVariable && is_wanted(shader, root);
  }
  return found;
}

}  // namespace

Interface::Interface(Target& target) : target_(target) {
  if (target.FromDxbc()) ReadOriginalSignatures();
  if (target.Is(kPixel) && !target.FromDxbc()) {
    has_second_source_ = Accesses(target, IsSecondSource);
    shades_samples_ = Accesses(target, IsPerSample);
  }
  // Generated values go after the last location, so the variables that have locations are mapped first.
  Layout layout(target.shader);
  if (target.Is(kHull) || target.Is(kDomain)) RequireFactors(layout);
  llvm::SmallVector<Port, 32> ports;
  for (const Value variable : target.entry().variables) {
    const Shader& shader = target.shader;
    const bool is_interface =
        shader.OpOf(variable) == Op::kVariable &&
        (shader.StorageOf(variable) == Storage::kInput || shader.StorageOf(variable) == Storage::kOutput);
    if (is_interface && !shader.Find(variable, Decoration::kBuiltIn))
      Map(target.shader, layout, Phase::kMain, variable, ports);
    ports.clear();
  }
  if (target.FromDxbc()) DropRemovedInputs();
  for (const Element& element : elements(SignatureKind::kOutput)) {
    const uint32_t number = element.signature.register_index;
    if (target.Is(kPixel) && number != SignatureElement::kNoRegister)
      render_targets_ = std::max(render_targets_, number + 1);
  }
}

void Interface::Map(Shader& shader, Layout& layout, Phase phase, Value variable, llvm::SmallVectorImpl<Port>& ports) {
  const bool is_output = shader.StorageOf(variable) == Storage::kOutput;
  const bool is_per_vertex = IsPerVertex(shader, target_.entry().stage, variable);
  Cursor cursor{shader,
                layout,
                ports,
                is_output ? SignatureKind::kOutput : SignatureKind::kInput,
                is_output ? OperandType::kOutput : OperandType::kInput,
                is_output,
                is_per_vertex};
  if (!is_per_vertex && (target_.Is(kHull) ? is_output : target_.Is(kDomain) && !is_output)) {
    cursor.kind = SignatureKind::kPatchConstant;
    if (!is_output) cursor.type = OperandType::kPatchConstant;
  } else if (is_per_vertex && (target_.Is(kDomain) || phase == Phase::kPatchConstant)) {
    cursor.type = is_output ? OperandType::kOutputControlPoint : OperandType::kInputControlPoint;
  }
  const Type type = is_per_vertex ? shader.ElementType(shader.PointeeOf(variable), 0) : shader.PointeeOf(variable);
  target_.Limit(layout.LaneCount(type), 128, "components in one input or output");
  if (!target_.error) MapPart(cursor, type, shader.AttributesOf(variable));
}

void Interface::MapPart(Cursor& cursor, Type type, AttributeList attributes) {
  const Shader& shader = cursor.shader;
  Cursor inner = cursor;
  std::optional<BuiltIn> builtin;
  for (const Attribute& attribute : shader.View(attributes)) {
    if (attribute.kind == Decoration::kLocation) inner.location = attribute.argument;
    if (attribute.kind == Decoration::kComponent) inner.component = attribute.argument;
    if (attribute.kind == Decoration::kStream) inner.stream = attribute.argument % 4;
    if (attribute.kind == Decoration::kIndex) inner.blend_source = attribute.argument;
    if (attribute.kind == Decoration::kBuiltIn) builtin = static_cast<BuiltIn>(attribute.argument);
    inner.is_flat |= attribute.kind == Decoration::kFlat;
    inner.is_centroid |= attribute.kind == Decoration::kCentroid;
    inner.is_per_sample |= attribute.kind == Decoration::kSample;
    inner.is_linear |= attribute.kind == Decoration::kNoPerspective;
    target_.is_invariant |= attribute.kind == Decoration::kInvariant && cursor.is_output && !target_.FromDxbc();
  }
  inner.location += inner.blend_source - cursor.blend_source;

  if (builtin) {
    const uint32_t count = cursor.layout.LaneCount(type);
    for (uint32_t lane = 0; lane < count; ++lane) cursor.ports.push_back(MapBuiltIn(inner, *builtin, lane, count));
  } else if (type.IsPrimitive()) {
    MapVector(inner, type);
  } else if (cursor.layout.LaneCount(type) != 0) {
    const bool is_struct = shader.KindOf(type) == TypeKind::kStruct;
    for (uint32_t index = 0; index < cursor.layout.ElementCount(type); ++index) {
      MapPart(inner, shader.ElementType(type, index),
              is_struct ? shader.Members(type)[index].attributes : AttributeList{});
    }
  }
  cursor.location = inner.location;
}

// The frontend puts each stream's locations, and those of patch constants, after the ones before.
uint32_t Interface::OriginalRegister(const Cursor& cursor) const {
  const bool is_patch = cursor.kind == SignatureKind::kPatchConstant;
  const SignatureKind earlier = is_patch && target_.Is(kDomain) ? SignatureKind::kInput : SignatureKind::kOutput;
  std::array<uint32_t, 4> counts{};
  for (const Element& element : elements_[Raw(earlier)]) {
    const SignatureElement& other = element.signature;
    if (other.register_index == SignatureElement::kNoRegister || (!is_patch && other.stream >= cursor.stream)) continue;
    counts[other.stream % 4] = std::max(counts[other.stream % 4], other.register_index + 1);
  }
  return cursor.location - counts[0] - counts[1] - counts[2];
}

void Interface::MapVector(Cursor& cursor, Type type) {
  const uint32_t lanes = cursor.layout.LaneCount(type);
  const bool is_target = cursor.is_output && target_.Is(kPixel);
  const bool is_attribute = !cursor.is_output && target_.Is(kVertex);
  uint32_t first = is_target || is_attribute ? 0 : 1;
  if (cursor.kind == SignatureKind::kPatchConstant) first = kFirstPatchRegister;
  for (uint32_t lane = cursor.component; lane < cursor.component + lanes; ++lane) {
    const uint32_t location = cursor.location + (lane / 4);
    if (is_target && has_second_source_ && location != cursor.blend_source) {
      target_.Notice("colours past location 0 are left out: with a second blend source there is one render target");
      cursor.ports.emplace_back();
      continue;
    }
    const uint32_t number = target_.FromDxbc() ? OriginalRegister(cursor) : first + location;
    target_.Limit(uint64_t{number} + 1,
                  is_target ? 8 : RegisterCount() * (target_.FromDxbc() && !target_.version.AtLeast(4, 1) ? 2 : 1),
                  is_target ? "render targets" : "registers for inputs or outputs");
    const SignatureElement element{.name = is_target ? "SV_Target" : "TEXCOORD",
                                   .semantic_index = location,
                                   .type = ComponentTypeOf(type),
                                   .register_index = number,
                                   .mask = static_cast<uint8_t>((2U << (lane % 4)) - 1),
                                   .stream = cursor.stream};
    if (target_.FromDxbc()) AmendLocation(cursor, element, lane % 4);
    cursor.ports.push_back(Claim(cursor, element, lane % 4, cursor.is_output && !is_target));
  }
  cursor.location += (cursor.component + lanes + 3) / 4;
}

// Vulkan forbids these too, but the readers do not check it.
bool Interface::Fits(const Cursor& cursor, const SignatureElement& element) {
  const bool is_factor =
      element.system_value >= SystemValue::kQuadEdgeFactor && element.system_value <= SystemValue::kLineDensityFactor;
  const bool is_patch = cursor.kind == SignatureKind::kPatchConstant;
  const bool needs_vertices = !cursor.is_output && (target_.Is(kGeometry) || target_.Is(kHull));
  if (target_.Is(kCompute)) target_.Fail("a compute shader has no inputs or outputs at locations");
  if ((needs_vertices && !cursor.is_per_vertex) ||
      (is_patch && !is_factor && element.system_value != SystemValue::kNone))
    target_.Fail("an input or output is not an array, and its stage has one for each vertex");
  if (is_factor && !is_patch) target_.Fail("a tessellation level is declared for each vertex");
  if (element.stream != 0 && (!cursor.is_output || !target_.Is(kGeometry)))
    target_.Fail("only a geometry shader's outputs have streams");
  if (element.stream != 0) target_.NeedModel({5, 0}, "a second geometry stream");
  return !target_.error;
}

Port Interface::Claim(const Cursor& cursor, const SignatureElement& element, uint32_t component, bool is_required) {
  if (!Fits(cursor, element)) return {};
  llvm::SmallVectorImpl<Element>& all = elements(cursor.kind);
  Element* found = std::ranges::find_if(all, [&](const Element& other) {
    const SignatureElement& it = other.signature;
    if (it.register_index != element.register_index || it.stream != element.stream) return false;
    return target_.FromDxbc() ? ((it.mask >> component) & 1) != 0 : it.system_value == element.system_value;
  });
  if (found == all.end()) {
    if (target_.FromDxbc()) return {.role = Port::Role::kUnsupported};
    found = &all.emplace_back(Element{.signature = element, .is_required = is_required});
  }
  if (!target_.FromDxbc()) found->signature.mask |= element.mask;
  found->is_mapped = true;

  using enum Interpolation;
  const bool is_position = element.system_value == SystemValue::kPosition;
  const bool is_linear = cursor.is_linear || is_position;
  const Interpolation before = found->interpolation;
  found->interpolation = is_linear ? kNoPerspective : kLinear;
  if (cursor.is_centroid) found->interpolation = is_linear ? kNoPerspectiveCentroid : kLinearCentroid;
  // When Vulkan shades each sample, FragCoord is that sample's position.
  if (cursor.is_per_sample || (is_position && shades_samples_))
    found->interpolation = is_linear ? kNoPerspectiveSample : kLinearSample;
  if (cursor.is_flat || element.type != ComponentType::kFloat) found->interpolation = kConstant;
  const bool is_varying = target_.Is(kPixel) && !cursor.is_output && element.system_value == SystemValue::kNone;
  if (is_varying && before != kUndefined && before != found->interpolation)
    target_.Fail("two inputs share a location, and are not interpolated alike");
  return {.role = Port::Role::kRegister,
          .type = cursor.type,
          .component = static_cast<uint8_t>(component),
          .stream = static_cast<uint8_t>(element.stream),
          .has_index = true,
          .precision = found->signature.precision,
          .register_index = element.register_index};
}

llvm::SmallVector<SignatureElement, 16> Interface::Finish(SignatureKind kind) {
  const bool is_output = kind == SignatureKind::kOutput || (kind == SignatureKind::kPatchConstant && target_.Is(kHull));
  llvm::SmallVector<SignatureElement, 16> result;
  for (const Element& element : elements(kind)) {
    // A domain shader lists all that its hull shader gives.
    const bool is_original = target_.FromDxbc() && element.edit != Element::Edit::kAdded;
    const bool is_listed = is_original || element.used != 0 || element.is_required ||
                           (!is_output && target_.Is(kDomain) && element.signature.system_value == SystemValue::kNone);
    if (!is_listed) continue;
    result.push_back(element.signature);
    if (is_original && element.edit == Element::Edit::kNone) continue;
    result.back().usage = is_output ? ~element.used & 0xF : element.used;
  }
  std::ranges::sort(result, {}, [](const SignatureElement& it) {
    return std::tuple(it.stream, it.register_index, it.mask, it.name);
  });
  for (size_t index = 1; index < result.size() && !target_.FromDxbc(); ++index) {
    const SignatureElement& a = result[index - 1];
    const SignatureElement& b = result[index];
    const bool mixes =
        a.system_value == SystemValue::kNone || b.system_value == SystemValue::kNone || (a.mask & b.mask) != 0;
    if (a.stream == b.stream && a.register_index == b.register_index &&
        a.register_index != SignatureElement::kNoRegister && mixes) {
      target_.Fail("register " + std::to_string(a.register_index) + " is needed for both " + std::string(a.name) +
                   " and " + std::string(b.name));
    }
  }
  return result;
}

}  // namespace irpass::dxbc::backend
