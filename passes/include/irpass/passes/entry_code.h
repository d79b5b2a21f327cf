// Finding, and adding to, the code of one entry point, in a shader that may have several.
#pragma once

#include <irpass/passes/pass.h>

#include <functional>
#include <vector>

namespace irpass {

// `function`, and then each function that it calls, however indirectly, once.
std::vector<Value> ReachableFunctions(const Shader& shader, Value function);

// The instructions before which the outputs are final: each emitted vertex in a geometry shader, and each return from
// the entry point's own function in any other. A discarded fragment has no outputs.
std::vector<Value> FinalOutputPoints(const Shader& shader, Stage stage, Value function);

inline constexpr std::array kFragmentStage = {Stage::kFragment};
// Those that can be the last before the rasterizer, and have one vertex's outputs at a time.
inline constexpr std::array kVertexStages = {Stage::kVertex, Stage::kTessellationEvaluation, Stage::kGeometry};

// The entry points of those stages, one for each function. It is an error if there is none.
Result<std::vector<EntryPoint>> EntryPointsOf(const Shader& shader, std::span<const Stage> stages);

// Builds code at each of the FinalOutputPoints of those stages. It loads and stores the outputs like any other code:
//
//   return AtFinalOutputs(context, kVertexStages, [](Builder& b, const EntryPoint& entry) -> Status {
//     const Value position = RequireBuiltIn(b, entry.function, Storage::kOutput, BuiltIn::kPosition,
//     kF32.WithLanes(4)); b.Store(position, b.FNeg(b.Load(position))); return {};
//   });
//
// Position is f32 by then. Passes compose in the order of the pipeline: each sees what the one before it left. In a
// geometry shader, what the code stores is put back after the vertex is emitted, so that none is converted twice.
using OutputCode = std::function<Status(Builder& b, const EntryPoint& entry)>;
PassResult AtFinalOutputs(PassContext& context, std::span<const Stage> stages, const OutputCode& build);

// Which of kVertexStages the shader is. If it has several, nothing says which is last, and that is an error too.
Result<Stage> LastVertexStage(const Shader& shader);

}  // namespace irpass
