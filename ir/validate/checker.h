// What the checks of one instruction share. A check returns whether it holds, and builds a message only if not.
#pragma once

#include <irpass/ir/shader.h>

#include <string>
#include <string_view>

namespace irpass::validate {

class Checker {
 public:
  // Stands for the result where an operand's index is expected.
  static constexpr uint32_t kResult = ~0U;

  Checker(const Shader& shader, Value value)
      : shader_(&shader), value_(value), operands_(shader.Operands(value)), result_(shader.TypeOf(value)) {}

  const Shader& shader() const { return *shader_; }
  Value value() const { return value_; }
  Op op() const { return shader_->OpOf(value_); }
  Type result() const { return result_; }
  uint32_t count() const { return operands_.size(); }
  uint32_t immediate() const { return shader_->ImmediateOf(value_); }
  Value operand(uint32_t index) const { return operands_[index]; }
  // Void for a function, whose type is only what it returns.
  Type type(uint32_t index) const {
    const Value used = operand(index);
    return shader_->OpOf(used) == Op::kFunction ? kVoid : shader_->TypeOf(used);
  }
  // Null if the type is of another kind.
  const TypeInfo* As(Type type, TypeKind kind) const {
    return type.IsDescribed() && shader_->Describe(type).kind == kind ? &shader_->Describe(type) : nullptr;
  }

  bool Require(bool holds, std::string_view rule) { return holds || Fail(rule); }
  bool Require(bool holds, uint32_t index, std::string_view expected) { return holds || Mismatch(index, expected); }
  bool OperandIs(uint32_t index, Type expected) { return type(index) == expected || Mismatch(index, expected); }
  bool ResultIs(Type expected) { return result_ == expected || Mismatch(kResult, expected); }
  bool CountIs(uint32_t expected) { return count() == expected || WrongCount("", expected); }
  bool CountAtMost(uint32_t most) { return count() <= most || WrongCount("at most ", most); }

  // All of these return false.
  [[gnu::cold]] bool Fail(std::string_view rule);
  [[gnu::cold]] bool Mismatch(uint32_t index, std::string_view expected);
  [[gnu::cold]] bool Mismatch(uint32_t index, Type expected);
  [[gnu::cold]] bool WrongCount(std::string_view bound, uint32_t expected);
  [[gnu::cold]] bool NoSuchElement(Type composite, uint64_t index);

  std::string TakeMessage() { return std::move(message_); }

 private:
  const Shader* shader_;
  Value value_;
  Shader::OperandRange operands_;
  Type result_;
  std::string message_;
};

// The rules that an op's signature cannot state. Each may assume that the signature holds.
using Rule = bool (*)(Checker&);

// declaration_rules.cpp
bool CheckConstant(Checker& c);
bool CheckComposite(Checker& c);
bool CheckZero(Checker& c);
bool CheckTypeOperand(Checker& c);
bool CheckVariable(Checker& c);
bool CheckSpecialization(Checker& c);
bool CheckForeign(Checker& c);

// control_rules.cpp
bool CheckHints(Checker& c);
bool CheckCase(Checker& c);
bool CheckParam(Checker& c);
bool CheckJump(Checker& c);
bool CheckCall(Checker& c);
bool CheckStream(Checker& c);

// memory_rules.cpp
bool CheckAccess(Checker& c);
bool CheckLoad(Checker& c);
bool CheckStore(Checker& c);
bool CheckArrayLength(Checker& c);
bool CheckAtomic(Checker& c);
bool CheckInterpolation(Checker& c);

// value_rules.cpp
bool CheckCopyLogical(Checker& c);
bool CheckConstruct(Checker& c);
bool CheckExtract(Checker& c);
bool CheckInsert(Checker& c);
bool CheckShuffle(Checker& c);
bool CheckVectorOperand(Checker& c);
bool CheckSelect(Checker& c);
bool CheckBitcast(Checker& c);
bool CheckWidthChanges(Checker& c);
bool CheckOpaque(Checker& c);
bool CheckQuantize(Checker& c);
bool CheckDirect3DOp(Checker& c);
bool CheckCross(Checker& c);
bool CheckMatrixOp(Checker& c);

// image_rules.cpp
bool CheckCombine(Checker& c);
bool CheckImageOf(Checker& c);
bool CheckImageAccess(Checker& c);
bool CheckTexelPointer(Checker& c);
bool CheckImageQuery(Checker& c);
bool CheckImageLod(Checker& c);

// instruction.cpp
inline constexpr size_t kMaxSignatureOperands = 8;
bool IsSignature(std::string_view signature);

constexpr bool IsScalarInt(Type type) { return type.IsInt() && type.lanes() == 1; }

// Not every index below the described types is a type: there is no f8, for one.
constexpr bool IsKnownPrimitive(Type type) {
  return type.IsInt() || type.IsSignedInt() || type.scalar() == kBool || (type.IsFloat() && type.bits() >= 16);
}

// Whether a value could have it.
inline bool IsKnown(const Shader& shader, Type type) {
  return type.IsDescribed() ? type.index() < shader.type_count() : IsKnownPrimitive(type);
}

// Whether it is a `constant`, a `composite`, a `zero` or an `undef`.
inline bool IsConstantOrUndef(const Shader& shader, Value value) {
  return shader.IsConstant(value) || shader.OpOf(value) == Op::kUndef;
}

// How many elements build a composite. None if it is not one, or if that is not known at compile time.
inline std::optional<uint32_t> FixedElementCount(const Shader& shader, Type type) {
  const uint32_t count = shader.ElementCount(type);
  if (count == 0 && shader.KindOf(type) != TypeKind::kStruct) return std::nullopt;
  return count;
}

}  // namespace irpass::validate
