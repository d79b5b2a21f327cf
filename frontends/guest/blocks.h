// The guest's code as basic blocks. They stay where they were built, one after the other, each ending in a terminator.
#pragma once

#include "recording.h"

#include <llvm/ADT/DenseMap.h>

namespace irpass::guest {

using BlockIndex = uint32_t;
inline constexpr BlockIndex kNoBlock = ~0U;

// A stretch of instructions: straight code, then at most one construct with branches in it, then a terminator.
struct Code {
  Value first{};
  Value branching{};  // that construct, or else the terminator
  Value last{};
};

struct Block {
  Value branching{};
  Value last{};
  Slice<Value> sites{};  // the stand-ins for its branches
  uint32_t size = 0;
};

struct Blocks {
  struct Hint {
    BlockIndex from;
    Label label;
  };

  BlockIndex Find(Label label) const {
    const auto found = by_label.find(label.key());
    return found != by_label.end() ? found->second : kNoBlock;
  }
  Code CodeOf(const Shader& shader, BlockIndex index) const {
    return {shader.Next(index == 0 ? function : all[index - 1].last), all[index].branching, all[index].last};
  }

  Value function{};
  Value fence{};             // follows the last block. What is to stay in the function goes after it.
  std::vector<Block> all{};  // no branch goes to the first
  std::vector<Value> sites{};
  std::vector<Hint> hints{};
  llvm::DenseMap<uint64_t, BlockIndex> by_label{};
};

// Adds the branches by which one block falls into the next.
Result<Blocks> CutIntoBlocks(Shader& shader, Value function, Recording& recording);

std::string Describe(Label label);

}  // namespace irpass::guest
