#include "module.h"

#include <irpass/ir/builder.h>
#include <irpass/ir/validate.h>

#include <cstring>

namespace irpass::spirv::frontend {

Module::Module(Shader& target, std::span<const uint32_t> words, uint32_t id_bound)
    : shader_(target),
      words_(words),
      ids_(std::max(id_bound, 1U), target.scratch()),
      arms_(target, id_bound),
      arm_is_open_(1, 1, target.scratch()),
      open_arms_(1, 0, target.scratch()),
      spills_(target.scratch()) {}

void Module::Fail(std::string_view message) {
  if (failed_) return;
  failed_ = true;
  error_ = "word " + std::to_string(offset_) + ": ";
  if (const Term* term = offset_ < words_.size() ? TermOf(ToForeign(opcode())) : nullptr) {
    error_.append("Op").append(term->name).append(": ");
  }
  error_ += message;
}

bool Module::RefuseLength() {
  Fail(size_ == 0 ? "its length is zero" : "it runs past the end of the module, which may be truncated");
  size_ = 0;
  return false;
}

Id& Module::RefuseId(uint32_t index, std::string_view why) {
  if (!failed_) Fail("%" + std::to_string(Word(index)) + " " + std::string(why));
  return ids_[0] = {};
}

std::string_view Module::String(uint32_t index) {
  static_assert(std::endian::native == std::endian::little, "strings are read in place");
  if (index < size_) {
    const std::string_view bytes(reinterpret_cast<const char*>(&words_[offset_ + index]), size_t{size_ - index} * 4);
    if (const size_t length = bytes.find('\0'); length != std::string_view::npos) return bytes.substr(0, length);
  }
  Fail("a string is missing or not terminated");
  return {};
}

void Module::BindString() {
  String(2);
  Id& id = NewIdAt(1);
  id.kind = Id::Kind::kString;
  id.index = offset_;
}

Value Module::AnythingAt(uint32_t index) {
  const Id& id = IdAt(index);
  if (id.kind == Id::Kind::kType) return shader_.TypeOperand(id.type);
  if (id.kind != Id::Kind::kString) return AsDeclared(ValueAt(index), id.type);
  return failed_ ? Value() : shader_.String(reinterpret_cast<const char*>(&words_[id.index + 2]));
}

void Module::Alias(Id& id, Type declared, Value value) {
  if (shader_.TypeOf(value) != declared.Signless()) return Fail("the result's type differs from the value's");
  if (Has(id.flags, Flags::kNonUniform)) value = Emit(Op::kCopy, declared.Signless(), {value}, 0, Flags::kNonUniform);
  Bind(id, declared, value);
}

Value Module::Emit(const Recipe& recipe) {
  if (failed_) return {};
  const Value value = shader_.Insert(cursor_, recipe);
  Adopt(value);
  Check(value);
  return value;
}

void Module::Check(Value value) {
  if (failed_) return;
  if (const std::optional<Violation> violation = CheckInstruction(shader_, value)) Fail(violation->message);
}

Value Module::AsDeclared(Value value, Type declared) {
  if (!declared.IsSignedInt() || shader_.TypeOf(value) != declared.Signless()) return value;
  return shader_.IsConstantOrUndef(value) ? shader_.WithType(value, declared) : Emit(Op::kBitcast, declared, {value});
}

void Module::EnterFunction(Value function) {
  function_ = function;
  cursor_ = shader_.EndOf(function);
  first_arm_ = static_cast<uint32_t>(arm_is_open_.size());
  EnterArm();
}

void Module::EnterArm() {
  open_arms_.push_back(static_cast<uint32_t>(arm_is_open_.size()));
  arm_is_open_.push_back(1);
}

void Module::LeaveArm() {
  arm_is_open_[open_arms_.back()] = 0;
  open_arms_.pop_back();
}

// Pointers and images cannot be stored or passed to a label, so they are computed again. Anything else goes through a
// variable, which promotion turns into results of the constructs in between.
Value Module::BringIntoScope(Value value, uint32_t depth) {
  constexpr uint32_t kMaxRecomputedDepth = 16;
  if (arms_.Get(value) < first_arm_) {
    Fail("an operand belongs to another function");
    return {};
  }
  const Op op = shader_.OpOf(value);
  const Type type = shader_.TypeOf(value);
  const bool is_handle = Has(shader_.TraitsOf(type), TypeTraits::kOpaque | TypeTraits::kPointer);
  const bool repeatable = op == Op::kLoad
                              ? shader_.StorageOf(shader_.Operand(value, 0)) == Storage::kUniformConstant
                              : Without(shader_.TraitsOf(value) & Traits::kEffects, Traits::kUnsafe) == Traits::kPure;
  const bool is_chain = op != Op::kSelect && op != Op::kConstruct && op != Op::kInsert;
  if (is_handle && repeatable && is_chain && depth < kMaxRecomputedDepth) {
    Operands operands;
    for (uint32_t index = 0; index < shader_.OperandCount(value); ++index) {
      operands.push_back(InScope(shader_.Operand(value, index), depth + (index == 0 ? 1 : kMaxRecomputedDepth / 2)));
    }
    return Emit({op, type, operands, shader_.ImmediateOf(value), shader_.FlagsOf(value)});
  }

  if (value.index() >= spills_.size()) spills_.resize(shader_.value_count());
  Value& variable = spills_[value.index()];
  if (!variable) {
    Builder b(shader_);
    b.MoveAfter(function_);
    variable = b.Variable(Storage::kFunction, type.Signless());
    b.MoveAfter(value);
    b.Store(variable, type.IsSignedInt() ? b.Bitcast(type.Signless(), value) : value);
  }
  const Flags flags = shader_.FlagsOf(value) & Flags::kNonUniform;
  return AsDeclared(Emit(Op::kLoad, type.Signless(), {variable}, 0, flags), type);
}

}  // namespace irpass::spirv::frontend
