// Checks the code in one walk: each instruction, the nesting of constructs, scope, and where jumps go.
#include <algorithm>
#include <vector>

#include "concat.h"
#include "validate/checker.h"
#include "validate/parts.h"

namespace irpass::validate {
namespace {

class Walker {
 public:
  explicit Walker(const Shader& shader)
      : shader_(&shader), arm_of_(shader.value_count()), is_open_(shader.value_count()) {}

  bool Visit(Checker& c) {
    const Value value = c.value();
    if (shader_->Is(value, Traits::kInterned)) return c.Fail("is interned, and so stands in no list");
    if (arms_.empty() != (c.op() == Op::kFunction)) {
      return c.Fail(arms_.empty() ? "must stand in a function" : "functions do not nest");
    }
    if (shader_->IsGlobal(value) && c.op() != Op::kFunction) return c.Fail("was moved out of the globals");
    if (c.op() == Op::kParam) return VisitParam(c) && CheckAnnotation(c);
    DefineParams();
    if (!CheckScope(c) || !CheckAnnotation(c)) return false;
    if (c.op() == Op::kElse || c.op() == Op::kCase || c.op() == Op::kEnd) return CloseArm(c);
    if (!CheckPlace(c)) return false;
    if (shader_->Is(value, Traits::kOpens)) return Open(c);
    arm_of_[value.index()] = arms_.back();
    if (c.op() == Op::kJump) return CheckTarget(c);
    return c.op() != Op::kReturn || CheckReturn(c);
  }

  // The construct that is still open at the end of the code, if any.
  Value unclosed() const { return arms_.empty() ? Value() : arms_.back(); }

 private:
  bool CheckScope(Checker& c) const {
    for (uint32_t index = 0; index < c.count(); ++index) {
      const Value operand = c.operand(index);
      if (shader_->IsGone(operand)) return c.Fail(Concat("operand ", index + 1, " has been removed"));
      if (!shader_->IsGlobal(operand) && !is_open_[arm_of_[operand.index()].index()]) {
        return c.Fail(Concat("operand ", index + 1, " is not in scope"));
      }
    }
    return true;
  }

  bool CheckAnnotation(Checker& c) const {
    const AttributeList attributes = shader_->AttributesOf(c.value());
    if (attributes.empty()) return true;
    const Op op = c.op();
    if (op != Op::kVariable && op != Op::kParam && op != Op::kForeign && op != Op::kFunction) {
      return c.Fail("only variables, parameters, globals and `spirv` instructions have attributes");
    }
    if (shader_->Find(attributes, Decoration::kIndex)) return c.Fail(kBlendOnlyOnOutputs);
    const Problem problem = CheckAttributes(*shader_, attributes);
    return !problem || c.Fail(*problem);
  }

  // For anything but parameters and the markers that end an arm.
  bool CheckPlace(Checker& c) const {
    if (arms_.empty()) return true;
    return c.Require(shader_->OpOf(arms_.back()) != Op::kSwitch, "nothing may stand before a switch's first case") &&
           c.Require(!FollowsTerminator(c.value()), "nothing may follow a terminator in its arm");
  }

  bool FollowsTerminator(Value value) const { return shader_->Is(shader_->Previous(value), Traits::kTerminator); }

  bool VisitParam(Checker& c) {
    const Value label = shader_->Previous(params_.empty() ? c.value() : params_.front());
    const Op op = shader_->OpOf(label);
    if (op != Op::kFunction && op != Op::kLoop && op != Op::kCase && op != Op::kEnd) {
      return c.Fail("must follow a function, a loop, a case or an end");
    }
    if ((op == Op::kLoop || op == Op::kCase) != (c.count() == 1)) {
      return c.Fail("those of loops and cases, and no others, have a value on entry");
    }
    params_.push_back(c.value());
    return CheckScope(c);
  }

  // A label's parameters get their values together, so none is in scope for another.
  void DefineParams() {
    for (const Value param : params_) arm_of_[param.index()] = arms_.back();
    params_.clear();
  }

  bool Open(Checker& c) {
    const Value end = shader_->EndOf(c.value());
    if (shader_->OpOf(end) != Op::kEnd || shader_->NextMarker(end) != c.value()) return c.Fail("it has no end");
    arms_.push_back(c.value());
    is_open_[c.value().index()] = true;
    // An end stands for its construct, all the while that that is open.
    arm_of_[end.index()] = c.value();
    return c.op() != Op::kSwitch || CheckCases(c);
  }

  bool CloseArm(Checker& c) {
    const Value arm = arms_.back();
    const Value end = shader_->EndOf(arm);
    if (shader_->NextMarker(arm) != c.value() || shader_->EndOf(c.value()) != end) {
      return c.Fail("does not belong to the innermost construct");
    }
    const Op opened_by = shader_->OpOf(arm);
    if ((opened_by == Op::kIf) != (c.op() == Op::kElse)) return c.Fail("an `if`, and nothing else, has one `else`");
    if (opened_by != Op::kSwitch && !FollowsTerminator(c.value())) {
      return c.Fail("the arm before it must end in a terminator");
    }
    is_open_[arm.index()] = false;
    arms_.pop_back();
    if (c.op() == Op::kEnd) return true;
    arms_.push_back(c.value());
    is_open_[c.value().index()] = true;
    arm_of_[end.index()] = c.value();
    return true;
  }

  bool CheckCases(Checker& c) {
    case_values_.clear();
    uint32_t defaults = 0;
    for (Value marker = shader_->NextMarker(c.value()); shader_->OpOf(marker) == Op::kCase;
         marker = shader_->NextMarker(marker)) {
      if (shader_->CaseValues(marker).empty()) ++defaults;
      for (const Value value : shader_->CaseValues(marker)) case_values_.push_back(value.index());
    }
    std::ranges::sort(case_values_);
    const auto repeated = std::ranges::adjacent_find(case_values_);
    if (repeated != case_values_.end())
      return c.Fail(Concat("case ", shader_->BitsOf(Value(*repeated)), " is repeated"));
    return defaults == 1 || c.Fail(Concat("needs exactly one default, but has ", defaults));
  }

  bool CheckTarget(Checker& c) const {
    const Value label = shader_->Target(c.value());
    const Value arm = arm_of_[shader_->EndOf(label).index()];
    return c.Require(is_open_[arm.index()], "must go to a construct that encloses it") &&
           c.Require(shader_->OpOf(arm) != Op::kFunction, "a function is left by `return`") &&
           c.Require(shader_->OpOf(label) != Op::kCase || shader_->NextMarker(arm) == label,
                     "may fall through only to the next case");
  }

  bool CheckReturn(Checker& c) const {
    const Type result = shader_->TypeOf(arms_.front());
    return result.IsVoid() ? c.CountIs(0) : c.CountIs(1) && c.OperandIs(0, result);
  }

  const Shader* shader_;
  std::vector<Value> arms_;    // the markers of the open arms, outermost first
  std::vector<Value> arm_of_;  // for a value, the arm that defines it; for an end, its construct's latest arm
  std::vector<bool> is_open_;
  std::vector<Value> params_;
  std::vector<uint32_t> case_values_;
};

}  // namespace

std::optional<Violation> CheckCode(const Shader& shader) {
  Walker walker(shader);
  for (const Value value : shader.Code()) {
    if (auto violation = CheckInstruction(shader, value)) return violation;
    Checker checker(shader, value);
    if (!walker.Visit(checker)) return Violation{value, checker.TakeMessage()};
  }
  if (const Value open = walker.unclosed()) return Violation{open, "the construct is never closed"};
  return std::nullopt;
}

}  // namespace irpass::validate
