// The capabilities and extensions that a module declares: the source's, less the number widths that are no longer
// used, plus whatever the code turns out to need.
#pragma once

#include <irpass/formats/spirv/grammar.h>
#include <irpass/ir/shader.h>

#include "section.h"

#include <optional>
#include <string>

namespace irpass::spirv::backend {

class Features {
 public:
  Features(const ModuleInfo& source, uint32_t minor_version);

  uint32_t minor_version() const { return minor_version_; }
  bool Has(Capability capability) const;
  bool HasExtension(std::string_view name) const;
  // Why the target version will not do, if so.
  const std::optional<std::string>& shortfall() const { return shortfall_; }

  // For an opcode or an enumerant that is written.
  template <class Enum>
  void Use(Enum value) {
    const Requirement* requirement = RequirementOf(value);
    if (requirement == nullptr) return;
    if (requirement->capability_count != 0) NeedOneOf(*requirement);
    if (requirement->minor_version <= minor_version_) return;
    if constexpr (std::same_as<Enum, Opcode>) {
      NeedVersion(*requirement, NameOf(ToForeign(value)));
    } else {
      NeedVersion(*requirement, NameOf(value));
    }
  }
  void Need(Capability capability);
  void NeedExtension(std::string_view name);
  void NeedVersion(uint32_t minor_version, std::string_view what);
  // For what only a device's feature demands, and no rule of SPIR-V. A SPIR-V source has had its say on those.
  void Suggest(Capability capability) {
    if (source_.capabilities.empty() || source_.Declares(capability)) Need(capability);
  }

  // A scalar type is declared, and is perhaps used for more than loads, stores and conversions.
  void UseScalar(Type type, bool in_arithmetic);
  void UseImage(const ImageInfo& image, Type channel);
  // Memory of that class holds 8- or 16-bit numbers.
  void UseSmallStorage(Storage storage, uint32_t bits);
  // An array of such resources is indexed differently by each lane.
  void UseNonUniformIndex(const Shader& shader, Storage storage, Type resource);

  void Write(Section& section) const;

 private:
  void Imply(Capability capability);
  void NeedOneOf(const Requirement& requirement);
  void NeedVersion(const Requirement& requirement, std::string_view what);

  const ModuleInfo& source_;
  uint32_t minor_version_;
  llvm::SmallVector<Capability, 16> declared_;
  llvm::SmallVector<Capability, 32> available_;  // with those that they imply
  llvm::SmallVector<std::string_view, 8> extensions_;
  std::optional<std::string> shortfall_;
};

}  // namespace irpass::spirv::backend
