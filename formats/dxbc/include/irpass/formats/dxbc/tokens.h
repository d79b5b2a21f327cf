// The enumerations of the tokenized program, with Microsoft's numbers. A decoded field may hold a number that is not
// listed, unless its reader says otherwise.
#pragma once

#include <irpass/ir/handles.h>

namespace irpass::dxbc {

enum class ProgramType : uint16_t { kPixel, kVertex, kGeometry, kHull, kDomain, kCompute };

struct Version {
  constexpr bool AtLeast(uint32_t other_major, uint32_t other_minor) const {
    return major > other_major || (major == other_major && minor >= other_minor);
  }
  constexpr uint32_t token() const { return (uint32_t{Raw(type)} << 16) | (major << 4) | minor; }

  ProgramType type{};
  uint32_t major = 5;
  uint32_t minor = 0;
};

enum class OperandType : uint8_t {
  kTemp,
  kInput,
  kOutput,
  kIndexableTemp,
  kImmediate32,
  kImmediate64,
  kSampler,
  kResource,
  kConstantBuffer,
  kImmediateConstantBuffer,
  kLabel,
  kPrimitiveId,
  kOutputDepth,
  kNull,
  kRasterizer,
  kOutputCoverage,
  kStream,
  kFunctionBody,
  kFunctionTable,
  kInterface,
  kFunctionInput,
  kFunctionOutput,
  kOutputControlPointId,
  kForkInstanceId,
  kJoinInstanceId,
  kInputControlPoint,
  kOutputControlPoint,
  kPatchConstant,
  kDomainPoint,
  kThis,
  kUav,
  kSharedMemory,
  kThreadId,
  kThreadGroupId,
  kThreadIdInGroup,
  kInputCoverage,
  kThreadIdInGroupFlattened,
  kGsInstanceId,
  kOutputDepthGreaterEqual,
  kOutputDepthLessEqual,
  kCycleCounter,
  kOutputStencilRef,
  kInnerCoverage,
};
inline constexpr uint32_t kOperandTypeCount = Raw(OperandType::kInnerCoverage) + 1;

enum class MinPrecision : uint8_t { kDefault = 0, kFloat16 = 1, kFloat10 = 2, kSint16 = 4, kUint16 = 5 };

// As declarations number them. Signatures number them as SystemValue does.
enum class SystemName : uint32_t {
  kNone,
  kPosition,
  kClipDistance,
  kCullDistance,
  kRenderTargetArrayIndex,
  kViewportArrayIndex,
  kVertexId,
  kPrimitiveId,
  kInstanceId,
  kIsFrontFace,
  kSampleIndex,
  kQuadU0EdgeFactor,
  kQuadV0EdgeFactor,
  kQuadU1EdgeFactor,
  kQuadV1EdgeFactor,
  kQuadUInsideFactor,
  kQuadVInsideFactor,
  kTriUEdgeFactor,
  kTriVEdgeFactor,
  kTriWEdgeFactor,
  kTriInsideFactor,
  kLineDetailFactor,
  kLineDensityFactor,
};

enum class Interpolation : uint8_t {
  kUndefined,
  kConstant,
  kLinear,
  kLinearCentroid,
  kNoPerspective,
  kNoPerspectiveCentroid,
  kLinearSample,
  kNoPerspectiveSample,
};

enum class Dimension : uint8_t {
  kUnknown,
  kBuffer,
  kTexture1D,
  kTexture2D,
  kTexture2DMs,
  kTexture3D,
  kTextureCube,
  kTexture1DArray,
  kTexture2DArray,
  kTexture2DMsArray,
  kTextureCubeArray,
  kRawBuffer,
  kStructuredBuffer,
};

enum class ReturnType : uint8_t { kUnorm = 1, kSnorm, kSint, kUint, kFloat, kMixed, kDouble, kContinued, kUnused };

enum class SamplerMode : uint8_t { kDefault, kComparison, kMono };

// A patch of n control points is kPatch1 + n - 1.
enum class Primitive : uint8_t {
  kPoint = 1,
  kLine = 2,
  kTriangle = 3,
  kLineAdjacency = 6,
  kTriangleAdjacency = 7,
  kPatch1 = 8,
  kPatch32 = 39,
};

enum class Topology : uint8_t { kPointList = 1, kLineList, kLineStrip, kTriangleList, kTriangleStrip };

enum class TessDomain : uint8_t { kIsoline = 1, kTriangle, kQuad };
enum class TessPartitioning : uint8_t { kInteger = 1, kPow2, kFractionalOdd, kFractionalEven };
enum class TessOutput : uint8_t { kPoint = 1, kLine, kTriangleCw, kTriangleCcw };

enum class ResinfoReturn : uint8_t { kFloat, kReciprocalFloat, kUint };

enum class CustomData : uint32_t { kComment, kDebugInfo, kOpaque, kImmediateConstantBuffer, kMessage, kClipPlanes };

// Single bits of the opcode token, in place. What they mean depends on the opcode.
enum class Control : uint32_t {
  kNone = 0,

  kSaturate = 1 << 13,
  kNonZero = 1 << 18,     // of a test
  kReturnUint = 1 << 11,  // sampleinfo

  // sync
  kSyncThreads = 1 << 11,
  kSyncSharedMemory = 1 << 12,
  kSyncUavGroup = 1 << 13,
  kSyncUavGlobal = 1 << 14,

  // dcl_globalFlags
  kRefactoringAllowed = 1 << 11,
  kDoubles = 1 << 12,
  kEarlyDepthStencil = 1 << 13,
  kRawAndStructuredBuffers = 1 << 14,
  kSkipOptimization = 1 << 15,
  kMinimumPrecision = 1 << 16,
  kDoubleExtensions = 1 << 17,
  kShaderExtensions = 1 << 18,
  kAllResourcesBound = 1 << 19,

  kDynamicallyIndexed = 1 << 11,  // dcl_constantbuffer and dcl_interface

  // dcl_uav_*
  kGloballyCoherent = 1 << 16,
  kRasterizerOrdered = 1 << 17,
  kOrderPreservingCounter = 1 << 23,
};

// The SFI0 part.
enum class Features : uint64_t {
  kNone = 0,
  kDoubles = 0x1,
  kRawAndStructuredBuffers = 0x2,
  kUavsAtEveryStage = 0x4,
  k64Uavs = 0x8,
  kMinimumPrecision = 0x10,
  kDoubleExtensions = 0x20,
  kShaderExtensions = 0x40,
  kLevel9ComparisonFiltering = 0x80,
  kTiledResources = 0x100,
  kStencilRef = 0x200,
  kInnerCoverage = 0x400,
  kTypedUavLoadFormats = 0x800,
  kRasterizerOrderedViews = 0x1000,
  kViewportAndLayerFromAnyStage = 0x2000,
};

}  // namespace irpass::dxbc

template <>
inline constexpr bool irpass::kIsBitmask<irpass::dxbc::Control> = true;
template <>
inline constexpr bool irpass::kIsBitmask<irpass::dxbc::Features> = true;

namespace irpass::dxbc {

// So that lookup by argument finds them for the enumerations above.
using irpass::operator|;   // NOLINT(misc-unused-using-decls)
using irpass::operator&;   // NOLINT(misc-unused-using-decls)
using irpass::operator|=;  // NOLINT(misc-unused-using-decls)

}  // namespace irpass::dxbc
