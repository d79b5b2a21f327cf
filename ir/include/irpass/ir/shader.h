// The IR: typed SSA with structured control flow.
//
// Every instruction is a 32-byte record in one array, and a Value is its index. Code is a tree of constructs, stored
// in the order in which it reads, so that a pass is a plain loop and never recurses:
//
//   loop                          opener, and the label of `continue`
//     %i = param i32 0            takes 0 on entry, and then what jumps pass
//     if %done                    opener
//       jump <loop's end> %i
//     else                        divider
//       jump <if's end>
//     end
//     jump <loop> %next
//   end                           closer, and the label of `break`
//   %count = param i32
//
// The code between two markers of a construct is an arm. Every arm ends in a terminator. A value is in scope from its
// definition to the end of its arm, so definitions precede uses, and dominance is scope. Values leave an arm only as
// the operands of a jump. Lanes reconverge at the end of each construct and at the start of each round of a loop.
//
// There are no use lists. A replaced value forwards to its replacement, and reading an operand follows that.
//
// Adding anything to a shader may move its storage: hold Values and Types across such a call, never spans or
// references.
#pragma once

#include <irpass/ir/handles.h>
#include <irpass/ir/intern_table.h>
#include <irpass/ir/module_info.h>
#include <irpass/ir/op.h>
#include <irpass/ir/result.h>
#include <irpass/ir/scratch.h>
#include <irpass/ir/type.h>

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace irpass {

using Values = std::span<const Value>;

// An instruction that is not yet in a shader.
struct Recipe {
  Op op{};
  Type type{};
  Values operands{};
  uint32_t immediate = 0;
  Flags flags = Flags::kNone;
};

class Shader {
 public:
  class OperandRange;
  class InstructionRange;
  class ParamRange;

  Shader() { Clear(); }

  // Empties the shader but keeps its memory. Reusing one Shader for many compiles is what makes them cheap.
  void Clear();
  Scratch& scratch() { return scratch_; }

  ModuleInfo& info() { return info_; }
  const ModuleInfo& info() const { return info_; }
  std::vector<EntryPoint>& entry_points() { return entry_points_; }
  const std::vector<EntryPoint>& entry_points() const { return entry_points_; }

  // ---- Types. All but structs are interned, so equal types are the same Type.

  // Only for a type that IsDescribed.
  const TypeInfo& Describe(Type type) const { return types_[type.index() - Type::kFirstDescribed]; }
  // Types have indices below this.
  uint32_t type_count() const { return Type::kFirstDescribed + static_cast<uint32_t>(types_.size()); }
  TypeKind KindOf(Type type) const {
    if (type.IsDescribed()) return Describe(type).kind;
    if (type.IsVoid()) return TypeKind::kVoid;
    return type.lanes() == 1 ? TypeKind::kScalar : TypeKind::kVector;
  }
  TypeTraits TraitsOf(Type type) const { return type.IsDescribed() ? Describe(type).traits : TypeTraits::kNone; }
  // How many elements a vector, matrix, array or struct has. Zero if it has none, or no fixed number.
  uint32_t ElementCount(Type type) const {
    if (type.IsDescribed()) return Describe(type).count;
    return type.IsVector() ? type.lanes() : 0;
  }
  // The declared, and so perhaps signed, type of an element. Void if there is no such element.
  Type ElementType(Type type, uint32_t index) const;
  std::span<const Member> Members(Type type) const { return View(members_, Describe(type).members); }
  Values TypeOperands(Type type) const { return View(operands_, Describe(type).operands); }

  // For every kind but kStruct and kForeign.
  Type InternType(const TypeInfo& info);
  Type MatrixType(Type column, uint32_t columns);
  Type ArrayType(Type element, uint32_t count);
  Type PointerType(Storage storage, Type pointee);
  Type ForeignType(SpirvOpcode opcode, Values operands, AttributeList attributes = {});
  // A struct is declared apart from its members, so that they can point to it.
  Type DeclareStruct();
  void DefineStruct(Type type, std::span<const Member> members, AttributeList attributes = {}, Text name = {});

  // ---- Constants. They are interned, and in scope everywhere.

  // A scalar, or a vector with those bits in every lane.
  Value Constant(Type type, uint64_t bits);
  // One constant or `undef` for each element.
  Value Composite(Type type, Values elements);
  Value Zero(Type type);
  Value Undef(Type type);
  Value Bool(bool value) { return Constant(kBool, value ? 1 : 0); }
  Value Int(uint32_t value) { return Constant(kI32, value); }
  // Rounded to nearest, whatever the host's rounding mode.
  Value Float(Type type, double value);
  // A constant or `undef` in a type that differs from its own at most in sign.
  Value WithType(Value constant, Type type);
  // An element of a `composite`, `zero` or `undef`, in its declared type.
  Value ConstantElement(Value constant, uint32_t index);

  // Operands for foreign instructions and types.
  Value Literal(uint32_t word);
  Value TypeOperand(Type type);
  Value String(std::string_view text);
  Value Import(std::string_view instruction_set);

  // Whether it is a `constant`, a `composite` or a `zero`. Specialization constants are not.
  bool IsConstant(Value value) const { return OpOf(value) >= Op::kConstant && OpOf(value) <= Op::kZero; }
  bool IsConstantOrUndef(Value value) const { return IsConstant(value) || OpOf(value) == Op::kUndef; }
  // Of a `constant`, zero-extended, or of a `literal`.
  uint64_t BitsOf(Value value) const {
    return At(value).slots[0].index() | (uint64_t{At(value).slots[1].index()} << 32);
  }
  // The bits of a scalar constant, or of a vector constant whose lanes are all the same.
  std::optional<uint64_t> SplatBits(Value value) const;
  // Of a `type` operand.
  Type NamedType(Value value) const { return Type(At(value).slots[0].index()); }
  // Of a `string` or an `import`.
  std::string_view StringOf(Value value) const;

  // ---- The user's own ops. Builder::Emit builds them.

  // Declaring the same op again is harmless. A name that is taken by a different one is an error.
  Result<CustomOp> DeclareOp(const OpDefinition& definition);
  std::optional<CustomOp> FindCustomOp(std::string_view name) const;
  std::span<const OpDefinition> custom_ops() const { return custom_ops_; }
  const OpDefinition& Describe(CustomOp op) const { return custom_ops_[op.index()]; }
  bool Is(Value value, CustomOp op) const { return OpOf(value) == Op::kCustom && ImmediateOf(value) == op.immediate(); }
  // They are kept as `literal` operands, after the others.
  uint32_t CustomImmediate(Value value, uint32_t index) const;
  // The name of the instruction's op, built-in or not.
  std::string_view OpNameOf(Value value) const;

  // ---- Reading instructions.

  // Values have indices below this.
  uint32_t value_count() const { return static_cast<uint32_t>(records_.size()); }
  // False only if no instruction has that op: a cheap way for a pass to see that it has nothing to do.
  bool MayContain(Op op) const { return ops_seen_[Raw(op)]; }

  Op OpOf(Value value) const { return At(value).op; }
  Type TypeOf(Value value) const { return At(value).type; }
  Flags FlagsOf(Value value) const { return At(value).flags; }
  template <class T = uint32_t>
  T ImmediateOf(Value value) const {
    return static_cast<T>(At(value).immediate);
  }
  // The op's traits, and those that a foreign or custom instruction states.
  Traits TraitsOf(Value value) const {
    const Record& record = At(value);
    return record.op >= Op::kForeign ? ForeignOp(record.immediate).effects : irpass::TraitsOf(record.op);
  }
  bool Is(Value value, Traits traits) const { return Has(TraitsOf(value), traits); }
  // Whether it is in scope everywhere: a constant, a function, or one of Globals().
  bool IsGlobal(Value value) const { return At(value).global; }
  // Whether it has been removed or replaced.
  bool IsGone(Value value) const { return OpOf(value) <= Op::kForward; }
  // Of a value of pointer type.
  Type PointeeOf(Value pointer) const { return Describe(TypeOf(pointer)).element; }
  Storage StorageOf(Value pointer) const { return Describe(TypeOf(pointer)).storage; }

  uint32_t OperandCount(Value value) const { return static_cast<uint32_t>(StoredOperands(value).size()); }
  Value Operand(Value value, uint32_t index) const { return Resolve(StoredOperands(value)[index]); }
  OperandRange Operands(Value value) const;
  // The same as a span, for which it first writes replacements into the instruction.
  Values ResolveOperands(Value value) {
    const std::span<Value> operands = StoredOperands(value);
    for (Value& operand : operands) operand = Resolve(operand);
    return operands;
  }
  // What a value has been replaced by, or itself.
  Value Resolve(Value value) const {
    while (OpOf(value) == Op::kForward) value = At(value).slots[0];
    return value;
  }

  // ---- Order and structure. A loop over a range may add, replace and remove any instructions but the one that
  // bounds the range. It visits those added after the current one.

  // Global variables, specialization constants, and expressions of those, in order of definition.
  InstructionRange Globals() const;
  // The instructions of all functions, markers included.
  InstructionRange Code() const;
  // From `first` up to, and not including, `stop`.
  InstructionRange Range(Value first, Value stop) const;
  // What lies between a construct's opener and its end.
  InstructionRange Inside(Value opener) const;
  // The parameters that follow a function, a loop, a case or an end.
  ParamRange Params(Value label) const;

  Value Next(Value value) const { return At(value).next; }
  Value Previous(Value value) const { return At(value).previous; }
  // None, if there is no such function.
  Value FirstFunction() const { return Next(kEndOfCode); }
  Value NextFunction(Value function) const { return Next(EndOf(function)); }

  // For any marker of a construct. The marker after the end is the opener again.
  Value NextMarker(Value marker) const { return At(marker).slots[1]; }
  Value EndOf(Value marker) const { return At(marker).slots[2]; }
  Value OpenerOf(Value marker) const { return NextMarker(EndOf(marker)); }
  // The end, loop or case that a jump goes to.
  Value Target(Value jump) const { return Value(At(jump).immediate); }
  // Constants of the selector's type. The default has none.
  Values CaseValues(Value marker) const { return View(operands_, {At(marker).slots[0].index(), At(marker).immediate}); }

  // ---- Changing instructions. Builder is the convenient way to add them.

  // Inserting before these appends a function's markers, or a global.
  static constexpr Value kEndOfCode{0};
  static constexpr Value kEndOfGlobals{1};

  // The recipe's operands must not be a span into this shader.
  Value Insert(Value before, const Recipe& recipe);
  // Inserts an opener and its end, and for an `if` the `else`, with nothing between them.
  Value InsertConstruct(Value before, const Recipe& opener);
  // Adds an empty case after a switch's opener, or after the arm of another case.
  Value InsertCase(Value after_marker, Values values);
  // Keeps one arm of a construct, given by its marker, as a block with the same end. Returns the block.
  Value ReduceToBlock(Value arm);

  // Removes `value`, and has its uses see `replacement`.
  void Replace(Value value, Value replacement) {
    Remove(value);
    At(value).op = Op::kForward;
    At(value).slots[0] = replacement;
  }
  // Nothing that stays may use it.
  void Remove(Value value) {
    Record& record = At(value);
    At(record.previous).next = record.next;
    At(record.next).previous = record.previous;
    record.op = Op::kRemoved;
  }
  void RemoveRange(Value first, Value stop);
  // Moves the instructions from `first` up to, and not including, `stop`.
  void MoveRange(Value first, Value stop, Value before);

  void SetOp(Value value, Op op) {
    At(value).op = op;
    ops_seen_[Raw(op)] = true;
  }
  void SetType(Value value, Type type) { At(value).type = type; }
  void SetFlags(Value value, Flags flags) { At(value).flags = flags; }
  void SetImmediate(Value value, uint32_t immediate) { At(value).immediate = immediate; }
  void SetTarget(Value jump, Value label) { At(jump).immediate = label.index(); }
  void SetOperand(Value value, uint32_t index, Value operand) { StoredOperands(value)[index] = operand; }
  void AppendOperand(Value value, Value operand);
  // Drops from the entry points' lists the variables that have been removed.
  void ForgetRemovedVariables();
  // Keeps the first `count` operands.
  void TruncateOperands(Value value, uint32_t count);

  // ---- Names, attributes and addresses.

  Text AddText(std::string_view text);
  std::string_view View(Text text) const { return {text_.data() + text.offset, text.size}; }
  // `attributes` must not be a span into this shader.
  AttributeList AddAttributes(std::span<const Attribute> attributes);
  std::span<const Attribute> View(AttributeList list) const { return View(attributes_, list); }
  std::optional<uint32_t> Find(AttributeList list, Decoration kind) const;
  // A new list in which `kind` has that argument, or is absent.
  AttributeList With(AttributeList list, Attribute attribute);
  AttributeList Without(AttributeList list, Decoration kind);

  // Interned values have neither. Only variables, parameters, globals and foreign instructions have attributes.
  Text NameOf(Value value) const { return AnnotationOf(value).name; }
  AttributeList AttributesOf(Value value) const { return AnnotationOf(value).attributes; }
  std::optional<uint32_t> Find(Value value, Decoration kind) const { return Find(AttributesOf(value), kind); }
  void SetName(Value value, Text name);
  void SetAttributes(Value value, AttributeList attributes);

  // Where in the guest's code an instruction came from. What a Builder adds takes that of the instruction beside it.
  std::optional<uint32_t> AddressOf(Value value) const {
    return value.index() < addresses_.size() ? addresses_[value.index()] : std::nullopt;
  }
  void SetAddress(Value value, std::optional<uint32_t> address) {
    if (address || value.index() < addresses_.size()) StoreAddress(value, address);
  }

 private:
  static constexpr uint32_t kInlineOperands = 3;
  static constexpr uint8_t kPooled = 7;

  struct Record {
    Op op = Op::kRemoved;
    Flags flags = Flags::kNone;
    uint8_t operand_count : 3 = 0;  // or kPooled: then the slots hold an offset, a count and a capacity in operands_
    bool global : 1 = false;
    Type type{};
    Value previous{};
    Value next{};
    uint32_t immediate = 0;
    // Operands. Markers keep their links in the last two, and interned values their payload in the first two.
    std::array<Value, kInlineOperands> slots{};
  };
  static_assert(sizeof(Record) == 32);

  struct Annotation {
    Text name{};
    AttributeList attributes{};
  };

  template <class T>
  static std::span<const T> View(const std::vector<T>& pool, Slice<T> slice) {
    return {pool.data() + slice.offset, slice.size};
  }

  Record& At(Value value) { return records_[value.index()]; }
  const Record& At(Value value) const { return records_[value.index()]; }
  Values StoredOperands(Value value) const {
    const Record& record = At(value);
    if (record.operand_count != kPooled) return {record.slots.data(), record.operand_count};
    return {operands_.data() + record.slots[0].index(), record.slots[1].index()};
  }
  std::span<Value> StoredOperands(Value value) {
    const Values operands = static_cast<const Shader*>(this)->StoredOperands(value);
    return {const_cast<Value*>(operands.data()), operands.size()};
  }
  Annotation AnnotationOf(Value value) const {
    return value.index() < annotations_.size() ? annotations_[value.index()] : Annotation{};
  }

  Value Create(const Recipe& recipe);
  void StoreAddress(Value value, std::optional<uint32_t> address);
  Value InternPayload(Op op, Type type, uint64_t payload);
  Value InternText(Op op, std::string_view text);
  Slice<Value> AddOperands(Values operands);
  void DeriveFromElement(TypeInfo& info, Type element) const;
  bool SameType(const TypeInfo& a, const TypeInfo& b) const;

  std::vector<Record> records_;
  std::vector<Value> operands_;
  std::vector<Annotation> annotations_;
  std::vector<std::optional<uint32_t>> addresses_;
  std::vector<TypeInfo> types_;
  std::vector<Member> members_;
  std::vector<Attribute> attributes_;
  std::vector<char> text_;
  InternTable<> interned_values_;
  InternTable<> interned_types_;
  std::array<bool, kOpCount> ops_seen_{};
  ModuleInfo info_;
  std::vector<EntryPoint> entry_points_;
  std::vector<OpDefinition> custom_ops_;
  Scratch scratch_;
};

class Shader::OperandRange {
 public:
  struct Iterator {
    Value operator*() const { return shader->Resolve(*at); }
    void operator++() { ++at; }
    bool operator==(const Iterator& other) const { return at == other.at; }

    const Shader* shader;
    const Value* at;
  };

  OperandRange(const Shader& shader, Values stored) : shader_(&shader), stored_(stored) {}

  Iterator begin() const { return {shader_, stored_.data()}; }
  Iterator end() const { return {shader_, stored_.data() + stored_.size()}; }
  uint32_t size() const { return static_cast<uint32_t>(stored_.size()); }
  Value operator[](uint32_t index) const { return shader_->Resolve(stored_[index]); }

 private:
  const Shader* shader_;
  Values stored_;
};

class Shader::InstructionRange {
 public:
  struct Iterator {
    Value operator*() const { return at; }
    // A removed instruction still knows what followed it.
    void operator++() {
      at = shader->Next(at);
      while (shader->IsGone(at)) at = shader->Next(at);
    }
    bool operator==(Value stop) const { return at == stop; }

    const Shader* shader;
    Value at;
  };

  InstructionRange(const Shader& shader, Value first, Value stop) : first_{&shader, first}, stop_(stop) {}

  Iterator begin() const { return first_; }
  Value end() const { return stop_; }

 private:
  Iterator first_;
  Value stop_;
};

class Shader::ParamRange {
 public:
  struct Stop {
    bool operator==(const InstructionRange::Iterator& at) const { return at.shader->OpOf(*at) != Op::kParam; }
  };

  ParamRange(const Shader& shader, Value first) : first_{&shader, first} {}

  InstructionRange::Iterator begin() const { return first_; }
  static Stop end() { return {}; }
  bool empty() const { return end() == first_; }

 private:
  InstructionRange::Iterator first_;
};

inline Shader::OperandRange Shader::Operands(Value value) const { return {*this, StoredOperands(value)}; }
inline Shader::InstructionRange Shader::Range(Value first, Value stop) const { return {*this, first, stop}; }
inline Shader::InstructionRange Shader::Globals() const { return Range(Next(kEndOfGlobals), kEndOfGlobals); }
inline Shader::InstructionRange Shader::Code() const { return Range(Next(kEndOfCode), kEndOfCode); }
inline Shader::InstructionRange Shader::Inside(Value opener) const { return Range(Next(opener), EndOf(opener)); }
inline Shader::ParamRange Shader::Params(Value label) const { return {*this, Next(label)}; }

// A side table with a T for every value, those that do not exist yet included. It lives in the shader's scratch
// memory, and so should not outlast the pass.
template <class T>
class ValueMap {
 public:
  explicit ValueMap(Shader& shader) : ValueMap(shader, shader.value_count()) {}
  ValueMap(Shader& shader, uint32_t expected_values) : entries_(Roomy(expected_values), shader.scratch()) {}

  T& operator[](Value value) {
    if (value.index() >= entries_.size()) [[unlikely]] {
      entries_.resize(Roomy(value.index()));
    }
    return entries_[value.index()];
  }
  T Get(Value value) const { return value.index() < entries_.size() ? entries_[value.index()] : T{}; }

 private:
  static size_t Roomy(size_t count) { return count + (count / 4) + 16; }

  ScratchVector<T> entries_;
};

}  // namespace irpass
