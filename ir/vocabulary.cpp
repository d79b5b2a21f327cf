#include <irpass/ir/vocabulary.h>

#include <algorithm>

namespace irpass {
namespace {
#include "vocabulary_generated.inc"
}  // namespace

#define IRPASS_TERMS(Enum)              \
  template <>                           \
  std::span<const Term> Terms<Enum>() { \
    return k##Enum##Terms;              \
  }
IRPASS_TERMS(AddressingModel)
IRPASS_TERMS(BuiltIn)
IRPASS_TERMS(Capability)
IRPASS_TERMS(Decoration)
IRPASS_TERMS(Dim)
IRPASS_TERMS(ExecutionMode)
IRPASS_TERMS(ImageFormat)
IRPASS_TERMS(MemoryModel)
IRPASS_TERMS(Scope)
IRPASS_TERMS(SpirvOpcode)
IRPASS_TERMS(Stage)
IRPASS_TERMS(Storage)
#undef IRPASS_TERMS

const Term* FindTerm(std::span<const Term> terms, std::string_view name) {
  const auto found = std::ranges::find(terms, name, &Term::name);
  return found != terms.end() ? &*found : nullptr;
}

}  // namespace irpass
