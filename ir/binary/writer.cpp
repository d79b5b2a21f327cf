#include <irpass/ir/binary.h>

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Endian.h>

#include <bit>
#include <utility>

#include "binary/format.h"

namespace irpass {
namespace binary {
namespace {

constexpr auto kCodes = [] {
  std::array<uint16_t, kOpCount> codes{};
  for (size_t index = 0; index < kOps.size(); ++index)
    codes[Raw(kOps[index])] = static_cast<uint16_t>(Raw(Tag::kFirstOp) + index);
  return codes;
}();

class Writer {
 public:
  Writer(const Shader& shader, std::vector<std::byte>& out)
      : shader_(shader), out_(out), numbers_(shader.value_count()), types_(shader.type_count()) {}

  void Run() {
    const std::span<const OpDefinition> ops = shader_.custom_ops();
    for (Value function = shader_.FirstFunction(); function; function = shader_.NextFunction(function)) {
      numbers_[function.index()] = ++globals_;
    }
    Write(globals_, [&](Record& record) { TransferModule(record, shader_.info(), ops); });

    for (const Shader::InstructionRange& range : {shader_.Globals(), shader_.Code()}) {
      for (const Value value : range) WriteInstruction(value);
    }
    for (const Value value : annotated_) {
      Write(Tag::kAttributes, [&](Record& record) {
        record.Reference(value);
        record.Attributes(shader_.AttributesOf(value));
      });
    }
    std::vector<EntryPoint> entries = shader_.entry_points();
    Write(Tag::kStop, [&](Record& record) {
      Transfer(record, entries);
      while (!postponed_.empty()) RequireType(postponed_.pop_back_val());
    });
  }

 private:
  // It is gathered apart, since what it refers to may have to be written first.
  class Record {
   public:
    explicit Record(Writer& writer) : writer_(writer) {}

    template <class... Numbers>
    void Number(Numbers... numbers) {
      (Append(static_cast<uint64_t>(numbers)), ...);
    }
    void String(std::string_view text) {
      Number(text.size());
      const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
      bytes_.append(bytes.begin(), bytes.end());
    }
    void Reference(Value value) { Number(writer_.RequireValue(value)); }
    void Reference(Type type) {
      Number(type == undefined ? writer_.types_[type.index()].number : writer_.RequireType(type));
    }
    bool HasOrigin(const std::optional<DxbcOrigin>& origin) {
      Number(origin.has_value());
      return origin.has_value();
    }
    template <class Items, class Each>
    void List(Items&& items, Each each) {
      Number(items.size());
      for (auto&& item : std::forward<Items>(items)) each(item);
    }
    void Attributes(AttributeList list) {
      const std::span<const Attribute> stored = writer_.shader_.View(list);
      llvm::SmallVector<Attribute, 8> attributes(stored.begin(), stored.end());
      TransferAttributes(*this, attributes);
    }

    std::span<const std::byte> bytes() const { return {bytes_.data(), bytes_.size()}; }

    std::optional<Type> undefined;  // a struct that it may name before its definition

   private:
    void Append(uint64_t number) {
      for (; number >= 0x80; number >>= 7) bytes_.push_back(static_cast<std::byte>(number | 0x80));
      bytes_.push_back(static_cast<std::byte>(number));
    }

    Writer& writer_;
    llvm::SmallVector<std::byte, 64> bytes_;
  };

  struct TypeState {
    uint32_t number = 0;
    bool is_defined = false;
  };

  template <class First, class Fill>
  void Write(First first, Fill fill) {
    Record record(*this);
    record.Number(first);
    fill(record);
    out_.insert(out_.end(), record.bytes().begin(), record.bytes().end());
  }

  // These write what is missing, and return the reference.
  uint32_t RequireValue(Value value) {
    if (!value) return 0;
    value = shader_.Resolve(value);
    if (numbers_[value.index()] == 0) WriteInterned(value);
    const uint32_t number = numbers_[value.index()];
    return shader_.IsGlobal(value) ? (2 * number) - 1 : 2 * (locals_ + 1 - number);
  }

  uint32_t RequireType(Type type) {
    if (!type.IsDescribed()) return type.index();
    if (!std::exchange(types_[type.index()].is_defined, true)) {
      shader_.KindOf(type) == TypeKind::kStruct ? WriteStruct(type) : WriteType(type);
    }
    return types_[type.index()].number;
  }

  void DeclareStruct(Type type) {
    if (types_[type.index()].number != 0) return;
    Write(Tag::kDeclareStruct, [](Record& /*record*/) {});
    types_[type.index()].number = next_type_++;
  }

  void WriteStruct(Type type) {
    DeclareStruct(type);
    Write(Tag::kDefineStruct, [&](Record& record) {
      record.Reference(type);
      record.List(shader_.Members(type), [&](const Member& member) {
        record.Reference(member.type);
        record.String(shader_.View(member.name));
        record.Attributes(member.attributes);
      });
      record.Attributes(shader_.Describe(type).attributes);
      record.String(shader_.View(shader_.Describe(type).name));
    });
  }

  void WriteType(Type type) {
    TypeInfo info = shader_.Describe(type);
    Write(Tag::kType, [&](Record& record) {
      // Such pointers may form cycles, and chains of any length.
      if (info.kind == TypeKind::kPointer && info.storage == Storage::kPhysicalStorageBuffer &&
          shader_.KindOf(info.element) == TypeKind::kStruct) {
        DeclareStruct(info.element);
        record.undefined = postponed_.emplace_back(info.element);
      }
      Transfer(record, info);
      if (info.kind == TypeKind::kForeign)
        record.List(shader_.TypeOperands(type), [&](Value operand) { record.Reference(operand); });
      record.Attributes(info.attributes);
    });
    types_[type.index()].number = next_type_++;
  }

  void WriteInterned(Value value) {
    const Op op = shader_.OpOf(value);
    Write(kCodes[Raw(op)], [&](Record& record) {
      if (op == Op::kString || op == Op::kImport) return record.String(shader_.StringOf(value));
      if (op != Op::kLiteral)
        record.Reference(op == Op::kTypeOperand ? shader_.NamedType(value) : shader_.TypeOf(value));
      if (op == Op::kConstant || op == Op::kLiteral) record.Number(shader_.BitsOf(value));
      if (op == Op::kComposite) record.List(shader_.Operands(value), [&](Value element) { record.Reference(element); });
    });
    numbers_[value.index()] = ++globals_;
  }

  uint32_t ImmediateOf(Value value) const {
    if (shader_.OpOf(value) != Op::kJump) return shader_.ImmediateOf(value);
    const Value label = shader_.Target(value);
    JumpTo to = shader_.OpOf(label) == Op::kEnd ? JumpTo::kEnd : JumpTo::kStart;
    if (shader_.OpOf(label) == Op::kCase) to = JumpTo::kNextCase;
    return (4 * (depth_ - numbers_[shader_.EndOf(label).index()])) + Raw(to);
  }

  void WriteFields(Record& record, Value value) {
    const Type type = shader_.TypeOf(value);
    const uint32_t immediate = ImmediateOf(value);
    const std::string_view name = shader_.View(shader_.NameOf(value));
    const Flags flags = shader_.FlagsOf(value);
    const std::optional<uint32_t> address = shader_.AddressOf(value);
    Fields fields = std::exchange(last_type_, type) != type ? Fields::kType : Fields::kNone;
    if (immediate != 0) fields |= Fields::kImmediate;
    if (!name.empty()) fields |= Fields::kName;
    if (flags != Flags::kNone) fields |= Fields::kFlags;
    if (address) fields |= Fields::kAddress;

    record.Number((uint64_t{shader_.OperandCount(value)} << kFieldBits) | Raw(fields));
    if (Has(fields, Fields::kType)) record.Reference(type);
    if (immediate != 0) record.Number(immediate);
    if (flags != Flags::kNone) record.Number(flags);
    for (const Value operand : shader_.Operands(value)) record.Reference(operand);
    if (!name.empty()) record.String(name);
    if (address) record.Number(*address);
  }

  void WriteInstruction(Value value) {
    const Op op = shader_.OpOf(value);
    if (op == Op::kElse || op == Op::kCase || op == Op::kEnd) {
      if (op == Op::kEnd) --depth_;
      return Write(Tag::kNextMarker, [](Record& /*record*/) {});
    }
    Write(kCodes[Raw(op)], [&](Record& record) {
      WriteFields(record, value);
      if (op != Op::kSwitch) return;
      llvm::SmallVector<Value, 8> cases;
      for (Value marker = shader_.NextMarker(value); marker != shader_.EndOf(value);
           marker = shader_.NextMarker(marker))
        cases.push_back(marker);
      record.List(cases, [&](Value marker) {
        record.List(shader_.CaseValues(marker), [&](Value each) { record.Reference(each); });
      });
    });
    if (op != Op::kFunction) numbers_[value.index()] = ++(shader_.IsGlobal(value) ? globals_ : locals_);
    if (shader_.Is(value, Traits::kOpens)) numbers_[shader_.EndOf(value).index()] = ++depth_;
    if (!shader_.AttributesOf(value).empty()) annotated_.push_back(value);
  }

  const Shader& shader_;
  std::vector<std::byte>& out_;
  std::vector<uint32_t> numbers_;  // from one, among the globals or the rest; for an end, its construct's depth
  std::vector<TypeState> types_;
  llvm::SmallVector<Type> postponed_;
  llvm::SmallVector<Value> annotated_;  // attributes come last, since they may name later globals
  uint32_t globals_ = 0;
  uint32_t locals_ = 0;
  uint32_t depth_ = 0;
  uint32_t next_type_ = Type::kFirstDescribed;
  Type last_type_;
};

}  // namespace

// Each step is a bijection of the state, so any change within one word shows.
uint64_t Checksum(std::span<const std::byte> bytes) {
  uint64_t state = bytes.size();
  const auto mix = [&](uint64_t word) { state = std::rotl((state ^ word) * 0x9E3779B97F4A7C15, 29); };
  for (; bytes.size() >= sizeof(uint64_t); bytes = bytes.subspan(sizeof(uint64_t)))
    mix(llvm::support::endian::read64le(bytes.data()));
  for (const std::byte byte : bytes) mix(std::to_integer<uint64_t>(byte));
  return state;
}

void FillHeader(std::span<std::byte> bytes) {
  using namespace llvm::support::endian;
  const std::span<const std::byte> rest = bytes.subspan(kHeaderSize);
  write32le(bytes.data(), kMagic);
  write32le(&bytes[4], kVersion);
  write32le(&bytes[8], static_cast<uint32_t>(rest.size()));
  write64le(&bytes[12], Checksum(rest));
}

}  // namespace binary

void WriteBinaryIr(const Shader& shader, std::vector<std::byte>& bytes) {
  bytes.assign(binary::kHeaderSize, {});
  binary::Writer(shader, bytes).Run();
  binary::FillHeader(bytes);
}

}  // namespace irpass
