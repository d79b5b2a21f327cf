#include <irpass/formats/spirv/grammar.h>

namespace irpass::spirv {
namespace {
#include "requirements_generated.inc"
#include "shapes_generated.inc"
}  // namespace

const Shape* ShapeOf(Opcode opcode) { return FindNumbered<Shape>(kShapes, Raw(opcode)); }

std::span<const MaskOperands> AllMaskOperands() { return kMaskOperands; }

#define IRPASS_REQUIREMENTS(Enum)                     \
  template <>                                         \
  std::span<const Requirement> Requirements<Enum>() { \
    return k##Enum##Requirements;                     \
  }
IRPASS_REQUIREMENTS(AddressingModel)
IRPASS_REQUIREMENTS(BuiltIn)
IRPASS_REQUIREMENTS(Capability)
IRPASS_REQUIREMENTS(Decoration)
IRPASS_REQUIREMENTS(Dim)
IRPASS_REQUIREMENTS(ExecutionMode)
IRPASS_REQUIREMENTS(ImageFormat)
IRPASS_REQUIREMENTS(MemoryModel)
IRPASS_REQUIREMENTS(Opcode)
IRPASS_REQUIREMENTS(Scope)
IRPASS_REQUIREMENTS(Stage)
IRPASS_REQUIREMENTS(Storage)
#undef IRPASS_REQUIREMENTS

}  // namespace irpass::spirv
