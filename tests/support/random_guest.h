// Programs for an invented machine, with gotos that go anywhere, and a direct simulation of them.
#pragma once

#include <irpass/ir/shader.h>

#include <array>
#include <vector>

namespace irpass::test {

class RandomGuest {
 public:
  static constexpr uint32_t kRegisters = 12;
  using Registers = std::array<uint32_t, kRegisters>;

  struct Shape {
    uint32_t instructions = 60;
    uint32_t routines = 3;
    uint32_t branch_percent = 25;
    uint32_t reach = 1000;  // of a branch, in instructions
    bool loops = true;
    bool hints = true;
  };

  RandomGuest(uint32_t seed, const Shape& shape);

  // A compute shader. Each invocation starts with its kRegisters words of binding 0, and leaves them there.
  void Build(Shader& shader) const;
  Registers Simulate(Registers registers) const;

  enum class Kind : uint8_t {
    kAdd,
    kMultiply,
    kMove,
    kHalve,
    kAddPair,
    kTest,
    kReadIndexed,
    kWriteIndexed,
    kHint,
    kGoto,
    kIndirect,
    kCall,
    kCallRange,
    kReturn,
    kExit,
  };

  struct Instruction {
    Kind kind{};
    std::optional<uint32_t> predicate{};
    uint32_t to = 0;
    uint32_t a = 0;
    uint32_t b = 0;
    std::array<uint32_t, 3> targets{};
    bool needs_fuel = false;  // so that every loop ends
  };

 private:
  std::vector<Instruction> code_;
};

}  // namespace irpass::test
