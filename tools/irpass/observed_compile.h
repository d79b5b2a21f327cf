// A compile in steps, which any number of observers may watch.
#pragma once

#include "step_times.h"

#include <irpass/compile.h>

#include <memory>
#include <vector>

namespace irpass::tool {

// An error from any of these fails the shader, and nothing is written.
class CompileObserver : public PassObserver {
 public:
  virtual Status AfterRead(const Shader& /*shader*/) { return {}; }
  void BeforePass(const Pass& /*pass*/, const Shader& /*shader*/) override {}
  Status AfterPass(const Pass& /*pass*/, const Shader& /*shader*/, bool /*changed*/) override { return {}; }
  virtual Status BeforeWrite(const Shader& /*shader*/) { return {}; }
  virtual Status AfterWrite(Bytes /*output*/) { return {}; }
};

using CompileObservers = std::vector<std::unique_ptr<CompileObserver>>;

// As Compiler::Compile. `times` gets the time of each step, without what the observers take.
Result<Bytes> CompileObserved(Compiler& compiler, Bytes input, CompileOptions options,
                              const CompileObservers& observers, StepTimes& times);

}  // namespace irpass::tool
