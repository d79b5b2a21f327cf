// Rules for single instructions of control flow. How they fit together is in structure.cpp.
#include <irpass/ir/text.h>

#include "concat.h"
#include "validate/checker.h"

namespace irpass::validate {
namespace {

[[gnu::cold]] bool WrongArgumentCount(Checker& c, Value label, uint32_t first) {
  uint32_t params = 0;
  for ([[maybe_unused]] const Value param : c.shader().Params(label)) ++params;
  return c.Fail(Concat("the number of values, ", c.count() - first, ", is not the ", params, " that its target takes"));
}

// The operands from `first` on, against a label's parameters.
bool CheckArguments(Checker& c, Value label, uint32_t first) {
  uint32_t index = first;
  for (const Value param : c.shader().Params(label)) {
    if (index == c.count()) return WrongArgumentCount(c, label, first);
    if (!c.OperandIs(index++, c.shader().TypeOf(param))) return false;
  }
  return index == c.count() || WrongArgumentCount(c, label, first);
}

}  // namespace

bool CheckHints(Checker& c) {
  const auto hints = static_cast<Hints>(c.immediate());
  return c.Require(Without(hints, Hints::kAlways | Hints::kNever | Hints::kLoopBody) == Hints::kNone,
                   "it has an unknown hint") &&
         c.Require(c.op() == Op::kBlock || !Has(hints, Hints::kLoopBody), "only a block can be a `loop_body`");
}

bool CheckCase(Checker& c) {
  const Shader& shader = c.shader();
  const Value opener = shader.OpenerOf(c.value());
  if (shader.OpOf(opener) != Op::kSwitch || shader.OperandCount(opener) != 1) return c.Fail("must be in a switch");
  const Type selector = shader.TypeOf(shader.Operand(opener, 0));
  for (const Value value : shader.CaseValues(c.value())) {
    if (shader.OpOf(value) != Op::kConstant || shader.TypeOf(value) != selector) {
      return c.Fail(Concat("its values must be constants of the selector's type, ", PrintType(shader, selector)));
    }
  }
  return true;
}

bool CheckParam(Checker& c) { return c.CountAtMost(1) && (c.count() == 0 || c.OperandIs(0, c.result())); }

bool CheckJump(Checker& c) {
  const Value label = c.shader().Target(c.value());
  const bool exists = label.index() > Shader::kEndOfGlobals.index() && label.index() < c.shader().value_count();
  const Op op = exists ? c.shader().OpOf(label) : Op::kRemoved;
  return c.Require(op == Op::kEnd || op == Op::kLoop || op == Op::kCase, "must go to an end, a loop or a case") &&
         CheckArguments(c, label, 0);
}

bool CheckCall(Checker& c) {
  if (c.count() == 0) return c.WrongCount("at least ", 1);
  const Value function = c.operand(0);
  return c.Require(c.shader().OpOf(function) == Op::kFunction, 0, "a function") &&
         c.ResultIs(c.shader().TypeOf(function)) && CheckArguments(c, function, 1);
}

bool CheckStream(Checker& c) {
  if (c.count() == 0) return true;
  return c.CountAtMost(1) && c.Require(IsScalarInt(c.type(0)), 0, "a signless integer scalar") &&
         c.Require(c.shader().IsGlobal(c.operand(0)), "the stream must be a constant");
}

}  // namespace irpass::validate
