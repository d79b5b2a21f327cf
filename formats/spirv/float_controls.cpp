#include <irpass/formats/spirv/float_controls.h>

namespace irpass::spirv {
namespace {

struct Permission {
  Flags restriction;
  uint32_t mask;  // all of these bits lift it
};

constexpr uint32_t kFast = 0x10;
constexpr uint32_t kAllowContract = 0x10000;
constexpr uint32_t kAllowTransform = 0x40000;
constexpr auto kPermissions = std::to_array<Permission>({
    {Flags::kKeepNan, 0x1},
    {Flags::kKeepInf, 0x2},
    {Flags::kKeepSignedZero, 0x4},
    {Flags::kNoContraction, kAllowContract},
    {Flags::kNoReassociation, 0x8 | 0x20000 | kAllowTransform},  // with AllowRecip and AllowReassoc
});

}  // namespace

Flags RestrictionsOfMask(uint32_t mask) {
  Flags flags = Flags::kNone;
  for (const Permission& permission : kPermissions) {
    if ((mask & kFast) == 0 && (mask & permission.mask) != permission.mask) flags |= permission.restriction;
  }
  return flags;
}

uint32_t MaskOfRestrictions(Flags flags) {
  uint32_t mask = 0;
  for (const Permission& permission : kPermissions) {
    if (!Has(flags, permission.restriction)) mask |= permission.mask;
  }
  // AllowTransform is only valid together with AllowContract.
  return (mask & kAllowContract) != 0 ? mask : mask & ~kAllowTransform;
}

uint32_t FloatWidthOf(const Shader& shader, Type type) {
  if (shader.KindOf(type) == TypeKind::kMatrix) type = shader.Describe(type).element;
  return type.IsFloat() ? type.bits() : 0;
}

FloatDefaults::FloatDefaults(const Shader& shader) {
  for (const EntryPoint& entry : shader.entry_points()) {
    // Once an entry point has any FPFastMathDefault, a type without one has no permissions.
    const bool explicit_defaults = entry.FindMode(ExecutionMode::kFPFastMathDefault) != nullptr;
    for (const uint32_t width : {16U, 32U, 64U}) {
      Flags flags = explicit_defaults ? Flags::kRestrictions : Flags::kNone;
      for (const Mode& mode : entry.modes) {
        if (mode.kind == ExecutionMode::kSignedZeroInfNanPreserve && mode.arguments[0] == width) {
          flags |= Flags::kKeepSpecials;
        } else if (mode.kind == ExecutionMode::kFPFastMathDefault &&
                   shader.NamedType(Value(mode.arguments[0])) == kF32.WithBits(width)) {
          flags = RestrictionsOfMask(static_cast<uint32_t>(shader.SplatBits(Value(mode.arguments[1])).value_or(0)));
        }
      }
      by_width_[width / 16] |= flags;
    }
  }
}

}  // namespace irpass::spirv
