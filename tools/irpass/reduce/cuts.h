// The ways in which `irpass reduce` makes a shader simpler.
#pragma once

#include <irpass/ir/shader.h>

#include <span>
#include <vector>

namespace irpass::tool {

// No cut can be repeated for ever. One may leave the shader invalid, so the result must be checked.
struct Cut {
  std::vector<Value> (*find)(const Shader& shader);
  // `site` was found in this shader or one that it was cut from, and is not gone. Says whether it changed anything.
  bool (*apply)(Shader& shader, Value site);
};

// Those that remove most come first.
std::span<const Cut> Cuts();

}  // namespace irpass::tool
