// Finding the code of one entry point, in a shader that may have several.
#pragma once

#include <irpass/ir/shader.h>

#include <vector>

namespace irpass {

// `function`, and then each function that it calls, however indirectly, once.
std::vector<Value> ReachableFunctions(const Shader& shader, Value function);

// The instructions before which the outputs are final: each emitted vertex in a geometry shader, and each return from
// the entry point's own function in any other. A discarded fragment has no outputs.
//
//   for (const Value point : FinalOutputPoints(shader, stage, function)) {
//     Builder b(shader, point);
//     b.Store(output, Adjust(b, b.Load(output)));
//   }
std::vector<Value> FinalOutputPoints(const Shader& shader, Stage stage, Value function);

}  // namespace irpass
