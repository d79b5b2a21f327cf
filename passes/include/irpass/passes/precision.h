// Marking float arithmetic as precise.
#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

// Forbids the device to fuse, reassociate or narrow an instruction. Returns whether it was free to.
inline bool MakePrecise(Shader& shader, Value value) {
  const Flags before = shader.FlagsOf(value);
  shader.SetFlags(value, Without(before | Flags::kPrecise, Flags::kRelaxed));
  return shader.FlagsOf(value) != before;
}

}  // namespace irpass
