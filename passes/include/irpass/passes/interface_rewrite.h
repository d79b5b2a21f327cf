// The whole of the method that interface.h describes, for a pass that only says which slots change and how.
//
//   return RewriteInputs(context, stage, is_frag_coord, [](Builder& b, const Interface& inputs, const Slot& slot) {
//     return b.Floor(b.Load(RequireTwin(b.shader(), inputs.function, slot)));
//   });
#pragma once

#include <irpass/passes/interface.h>

#include <functional>

namespace irpass {

// It is asked of built-ins too. An error refuses the shader.
using SlotChoice = std::function<Result<bool>(const Slot& slot)>;

// Gives each chosen input, for all of the code, the value that `build` makes when the entry point starts. Interpolating
// it elsewhere gives the same.
using InputCode = std::function<Result<Value>(Builder& b, const Interface& inputs, const Slot& slot)>;
PassResult RewriteInputs(PassContext& context, Stage stage, const SlotChoice& chooses, const InputCode& build);

// Takes the chosen outputs out of the interface. `build` runs at each of the FinalOutputPoints, and gets those of them
// that the code may have written. It loads them, and stores to outputs that it requires.
using FinalCode = std::function<Status(Builder& b, const Interface& chosen)>;
PassResult RewriteOutputs(PassContext& context, Stage stage, const SlotChoice& chooses, const FinalCode& build);

// DeclareInPlaceOf, unless the entry point has such a variable already.
Value RequireInPlaceOf(Shader& shader, Value function, const Slot& slot, Type type, uint32_t component = 0);
// The same, with the slot's own type, component and precision.
Value RequireTwin(Shader& shader, Value function, const Slot& slot);

// MakePrivate, for variables that may be blocks. Their sizes must be fixed.
void Retire(Shader& shader, Values variables);

// The slot's own components, in its own width, from a value with those of its whole location.
Value ComponentsOf(Builder& b, Value location, const Slot& slot);

inline Value LoadBuiltIn(Builder& b, Value function, BuiltIn builtin, Type type = kI32) {
  return b.Load(RequireBuiltIn(b, function, Storage::kInput, builtin, type));
}

}  // namespace irpass
