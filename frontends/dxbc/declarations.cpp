// Declarations, which become execution modes or go to the part that they concern.
#include "translator.h"

namespace irpass::dxbc::frontend {
namespace {

using enum ExecutionMode;

constexpr uint32_t kMaxControlPoints = 32;

// For a declaration of one token that says what no execution mode can, so that DXBC output can repeat it.
void Remember(Context& c, const Instruction& declaration) {
  const uint32_t token = Raw(declaration.opcode) | (declaration.Mode<uint32_t>() << 11);
  const std::string data(reinterpret_cast<const char*>(&token), sizeof token);
  std::vector<DxbcOrigin::Part>& parts = c.shader.info().dxbc->parts;
  if (std::ranges::count(parts, data, &DxbcOrigin::Part::data) == 0) parts.push_back({"SHEX", data});
}

void DeclareInputPrimitive(Translator& t, Primitive primitive) {
  const auto set = [&](ExecutionMode mode, uint32_t vertices) {
    t.c.SetMode(mode);
    t.interface.inputs().SetVertexCount(vertices);
  };
  switch (primitive) {
    case Primitive::kPoint:
      return set(kInputPoints, 1);
    case Primitive::kLine:
      return set(kInputLines, 2);
    case Primitive::kTriangle:
      return set(kTriangles, 3);
    case Primitive::kLineAdjacency:
      return set(kInputLinesAdjacency, 4);
    case Primitive::kTriangleAdjacency:
      return set(kInputTrianglesAdjacency, 6);
    default:
      t.c.Fail("a geometry shader's input must be points, lines or triangles; Vulkan cannot give it patches");
  }
}

void DeclareGeometry(Translator& t, const Instruction& instruction) {
  Context& c = t.c;
  switch (instruction.opcode) {
    case Opcode::kDclInputPrimitive:
      return DeclareInputPrimitive(t, instruction.Mode<Primitive>());
    case Opcode::kDclOutputTopology:
      if (instruction.Mode<Topology>() == Topology::kPointList) return c.SetMode(kOutputPoints);
      if (instruction.Mode<Topology>() == Topology::kLineStrip) return c.SetMode(kOutputLineStrip);
      if (instruction.Mode<Topology>() == Topology::kTriangleStrip) return c.SetMode(kOutputTriangleStrip);
      c.Fail("the output topology is unknown");
      return;
    case Opcode::kDclMaxOutputVertexCount:
      return c.SetMode(kOutputVertices, {std::max(instruction.words[0], 1U)});
    case Opcode::kDclGsInstanceCount:
      return c.SetMode(kInvocations, {std::max(instruction.words[0], 1U)});
    default:
      t.has_streams |= instruction.operands[0].values[0] != 0;
  }
}

// Each of the tessellator's settings is numbered from 1.
void SetTessellatorMode(Context& c, const Instruction& instruction, std::initializer_list<ExecutionMode> modes) {
  const uint32_t index = instruction.Mode<uint32_t>() - 1;
  if (index < modes.size()) return c.SetMode(modes.begin()[index]);
  c.Fail("the tessellator has no such setting");
}

void DeclareTessellation(Translator& t, const Instruction& instruction) {
  Context& c = t.c;
  const auto count = instruction.Mode<uint32_t>();
  switch (instruction.opcode) {
    case Opcode::kDclInputControlPointCount:
      if (count > kMaxControlPoints) c.Fail("a patch has more than 32 control points");
      if (count == 0) Remember(c, instruction);
      return t.interface.inputs().SetVertexCount(count);
    case Opcode::kDclOutputControlPointCount:
      if (count > kMaxControlPoints) c.Fail("a patch has more than 32 control points");
      if (count == 0) Remember(c, instruction);
      if (t.Require(ProgramType::kHull, instruction)) t.interface.outputs().SetVertexCount(count);
      return c.SetMode(kOutputVertices, {std::max(count, 1U)});
    case Opcode::kDclTessDomain:
      return SetTessellatorMode(c, instruction, {kIsolines, kTriangles, kQuads});
    case Opcode::kDclTessPartitioning:
      // fxc itself rounds the factors of pow2, and the tessellator treats it as integer.
      if (instruction.Mode<TessPartitioning>() == TessPartitioning::kPow2) Remember(c, instruction);
      return SetTessellatorMode(c, instruction,
                                {kSpacingEqual, kSpacingEqual, kSpacingFractionalOdd, kSpacingFractionalEven});
    case Opcode::kDclTessOutputPrimitive:
      if (instruction.Mode<TessOutput>() == TessOutput::kPoint) c.SetMode(kPointMode);
      return SetTessellatorMode(c, instruction, {kVertexOrderCw, kVertexOrderCw, kVertexOrderCw, kVertexOrderCcw});
    default:
      return t.interface.LimitTessellationFactors(instruction.words[0]);
  }
}

void DeclareThreadGroup(Context& c, Words size) {
  const bool fits = size[0] - 1 < 1024 && size[1] - 1 < 1024 && size[2] - 1 < 1024;
  if (!fits) c.Fail("each size of a thread group must be 1 to 1024");
  c.SetMode(kLocalSize, {size[0], size[1], size[2]});
}

}  // namespace

void TranslateDeclaration(Translator& t, const Instruction& instruction) {
  using enum Opcode;
  const Operand& operand = instruction.operands[0];
  const Words words = instruction.words;
  switch (instruction.opcode) {
    case kDclGlobalFlags:
      t.may_refactor = instruction.Has(Control::kRefactoringAllowed);
      if (instruction.Has(Control::kEarlyDepthStencil) && t.c.Is(ProgramType::kPixel)) t.c.SetMode(kEarlyFragmentTests);
      return;
    case kCustomData:
      if (instruction.Mode<CustomData>() == CustomData::kImmediateConstantBuffer) {
        t.operands.arrays().DeclareConstants(words);
      }
      return;
    case kDclTemps:
      return t.registers.Reserve(kFirstTemp + std::min(words[0], kMaxTemps));
    case kDclIndexableTemp:
      return t.operands.arrays().DeclareTemp(words[0], words[1], words[2]);
    case kDclIndexRange:
      return t.operands.DeclareIndexRange(operand, words[0]);
    case kDclInput:
    case kDclInputSgv:
    case kDclInputSiv:
    case kDclInputPs:
    case kDclInputPsSgv:
    case kDclInputPsSiv:
      return t.interface.DeclareInput(operand, instruction.Mode<Interpolation>());
    case kDclOutput:
    case kDclOutputSgv:
    case kDclOutputSiv:
      return t.interface.DeclareOutput(operand);
    case kDclUavTyped:
    case kDclUavRaw:
    case kDclUavStructured:
      return t.resources.DeclareUav(instruction, t.survey(), t.features);
    case kDclInputPrimitive:
    case kDclOutputTopology:
    case kDclMaxOutputVertexCount:
    case kDclGsInstanceCount:
    case kDclStream:
      if (t.Require(ProgramType::kGeometry, instruction)) DeclareGeometry(t, instruction);
      return;
    case kDclInputControlPointCount:
    case kDclOutputControlPointCount:
    case kDclTessDomain:
    case kDclTessPartitioning:
    case kDclTessOutputPrimitive:
    case kDclMaxTessFactor:
      if (t.c.Is(ProgramType::kDomain) || t.Require(ProgramType::kHull, instruction))
        DeclareTessellation(t, instruction);
      return;
    case kDclThreadGroup:
      if (t.Require(ProgramType::kCompute, instruction)) DeclareThreadGroup(t.c, words);
      return;
    case kDclFunctionTable:
      t.function_tables[words[0]] = words;
      return;
    case kDclInterface:
      if (t.interfaces.size() == kMaxInterfaces) t.c.Fail("the program has more than 253 interfaces");
      return t.interfaces.push_back(words);
    case kDclFunctionBody:
    case kDclForkInstanceCount:
    case kDclJoinInstanceCount:
      return;
    default:
      return t.resources.DeclareOther(instruction);
  }
}

}  // namespace irpass::dxbc::frontend
