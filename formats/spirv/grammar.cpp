#include <irpass/formats/spirv/grammar.h>

namespace irpass::spirv {
namespace {
#include "requirements_generated.inc"
#include "shapes_generated.inc"

// The core's opcodes are looked up for nearly every instruction. Each entry is one more than an index.
constexpr auto kCoreShapes = [] {
  std::array<uint16_t, 512> rows{};
  for (size_t row = 0; kShapes[row].number < rows.size(); ++row)
    rows[kShapes[row].number] = static_cast<uint16_t>(row + 1);
  return rows;
}();
}  // namespace

const Shape* ShapeOf(Opcode opcode) {
  if (Raw(opcode) >= kCoreShapes.size()) return FindNumbered<Shape>(kShapes, Raw(opcode));
  return kCoreShapes[Raw(opcode)] != 0 ? &kShapes[kCoreShapes[Raw(opcode)] - 1] : nullptr;
}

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
