#include <irpass/formats/dxbc/spelling.h>

namespace irpass::dxbc {
namespace {

template <size_t kCount>
// NOLINTNEXTLINE(modernize-avoid-c-arrays): only a C array takes its size from a list.
constexpr std::array<std::string_view, kCount> List(const std::string_view (&names)[kCount]) {
  return std::to_array(names);
}

// clang-format off
constexpr auto kOperandTypes = List({
    "r", "v", "o", "x", "l", "d", "s", "t", "cb", "icb", "l", "vPrim", "oDepth", "null", "rasterizer", "oMask", "m",
    "fb", "ft", "fp", "fi", "fo", "vOutputControlPointID", "vForkInstanceID", "vJoinInstanceID", "vicp", "vocp", "vpc",
    "vDomain", "this", "u", "g", "vThreadID", "vThreadGroupID", "vThreadIDInGroup", "vCoverage",
    "vThreadIDInGroupFlattened", "vGSInstanceID", "oDepthGE", "oDepthLE", "vCycleCounter", "oStencilRef",
    "vInnerCoverage"});
constexpr auto kPrecisions = List({"def32", "min16f", "min2_8f", "", "min16i", "min16u"});
constexpr auto kSystemNames = List({
    "undefined", "position", "clip_distance", "cull_distance", "rendertarget_array_index", "viewport_array_index",
    "vertex_id", "primitive_id", "instance_id", "is_front_face", "sampleIndex", "finalQuadUeq0EdgeTessFactor",
    "finalQuadVeq0EdgeTessFactor", "finalQuadUeq1EdgeTessFactor", "finalQuadVeq1EdgeTessFactor",
    "finalQuadUInsideTessFactor", "finalQuadVInsideTessFactor", "finalTriUeq0EdgeTessFactor",
    "finalTriVeq0EdgeTessFactor", "finalTriWeq0EdgeTessFactor", "finalTriInsideTessFactor",
    "finalLineDetailTessFactor", "finalLineDensityTessFactor"});
constexpr auto kDimensions = List({
    "unknown", "buffer", "texture1d", "texture2d", "texture2dms", "texture3d", "texturecube", "texture1darray",
    "texture2darray", "texture2dmsarray", "texturecubearray", "raw_buffer", "structured_buffer"});
constexpr auto kReturnTypes = List({
    "", "unorm", "snorm", "sint", "uint", "float", "mixed", "double", "<continued>", "<unused>"});
constexpr auto kComponentTypes = List({"unknown", "uint", "int", "float"});
constexpr auto kProgramTypes = List({"ps", "vs", "gs", "hs", "ds", "cs"});

constexpr auto kInterpolations = List({
    "undefined", "constant", "linear", "linear centroid", "linear noperspective", "linear noperspective centroid",
    "linear sample", "linear noperspective sample"});
constexpr auto kBufferAccesses = List({"immediateIndexed", "dynamicIndexed"});
constexpr auto kSamplerModes = List({"mode_default", "mode_comparison", "mode_mono"});
constexpr auto kPrimitives = List({
    "", "point", "line", "triangle", "", "", "lineadj", "triangleadj", "patch1", "patch2", "patch3", "patch4", "patch5",
    "patch6", "patch7", "patch8", "patch9", "patch10", "patch11", "patch12", "patch13", "patch14", "patch15", "patch16",
    "patch17", "patch18", "patch19", "patch20", "patch21", "patch22", "patch23", "patch24", "patch25", "patch26",
    "patch27", "patch28", "patch29", "patch30", "patch31", "patch32"});
constexpr auto kTopologies = List({"", "pointlist", "linelist", "linestrip", "trianglelist", "trianglestrip"});
constexpr auto kDomains = List({"", "domain_isoline", "domain_tri", "domain_quad"});
constexpr auto kPartitionings = List({
    "", "partitioning_integer", "partitioning_pow2", "partitioning_fractional_odd", "partitioning_fractional_even"});
constexpr auto kTessOutputs = List({"", "output_point", "output_line", "output_triangle_cw", "output_triangle_ccw"});

// By bit.
constexpr auto kFeatures = List({
    "Double-precision floating point", "Raw and Structured buffers", "UAVs at every shader stage", "64 UAV slots",
    "Minimum-precision data types", "Double-precision extensions for 11.1", "Shader extensions for 11.1",
    "Comparison filtering for feature level 9", "Tiled resources", "PS Output Stencil Ref", "PS Inner Coverage",
    "Typed UAV Load Additional Formats", "Raster Ordered UAVs",
    "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer"});
// clang-format on

constexpr std::array kSaturate = {ControlName{Control::kSaturate, "_sat"}};
constexpr std::array kReturnUint = {ControlName{Control::kReturnUint, "_uint"}, kSaturate[0]};
constexpr std::array kResinfoReturns = {
    ControlName{Control{uint32_t{Raw(ResinfoReturn::kReciprocalFloat)} << 11}, "_rcpFloat"},
    ControlName{Control{uint32_t{Raw(ResinfoReturn::kUint)} << 11}, "_uint"}, kSaturate[0]};
constexpr std::array kSyncs = {ControlName{Control::kSyncUavGlobal, "_uglobal"},
                               ControlName{Control::kSyncUavGroup, "_ugroup"},
                               ControlName{Control::kSyncSharedMemory, "_g"}, ControlName{Control::kSyncThreads, "_t"}};
constexpr std::array kUavFlags = {ControlName{Control::kGloballyCoherent, "_glc"},
                                  ControlName{Control::kRasterizerOrdered, "_rov"},
                                  ControlName{Control::kOrderPreservingCounter, "_opc"}};
constexpr std::array kInterfaceFlags = {ControlName{Control::kDynamicallyIndexed, "_dynamicindexed"}};
constexpr std::array kGlobalFlags = {ControlName{Control::kRefactoringAllowed, "refactoringAllowed"},
                                     ControlName{Control::kDoubles, "enableDoublePrecisionFloatOps"},
                                     ControlName{Control::kEarlyDepthStencil, "forceEarlyDepthStencil"},
                                     ControlName{Control::kRawAndStructuredBuffers, "enableRawAndStructuredBuffers"},
                                     ControlName{Control::kSkipOptimization, "skipOptimization"},
                                     ControlName{Control::kMinimumPrecision, "enableMinimumPrecision"},
                                     ControlName{Control::kDoubleExtensions, "enable11_1DoubleExtensions"},
                                     ControlName{Control::kShaderExtensions, "enable11_1ShaderExtensions"},
                                     ControlName{Control::kAllResourcesBound, "allResourcesBound"}};

static_assert(kOperandTypes.size() == kOperandTypeCount);
static_assert(kPrimitives.size() == Raw(Primitive::kPatch32) + 1);

}  // namespace

// clang-format off
template <> Names NamesOf<OperandType>() { return kOperandTypes; }
template <> Names NamesOf<MinPrecision>() { return kPrecisions; }
template <> Names NamesOf<SystemName>() { return kSystemNames; }
template <> Names NamesOf<Dimension>() { return kDimensions; }
template <> Names NamesOf<ReturnType>() { return kReturnTypes; }
template <> Names NamesOf<ProgramType>() { return kProgramTypes; }
// clang-format on

Names ModeNames(Opcode opcode) {
  switch (opcode) {
    case Opcode::kDclInputPs:
    case Opcode::kDclInputPsSgv:
    case Opcode::kDclInputPsSiv:
      return kInterpolations;
    case Opcode::kDclConstantBuffer:
      return kBufferAccesses;
    case Opcode::kDclSampler:
      return kSamplerModes;
    case Opcode::kDclInputPrimitive:
      return kPrimitives;
    case Opcode::kDclOutputTopology:
      return kTopologies;
    case Opcode::kDclTessDomain:
      return kDomains;
    case Opcode::kDclTessPartitioning:
      return kPartitionings;
    case Opcode::kDclTessOutputPrimitive:
      return kTessOutputs;
    default:
      return {};
  }
}

std::string Spell(Names names, uint32_t number) {
  return number < names.size() && !names[number].empty() ? std::string(names[number]) : std::to_string(number);
}

std::span<const ControlName> SuffixesOf(Opcode opcode) {
  switch (opcode) {
    case Opcode::kSampleInfo:
      return kReturnUint;
    case Opcode::kResInfo:
      return kResinfoReturns;
    case Opcode::kSync:
      return kSyncs;
    case Opcode::kDclUavTyped:
    case Opcode::kDclUavRaw:
    case Opcode::kDclUavStructured:
      return kUavFlags;
    case Opcode::kDclInterface:
      return kInterfaceFlags;
    default:
      return std::span(kSaturate).first(InfoOf(opcode).destination_count != 0 ? 1 : 0);
  }
}

std::span<const ControlName> GlobalFlagNames() { return kGlobalFlags; }

std::string SpellMask(uint32_t mask) {
  std::string lanes;
  for (uint32_t lane = 0; lane < 4; ++lane) {
    if (Field(mask, lane, 1) != 0) lanes += kLanes[lane];
  }
  return lanes;
}

std::string SpellType(const SignatureElement& element) {
  return element.precision == MinPrecision::kDefault ? Spell(kComponentTypes, Raw(element.type))
                                                     : Spell(element.precision);
}

std::string SpellProfile(Version version) {
  return Spell(version.type) + "_" + std::to_string(version.major) + "_" + std::to_string(version.minor);
}

std::vector<std::string> SpellFeatures(Features features) {
  std::vector<std::string> names;
  for (uint64_t bits = Raw(features); bits != 0; bits &= bits - 1) {
    const auto bit = static_cast<size_t>(std::countr_zero(bits));
    names.push_back(bit < kFeatures.size() ? std::string(kFeatures[bit]) : "Feature bit " + std::to_string(bit));
  }
  return names;
}

}  // namespace irpass::dxbc
