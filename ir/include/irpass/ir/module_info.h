// What a shader declares besides its code.
#pragma once

#include <irpass/ir/dxbc_origin.h>
#include <irpass/ir/handles.h>
#include <irpass/ir/op.h>
#include <irpass/ir/type.h>
#include <irpass/ir/vocabulary.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace irpass {

// TermOf(kind) gives the number of arguments, and says whether they are numbers or the indices of Values. The first
// argument of kFPFastMathDefault is a `type` operand.
struct Mode {
  ExecutionMode kind{};
  std::array<uint32_t, 3> arguments{};

  bool operator==(const Mode&) const = default;
};

struct EntryPoint {
  const Mode* FindMode(ExecutionMode kind) const {
    const auto found = std::find_if(modes.begin(), modes.end(), [kind](const Mode& mode) { return mode.kind == kind; });
    return found != modes.end() ? &*found : nullptr;
  }

  Stage stage{};
  std::string name{};
  Value function{};
  // Global variables that it declares, used or not. Every input and output that it uses must be here.
  std::vector<Value> variables{};
  std::vector<Mode> modes{};
};

// What the library knows of a user's op.
struct OpDefinition {
  bool operator==(const OpDefinition&) const = default;

  std::string name{};              // with a dot in it, as in "guest.rcp", so that no built-in op can ever have it
  std::string signature{};         // as in ops.def: "T:F" takes any float and yields the same type
  uint32_t immediates = 0;         // how many 32-bit numbers an instruction has besides its operands
  Traits effects = Traits::kPure;  // any of Traits::kEffects but kTerminator
};

struct ModuleInfo {
  bool Declares(Capability capability) const {
    return std::find(capabilities.begin(), capabilities.end(), capability) != capabilities.end();
  }
  // Whether the source holds these 8- or 16-bit numbers in memory, but did not ask for arithmetic on them. The host may
  // then lack it, so they may only be loaded, stored and converted.
  bool IsStorageOnly(Type type) const;

  uint32_t spirv_minor_version = 0;  // the source was SPIR-V 1.this, and by default the output is too
  AddressingModel addressing = AddressingModel::kLogical;
  MemoryModel memory_model = MemoryModel::kGLSL450;
  // What the source declared. Passes need not add to these: the SPIR-V writer works out what the code needs.
  std::vector<Capability> capabilities{};
  std::vector<std::string> extensions{};
  std::optional<DxbcOrigin> dxbc{};
};

}  // namespace irpass
