// A recompiler for the vertex unit of the Nintendo 3DS's GPU, the PICA200, as the 3dbrew wiki and GBATEK document it.
//
// Input register vN is location N. Output register o0 is Position, and any other oN is location N. The hardware's
// 24-bit floats become f32, and an index that is outside the uniforms reads the last.
#pragma once

#include <irpass/ir/shader.h>

#include <span>

namespace pica {

// What the host puts in the uniform buffer.
struct Uniforms {
  std::array<std::array<float, 4>, 96> floats;
  std::array<std::array<uint32_t, 4>, 4> integers;
  std::array<uint32_t, 4> bools;  // the first has a bit for each
};

struct Program {
  std::span<const uint32_t> code{};
  std::span<const uint32_t> descriptors{};  // of operands: swizzles, negations and masks
  uint32_t entry = 0;
  irpass::Descriptor uniforms{};
};

irpass::Status Recompile(const Program& program, irpass::Shader& shader);

}  // namespace pica
