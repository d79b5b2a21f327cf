// --print-after, --print-after-all and --print-changed.
#pragma once

#include "observed_compile.h"
#include "syntax.h"

namespace irpass::tool {

struct PrintFlags {
  void Declare(std::vector<Flag>& flags);
  Status Check(const PassRegistry& registry) const;
  // Adds an observer that appends to `text`, which is meant for standard error, if any flag asks for one.
  void Observe(const std::string& name, std::string& text, CompileObservers& observers) const;

  std::vector<std::string> after;
  bool after_all = false;
  bool changed = false;
};

}  // namespace irpass::tool
