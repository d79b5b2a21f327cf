#pragma once

#include <irpass/ir/shader.h>

#include <string>
#include <string_view>

namespace irpass::tool {

// One shader after each step that changed it, for the report.
class Trace {
 public:
  void Add(std::string_view step, const Shader& shader);
  // A JSON array of steps. Each has its text as edits to the one before.
  std::string json() const { return "[" + steps_ + "]"; }

 private:
  std::string steps_;
  std::string latest_text_;
};

}  // namespace irpass::tool
