// The words of fxc's assembly syntax.
#pragma once

#include <irpass/formats/dxbc/program.h>
#include <irpass/formats/dxbc/signature.h>

namespace irpass::dxbc {

inline constexpr std::string_view kLanes = "xyzw";

// Indexed by an enumeration's numbers. A number without a word has an empty one.
using Names = std::span<const std::string_view>;

template <class Enum>
Names NamesOf() = delete;
// clang-format off
template <> Names NamesOf<OperandType>();
template <> Names NamesOf<MinPrecision>();
template <> Names NamesOf<SystemName>();
template <> Names NamesOf<Dimension>();
template <> Names NamesOf<ReturnType>();
template <> Names NamesOf<ProgramType>();
// clang-format on

// For Instruction::Mode, where it is a word of its own. Otherwise empty.
Names ModeNames(Opcode opcode);

// Falls back on the number.
std::string Spell(Names names, uint32_t number);
template <class Enum>
std::string Spell(Enum value) {
  return Spell(NamesOf<Enum>(), Raw(value));
}

struct ControlName {
  Control control;
  std::string_view name;
};

// What may end an opcode's name, such as `_sat`, in the order in which it does.
std::span<const ControlName> SuffixesOf(Opcode opcode);
std::span<const ControlName> GlobalFlagNames();

// Such as "xz".
std::string SpellMask(uint32_t mask);
// Such as "uint" or "min16f".
std::string SpellType(const SignatureElement& element);
// Such as "vs_5_0".
std::string SpellProfile(Version version);
// What fxc calls each feature that is set.
std::vector<std::string> SpellFeatures(Features features);

}  // namespace irpass::dxbc
