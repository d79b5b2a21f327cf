#pragma once

#include <irpass/passes/pass.h>

namespace irpass {

// The pipeline that runs a pass with the arguments of its example.
inline std::string ExamplePipeline(const Pass& pass) {
  std::string text(pass.name);
  return pass.example.arguments.empty() ? text : text.append("(").append(pass.example.arguments).append(")");
}

}  // namespace irpass
