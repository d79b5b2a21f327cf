#pragma once

#include <irpass/passes/interface.h>

namespace irpass {

// A stage that passes on the outputs of another.
struct GeneratedStage {
  // Puts it, with an empty function, in place of the shader. It takes that many vertices.
  static Result<GeneratedStage> Replace(PassContext& context, Stage stage, uint32_t vertices, std::vector<Mode> modes);

  // Stores each output, and for a geometry shader emits the vertex.
  template <class ValueOf>
  void Emit(Builder& b, ValueOf value_of, Value vertex = {}) const {
    for (const auto& [input, output] : slots) {
      if (input.builtin == BuiltIn::kPointSize && !passes_point_size) continue;
      const Value value = value_of(input);
      b.Store(PointerTo(b, output, vertex), value);
    }
    if (!vertex) b.Emit(Op::kEmitVertex, kVoid, Values());
  }

  // None if no input is that one.
  Value Load(Builder& b, std::optional<BuiltIn> builtin, int64_t location, uint32_t vertex) const;

  Value function;
  Value end;  // build before it
  bool passes_point_size = false;
  std::vector<std::pair<Slot, Slot>> slots;  // inputs and outputs; a built-in array has one for each element
};

}  // namespace irpass
