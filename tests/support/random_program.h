// Seeded compute shaders that end, have no undefined behaviour, and fold much of what they compute into a buffer.
#pragma once

#include <irpass/interpreter/inputs.h>
#include <irpass/ir/shader.h>

namespace irpass::test {

enum class Repertoire : uint8_t {
  kFull,
  kPortable,  // only what DXBC can hold, and what gives the same bits on every device that keeps NaN and signed zero
};

// Replaces `shader`, and returns its inputs. It reads the storage buffers 0:0 and 0:1, and writes 0:2.
Inputs MakeRandomProgram(uint64_t seed, Repertoire repertoire, Shader& shader);

}  // namespace irpass::test
