// A SPIR-V module, made ready to run on another shader's inputs.
#pragma once

#include <irpass/interpreter/inputs.h>
#include <irpass/reflection.h>

#include "support/spirv_tools.h"

namespace irpass::test {

// A scalar or a vector of a stage's interface, or a built-in whole.
struct InterfaceItem {
  Port port{};
  uint32_t component = 0;
  Type scalar{};
  uint32_t count = 1;
  uint32_t captured_at = 0;  // bytes into a vertex's record, for transform feedback
};

inline constexpr uint32_t kCaptureStride = 1024;

// It stays word for word as given, but for decorations: each resource gets a binding of its own in set 0, float
// arithmetic may not be contracted or reordered, and a vertex shader's outputs are captured. Only the first entry
// point runs.
struct Module {
  explicit Module(Words spirv);

  const Reflection::Entry& entry() const { return reflection.entry_points.at(0); }
  // Ports are numbered as in the Inputs. It throws on numbers that are not of 32 bits.
  std::vector<InterfaceItem> Interface(Storage storage) const;

  Words given;
  Words words;
  // By new binding: where its first descriptor is in the Inputs.
  std::vector<ResourceSlot> slots;
  Shader shader;
  Reflection reflection;
  uint32_t varying_shift = 0;  // what its locations between the stages add to those of the Inputs
  bool specializes = true;     // whether its specialization constants are those of the Inputs
};

}  // namespace irpass::test
