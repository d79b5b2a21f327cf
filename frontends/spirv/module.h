// The state that all parts of the reader share: the words, what each id stands for, and the first error.
//
// Nothing here trusts the input. After a failure, calls return harmless empty values, and the loop over instructions
// stops at its next turn.
#pragma once

#include <irpass/formats/spirv/float_controls.h>
#include <irpass/formats/spirv/grammar.h>
#include <irpass/ir/result.h>
#include <irpass/ir/shader.h>

#include <llvm/ADT/SmallVector.h>

#include <initializer_list>
#include <string>

namespace irpass::spirv::frontend {

using Operands = llvm::SmallVector<Value, 16>;

struct Id {
  enum class Kind : uint8_t { kUndefined, kValue, kType, kString, kBlock, kDropped };

  Kind kind = Kind::kUndefined;
  Flags flags = Flags::kNone;   // from its decorations
  bool own_float_mode = false;  // so the entry point's defaults do not apply
  bool is_listed = false;       // by the entry point that is being read
  uint32_t index = 0;           // of its value or block, or its string's offset
  Type type{};                  // that it is, or is declared with
  uint32_t last_note = 0;       // see Annotations
};

class Module {
 public:
  Module(Shader& target, std::span<const uint32_t> words, uint32_t id_bound);

  Shader& shader() const { return shader_; }

  // ---- Errors.

  bool failed() const { return failed_; }
  Error error() const { return {error_}; }
  // Only the first counts. The message is prefixed by the current instruction's offset and name.
  void Fail(std::string_view message);

  // ---- The current instruction.

  // False at the end of the module, and on an error.
  bool Seek(uint32_t offset) {
    offset_ = offset;
    if (offset >= words_.size() || failed_) return false;
    size_ = words_[offset] >> 16;
    return (size_ != 0 && size_ <= words_.size() - offset) || RefuseLength();
  }
  bool Advance() { return Seek(offset_ + size_); }
  uint32_t offset() const { return offset_; }
  // In words, with the opcode's, which is word 0.
  uint32_t size() const { return size_; }
  Opcode opcode() const { return static_cast<Opcode>(words_[offset_]); }
  uint32_t Word(uint32_t index) {
    if (index < size_) [[likely]] {
      return words_[offset_ + index];
    }
    Fail("too few operands");
    return 0;
  }
  std::string_view String(uint32_t index);
  static uint32_t WordsOf(std::string_view text) { return static_cast<uint32_t>(text.size() / 4) + 1; }
  // A word that must be one of the grammar's enumerants.
  template <class Enum>
  Enum Enumerant(uint32_t index, std::string_view what) {
    const auto value = static_cast<Enum>(Word(index));
    if (TermOf(value) != nullptr) return value;
    Fail("unknown " + std::string(what) + " " + std::to_string(Raw(value)));
    return {};
  }

  // ---- Ids, by the index of the word that holds them.

  Id& IdAt(uint32_t index) {
    const uint32_t id = Word(index);
    return id - 1 < ids_.size() - 1 ? ids_[id] : RefuseId(index, "is outside the header's bound");
  }
  // The same for the id that the instruction defines.
  Id& NewIdAt(uint32_t index) {
    Id& id = IdAt(index);
    return id.kind == Id::Kind::kUndefined ? id : RefuseId(index, "is defined twice");
  }
  Type TypeAt(uint32_t index) {
    const Id& id = IdAt(index);
    return id.kind == Id::Kind::kType ? id.type : RefuseId(index, "is not a type").type;
  }
  // Signless, and in scope at the cursor.
  Value ValueAt(uint32_t index) {
    const Id& id = IdAt(index);
    if (id.kind != Id::Kind::kValue) [[unlikely]] {
      return Value(RefuseId(index, "is not a value that is defined before this").index);
    }
    return InScope(Value(id.index));
  }
  void AppendValues(uint32_t first_index, Operands& operands) {
    for (uint32_t index = first_index; index < size_; ++index) operands.push_back(ValueAt(index));
  }
  static void Bind(Id& id, Type declared, Value value) {
    id.kind = Id::Kind::kValue;
    id.index = value.index();
    id.type = declared;
  }
  // The current instruction is an OpString.
  void BindString();
  // For operands of foreign instructions: a value in its declared type, a type or a string.
  Value AnythingAt(uint32_t index);
  // For a value that was not built for this id, and so lacks its decorations.
  void Alias(Id& id, Type declared, Value value);

  // ---- Building.

  Value cursor() const { return cursor_; }
  void MoveBefore(Value value) { cursor_ = value; }
  // Adds an instruction at the cursor, and checks it.
  Value Emit(const Recipe& recipe);
  Value Emit(Op op, Type type, std::initializer_list<Value> operands, uint32_t immediate = 0, Flags flags = {}) {
    return Emit({op, type, Values(operands.begin(), operands.size()), immediate, flags});
  }
  void Check(Value value);
  // A signless value in a type that may be signed.
  Value AsDeclared(Value value, Type declared);

  // ---- Scope. SPIR-V lets a value be used wherever it dominates, which may be after its arm has ended.

  void EnterFunction(Value function);
  void EnterArm();
  void LeaveArm();
  // Records that a value belongs to the current arm.
  void Adopt(Value value) { arms_[value] = open_arms_.back(); }

  FloatDefaults float_defaults;
  Value glsl_set;
  bool has_foreign_types = false;
  bool has_int64 = false;
  uint32_t spare_elements = 65'000;  // for spelling out replicated constants; the rest stay as they are

 private:
  bool RefuseLength();
  Id& RefuseId(uint32_t index, std::string_view why);
  Value InScope(Value value, uint32_t depth = 0) {
    return arm_is_open_[arms_.Get(value)] != 0 ? value : BringIntoScope(value, depth);
  }
  Value BringIntoScope(Value value, uint32_t depth);

  Shader& shader_;
  std::span<const uint32_t> words_;
  uint32_t offset_ = 0;
  uint32_t size_ = 0;
  ScratchVector<Id> ids_;
  bool failed_ = false;
  std::string error_;

  Value cursor_ = Shader::kEndOfGlobals;
  Value function_;
  uint32_t first_arm_ = 0;  // of this function; arm 0 holds the globals
  ValueMap<uint32_t> arms_;
  ScratchVector<uint8_t> arm_is_open_;
  ScratchVector<uint32_t> open_arms_;
  ScratchVector<Value> spills_;  // by value: the variable that it was stored to
};

}  // namespace irpass::spirv::frontend
