// A shader's control flow as boxes on a grid: the arms of a construct lie side by side.
#pragma once

#include <irpass/ir/shader.h>

#include <string>
#include <vector>

namespace irpass::tool {

struct FlowChart {
  // Straight-line code.
  struct Box {
    uint32_t column = 0;
    uint32_t row = 0;
    std::string label{};  // the op that opens or ends it, if that is worth showing
    uint32_t instructions = 0;
  };
  struct Arrow {
    size_t from = 0;
    size_t to = 0;
  };

  std::vector<Box> boxes{};
  std::vector<Arrow> arrows{};
};

FlowChart ChartOf(const Shader& shader);

}  // namespace irpass::tool
