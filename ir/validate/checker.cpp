#include "validate/checker.h"

#include <irpass/ir/text.h>

#include "concat.h"

namespace irpass::validate {
namespace {

std::string DescribeOperand(const Shader& shader, Value operand) {
  if (!operand) return "missing";
  if (shader.OpOf(operand) == Op::kFunction) return "a function";
  if (shader.TypeOf(operand).IsVoid()) return Concat("`", shader.OpNameOf(operand), "`, which has no value");
  return PrintType(shader, shader.TypeOf(operand));
}

}  // namespace

bool Checker::Fail(std::string_view rule) {
  message_ = Concat(shader_->OpNameOf(value_), ": ", rule);
  return false;
}

bool Checker::Mismatch(uint32_t index, std::string_view expected) {
  if (index == kResult) return Fail(Concat("the result must be ", expected, ", but is ", PrintType(*shader_, result_)));
  return Fail(
      Concat("operand ", index + 1, " must be ", expected, ", but is ", DescribeOperand(*shader_, operand(index))));
}

bool Checker::Mismatch(uint32_t index, Type expected) { return Mismatch(index, PrintType(*shader_, expected)); }

bool Checker::WrongCount(std::string_view bound, uint32_t expected) {
  return Fail(Concat("needs ", bound, expected, expected == 1 ? " operand" : " operands", ", but has ", count()));
}

bool Checker::NoSuchElement(Type composite, uint64_t index) {
  return Fail(Concat(PrintType(*shader_, composite), " has no element ", index));
}

}  // namespace irpass::validate
