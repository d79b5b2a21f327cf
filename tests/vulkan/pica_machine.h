// A direct simulation of the PICA200's vertex unit, with the hardware's three stacks, and programs for it.
#pragma once

#include <array>
#include <vector>

#include "pica.h"

namespace irpass::test {

using PicaVector = std::array<float, 4>;
using PicaRegisters = std::array<PicaVector, 16>;

// Returns the outputs.
PicaRegisters SimulatePica(const pica::Program& program, const pica::Uniforms& uniforms, const PicaRegisters& inputs);

struct PicaCode {
  std::vector<uint32_t> code;
  std::vector<uint32_t> descriptors;
  uint32_t entry = 0;
};

// It copies v0 to o0, computes on v1 and v2 with the ops that are exact, and ends with results in o1 to o3. The last of
// them is from the inexact ops.
PicaCode RandomPicaCode(uint32_t seed);

}  // namespace irpass::test
