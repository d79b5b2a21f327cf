// Where each shader's result goes, and in which format.
#pragma once

#include "commands.h"
#include "inputs.h"

#include <irpass/compile.h>

#include <string>
#include <vector>

namespace irpass::tool {

struct Output {
  std::string path{};  // may be kStandardStream
  Format format = Format::kText;
};

// One for each input. Inputs that would share a file are given a fault. An error is one of usage.
Result<std::vector<Output>> PlanOutputs(const CompileCommand& command, Inputs& inputs);

}  // namespace irpass::tool
