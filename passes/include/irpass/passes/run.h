// Running passes on a shader. These functions keep no state between calls and do not allocate by themselves.
#pragma once

#include <irpass/passes/pass.h>
#include <irpass/passes/pipeline.h>

namespace irpass {

// Sees each pass that runs, such as to print or time it. Prerequisites come before the pass that needs them, and the
// passes that another runs come between that one's two calls. A pass that fails gets no AfterPass.
class PassObserver {
 public:
  virtual ~PassObserver() = default;

  virtual void BeforePass(const Pass& pass, const Shader& shader) = 0;
  // An error stops the run.
  virtual Status AfterPass(const Pass& pass, const Shader& shader, bool changed) = 0;
};

struct RunOptions {
  // Fails at the first pass that leaves invalid IR, once the observer has seen it.
  bool validate_each = false;
  PassObserver* observer = nullptr;
};

// The shader must be valid. An error starts with the name of the pass that failed.
PassResult RunPipeline(const Pipeline& pipeline, Shader& shader, const RunOptions& options = {});

// Runs one pass with its defaults, after its prerequisites. It need not be registered.
PassResult RunPass(const Pass& pass, Shader& shader, const RunOptions& options = {});

}  // namespace irpass
