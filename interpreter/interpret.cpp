// Splits a run into groups, and starts and ends each.
#include <irpass/ir/float_mode.h>

#include "machine.h"
#include "resources.h"

namespace irpass {
namespace interpreter {
namespace {

constexpr uint64_t kMaxGroupLanes = 2048;
constexpr uint32_t kMaxSubgroupSize = 128;
using Triple = std::array<uint32_t, 3>;

std::vector<uint32_t> LaneMask(uint32_t first, uint32_t stop) {
  std::vector<uint32_t> words(4);
  for (uint32_t bit = first; bit < stop; ++bit) words[bit / 32] |= 1U << (bit % 32);
  return words;
}

class Dispatch {
 public:
  explicit Dispatch(Machine& machine) : m_(machine), stage_(machine.entry.stage) {}

  void Run() {
    if (const Status status = Prepare(); !status) return m_.Stop(Ending::kCannotRun, {}, status.error().message);
    if (stage_ == Stage::kGLCompute) {
      RunWorkgroups();
    } else {
      RunInvocations();
    }
    if (m_.running()) CollectResources(m_);
  }

 private:
  Status Prepare() {
    const uint32_t width = m_.inputs.subgroup_size;
    if (stage_ > Stage::kGLCompute) return Error{"the interpreter lacks the stage " + std::string(NameOf(stage_))};
    if (!std::has_single_bit(width) || width > kMaxSubgroupSize)
      return Error{"the subgroup size must be a power of two up to 128"};
    Registers& registers = m_.registers;
    for (const Mode& mode : m_.entry.modes) {
      if (mode.kind == ExecutionMode::kDenormFlushToZero) registers.arithmetic().flushed_widths |= mode.arguments[0];
    }
    registers.arithmetic().exact_only = m_.options.exact_only;
    registers.arithmetic().error_seed = m_.options.error_seed;
    if (Status status = registers.Specialize(m_.inputs.specialization); !status) return status;
    if (stage_ != Stage::kGLCompute && m_.inputs.invocations.empty()) return Error{"the inputs have no invocations"};
    if (Status status = ChooseGroupSize(); !status) return status;

    auto input_ports = FindPorts(m_.shader, m_.entry, registers.layout(), Storage::kInput);
    auto output_ports = FindPorts(m_.shader, m_.entry, registers.layout(), Storage::kOutput);
    if (!input_ports || !output_ports) return Error{"its interface is too large for the interpreter"};
    m_.input_ports = std::move(*input_ports);
    m_.output_ports = std::move(*output_ports);
    if (Status status = registers.Allocate(lanes_); !status) return status;
    return BindVariables(m_, lanes_);
  }

  Status ChooseGroupSize() {
    uint64_t lanes = std::min<size_t>(m_.inputs.invocations.size(), kMaxSubgroupSize);
    if (stage_ == Stage::kGLCompute) {
      size_ = m_.registers.WorkgroupSize(m_.entry);
      lanes = std::min(uint64_t{size_[0]} * size_[1], kMaxGroupLanes + 1) * size_[2];
      if (m_.entry.FindMode(ExecutionMode::kDerivativeGroupQuadsKHR) != nullptr) m_.quad_row_length = size_[0];
    } else if (stage_ == Stage::kTessellationControl) {
      const Mode* mode = m_.entry.FindMode(ExecutionMode::kOutputVertices);
      if (mode == nullptr) return Error{"it does not say how many control points it writes"};
      lanes = mode->arguments[0];
    }
    if (lanes == 0 || lanes > kMaxGroupLanes) return Error{"a workgroup or a patch must have 1 to 2048 invocations"};
    lanes_ = static_cast<uint32_t>(lanes);
    return {};
  }

  // Empty for those that come from the inputs.
  std::vector<uint32_t> ComputeBuiltIn(BuiltIn builtin, uint32_t lane) const {
    const uint32_t width = m_.inputs.subgroup_size;
    const uint32_t id = lane % width;
    const Triple local = {lane % size_[0], lane / size_[0] % size_[1], lane / size_[0] / size_[1]};
    const auto list = [](const Triple& triple) { return std::vector(triple.begin(), triple.end()); };
    const auto global = [&](size_t axis) { return (group_[axis] * size_[axis]) + local[axis]; };
    // clang-format off
    switch (builtin) {
      case BuiltIn::kNumWorkgroups: return list(m_.inputs.workgroups.value_or(Triple{1, 1, 1}));
      case BuiltIn::kWorkgroupSize: return list(size_);
      case BuiltIn::kWorkgroupId: return list(group_);
      case BuiltIn::kLocalInvocationId: return list(local);
      case BuiltIn::kGlobalInvocationId: return {global(0), global(1), global(2)};
      case BuiltIn::kLocalInvocationIndex: return {lane};
      case BuiltIn::kInvocationId: return stage_ == Stage::kTessellationControl ? std::vector{lane} : std::vector<uint32_t>();
      case BuiltIn::kSubgroupSize: return {width};
      case BuiltIn::kNumSubgroups: return {(lanes_ + width - 1) / width};
      case BuiltIn::kSubgroupId: return {lane / width};
      case BuiltIn::kSubgroupLocalInvocationId: return {id};
      case BuiltIn::kSubgroupEqMask: return LaneMask(id, id + 1);
      case BuiltIn::kSubgroupGeMask: return LaneMask(id, width);
      case BuiltIn::kSubgroupGtMask: return LaneMask(id + 1, width);
      case BuiltIn::kSubgroupLeMask: return LaneMask(0, id + 1);
      case BuiltIn::kSubgroupLtMask: return LaneMask(0, id);
      default: return {};
    }
    // clang-format on
  }

  void StartLane(uint32_t lane, const PortWords& given) {
    for (const Value global : m_.shader.Globals()) {
      if (m_.shader.OpOf(global) != Op::kVariable) continue;
      const Storage storage = m_.shader.StorageOf(global);
      if (HasExplicitLayout(storage) || storage == Storage::kUniformConstant) continue;
      if (lane == 0 || storage != Storage::kWorkgroup) ResetVariable(m_, global, lane);
    }
    PortWords computed;
    for (const PortScalar& scalar : m_.input_ports) {
      if (!scalar.port.is_builtin || scalar.component != 0) continue;
      std::vector<uint32_t> words = ComputeBuiltIn(static_cast<BuiltIn>(scalar.port.number), lane);
      if (!words.empty()) computed[scalar.port] = std::move(words);
    }
    LoadStageInputs(m_, lane, given, computed);
  }

  // `const PortWords& inputs_of(uint32_t lane)`
  template <class InputsOf>
  void RunOneGroup(uint32_t lanes, InputsOf inputs_of) {
    m_.lanes.assign(lanes, {});
    for (uint32_t lane = 0; lane < lanes; ++lane) StartLane(lane, inputs_of(lane));
    m_.memory.Barrier(lanes_);
    RunGroup(m_);
  }

  void RunWorkgroups() {
    const Triple count = m_.inputs.workgroups.value_or(Triple{1, 1, 1});
    if (std::ranges::count(count, 0U) != 0) return;
    const PortWords none;
    const PortWords& given = m_.inputs.invocations.empty() ? none : m_.inputs.invocations[0];
    while (m_.running() && group_[2] < count[2]) {
      RunOneGroup(lanes_, [&](uint32_t) -> const PortWords& { return given; });
      for (size_t axis = 0; ++group_[axis] == count[axis] && axis < 2; ++axis) group_[axis] = 0;
    }
  }

  void RunInvocations() {
    const std::vector<PortWords>& all = m_.inputs.invocations;
    const bool is_patch = stage_ == Stage::kTessellationControl;
    for (size_t first = 0; first < all.size() && m_.running();) {
      const auto count = static_cast<uint32_t>(std::min<size_t>(is_patch ? 1 : lanes_, all.size() - first));
      RunOneGroup(is_patch ? lanes_ : count,
                  [&](uint32_t lane) -> const PortWords& { return all[first + (is_patch ? 0 : lane)]; });
      for (uint32_t lane = 0; lane < count; ++lane) {
        InvocationOutputs& outputs = m_.lanes[lane].outputs;
        if (!outputs.discarded && stage_ != Stage::kGeometry) outputs.values = ReadStageOutputs(m_, lane);
        m_.execution.outputs.invocations.push_back(std::move(outputs));
      }
      first += count;
    }
  }

  Machine& m_;
  Stage stage_;
  uint32_t lanes_ = 0;
  Triple size_ = {1, 1, 1};
  Triple group_{};
};

}  // namespace
}  // namespace interpreter

Execution Execute(const Shader& shader, const Inputs& inputs, const InterpretOptions& options) {
  if (options.entry >= shader.entry_points().size()) return {Ending::kCannotRun, "it has no such entry point"};
  // Filtering and transcendental ops use the host's doubles.
  const DefaultFloatMode mode;
  interpreter::Machine machine(shader, inputs, options);
  interpreter::Dispatch(machine).Run();
  if (!machine.running()) machine.execution.outputs = {};
  return std::move(machine.execution);
}

Result<Outputs> Interpret(const Shader& shader, const Inputs& inputs, const InterpretOptions& options) {
  Execution execution = Execute(shader, inputs, options);
  if (execution.ending == Ending::kFinished) return std::move(execution.outputs);
  return Error{(execution.ending == Ending::kCannotRun ? "could not be run: " : "inconclusive: ") + execution.reason};
}

}  // namespace irpass
