// Rules for constants, variables and foreign instructions.
#include "validate/checker.h"

namespace irpass::validate {

bool CheckConstant(Checker& c) { return c.Require(c.result().IsScalar(), Checker::kResult, "a scalar"); }

bool CheckComposite(Checker& c) {
  const std::optional<uint32_t> count = FixedElementCount(c.shader(), c.result());
  if (!count) return c.Mismatch(Checker::kResult, "a composite of fixed size");
  if (!c.CountIs(*count)) return false;
  for (uint32_t index = 0; index < c.count(); ++index) {
    if (!c.Require(IsConstantOrUndef(c.shader(), c.operand(index)), "its elements must be constants or `undef`") ||
        !c.OperandIs(index, c.shader().ElementType(c.result(), index))) {
      return false;
    }
  }
  return true;
}

bool CheckZero(Checker& c) { return c.Require(c.result().IsDescribed(), Checker::kResult, "no scalar or vector"); }

bool CheckTypeOperand(Checker& c) {
  const Type named = c.shader().NamedType(c.value());
  return c.Require(named.IsVoid() || IsKnown(c.shader(), named), "the type does not exist");
}

bool CheckVariable(Checker& c) {
  const TypeInfo* pointer = c.As(c.result(), TypeKind::kPointer);
  if (pointer == nullptr) return c.Mismatch(Checker::kResult, "a pointer");
  if ((pointer->storage == Storage::kFunction) == c.shader().IsGlobal(c.value())) {
    return c.Fail("variables in functions, and no others, have `function` storage");
  }
  if (c.count() == 0) return true;
  if (!c.CountAtMost(1)) return false;
  // Only constants need to have the declared type, for other values are signless.
  const bool signless = !IsConstantOrUndef(c.shader(), c.operand(0)) && !c.type(0).IsSignedInt();
  return c.OperandIs(0, signless ? pointer->element.Signless() : pointer->element);
}

bool CheckSpecialization(Checker& c) {
  return c.Require(c.shader().IsGlobal(c.value()), "must stand outside functions") &&
         c.Require(c.shader().OpOf(c.operand(0)) == Op::kConstant, 0, "a scalar constant") &&
         c.ResultIs(c.type(0).Signless());
}

bool CheckForeign(Checker& c) {
  const ForeignOp foreign(c.immediate());
  if (TermOf(foreign.opcode) == nullptr) return c.Fail("the opcode is unknown");
  if (Without(foreign.effects, Traits::kEffects) != Traits::kPure) return c.Fail("it states an unknown effect");
  for (uint32_t index = 0; index < c.count(); ++index) {
    const Op op = c.shader().OpOf(c.operand(index));
    const bool usable =
        !c.type(index).IsVoid() || op == Op::kFunction || op == Op::kForeign || Has(TraitsOf(op), Traits::kInterned);
    if (!usable) return c.Mismatch(index, "a value");
  }
  return true;
}

}  // namespace irpass::validate
