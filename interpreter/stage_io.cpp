// Moving values between ports and the variables of a stage's interface.
#include "machine.h"

namespace irpass::interpreter {
namespace {

Region& RegionOf(Machine& m, Value variable) {
  return *m.memory.Resolve(m.registers.Of(variable, 0)[0], m.shader.StorageOf(variable)).region;
}

Cell FindInput(const PortWords& ports, const PortScalar& scalar) {
  const auto found = ports.find(scalar.port);
  const size_t last = scalar.component + (scalar.type.bits() == 64 ? 1 : 0);
  if (found == ports.end() || last >= found->second.size()) return kUnknown;
  const uint64_t bits = found->second[scalar.component] | (uint64_t{found->second[last]} << 32);
  if (scalar.type.IsBool()) return {bits != 0 ? 1U : 0U};
  return {bits & scalar.type.bit_mask()};
}

}  // namespace

void LoadStageInputs(Machine& m, uint32_t lane, const PortWords& given, const PortWords& computed) {
  for (const PortScalar& scalar : m.input_ports) {
    const Cell cell = FindInput(computed.contains(scalar.port) ? computed : given, scalar);
    m.memory.Write(RegionOf(m, scalar.variable), scalar.offset, BytesOfCell(scalar.type), lane, Ordering::kAtomic,
                   cell);
  }
  Lane& state = m.lanes[lane];
  state.helper = FindInput(given, {.port = Port::Of(BuiltIn::kHelperInvocation), .type = kBool}) == Cell{1};
  state.outputs.discarded = state.helper;
  for (uint32_t axis = 0; axis < 2; ++axis) {
    const Cell coordinate = FindInput(given, {Port::Of(BuiltIn::kFragCoord), axis, kF32});
    state.pixel[axis] = static_cast<uint32_t>(SoftFloat(32, coordinate.bits).IntegerMagnitude().value_or(0));
  }
}

PortValues ReadStageOutputs(Machine& m, uint32_t lane, std::optional<uint32_t> stream) {
  PortValues values;
  for (const PortScalar& scalar : m.output_ports) {
    if (stream && scalar.stream != stream) continue;
    const Cell cell =
        m.memory.Read(RegionOf(m, scalar.variable), scalar.offset, BytesOfCell(scalar.type), lane, Ordering::kAtomic)
            .Masked(scalar.type.bit_mask());
    m.CountResult(cell);
    std::vector<Scalar>& components = values[scalar.port];
    components.resize(std::max<size_t>(components.size(), scalar.component + 1));
    components[scalar.component] = {scalar.type, cell.bits, cell.unknown};
  }
  return values;
}

void RunEmit(Machine& m, Value value, uint32_t lane) {
  const auto stream =
      static_cast<uint32_t>(m.shader.OperandCount(value) != 0 ? m.registers.Operand(value, 0, lane)[0].bits : 0);
  Lane& state = m.lanes[lane];
  std::vector<EmittedVertex>& vertices = state.outputs.vertices;
  uint32_t& strip = state.strips[stream];
  if (m.shader.OpOf(value) == Op::kEndPrimitive) {
    const auto is_in_strip = [&](const EmittedVertex& vertex) {
      return vertex.stream == stream && vertex.strip == strip;
    };
    if (std::ranges::any_of(vertices, is_in_strip)) ++strip;
    return;
  }
  const Mode* limit = m.entry.FindMode(ExecutionMode::kOutputVertices);
  if (vertices.size() >= (limit != nullptr ? limit->arguments[0] : 1024)) {
    return m.Stop(Ending::kUndefined, value, "it emits more vertices than it declares");
  }
  m.execution.steps += m.output_ports.size();
  vertices.push_back({stream, strip, ReadStageOutputs(m, lane, stream)});
  for (const PortScalar& scalar : m.output_ports) {
    if (scalar.offset == 0) Memory::Forget(RegionOf(m, scalar.variable), lane);
  }
}

}  // namespace irpass::interpreter
