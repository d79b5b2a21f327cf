#include "program_writer.h"

#include "interface_declarations.h"
#include "machine/encode.h"

namespace irpass::dxbc::backend {
namespace {

using enum Opcode;

constexpr uint32_t kMaxTemps = 4096;

bool IsResource(OperandType type) {
  return type == OperandType::kConstantBuffer || type == OperandType::kResource || type == OperandType::kSampler ||
         type == OperandType::kUav;
}

uint16_t ReturnTypesOf(const Resource& resource) { return static_cast<uint16_t>(Raw(resource.returns) * 0x1111U); }

class ProgramWriter {
 public:
  ProgramWriter(Target& target, Resources& resources, std::vector<uint32_t>& words)
      : target_(target), resources_(resources), out_(target, words) {}

  void Survey(Program& program, InterfaceDeclarations& interface) {
    Code& code = program.code;
    for (const Operation& operation : code.operations) {
      NoteFeatures(operation.opcode);
      has_precise_ |= operation.is_precise;
      for (const Argument& argument : code.ArgumentsOf(operation)) {
        for (const Lane& lane : argument.lanes()) {
          const bool is_place = lane.kind == Lane::Kind::kPlace;
          if (is_place) Note(code.places[lane.place], lane.value, interface);
          const MinPrecision precision =
              lane.IsTemp() ? code.temps[lane.value].precision : code.places[is_place ? lane.place : 0].precision;
          if (precision != MinPrecision::kDefault) target_.features |= Features::kMinimumPrecision;
        }
      }
    }
  }

  void DeclareGlobals() {
    if (target_.Is(ProgramType::kHull)) out_.Declare(kHsDecls);
    if (target_.Is(ProgramType::kHull) || target_.Is(ProgramType::kDomain)) DeclareTessellator();
    DeclareGlobalFlags();
    if (uses_tables_)
      out_.Declare(kCustomData, ModeControl(CustomData::kImmediateConstantBuffer), {}, resources_.immediate_constants);
    for (const RegisterClass wanted :
         {RegisterClass::kConstantBuffer, RegisterClass::kSampler, RegisterClass::kResource, RegisterClass::kUav}) {
      llvm::SmallVector<uint32_t, 16> indices;
      for (uint32_t index = 0; index < resources_.all().size(); ++index) {
        if (resources_[index].is_used && resources_[index].register_class() == wanted) indices.push_back(index);
      }
      std::ranges::sort(indices, {}, [&](uint32_t index) {
        return std::pair(resources_[index].assignment.target.space, resources_[index].assignment.target.index);
      });
      for (const uint32_t index : indices) DeclareResource(index);
    }
  }

  void Write(Program& program, InterfaceDeclarations& interface) {
    if (program.phase != Phase::kMain)
      out_.Declare(program.phase == Phase::kControlPoint ? kHsControlPointPhase : kHsForkPhase);
    const bool is_geometry = target_.Is(ProgramType::kGeometry);
    interface.DeclareInputs(out_);
    if (!is_geometry) interface.DeclareOutputs(out_);
    DeclareTemps(program);
    if (is_geometry) {
      if (target_.geometry_instances > 1) out_.Declare(kDclGsInstanceCount, 0, {}, target_.geometry_instances);
      constexpr std::array kByVertices = {Primitive::kPoint,         Primitive::kLine,
                                          Primitive::kTriangle,      Primitive::kLineAdjacency,
                                          Primitive::kLineAdjacency, Primitive::kTriangleAdjacency};
      out_.Declare(kDclInputPrimitive, ModeControl(kByVertices[target_.input_vertices - 1]));
      interface.DeclareOutputs(out_);
      out_.Declare(kDclMaxOutputVertexCount, 0, {}, target_.max_output_vertices);
    }
    if (target_.Is(ProgramType::kCompute)) DeclareGroup();
    interface.ZeroUnwrittenOutputs(out_);
    for (const Operation& operation : std::span(program.code.operations).subspan(1)) Write(program.code, operation);
  }

 private:
  // Without the refactoring flag everything is precise, and there are no precise masks. Model 4 never has them.
  bool IsAllPrecise() const { return target_.is_invariant || (has_precise_ && target_.version.major < 5); }

  void NoteFeatures(Opcode opcode) {
    if (InfoOf(opcode).signature.find('d') != std::string_view::npos) target_.features |= Features::kDoubles;
    if (opcode >= kDDiv && opcode <= kUToD)
      target_.features |= opcode == kMsad ? Features::kShaderExtensions : Features::kDoubleExtensions;
  }

  void Note(const Place& place, uint32_t component, InterfaceDeclarations& interface) {
    uses_tables_ |= place.type == OperandType::kImmediateConstantBuffer;
    if (!IsResource(place.type)) return interface.Note(place, component);
    Resource& resource = resources_[place.owner - 1];
    resource.is_used = true;
    resource.is_indexed |= place.type == OperandType::kConstantBuffer && place.relative[place.index_count - 1] != 0;
  }

  void DeclareTessellator() {
    const bool is_hull = target_.Is(ProgramType::kHull);
    out_.Declare(kDclInputControlPointCount, ModeControl(target_.has_input_points ? target_.input_vertices : 0));
    if (is_hull)
      out_.Declare(kDclOutputControlPointCount,
                   ModeControl(target_.has_output_points ? target_.output_control_points : 0));
    out_.Declare(kDclTessDomain, ModeControl(target_.domain));
    if (is_hull) out_.Declare(kDclTessPartitioning, ModeControl(target_.partitioning));
    if (is_hull) out_.Declare(kDclTessOutputPrimitive, ModeControl(target_.tessellator_output));
  }

  void DeclareGlobalFlags() {
    constexpr std::array<std::pair<Features, Control>, 5> kPairs = {{
        {Features::kDoubles, Control::kDoubles},
        {Features::kRawAndStructuredBuffers, Control::kRawAndStructuredBuffers},
        {Features::kMinimumPrecision, Control::kMinimumPrecision},
        {Features::kDoubleExtensions, Control::kDoubleExtensions},
        {Features::kShaderExtensions, Control::kShaderExtensions},
    }};
    Control flags = Control::kRefactoringAllowed;
    for (const auto& [feature, flag] : kPairs) {
      if (Has(target_.features, feature)) flags |= flag;
    }
    if (target_.HasMode(ExecutionMode::kEarlyFragmentTests)) {
      target_.NeedModel({5, 0}, "forcing early depth and stencil tests");
      flags |= Control::kEarlyDepthStencil;
    }
    if (IsAllPrecise()) flags = Without(flags, Control::kRefactoringAllowed);
    if (flags != Control::kNone && (target_.version.AtLeast(4, 1) || flags != Control::kRefactoringAllowed))
      out_.Declare(kDclGlobalFlags, Raw(flags));
  }

  void DeclareResource(uint32_t index) {
    const Resource& resource = resources_[index];
    const Register& target = resource.assignment.target;
    const bool is_uav = target.register_class == RegisterClass::kUav;
    Opcode opcode = is_uav ? kDclUavTyped : kDclResource;
    uint32_t controls = ModeControl(resource.dimension);
    llvm::SmallVector<uint32_t, 2> words = {ReturnTypesOf(resource)};
    if (target.register_class == RegisterClass::kConstantBuffer) {
      opcode = kDclConstantBuffer;
      controls = resource.is_indexed ? Raw(Control::kDynamicallyIndexed) : 0;
      words.assign(target_.version.AtLeast(5, 1) ? 1 : 0, resource.rows);
    } else if (target.register_class == RegisterClass::kSampler) {
      opcode = kDclSampler;
      controls = ModeControl(resource.compares ? SamplerMode::kComparison : SamplerMode::kDefault);
      words.clear();
    } else if (resource.dimension >= Dimension::kRawBuffer) {
      const std::array opcodes =
          is_uav ? std::array{kDclUavRaw, kDclUavStructured} : std::array{kDclResourceRaw, kDclResourceStructured};
      opcode = opcodes[resource.stride != 0 ? 1 : 0];
      controls = 0;
      words.assign(resource.stride != 0 ? 1 : 0, resource.stride);
    }
    if (is_uav && resources_.is_rasterizer_ordered && (resource.is_coherent || !target_.FromDxbc())) {
      controls |= Raw(Control::kRasterizerOrdered);
      target_.features |= Features::kRasterizerOrderedViews;
    } else if (is_uav && resource.is_coherent) {
      controls |= Raw(Control::kGloballyCoherent);
    }

    Operand operand = OperandOf(resources_.PlaceOf(index, {}));
    if (target_.version.AtLeast(5, 1)) {
      operand.selection = Selection::kSwizzle;
      operand.values[operand.index_count++] = resource.count == 0 ? UINT32_MAX : target.index + resource.count - 1;
      words.push_back(target.space);
      return out_.Declare(opcode, controls, operand, words);
    }
    if (opcode == kDclConstantBuffer) {
      operand.selection = Selection::kSwizzle;
      operand.values[operand.index_count++] = resource.rows;
    }
    for (uint32_t element = 0; element < resource.count && !target_.error; ++element, ++operand.values[0])
      out_.Declare(opcode, controls, operand, words);
  }

  void DeclareTemps(const Program& program) {
    uint64_t total = program.code.register_count;
    if (total != 0) out_.Declare(kDclTemps, 0, {}, program.code.register_count);
    for (uint32_t index = 0; index < program.arrays.size(); ++index) {
      out_.Declare(kDclIndexableTemp, 0, {}, {index, program.arrays[index], 4});
      total += program.arrays[index];
    }
    target_.Limit(total, kMaxTemps, "temporary registers");
  }

  void DeclareGroup() {
    for (uint32_t index = 0; index < resources_.shared.size(); ++index) {
      const auto [bytes, stride] = resources_.shared[index];
      const Operand operand{.type = OperandType::kSharedMemory, .index_count = 1, .values = {index}};
      stride == 0 ? out_.Declare(kDclSharedRaw, 0, operand, bytes)
                  : out_.Declare(kDclSharedStructured, 0, operand, {stride, bytes / stride});
    }
    out_.Declare(kDclThreadGroup, 0, {}, target_.group_size);
  }

  void Write(Code& code, Operation operation) {
    operation.is_precise &= !IsAllPrecise();
    Instruction& instruction = out_.Start();
    ToInstruction(code, operation, instruction);
    // Model 5.0 repeats what the view is on each instruction that reads it.
    const OpcodeInfo& info = InfoOf(operation.opcode);
    const bool reads_view = (info.kind == OpcodeKind::kImage || info.kind == OpcodeKind::kMemory) &&
                            info.TypeOf(0) != 'r' && operation.opcode != kLod && operation.opcode != kSampleInfo;
    for (const Argument& argument : reads_view&& target_.version.major == 5 && target_.version.minor == 0
                                        ? code.ArgumentsOf(operation)
                                        : std::span<Argument>()) {
      const Place& place = code.places[argument.count != 0 ? argument.storage[0].place : 0];
      if (place.type != OperandType::kResource && place.type != OperandType::kUav) continue;
      const Resource& view = resources_[place.owner - 1];
      instruction.dimension = view.dimension;
      instruction.stride = static_cast<uint16_t>(view.stride);
      instruction.return_types = ReturnTypesOf(view);
    }
    out_.Add();
  }

  Target& target_;
  Resources& resources_;
  TokenWriter out_;
  bool uses_tables_ = false;
  bool has_precise_ = false;
};

}  // namespace

void WriteProgram(Target& target, std::span<Program> programs, Resources& resources, Interface& interface,
                  std::vector<uint32_t>& words) {
  words = {target.version.token(), 0};
  ProgramWriter writer(target, resources, words);
  llvm::SmallVector<InterfaceDeclarations, 2> declarations;
  for (Program& program : programs) writer.Survey(program, declarations.emplace_back(target, interface, program.phase));
  resources.CheckLimits();
  writer.DeclareGlobals();
  for (size_t index = 0; index < programs.size() && !target.error; ++index)
    writer.Write(programs[index], declarations[index]);
  words[1] = static_cast<uint32_t>(words.size());
}

}  // namespace irpass::dxbc::backend
