// The state of one run. A group is the invocations that run in lockstep, each in a lane: a workgroup, a patch, or a
// batch of vertices or quads.
#pragma once

#include <irpass/interpreter/interpret.h>

#include "memory.h"
#include "ports.h"
#include "registers.h"

namespace irpass::interpreter {

struct Lane {
  Value waits_at{};  // the marker at which it goes on; none while it is active, or once it has stopped
  bool helper = false;
  std::array<int64_t, 2> pixel{};  // where it reads input attachments
  InvocationOutputs outputs{};
  std::map<uint32_t, uint32_t> strips{};  // by stream: how many have ended
};

// An image's handle is its index here plus one. A sampler's is the same in the high word.
struct BoundImage {
  const ImageData* data = nullptr;
  uint32_t region = 0;
};

struct Machine {
  Machine(const Shader& program, const Inputs& given, const InterpretOptions& chosen)
      : shader(program),
        entry(program.entry_points()[chosen.entry]),
        inputs(given),
        options(chosen),
        registers(program),
        memory(given.robust_access) {}

  bool running() const { return execution.ending == Ending::kFinished; }
  // Ends the run, unless it has ended. `where` may be none.
  void Stop(Ending ending, Value where, const std::string& reason);
  bool IsActive(uint32_t lane) const { return std::ranges::binary_search(active, lane); }
  void CountResult(Cell cell) { ++(cell.unknown == 0 ? execution.defined_results : execution.undefined_results); }
  // Takes the lanes out of `active` for which `bool leaves(uint32_t lane)` holds.
  template <class Leaves>
  void Deactivate(Leaves leaves) {
    std::erase_if(active, leaves);
  }

  const Shader& shader;
  const EntryPoint& entry;
  const Inputs& inputs;
  const InterpretOptions& options;
  Registers registers;
  Memory memory;
  std::vector<BoundImage> images;
  std::vector<SamplerState> samplers;
  std::vector<PortScalar> input_ports;
  std::vector<PortScalar> output_ports;
  std::vector<Lane> lanes;
  std::vector<uint32_t> active;  // in rising order
  uint32_t quad_row_length = 0;  // in a compute shader whose quads are squares; otherwise they are runs of four
  Execution execution;
};

// control.cpp: runs the entry point in all lanes.
void RunGroup(Machine& m);

// instructions.cpp: runs in the active lanes an instruction that is not control flow.
void RunInstruction(Machine& m, Value value);

// accesses.cpp. `pointer` is a value of pointer type.
void Load(Machine& m, Value pointer, uint32_t lane, Cells result, Ordering ordering = Ordering::kPlain);
void Store(Machine& m, Value pointer, uint32_t lane, ConstCells cells, Ordering ordering = Ordering::kPlain);
void ResetVariable(Machine& m, Value variable, uint32_t lane);
void RunAccess(Machine& m, Value value, uint32_t lane);
void RunArrayLength(Machine& m, Value value, uint32_t lane);
void RunAtomic(Machine& m, Value value, uint32_t lane);
bool RunForeignAccess(Machine& m, Value value, uint32_t lane);

// images.cpp and sampling.cpp.
void RunTexelOp(Machine& m, Value value, uint32_t lane);
void RunSamplingOp(Machine& m, Value value, uint32_t lane);

// subgroups.cpp. False if it is not a subgroup instruction.
bool RunSubgroupOp(Machine& m, Value value);

// quads.cpp. The lanes whose difference, the second less the first, is a derivative. None if they are not both active.
enum class Axis : uint8_t { kX, kY };
std::optional<std::array<uint32_t, 2>> DerivativeLanes(const Machine& m, uint32_t lane, Axis axis, bool coarse);
void RunDerivative(Machine& m, Value value, uint32_t lane);
void RunInterpolation(Machine& m, Value value, uint32_t lane);

// stage_io.cpp. `computed` has the built-ins that the interpreter supplies.
void LoadStageInputs(Machine& m, uint32_t lane, const PortWords& given, const PortWords& computed);
PortValues ReadStageOutputs(Machine& m, uint32_t lane, std::optional<uint32_t> stream = {});
void RunEmit(Machine& m, Value value, uint32_t lane);

// bind.cpp: gives each variable its memory, and at the end hands over that of the resources.
Status BindVariables(Machine& m, uint32_t lanes);
void CollectResources(Machine& m);

}  // namespace irpass::interpreter
