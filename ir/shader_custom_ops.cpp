// The ops that a shader's user has declared.
#include <irpass/ir/shader.h>

#include <algorithm>

#include "concat.h"
#include "text/syntax.h"
#include "validate/checker.h"

namespace irpass {
namespace {

constexpr size_t kMaxCustomOps = 4096;
constexpr uint32_t kMaxImmediates = 64;

Status CheckDefinition(const OpDefinition& definition) {
  const std::string& name = definition.name;
  if (!std::ranges::all_of(name, text::IsWordCharacter) || name.find('.') == std::string::npos || name[0] == '.' ||
      text::IsDigit(name[0]) || name.starts_with("nan.")) {
    return Error{"its name must be a word with a dot in it, such as `guest.rcp`"};
  }
  if (!validate::IsSignature(definition.signature)) {
    return Error{Concat(text::Quote(definition.signature), " is not a signature such as \"T:FT\", of at most ",
                        validate::kMaxSignatureOperands, " operands")};
  }
  if (definition.immediates > kMaxImmediates)
    return Error{Concat("it may have at most ", kMaxImmediates, " immediates")};
  if (Without(definition.effects, Without(Traits::kEffects, Traits::kTerminator)) != Traits::kPure) {
    return Error{"its effects must be among reads, writes, convergent, unsafe and pinned"};
  }
  return {};
}

}  // namespace

Result<CustomOp> Shader::DeclareOp(const OpDefinition& definition) {
  const auto refuse = [&](std::string_view reason) {
    return Error{Concat("cannot declare the op ", text::Quote(definition.name), ": ", reason)};
  };
  if (const std::optional<CustomOp> known = FindCustomOp(definition.name)) {
    return Describe(*known) == definition ? Result<CustomOp>(*known) : refuse("a different op has that name");
  }
  if (const Status status = CheckDefinition(definition); !status) return refuse(status.error().message);
  if (custom_ops_.size() == kMaxCustomOps) return refuse(Concat("a shader may have at most ", kMaxCustomOps));
  custom_ops_.push_back(definition);
  return CustomOp(static_cast<uint16_t>(custom_ops_.size() - 1), definition.effects);
}

std::optional<CustomOp> Shader::FindCustomOp(std::string_view name) const {
  const auto found = std::ranges::find(custom_ops_, name, &OpDefinition::name);
  if (found == custom_ops_.end()) return std::nullopt;
  return CustomOp(static_cast<uint16_t>(found - custom_ops_.begin()), found->effects);
}

uint32_t Shader::CustomImmediate(Value value, uint32_t index) const {
  const uint32_t first = OperandCount(value) - Describe(ImmediateOf<CustomOp>(value)).immediates;
  return static_cast<uint32_t>(BitsOf(Operand(value, first + index)));
}

std::string_view Shader::OpNameOf(Value value) const {
  const bool is_declared = OpOf(value) == Op::kCustom && ImmediateOf<CustomOp>(value).index() < custom_ops_.size();
  return is_declared ? Describe(ImmediateOf<CustomOp>(value)).name : InfoOf(OpOf(value)).name;
}

}  // namespace irpass
