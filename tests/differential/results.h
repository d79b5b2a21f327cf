// What a run left behind, in one form for the interpreter and the device.
#pragma once

#include <irpass/interpreter/outputs.h>

#include "support/spirv_tools.h"

namespace irpass::test {

struct MaskedWords {
  bool operator==(const MaskedWords&) const = default;
  void Set(size_t index, uint32_t word, uint32_t undefined_bits = 0);
  uint32_t UndefinedAt(size_t index) const { return index < bits.size() ? undefined[index] : ~0U; }

  Words bits{};
  Words undefined{};
};

// By names such as "invocation 3, location 0" and "buffer 0:1:0".
using Results = std::map<std::string, MaskedWords>;

std::string ResultName(size_t invocation, Port port);
std::string DiscardName(size_t invocation);
std::string ResultName(std::string_view kind, ResourceSlot slot);

MaskedWords Defined(std::span<const std::byte> bytes);

// The buffers and images as they were given.
Results Untouched(const Inputs& inputs);

// As attachments would hold them: depth is clamped, and an empty sample mask discards.
Results ResultsOf(const Outputs& outputs);

}  // namespace irpass::test
