// Working through many shaders on many threads, with the messages of a run on one.
#pragma once

#include "commands.h"
#include "inputs.h"

#include <irpass/compile.h>

#include <functional>
#include <string>

namespace irpass::tool {

// One shader's turn.
struct Job {
  size_t index;   // in the list of inputs
  size_t thread;  // below ThreadCount
  Bytes bytes;
  Compiler& compiler;
  // Printed once all earlier jobs have been.
  std::string& out;
  std::string& err;
};

// `requested` is zero for all cores.
size_t ThreadCount(const Inputs& inputs, unsigned requested);

// Reads each input and calls `work` on it. Failures are reported, and do not stop the rest.
ExitStatus RunBatch(const Inputs& inputs, size_t threads, const std::function<Status(const Job&)>& work);

}  // namespace irpass::tool
