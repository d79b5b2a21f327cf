// Where each scalar of an entry point's inputs and outputs meets the next stage.
#pragma once

#include <irpass/interpreter/inputs.h>

#include "layout.h"

namespace irpass::interpreter {

struct PortScalar {
  Port port{};
  uint32_t component = 0;
  Type type{};
  Value variable{};
  uint64_t offset = 0;  // in the variable
  uint32_t stream = 0;
};

// None if there are more than any device has room for.
std::optional<std::vector<PortScalar>> FindPorts(const Shader& shader, const EntryPoint& entry, Layout& layout,
                                                 Storage storage);

}  // namespace irpass::interpreter
