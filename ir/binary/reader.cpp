// It checks only what building the shader relies on, and leaves the rest to the validator.
#include <irpass/ir/binary.h>
#include <irpass/ir/limits.h>
#include <irpass/ir/validate.h>

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Endian.h>

#include <algorithm>

#include "binary/format.h"
#include "concat.h"
#include "validate/checker.h"
#include "validate/parts.h"

namespace irpass {
namespace binary {
namespace {

// After an error the input seems to end, where every number is zero, so each loop stops without a check of its own.
class Reader {
 public:
  Reader(std::span<const std::byte> bytes, Shader& shader)
      : shader_(shader),
        start_(bytes.data()),
        at_(start_ + kHeaderSize),
        end_(start_ + bytes.size()),
        globals_(shader.scratch()),
        locals_(shader.scratch()),
        arms_(shader.scratch()),
        is_undefined_(shader.scratch()) {
    locals_.reserve(bytes.size() / 4);
    globals_.reserve(bytes.size() / 16);
  }

  Status Run() {
    for (uint32_t count = Count(); count > 0; --count)
      globals_.push_back(shader_.InsertConstruct(Shader::kEndOfCode, {.op = Op::kFunction}));
    next_function_ = shader_.FirstFunction();
    ReadModuleInfo();
    for (uint64_t tag = Next(); tag != Raw(Tag::kStop); tag = Next()) ReadRecord(tag);
    Transfer(*this, shader_.entry_points());
    if (at_ != end_ || next_function_ || !arms_.empty() || std::ranges::count(is_undefined_, 1) != 0)
      Fail("the shader is incomplete");
    return status_;
  }

  template <class... Numbers>
  void Number(Numbers&... numbers) {
    (Narrow(Next(), numbers), ...);
  }
  void String(std::string& text) { text = View(); }
  void Reference(Value& value) {
    const uint64_t reference = Next();
    const uint64_t half = reference / 2;
    value = {};
    if (reference % 2 != 0 ? half >= globals_.size() : half > locals_.size()) return Fail("a value is undefined");
    if (reference != 0) value = reference % 2 != 0 ? globals_[half] : locals_[locals_.size() - half];
  }
  void Reference(Type& type) {
    uint32_t index = 0;
    Number(index);
    type = Type(index);
    if (type.IsVoid() || validate::IsKnown(shader_, type)) return;
    type = kVoid;
    Fail("a type is undefined");
  }
  bool HasOrigin(std::optional<DxbcOrigin>& origin) {
    if (Next() != 0) origin.emplace();
    return origin.has_value();
  }
  template <class Items, class Each>
  void List(Items& items, Each each) {
    items.clear();
    for (uint32_t count = Count(); count > 0 && status_; --count) each(items.emplace_back());
  }

 private:
  [[gnu::cold, gnu::noinline]] void Fail(std::string_view reason) {
    if (status_) status_ = Error{Concat("byte ", static_cast<size_t>(at_ - start_), ": ", reason)};
    at_ = end_;
  }

  uint64_t Next() {
    if (at_ != end_ && *at_ < std::byte{0x80}) return std::to_integer<uint64_t>(*at_++);
    uint64_t number = 0;
    for (uint32_t shift = 0; at_ != end_ && shift < 64; shift += 7) {
      const auto byte = std::to_integer<uint64_t>(*at_++);
      number |= (byte & 0x7F) << shift;
      if (byte < 0x80) return number;
    }
    Fail("a number is cut short");
    return 0;
  }

  template <class T>
  void Narrow(uint64_t number, T& narrow) {
    narrow = static_cast<T>(number);
    if (static_cast<uint64_t>(narrow) != number) Fail("a number is too large");
  }

  // Of things that each take at least a byte.
  uint32_t Bounded(uint64_t count) {
    if (count <= static_cast<uint64_t>(end_ - at_)) return static_cast<uint32_t>(count);
    Fail("a list is longer than the input");
    return 0;
  }
  uint32_t Count() { return Bounded(Next()); }

  std::string_view View() {
    const uint32_t size = Count();
    return {reinterpret_cast<const char*>(std::exchange(at_, at_ + size)), size};
  }

  Type ReadType() {
    Type type;
    Reference(type);
    return type;
  }

  Values ReadValues(uint32_t count) {
    operands_.resize_for_overwrite(count);
    for (Value& operand : operands_) {
      Reference(operand);
      if (!operand) Fail("an operand is missing");
    }
    return {operands_.data(), operands_.size()};
  }

  AttributeList ReadAttributes() {
    llvm::SmallVector<Attribute, 8> attributes;
    TransferAttributes(*this, attributes);
    return shader_.AddAttributes({attributes.data(), attributes.size()});
  }

  void ReadModuleInfo() {
    std::vector<OpDefinition> ops;
    TransferModule(*this, shader_.info(), ops);
    for (const OpDefinition& op : ops) {
      if (const Result<CustomOp> declared = shader_.DeclareOp(op); !declared) return Fail(declared.error().message);
    }
    const std::optional<DxbcOrigin>& origin = shader_.info().dxbc;
    if (!origin) return;
    const bool is_sound =
        (origin->major == 4 || origin->major == 5) && origin->minor <= 1 &&
        std::ranges::all_of(origin->parts, [](const DxbcOrigin::Part& part) { return part.tag.size() == 4; }) &&
        std::ranges::all_of(origin->bindings,
                            [](const RegisterBinding& it) { return it.source.register_class <= RegisterClass::kHost; });
    if (!is_sound) Fail("its DXBC origin has an unknown model, tag or register");
  }

  void ReadRecord(uint64_t tag) {
    if (tag >= Raw(Tag::kFirstOp)) {
      if (tag - Raw(Tag::kFirstOp) >= kOps.size()) return Fail("an op is unknown to this version of irpass");
      const Op op = kOps[tag - Raw(Tag::kFirstOp)];
      return Has(TraitsOf(op), Traits::kInterned) ? globals_.push_back(ReadInterned(op)) : ReadInstruction(op);
    }
    switch (static_cast<Tag>(tag)) {
      case Tag::kNextMarker:
        return CloseArm();
      case Tag::kType:
        return ReadDescribedType();
      case Tag::kDeclareStruct:
        is_undefined_.resize(shader_.DeclareStruct().index());
        return is_undefined_.push_back(1);
      case Tag::kDefineStruct:
        return DefineStruct();
      default:
        Value value;
        Reference(value);
        if (!value || shader_.Is(value, Traits::kInterned)) return Fail("a constant has attributes");
        return shader_.SetAttributes(value, ReadAttributes());
    }
  }

  bool IsUndefined(Type type) const { return type.index() < is_undefined_.size() && is_undefined_[type.index()] != 0; }

  // No later message may print a type that is not sound.
  void Check(Type type) {
    if (const validate::Problem problem = validate::CheckType(shader_, type)) Fail(*problem);
  }

  void ReadDescribedType() {
    TypeInfo info;
    Transfer(*this, info);
    const Values operands = ReadValues(info.kind == TypeKind::kForeign ? Count() : 0);
    info.attributes = ReadAttributes();
    const bool may_point_ahead = info.kind == TypeKind::kPointer && info.storage == Storage::kPhysicalStorageBuffer;
    const bool has_element = info.kind != TypeKind::kForeign && info.kind != TypeKind::kSampler;
    if (info.kind == TypeKind::kStruct ||
        (has_element ? IsUndefined(info.element) && !may_point_ahead : !info.element.IsVoid())) {
      Fail("a type is malformed");
    }
    if (!status_) return;
    const uint32_t expected = shader_.type_count();
    const Type type = info.kind == TypeKind::kForeign ? shader_.ForeignType(info.opcode, operands, info.attributes)
                                                      : shader_.InternType(info);
    type.index() == expected ? Check(type) : Fail("a type is repeated");
  }

  void DefineStruct() {
    const Type type = ReadType();
    llvm::SmallVector<Member, 8> members;
    List(members, [&](Member& member) {
      member = {ReadType(), shader_.AddText(View()), ReadAttributes()};
      if (IsUndefined(member.type)) Fail("a struct is used before its definition");
    });
    const AttributeList attributes = ReadAttributes();
    if (!IsUndefined(type)) return Fail("a struct is defined twice");
    is_undefined_[type.index()] = 0;
    shader_.DefineStruct(type, {members.data(), members.size()}, attributes, shader_.AddText(View()));
    Check(type);
  }

  Value ReadInterned(Op op) {
    if (op == Op::kString) return shader_.String(View());
    if (op == Op::kImport) return shader_.Import(View());
    if (op == Op::kLiteral) return shader_.Literal(static_cast<uint32_t>(Next()));
    const Type type = ReadType();
    if (IsUndefined(type) || (op == Op::kConstant && !type.IsScalar())) Fail("a constant has the wrong type");
    const Values elements = ReadValues(op == Op::kComposite ? Count() : 0);
    if (!status_) return {};
    if (op == Op::kTypeOperand) return shader_.TypeOperand(type);
    if (op == Op::kConstant) return shader_.Constant(type, Next());
    if (op != Op::kComposite) return op == Op::kZero ? shader_.Zero(type) : shader_.Undef(type);
    const Value composite = shader_.Composite(type, elements);
    if (const std::optional<Violation> violation = CheckInstruction(shader_, composite)) Fail(violation->message);
    return composite;
  }

  Value LabelOf(uint32_t immediate) {
    const auto to = static_cast<JumpTo>(immediate % 4);
    if (immediate / 4 >= arms_.size()) {
      Fail("a jump leaves its function");
      return {};
    }
    const Value arm = arms_[arms_.size() - 1 - (immediate / 4)];
    if (to == JumpTo::kEnd) return shader_.EndOf(arm);
    return to == JumpTo::kStart ? arm : shader_.NextMarker(arm);
  }

  void ReadInstruction(Op op) {
    const uint64_t shape = Next();
    const auto fields = static_cast<Fields>(shape & ((1U << kFieldBits) - 1));
    if (Has(fields, Fields::kType)) Reference(last_type_);
    Recipe recipe{op, last_type_};
    if (Has(fields, Fields::kImmediate)) Number(recipe.immediate);
    if (Has(fields, Fields::kFlags)) Number(recipe.flags);
    if (op == Op::kJump) recipe.immediate = LabelOf(recipe.immediate).index();
    recipe.operands = ReadValues(Bounded(shape >> kFieldBits));
    if (!status_) return;

    const Value value = Has(TraitsOf(op), Traits::kOpens) ? Open(recipe) : shader_.Insert(before_, recipe);
    if (!status_) return;
    if (op != Op::kFunction) (arms_.empty() ? globals_ : locals_).push_back(value);
    if (Has(fields, Fields::kName)) shader_.SetName(value, shader_.AddText(View()));
    if (Has(fields, Fields::kAddress)) shader_.SetAddress(value, static_cast<uint32_t>(Next()));
    if (op == Op::kSwitch) ReadCases(value);
  }

  Value Open(const Recipe& recipe) {
    const bool is_function = recipe.op == Op::kFunction;
    if (is_function != arms_.empty() || (is_function && !next_function_) ||
        recipe.operands.size() != InfoOf(recipe.op).operands().size()) {
      Fail("a construct is misplaced or malformed");
      return {};
    }
    const Value opener = is_function ? next_function_ : shader_.InsertConstruct(before_, recipe);
    if (is_function) {
      next_function_ = shader_.NextFunction(opener);
      shader_.SetType(opener, recipe.type);
      shader_.SetImmediate(opener, recipe.immediate);
      shader_.SetFlags(opener, recipe.flags);
    }
    arms_.push_back(opener);
    before_ = shader_.NextMarker(opener);
    return opener;
  }

  void ReadCases(Value branch) {
    Value marker = branch;
    for (uint32_t count = Count(); count > 0; --count) marker = shader_.InsertCase(marker, ReadValues(Count()));
    before_ = shader_.NextMarker(branch);
  }

  void CloseArm() {
    if (arms_.empty()) return Fail("an end has no construct");
    arms_.back() = before_;
    if (shader_.OpOf(before_) == Op::kEnd) arms_.pop_back();
    before_ = arms_.empty() ? Shader::kEndOfGlobals : shader_.NextMarker(arms_.back());
  }

  Shader& shader_;
  const std::byte* start_;
  const std::byte* at_;
  const std::byte* end_;
  Status status_;
  ScratchVector<Value> globals_;
  ScratchVector<Value> locals_;
  ScratchVector<Value> arms_;
  ScratchVector<uint8_t> is_undefined_;  // by type
  llvm::SmallVector<Value, 16> operands_;
  Value before_ = Shader::kEndOfGlobals;
  Value next_function_;
  Type last_type_;
};

Status CheckHeader(std::span<const std::byte> bytes) {
  using namespace llvm::support::endian;
  if (!IsBinaryIr(bytes)) return Error{"byte 0: the input does not have the magic number of irpass's binary IR"};
  if (bytes.size() < kHeaderSize) return Error{"the binary IR ends inside its header"};
  if (const uint32_t version = read32le(&bytes[4]); version != kVersion) {
    return Error{Concat("the binary IR has format ", version, ", but this irpass reads only format ", kVersion)};
  }
  const std::span<const std::byte> rest = bytes.subspan(kHeaderSize);
  if (const uint32_t size = read32le(&bytes[8]); size != rest.size()) {
    return Error{
        Concat("the binary IR is damaged: it should have ", size + kHeaderSize, " bytes, but has ", bytes.size())};
  }
  if (read64le(&bytes[12]) != Checksum(rest)) return Error{"the binary IR is damaged: its checksum is wrong"};
  return limits::CheckInputSize(bytes.size());
}

Status Read(std::span<const std::byte> bytes, Shader& shader) {
  if (Status status = CheckHeader(bytes); !status) return status;
  if (Status status = Reader(bytes, shader).Run(); !status) return status;
  if (Status status = limits::CheckHeaderItems(shader); !status) return status;
  if (Status status = limits::CheckTypeSizes(shader); !status) return status;
  const std::optional<Violation> violation = Validate(shader);
  return violation ? Error{violation->message} : Status();
}

}  // namespace
}  // namespace binary

bool IsBinaryIr(std::span<const std::byte> bytes) {
  return bytes.size() >= sizeof(binary::kMagic) && llvm::support::endian::read32le(bytes.data()) == binary::kMagic;
}

Status ReadBinaryIr(std::span<const std::byte> bytes, Shader& shader) {
  shader.Clear();
  Status status = binary::Read(bytes, shader);
  if (!status) shader.Clear();
  return status;
}

}  // namespace irpass
