// From execution modes, options and defaults to the sizes and settings that DXBC declares.
#include <irpass/formats/dxbc/words.h>
#include <irpass/passes/alias.h>

#include "prepare.h"

namespace irpass::dxbc::backend {
namespace {

using enum ExecutionMode;

uint32_t ArgumentOf(const Target& target, ExecutionMode kind, uint32_t fallback) {
  const Mode* mode = target.entry().FindMode(kind);
  return mode != nullptr ? mode->arguments[0] : fallback;
}

template <class T>
std::optional<T> Choose(const Target& target, std::initializer_list<std::pair<ExecutionMode, T>> choices) {
  for (const auto& [mode, value] : choices) {
    if (target.HasMode(mode)) return value;
  }
  return std::nullopt;
}

void ReadGroupSize(Target& target) {
  const Mode* literal = target.entry().FindMode(kLocalSize);
  const Mode* by_id = target.entry().FindMode(kLocalSizeId);
  std::array<uint32_t, 3>& size = target.group_size;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    if (by_id != nullptr) {
      size[axis] = static_cast<uint32_t>(
          target.shader.SplatBits(target.shader.Resolve(Value(by_id->arguments[axis]))).value_or(0));
    } else if (literal != nullptr) {
      size[axis] = literal->arguments[axis];
    }
  }
  if (std::ranges::count(size, 0U) != 0) target.Fail("a group must have at least 1 thread along each side");
  const bool is_model_5 = target.version.major >= 5;
  target.Limit(std::max(size[0], size[1]), 1024, "threads along one side of a group");
  target.Limit(size[2], is_model_5 ? 64 : 1, "threads along z in a group");
  target.Limit(uint64_t{size[0]} * size[1] * size[2], is_model_5 ? 1024 : 768, "threads in a group");
}

// The smallest domain that has all the factors which the code writes.
TessDomain DomainOfFactors(const Shader& shader, uint32_t control_points) {
  uint64_t edges = 2;
  for (const Value value : shader.Code()) {
    if (shader.OpOf(value) != Op::kStore) continue;
    const Value pointer = shader.Operand(value, 0);
    const std::optional<uint32_t> builtin = shader.Find(RootOf(shader, pointer), Decoration::kBuiltIn);
    if (builtin != Raw(BuiltIn::kTessLevelOuter) && builtin != Raw(BuiltIn::kTessLevelInner)) continue;
    const bool is_inner = builtin == Raw(BuiltIn::kTessLevelInner);
    // An index that is not a constant is likely the invocation's.
    const uint64_t last = is_inner ? 0 : control_points - 1;
    const bool is_element = shader.OpOf(pointer) == Op::kAccess && shader.OperandCount(pointer) == 2;
    const uint64_t index = is_element ? shader.SplatBits(shader.Operand(pointer, 1)).value_or(last) : last;
    edges = std::max(edges, index + (is_inner ? 3 : 1));
  }
  return static_cast<TessDomain>(std::min<uint64_t>(edges, 4) - 1);
}

// GLSL gives its arrays of input vertices the greatest length, 32, whatever the patch.
std::optional<uint32_t> DeclaredInputVertices(const Target& target) {
  const Shader& shader = target.shader;
  for (const Value variable : target.entry().variables) {
    if (shader.StorageOf(variable) != Storage::kInput || !IsPerVertex(shader, target.entry().stage, variable)) continue;
    const uint32_t count = shader.ElementCount(shader.PointeeOf(variable));
    if (count != 0 && (count < 32 || target.FromDxbc())) return count;
  }
  return std::nullopt;
}

void ReadTessellation(Target& target) {
  using enum TessPartitioning;
  const TessellationOptions& given = target.options.tessellation;
  const auto settle = [&]<class T>(std::optional<T> own, std::optional<T> option, T fallback, const char* what) {
    if (!own && !option)
      target.Notice(std::string("neither the shader nor an option gives the ") + what + ", so it is assumed");
    return own.value_or(option.value_or(fallback));
  };
  target.NeedModel({5, 0}, "tessellation");
  const auto domain = Choose<TessDomain>(
      target, {{kIsolines, TessDomain::kIsoline}, {kTriangles, TessDomain::kTriangle}, {kQuads, TessDomain::kQuad}});
  target.domain =
      settle(domain, given.domain,
             target.Is(ProgramType::kHull) ? DomainOfFactors(target.shader, ArgumentOf(target, kOutputVertices, 3))
                                           : TessDomain::kTriangle,
             "tessellator's domain");
  target.output_control_points = ArgumentOf(target, kOutputVertices, Raw(target.domain) + 1);
  if (target.Is(ProgramType::kHull) && target.output_control_points == 0)
    target.Fail("a patch must have at least 1 output vertex");
  const std::optional<uint32_t> declared = given.input_control_points ? std::nullopt : DeclaredInputVertices(target);
  target.input_vertices =
      settle(declared, given.input_control_points, target.output_control_points, "number of input control points");
  target.input_vertices = std::max(target.input_vertices, 1U);
  target.Limit(std::max(target.input_vertices, target.output_control_points), 32, "control points in a patch");
  if (!target.Is(ProgramType::kHull)) return;

  const auto spacing = Choose<TessPartitioning>(
      target,
      {{kSpacingEqual, kInteger}, {kSpacingFractionalOdd, kFractionalOdd}, {kSpacingFractionalEven, kFractionalEven}});
  target.partitioning = settle(spacing, given.partitioning, kInteger, "tessellator's partitioning");
  // Point mode in either stage overrides the domain, and a winding means nothing to lines.
  auto output = Choose<TessOutput>(
      target, {{kVertexOrderCw, TessOutput::kTriangleCw}, {kVertexOrderCcw, TessOutput::kTriangleCcw}});
  if (target.domain == TessDomain::kIsoline) output = TessOutput::kLine;
  if (target.HasMode(kPointMode) || given.output == TessOutput::kPoint) output = TessOutput::kPoint;
  target.tessellator_output = settle(output, given.output, TessOutput::kTriangleCw, "tessellator's output primitive");
  if (target.tessellator_output == TessOutput::kLine && target.domain != TessDomain::kIsoline)
    target.Fail("the tessellator gives lines only in the isoline domain");
}

// The frontend keeps the tokens of declarations that no mode can say.
void RestoreDeclarations(Target& target) {
  for (const DxbcOrigin::Part& part : target.shader.info().dxbc->parts) {
    const Words words(std::as_bytes(std::span(part.data)));
    if (part.tag != "SHEX" || words.size() != 1) continue;
    const auto opcode = static_cast<Opcode>(Field(words[0], 0, 11));
    if (opcode == Opcode::kDclInputControlPointCount && target.input_vertices == 1) target.has_input_points = false;
    if (opcode == Opcode::kDclOutputControlPointCount && target.output_control_points == 1)
      target.has_output_points = false;
    if (opcode == Opcode::kDclTessPartitioning && target.partitioning == TessPartitioning::kInteger)
      target.partitioning = TessPartitioning::kPow2;
  }
}

void ReadGeometry(Target& target) {
  const auto vertices = Choose<uint32_t>(
      target,
      {{kInputPoints, 1}, {kInputLines, 2}, {kTriangles, 3}, {kInputLinesAdjacency, 4}, {kInputTrianglesAdjacency, 6}});
  const auto topology = Choose<Topology>(target, {{kOutputPoints, Topology::kPointList},
                                                  {kOutputLineStrip, Topology::kLineStrip},
                                                  {kOutputTriangleStrip, Topology::kTriangleStrip}});
  if (!vertices || !topology) return target.Fail("a geometry shader must declare its input and output primitives");
  target.input_vertices = *vertices;
  target.topology = *topology;
  target.max_output_vertices = ArgumentOf(target, kOutputVertices, 1);
  target.geometry_instances = ArgumentOf(target, kInvocations, 1);
  target.Limit(target.geometry_instances, 32, "geometry shader instances");
  if (target.geometry_instances > 1) target.NeedModel({5, 0}, "instancing a geometry shader");
}

}  // namespace

void ReadModes(Target& target) {
  if (target.Is(ProgramType::kCompute)) ReadGroupSize(target);
  if (target.Is(ProgramType::kGeometry)) ReadGeometry(target);
  if (target.Is(ProgramType::kHull) || target.Is(ProgramType::kDomain)) ReadTessellation(target);
  if (target.FromDxbc()) RestoreDeclarations(target);
  if (target.HasMode(kXfb)) target.Notice("transform feedback is left out: Direct3D sets up stream output in its API");
  for (const Mode& mode : target.entry().modes) {
    if ((mode.kind == kDenormPreserve && mode.arguments[0] == 32) || mode.kind == kRoundingModeRTZ ||
        mode.kind == kPostDepthCoverage) {
      target.Fail("DXBC cannot express the execution mode " + std::string(NameOf(mode.kind)));
    }
  }
}

}  // namespace irpass::dxbc::backend
