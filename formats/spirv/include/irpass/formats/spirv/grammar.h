// What Khronos's grammar says of SPIR-V's instructions and enumerants.
#pragma once

#include <irpass/formats/spirv/opcode_generated.h>
#include <irpass/ir/vocabulary.h>

#include <array>
#include <span>
#include <string_view>

namespace irpass::spirv {

inline constexpr uint32_t kMagic = 0x07230203;
inline constexpr uint32_t kHeaderWords = 5;
inline constexpr uint32_t kLatestMinorVersion = 6;
inline constexpr std::string_view kGlslSet = "GLSL.std.450";

constexpr SpirvOpcode ToForeign(Opcode opcode) { return static_cast<SpirvOpcode>(opcode); }
constexpr Opcode FromForeign(SpirvOpcode opcode) { return static_cast<Opcode>(opcode); }

// A layout has a letter for each operand: `i` an id, `l` a literal word, `s` a string, and a capital for a mask whose
// bits bring operands of their own. `*` repeats the letter before it. Trailing operands may be absent.
struct Shape {
  uint32_t number;
  bool has_type;
  bool has_result;
  std::string_view layout;  // of what follows the type and result
};

struct MaskOperands {
  char mask;
  uint32_t bit;
  std::string_view layout;
};

// Null for an unknown opcode.
const Shape* ShapeOf(Opcode opcode);
// By mask, and then by rising bit.
std::span<const MaskOperands> AllMaskOperands();

// What a module must declare to use an opcode or an enumerant.
struct Requirement {
  static constexpr uint8_t kNeverCore = 0xFF;

  uint32_t number;
  uint8_t minor_version;  // from which it needs no extension
  uint8_t capability_count;
  std::array<uint16_t, 8> capabilities;  // any one will do; for a capability, those that it implies
  std::string_view extensions;           // any one will do; separated by spaces
};

template <class Enum>
std::span<const Requirement> Requirements();

// Null if it needs nothing.
template <class Enum>
const Requirement* RequirementOf(Enum value) {
  return FindNumbered(Requirements<Enum>(), Raw(value));
}

}  // namespace irpass::spirv
