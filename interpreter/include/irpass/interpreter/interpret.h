// The reference interpreter. See docs/interpreter.md.
//
//   const Inputs inputs = SeedInputs(shader, 0, {.seed = 1});
//   const Result<Outputs> outputs = Interpret(shader, inputs);
#pragma once

#include <irpass/interpreter/inputs.h>
#include <irpass/interpreter/outputs.h>
#include <irpass/interpreter/seed.h>
#include <irpass/ir/evaluate.h>
#include <irpass/ir/shader.h>

#include <functional>

namespace irpass {

struct InterpretOptions {
  size_t entry = 0;  // an index into the shader's entry points
  // Makes arithmetic undefined wherever devices may differ: `sin`, `fdiv`, `fma`, `dot`, denormals and the like.
  bool exact_only = false;
  // Unless it is zero, results on which devices differ are off by a seeded error such as a device may have, and are
  // undefined if they are not finite. What that does to an output shows how closely a device can be held to it.
  uint64_t error_seed = 0;
  // Computes a custom op for one invocation, from its scalar and vector operands. None means that it cannot. It is not
  // called if an operand is undefined.
  std::function<std::optional<Datum>(const Shader& shader, Value instruction, std::span<const Datum> operands)>
      custom_op{};
};

enum class Ending : uint8_t {
  kFinished,
  kUndefined,  // it did something undefined, such as branching on an undefined value
  kStepLimit,
  kCannotRun,  // the shader needs what the interpreter lacks, or the inputs do not suit it
};

struct Execution {
  Ending ending = Ending::kFinished;
  std::string reason{};  // unless it finished
  Outputs outputs{};     // if it finished
  uint64_t steps = 0;
  // How many of the scalars that it left in outputs, or stored to buffers and images, were defined and how many not.
  uint64_t defined_results = 0;
  uint64_t undefined_results = 0;
};

// The shader must be valid. The same shader and inputs always give the same execution.
Execution Execute(const Shader& shader, const Inputs& inputs, const InterpretOptions& options = {});

// The same, where any ending but kFinished is an error.
Result<Outputs> Interpret(const Shader& shader, const Inputs& inputs, const InterpretOptions& options = {});

}  // namespace irpass
