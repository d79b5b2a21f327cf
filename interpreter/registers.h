// The cells of every value in every lane. No function calls itself, so each value needs just one home.
#pragma once

#include <irpass/interpreter/inputs.h>
#include <irpass/ir/shader.h>

#include "arithmetic.h"
#include "layout.h"

namespace irpass::interpreter {

class Registers {
 public:
  explicit Registers(const Shader& shader) : shader_(&shader), layout_(shader), homes_(shader.value_count()) {}

  const Shader& shader() const { return *shader_; }
  Layout& layout() { return layout_; }
  Arithmetic& arithmetic() { return arithmetic_; }

  // Computes the globals, but for variables.
  Status Specialize(const std::map<uint32_t, uint64_t>& values);
  // Makes room for the code's values.
  Status Allocate(uint32_t lanes);
  // The invocations in a workgroup along each axis. After Specialize.
  std::array<uint32_t, 3> WorkgroupSize(const EntryPoint& entry);

  Cells Of(Value value, uint32_t lane) {
    const Home& home = homes_[value.index()];
    return {cells_.data() + home.first + (size_t{lane} * home.stride), home.count};
  }
  Cells Operand(Value value, uint32_t index, uint32_t lane) { return Of(shader_->Operand(value, index), lane); }

 private:
  struct Home {
    uint32_t first = 0;
    uint32_t count = 0;
    uint32_t stride = 0;  // zero if all lanes share it
    bool placed = false;
  };

  // False if there is no room.
  bool Place(Value value, uint32_t lanes);
  bool PlaceConstant(Value value);
  bool PlaceWithOperands(Value value, uint32_t lanes);

  const Shader* shader_;
  Layout layout_;
  Arithmetic arithmetic_;
  std::vector<Home> homes_;
  std::vector<Cell> cells_;
};

using LaneList = std::span<const uint32_t>;

// Runs an instruction whose result depends only on its operands. False if it is not one.
bool ComputeValue(Registers& registers, Value value, LaneList lanes);
// The same for a `spirv` instruction.
bool ComputeForeignValue(Registers& registers, Value value, LaneList lanes);

}  // namespace irpass::interpreter
