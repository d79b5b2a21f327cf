#include "port.h"

#include <llvm/ADT/SmallVector.h>

namespace irpass::dxbc::frontend {
namespace {

using enum ProgramType;

// None where Vulkan has no such built-in, so that the value is passed on like any other.
std::optional<BuiltIn> BuiltInOf(SystemValue value, ProgramType stage, bool is_input) {
  const auto only_if = [](bool condition, BuiltIn builtin) {
    return condition ? std::optional(builtin) : std::nullopt;
  };
  const bool from_assembler = is_input && stage == kVertex;
  const bool from_rasterizer = is_input && stage == kPixel;
  const bool to_rasterizer = !is_input && stage != kPixel && stage != kHull;
  const bool between_stages = is_input ? stage != kVertex : stage != kPixel;
  switch (value) {
    case SystemValue::kPosition:
      return only_if(between_stages, from_rasterizer ? BuiltIn::kFragCoord : BuiltIn::kPosition);
    case SystemValue::kClipDistance:
      return only_if(between_stages, BuiltIn::kClipDistance);
    case SystemValue::kCullDistance:
      return only_if(between_stages, BuiltIn::kCullDistance);
    case SystemValue::kRenderTargetArrayIndex:
      return only_if(from_rasterizer || to_rasterizer, BuiltIn::kLayer);
    case SystemValue::kViewportArrayIndex:
      return only_if(from_rasterizer || to_rasterizer, BuiltIn::kViewportIndex);
    case SystemValue::kVertexId:
      return only_if(from_assembler, BuiltIn::kVertexIndex);
    case SystemValue::kInstanceId:
      return only_if(from_assembler, BuiltIn::kInstanceIndex);
    case SystemValue::kPrimitiveId:
      return only_if(from_rasterizer || (to_rasterizer && stage == kGeometry), BuiltIn::kPrimitiveId);
    case SystemValue::kIsFrontFace:
      return only_if(from_rasterizer, BuiltIn::kFrontFacing);
    case SystemValue::kSampleIndex:
      return only_if(from_rasterizer, BuiltIn::kSampleId);
    default:
      return std::nullopt;
  }
}

std::optional<BuiltIn> FactorOf(SystemValue value) {
  if (value < SystemValue::kQuadEdgeFactor || value > SystemValue::kLineDensityFactor) return std::nullopt;
  const bool is_inside = value == SystemValue::kQuadInsideFactor || value == SystemValue::kTriInsideFactor;
  return is_inside ? BuiltIn::kTessLevelInner : BuiltIn::kTessLevelOuter;
}

bool IsDistance(std::optional<BuiltIn> it) { return it == BuiltIn::kClipDistance || it == BuiltIn::kCullDistance; }
bool IsFactor(std::optional<BuiltIn> it) { return it == BuiltIn::kTessLevelOuter || it == BuiltIn::kTessLevelInner; }
bool IsPosition(std::optional<BuiltIn> it) { return it == BuiltIn::kPosition || it == BuiltIn::kFragCoord; }
bool IsArray(std::optional<BuiltIn> it) { return IsDistance(it) || IsFactor(it); }

// Of an element's value, or for a built-in array of each lane.
Type ValueType(const Port::Element& element) {
  if (IsArray(element.builtin)) return kF32;
  if (IsPosition(element.builtin)) return kF32.WithLanes(4);
  if (element.builtin) return element.builtin == BuiltIn::kFrontFacing ? kBool : kI32;
  if (element.source.type == ComponentType::kSint) return kS32.WithLanes(element.lane_count);
  return (element.source.type == ComponentType::kUint ? kI32 : kF32).WithLanes(element.lane_count);
}

void AddInterpolation(const Port::Element& element, llvm::SmallVectorImpl<Attribute>& attributes) {
  using enum Interpolation;
  const Interpolation mode = element.interpolation;
  const Type type = ValueType(element);
  if (type.IsBool()) return;
  if (!type.IsFloat() || (mode == kConstant && !element.builtin)) return attributes.push_back({Decoration::kFlat});
  if (mode == kLinearSample || mode == kNoPerspectiveSample) attributes.push_back({Decoration::kSample});
  if (element.builtin) return;
  if (mode == kLinearCentroid || mode == kNoPerspectiveCentroid) attributes.push_back({Decoration::kCentroid});
  if (mode == kNoPerspective || mode == kNoPerspectiveCentroid || mode == kNoPerspectiveSample) {
    attributes.push_back({Decoration::kNoPerspective});
  }
}

}  // namespace

Port::Port(Context& context, const Signature& signature, SignatureKind kind, uint32_t first_location)
    : c_(context),
      storage_(kind == SignatureKind::kInput || (kind == SignatureKind::kPatchConstant && c_.Is(kDomain))
                   ? Storage::kInput
                   : Storage::kOutput),
      is_patch_(kind == SignatureKind::kPatchConstant),
      elements_(c_.shader.scratch()) {
  // A built-in can be in only one stream.
  uint32_t rasterized_stream = kStreams;
  for (uint32_t index = 0; c_.Is(kGeometry) && index < signature.size(); ++index) {
    const SignatureElement source = signature[index];
    if (source.system_value == SystemValue::kPosition) rasterized_stream = std::min(rasterized_stream, source.stream);
  }
  elements_.reserve(signature.size());
  for (uint32_t index = 0; index < signature.size() && !c_.error; ++index) {
    Add(signature[index], rasterized_stream % kStreams);
  }
  first_locations_[0] = first_location;
  for (uint32_t stream = 0; stream < kStreams; ++stream) first_locations_[stream + 1] += first_locations_[stream];
}

void Port::Add(const SignatureElement& source, uint32_t rasterized_stream) {
  const uint32_t mask = source.mask & 0xFU;
  if (source.register_index == SignatureElement::kNoRegister || mask == 0) return;
  const auto refuse = [&](const char* problem) { c_.Fail("signature element " + std::string(source.name) + problem); };
  if (source.register_index >= kInterfaceRegisters) return refuse(" is past the last of 32 registers");
  if (source.stream >= (c_.Is(kGeometry) && storage_ == Storage::kOutput ? kStreams : 1)) {
    return refuse(" is in a stream that the stage does not have");
  }
  Element element{.source = source, .first_lane = static_cast<uint32_t>(std::countr_zero(mask))};
  element.lane_count = std::bit_width(mask) - element.first_lane;
  if (is_patch_) {
    element.builtin = FactorOf(source.system_value);
    element.array_index = element.builtin ? source.semantic_index : 0;
    if (element.builtin && uint64_t{element.array_index} + element.lane_count > ArrayLength(*element.builtin)) {
      return refuse(" is a tessellation factor that no domain has");
    }
  } else if (source.stream == rasterized_stream) {
    element.builtin = BuiltInOf(source.system_value, c_.version.type, storage_ == Storage::kInput);
    if (IsDistance(element.builtin)) element.array_index = ArrayLength(*element.builtin);
  }
  for (const Element& other : elements_) {
    if (other.source.stream == source.stream && other.source.register_index == source.register_index &&
        (other.mask() & element.mask()) != 0) {
      return refuse(" overlaps another");
    }
  }
  elements_.push_back(element);
  // A later stage that is not the pixel shader has no built-in to read these from.
  if ((element.builtin == BuiltIn::kLayer || element.builtin == BuiltIn::kViewportIndex) &&
      (c_.Is(kVertex) || c_.Is(kDomain))) {
    element.builtin.reset();
    elements_.push_back(element);
  }
  uint32_t& count = first_locations_[source.stream + 1];
  count = std::max(count, source.register_index + 1);
}

void Port::SetVertexCount(uint32_t count) {
  if (!has_variables_) vertex_count_ = std::max(count, 1U);
}

void Port::KeepVertexCount() {
  if (has_variables_ || vertex_count_ == 0) return;
  Element position{.source = {.name = "SV_Position"}, .lane_count = 4, .builtin = BuiltIn::kPosition};
  VariableOf(position);
}

uint32_t Port::ArrayLength(BuiltIn builtin) const {
  if (IsFactor(builtin)) return builtin == BuiltIn::kTessLevelOuter ? 4 : 2;
  uint32_t length = 0;
  for (const Element& element : elements_) length += element.builtin == builtin ? element.lane_count : 0;
  return length;
}

Type Port::VariableType(const Element& element) {
  Type type = ValueType(element);
  if (IsArray(element.builtin)) type = c_.shader.ArrayType(type, ArrayLength(*element.builtin));
  return vertex_count_ != 0 ? c_.shader.ArrayType(type, vertex_count_) : type;
}

Value Port::VariableOf(Element& element) {
  if (element.variable) return element.variable;
  const SignatureElement& source = element.source;
  llvm::SmallVector<Attribute, 6> attributes;
  if (element.builtin) {
    for (const Element& other : elements_) {
      if (other.builtin == element.builtin && other.variable) return element.variable = other.variable;
    }
    attributes.push_back({Decoration::kBuiltIn, Raw(*element.builtin)});
  } else {
    attributes.push_back({Decoration::kLocation, first_locations_[source.stream] + source.register_index});
    if (element.first_lane != 0) attributes.push_back({Decoration::kComponent, element.first_lane});
  }
  if (is_patch_) attributes.push_back({Decoration::kPatch});
  if (source.stream != 0) attributes.push_back({Decoration::kStream, source.stream});
  if (c_.Is(kPixel) && storage_ == Storage::kInput) AddInterpolation(element, attributes);

  std::string name(source.name);
  if (source.semantic_index != 0 && !element.builtin) name += std::to_string(source.semantic_index);
  element.variable = c_.Declare(storage_, VariableType(element), name, attributes);
  if (source.precision != MinPrecision::kDefault && (!element.builtin || element.builtin == BuiltIn::kPosition)) {
    c_.shader.SetFlags(element.variable, Flags::kRelaxed);
  }
  has_variables_ = true;
  return element.variable;
}

Value Port::PointerTo(Element& element, Value vertex, uint32_t lane) {
  llvm::SmallVector<Value, 2> indices;
  if (vertex_count_ != 0) indices.push_back(vertex ? vertex : c_.shader.Int(0));
  if (IsArray(element.builtin)) indices.push_back(c_.shader.Int(element.array_index + lane));
  const Value variable = VariableOf(element);
  return indices.empty() ? variable : c_.b.Access(variable, indices);
}

LaneList Port::Load(Element& element, Value vertex) {
  LaneList lanes;
  Value value;
  for (uint32_t lane = 0; lane < element.lane_count; ++lane) {
    if (lane == 0 || IsArray(element.builtin)) value = c_.b.Load(PointerTo(element, vertex, lane));
    const uint32_t index = IsPosition(element.builtin) ? element.first_lane + lane : lane;
    lanes.Add({value, c_.shader.TypeOf(value).lanes() == 1 ? 0 : index});
  }
  return lanes;
}

RegisterLanes Port::Load(uint32_t number, uint32_t mask, Value vertex) {
  RegisterLanes lanes{};
  for (Element& element : elements_) {
    if (element.source.register_index != number || (element.mask() & mask) == 0) continue;
    std::ranges::copy(Load(element, vertex), lanes.begin() + element.first_lane);
  }
  return lanes;
}

void Port::Store(Element& element, Value vertex, const LaneList& lanes, Registers& registers) {
  const Type type = ValueType(element).Signless();
  for (uint32_t part = 0; part < (IsArray(element.builtin) ? element.lane_count : 1); ++part) {
    LaneList stored;
    while (IsPosition(element.builtin) && stored.size() < element.first_lane) stored.Add({});
    for (uint32_t lane = part; stored.size() < type.lanes(); ++lane) stored.Add(lanes[lane]);
    const Value value = registers.Gather(stored, KindOf(type));
    c_.b.Store(PointerTo(element, vertex, part), value);
  }
}

}  // namespace irpass::dxbc::frontend
