// Built-ins as system values. Those that pass between stages have the last registers, which locations do not reach.
#include "interface.h"

#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace irpass::dxbc::backend {
namespace {

using enum ProgramType;
using Role = Port::Role;

Port Single(OperandType type, uint32_t lane = 0) {
  return {.role = Role::kRegister, .type = type, .component = static_cast<uint8_t>(lane)};
}
Port Constant(uint32_t number) { return {.role = Role::kConstant, .number = number}; }
Port Host(HostConstant first, uint32_t lane = 0) { return {.role = Role::kHost, .number = Raw(first) + lane}; }

SignatureElement Integer(std::string_view name, SystemValue value, uint32_t number) {
  return {.name = name, .system_value = value, .type = ComponentType::kUint, .register_index = number};
}

// The letters of the stages in which Vulkan has a built-in as an input, and as an output.
std::array<std::string_view, 2> StagesOf(BuiltIn builtin) {
  using enum BuiltIn;
  // clang-format off
  switch (builtin) {
    case kPosition: case kPointSize: return {"hdg", "vhdg"};
    case kClipDistance: case kCullDistance: return {"hdgp", "vhdg"};
    case kLayer: case kViewportIndex: return {"p", "vdg"};
    case kPrimitiveId: return {"hdgp", "g"};
    case kVertexIndex: case kInstanceIndex: case kBaseVertex: case kBaseInstance: case kDrawIndex: return {"v", ""};
    case kInvocationId: return {"hg", ""};
    case kPatchVertices: return {"hd", ""};
    case kTessCoord: return {"d", ""};
    case kTessLevelOuter: case kTessLevelInner: return {"d", "h"};
    case kFragCoord: case kFrontFacing: case kSampleId: case kSamplePosition: case kFullyCoveredEXT: return {"p", ""};
    case kSampleMask: return {"p", "p"};
    case kFragDepth: case kFragStencilRefEXT: return {"", "p"};
    case kNumWorkgroups: case kWorkgroupSize: case kWorkgroupId: case kLocalInvocationId: case kGlobalInvocationId:
    case kLocalInvocationIndex: return {"c", ""};
    default: return {"pvghdc", "pvghdc"};  // refused if it is used
  }
  // clang-format on
}

bool CheckStage(Target& target, BuiltIn builtin, bool is_output) {
  constexpr std::string_view kLetterByType = "pvghdc";
  const std::string_view stages = StagesOf(builtin)[is_output ? 1 : 0];
  if (stages.find(kLetterByType[Raw(target.version.type)]) != std::string_view::npos) return true;
  target.Fail("the built-in " + std::string(NameOf(builtin)) + (is_output ? " is no output" : " is no input") +
              " of the " + std::string(NameOf(target.entry().stage)) + " stage");
  return false;
}

}  // namespace

// `lane` counts through all elements with that system value, which is how it is found in an original signature.
Port Interface::MapSystemValue(const Cursor& cursor, SignatureElement element, uint32_t component, uint32_t lane) {
  element.stream = cursor.stream;
  element.mask |= 1U << component;
  if (!target_.FromDxbc()) return Claim(cursor, element, component, false);
  for (const Element& other : elements(cursor.kind)) {
    const SignatureElement& it = other.signature;
    if (it.system_value != element.system_value || it.stream != element.stream) continue;
    if (cursor.kind == SignatureKind::kPatchConstant && it.semantic_index != element.semantic_index) continue;
    for (uint32_t at = 0; at < 4; ++at) {
      if (((it.mask >> at) & 1) == 0) continue;
      // A position's lanes keep their places. Other values fill the components that their elements have.
      const bool is_position = it.system_value == SystemValue::kPosition;
      if (lane == (is_position ? at : 0)) return Claim(cursor, it, at, false);
      if (!is_position) --lane;
    }
  }
  return AmendSystemValue(cursor, element);
}

Port Interface::MapFactor(const Cursor& cursor, bool is_inner, uint32_t lane) {
  using enum SystemValue;
  const uint32_t edges = Raw(target_.domain) + 1;
  if (lane >= (is_inner ? edges - 2 : edges)) return {};
  SystemValue value = lane == 0 ? kLineDensityFactor : kLineDetailFactor;
  if (target_.domain == TessDomain::kTriangle) value = is_inner ? kTriInsideFactor : kTriEdgeFactor;
  if (target_.domain == TessDomain::kQuad) value = is_inner ? kQuadInsideFactor : kQuadEdgeFactor;
  const SignatureElement element{.name = is_inner ? "SV_InsideTessFactor" : "SV_TessFactor",
                                 .semantic_index = lane,
                                 .system_value = value,
                                 .register_index = (is_inner ? edges : 0) + lane,
                                 .mask = 1};
  return target_.FromDxbc() ? MapSystemValue(cursor, element, 0, 0) : Claim(cursor, element, 0, true);
}

void Interface::RequireFactors(Layout& layout) {
  llvm::SmallVector<Port, 1> unused;
  const Cursor cursor{target_.shader, layout, unused, SignatureKind::kPatchConstant, OperandType::kOutput, true};
  for (uint32_t lane = 0; lane < 6; ++lane) MapFactor(cursor, lane >= 4, lane % 4);
}

Port Interface::MapPixelOutput(std::string_view name, OperandType type, ComponentType component_type) {
  llvm::SmallVectorImpl<Element>& outputs = elements(SignatureKind::kOutput);
  const auto lower = [](char letter) { return llvm::toLower(letter); };
  const auto has_name = [&](const Element& it) {
    return std::ranges::equal(it.signature.name, name, {}, lower, lower);
  };
  if (std::ranges::none_of(outputs, has_name)) {
    const SignatureElement element{
        .name = name, .type = component_type, .register_index = SignatureElement::kNoRegister, .mask = 1};
    Amend(SignatureKind::kOutput, nullptr, element).own_type = type;
  }
  return Single(type);
}

Port Interface::MapVertexId(const Cursor& cursor, bool is_instance) {
  uint32_t number = 0;
  for (const Element& element : elements(SignatureKind::kInput)) {
    if (element.signature.system_value == SystemValue::kNone)
      number = std::max(number, element.signature.register_index + 1);
  }
  const SignatureElement element = is_instance ? Integer("SV_InstanceID", SystemValue::kInstanceId, number + 1)
                                               : Integer("SV_VertexID", SystemValue::kVertexId, number);
  Port port = MapSystemValue(cursor, element, 0, 0);
  target_.Limit(port.register_index + 1, RegisterCount(), "registers for inputs");
  if (!target_.options.zero_bases && port.role == Role::kRegister) {
    port.role = Role::kPlusHost;
    port.number = Raw(is_instance ? HostConstant::kBaseInstance : HostConstant::kBaseVertex);
  }
  return port;
}

// Clip distances fill two registers from the start, and cull distances from the end.
Port Interface::MapDistance(const Cursor& cursor, bool culls, uint32_t lane, uint32_t lane_count) {
  target_.Limit(lane_count, 8, "clip or cull distances");
  const uint32_t slot = (culls ? 8 - lane_count + lane : lane) % 8;
  const SignatureElement element{.name = culls ? "SV_CullDistance" : "SV_ClipDistance",
                                 .semantic_index = slot / 4,
                                 .system_value = culls ? SystemValue::kCullDistance : SystemValue::kClipDistance,
                                 .register_index = RegisterCount() - 3 + (slot / 4)};
  return MapSystemValue(cursor, element, slot % 4, lane);
}

Port Interface::MapBuiltIn(const Cursor& cursor, BuiltIn builtin, uint32_t lane, uint32_t lane_count) {
  if (!CheckStage(target_, builtin, cursor.is_output)) return {};
  const uint32_t last = RegisterCount() - 1;
  switch (builtin) {
    case BuiltIn::kPosition:
    case BuiltIn::kFragCoord: {
      Port port = MapSystemValue(cursor, {.name = "SV_Position", .system_value = SystemValue::kPosition, .mask = 0xF},
                                 lane % 4, lane);
      if (builtin == BuiltIn::kFragCoord && lane == 3 && port.role == Role::kRegister) port.role = Role::kReciprocal;
      return port;
    }
    case BuiltIn::kClipDistance:
    case BuiltIn::kCullDistance:
      return MapDistance(cursor, builtin == BuiltIn::kCullDistance, lane, lane_count);
    case BuiltIn::kLayer:
      return MapSystemValue(cursor, Integer("SV_RenderTargetArrayIndex", SystemValue::kRenderTargetArrayIndex, last), 0,
                            0);
    case BuiltIn::kViewportIndex:
      return MapSystemValue(cursor, Integer("SV_ViewportArrayIndex", SystemValue::kViewportArrayIndex, last), 1, 0);
    case BuiltIn::kPrimitiveId: {
      const Port port = cursor.is_output || target_.Is(kPixel)
                            ? MapSystemValue(cursor, Integer("SV_PrimitiveID", SystemValue::kPrimitiveId, last), 2, 0)
                            : Port{};
      return port.role == Role::kRegister ? port : Single(OperandType::kPrimitiveId);
    }
    case BuiltIn::kFrontFacing:
      return MapSystemValue(cursor, Integer("SV_IsFrontFace", SystemValue::kIsFrontFace, last), 3, 0);
    case BuiltIn::kSampleId:
      return MapSystemValue(cursor, Integer("SV_SampleIndex", SystemValue::kSampleIndex, last - 3), 0, 0);
    case BuiltIn::kSamplePosition: {
      Port port = MapBuiltIn(cursor, BuiltIn::kSampleId, 0, 1);
      port.role = Role::kSamplePosition;
      port.number = lane % 2;
      return port;
    }
    case BuiltIn::kVertexIndex:
    case BuiltIn::kInstanceIndex:
      return MapVertexId(cursor, builtin == BuiltIn::kInstanceIndex);
    case BuiltIn::kBaseVertex:
      return target_.options.zero_bases ? Constant(0) : Host(HostConstant::kBaseVertex);
    case BuiltIn::kBaseInstance:
      return target_.options.zero_bases ? Constant(0) : Host(HostConstant::kBaseInstance);
    case BuiltIn::kDrawIndex:
      return Host(HostConstant::kDrawIndex);
    case BuiltIn::kNumWorkgroups:
      return Host(HostConstant::kWorkgroupCount, lane % 3);
    case BuiltIn::kGlobalInvocationId:
      return Single(OperandType::kThreadId, lane % 3);
    case BuiltIn::kWorkgroupId:
      return Single(OperandType::kThreadGroupId, lane % 3);
    case BuiltIn::kLocalInvocationId:
      return Single(OperandType::kThreadIdInGroup, lane % 3);
    case BuiltIn::kLocalInvocationIndex:
      return Single(OperandType::kThreadIdInGroupFlattened);
    case BuiltIn::kWorkgroupSize:
      return Constant(target_.group_size[lane % 3]);
    case BuiltIn::kInvocationId:
      if (target_.Is(kHull)) return Single(OperandType::kOutputControlPointId);
      return target_.geometry_instances > 1 ? Single(OperandType::kGsInstanceId) : Constant(0);
    case BuiltIn::kPatchVertices:
      return Constant(target_.input_vertices);
    case BuiltIn::kTessCoord:
      return lane < 2 || target_.domain == TessDomain::kTriangle ? Single(OperandType::kDomainPoint, lane % 3)
                                                                 : Constant(0);
    case BuiltIn::kTessLevelOuter:
    case BuiltIn::kTessLevelInner:
      return MapFactor(cursor, builtin == BuiltIn::kTessLevelInner, lane);
    case BuiltIn::kSampleMask:
      if (lane != 0) return {};
      if (shades_samples_ && !cursor.is_output) {
        Port port = MapBuiltIn(cursor, BuiltIn::kSampleId, 0, 1);
        port.role = Role::kOwnCoverage;
        return port;
      }
      return cursor.is_output ? MapPixelOutput("SV_Coverage", OperandType::kOutputCoverage, ComponentType::kUint)
                              : Single(OperandType::kInputCoverage);
    case BuiltIn::kFragStencilRefEXT:
      return MapPixelOutput("SV_StencilRef", OperandType::kOutputStencilRef, ComponentType::kUint);
    case BuiltIn::kFragDepth:
      return MapDepth();
    case BuiltIn::kFullyCoveredEXT:
      return {.role = Role::kNonZero, .type = OperandType::kInnerCoverage};
    case BuiltIn::kPointSize:
      // Direct3D's points are one pixel wide.
      return {.role = Role::kConstant, .number = std::bit_cast<uint32_t>(1.0F)};
    default:
      return {.role = Role::kUnsupported, .number = Raw(builtin)};
  }
}

Port Interface::MapDepth() {
  // A bound is only a hint, and with one Direct3D does not give the position at the pixel's centre.
  const bool has_position = std::ranges::any_of(target_.entry().variables, [&](Value variable) {
    return target_.shader.Find(variable, Decoration::kBuiltIn) == Raw(BuiltIn::kFragCoord);
  });
  const bool has_bounds = target_.version.AtLeast(5, 0) && (target_.FromDxbc() || !has_position);
  if (has_bounds && target_.HasMode(ExecutionMode::kDepthGreater)) {
    return MapPixelOutput("SV_DepthGreaterEqual", OperandType::kOutputDepthGreaterEqual, ComponentType::kFloat);
  }
  if (has_bounds && target_.HasMode(ExecutionMode::kDepthLess)) {
    return MapPixelOutput("SV_DepthLessEqual", OperandType::kOutputDepthLessEqual, ComponentType::kFloat);
  }
  return MapPixelOutput("SV_Depth", OperandType::kOutputDepth, ComponentType::kFloat);
}

}  // namespace irpass::dxbc::backend
