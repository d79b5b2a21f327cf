// Opcodes, and what operands each takes. They are listed in opcodes.def.
#pragma once

#include <irpass/ir/handles.h>

#include <array>
#include <optional>
#include <string_view>

namespace irpass::dxbc {

enum class Opcode : uint16_t {
#define IRPASS_DXBC_OPCODE(name, ...) k##name,
#include <irpass/formats/dxbc/opcodes.def>
};

enum class OpcodeKind : uint8_t {
  kReserved,
  kDeclaration,
  kPhase,  // starts a part of a hull shader
  kArithmetic,
  kFlow,
  kTest,    // flow that depends on whether the first operand is zero, and so is printed with _z or _nz
  kImage,   // reads, writes or asks about a resource, other than by byte address
  kMemory,  // a raw or structured load or store
  kAtomic,
  kEffect,  // any other
};

struct OpcodeInfo {
  constexpr OpcodeInfo(std::string_view text, std::string_view letters, OpcodeKind opcode_kind)
      : name(text),
        signature(letters),
        kind(opcode_kind),
        destination_count(static_cast<uint8_t>(letters.find(':'))),
        operand_count(static_cast<uint8_t>(letters.find_last_not_of('#'))),
        word_count(static_cast<uint8_t>(letters.size() - 1 - operand_count)) {}

  // An operand's letter in the signature. Destinations come first.
  constexpr char TypeOf(uint32_t operand) const { return signature[operand + (operand < destination_count ? 0 : 1)]; }

  std::string_view name;
  std::string_view signature;  // see opcodes.def
  OpcodeKind kind;
  uint8_t destination_count;
  uint8_t operand_count;  // destinations included
  uint8_t word_count;     // at least; model 5.1 adds to the declarations of resources
};

inline constexpr std::array kOpcodes = {
#define IRPASS_DXBC_OPCODE(name, text, signature, kind) OpcodeInfo(text, signature, OpcodeKind::kind),
#include <irpass/formats/dxbc/opcodes.def>
};

constexpr const OpcodeInfo& InfoOf(Opcode opcode) { return kOpcodes[Raw(opcode)]; }

constexpr std::optional<Opcode> FindOpcode(std::string_view name) {
  for (size_t number = 0; number < kOpcodes.size() && !name.empty(); ++number) {
    if (kOpcodes[number].name == name) return static_cast<Opcode>(number);
  }
  return std::nullopt;
}

}  // namespace irpass::dxbc
