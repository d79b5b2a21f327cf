// Making up inputs for any shader.
#pragma once

#include <irpass/interpreter/inputs.h>
#include <irpass/ir/shader.h>

namespace irpass {

enum class SeedValues : uint8_t {
  kTame,   // integers up to 8, and floats mostly between 0 and 1, so that loops end and indices fit
  kTiny,   // the same, with integers up to 2
  kEdges,  // tame ones mixed with extremes, random bits, infinities, NaNs and denormals
  kWide,   // tame floats, and integers below 1,024, so that fields packed into a word are not all zero
};

struct Seed {
  uint64_t seed = 0;
  SeedValues values = SeedValues::kTame;
};

// Adds to `given` whatever that entry point needs and it lacks. A value depends on the seed, its declared type, and its
// binding and offset or its port, and so not on what else the shader declares. DXBC declares no types for its buffers,
// so there the code's use of a word decides.
Inputs SeedInputs(const Shader& shader, size_t entry, Seed seed, Inputs given = {});

}  // namespace irpass
