#include "text/operand_printer.h"

#include <irpass/ir/text.h>

#include <utility>

#include "concat.h"
#include "text/numbers.h"

namespace irpass {
namespace text {
namespace {

// Longer spellings get a name. That keeps the text linear in the shader's size, however they are shared.
constexpr size_t kLongestInline = 120;

std::string CutShort(std::string_view spelling) { return Concat(spelling.substr(0, kLongestInline), "..."); }

std::string_view KeywordOf(TypeKind kind) {
  for (const Keyword& keyword : TypeWords()) {
    if (keyword.bits == Raw(kind)) return keyword.word;
  }
  return "invalid";
}

}  // namespace

std::string SpellMask(Keywords words, uint32_t bits, std::string_view separator) {
  std::string spelling;
  for (const Keyword& keyword : words) {
    if ((bits & keyword.bits) != keyword.bits) continue;
    Append(spelling, separator, keyword.word);
    bits &= ~keyword.bits;
  }
  return spelling;
}

OperandPrinter::OperandPrinter(const Shader& shader, std::string* declarations, Numbering numbering)
    : shader_(&shader),
      declarations_(declarations),
      numbering_(numbering),
      types_(shader.type_count() - Type::kFirstDescribed) {
  if (declarations != nullptr) return;
  // The parts of a message are spelled apart, and must still tell structs of one name from each other.
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    if (shader.KindOf(Type(index)) == TypeKind::kStruct) StructName(Type(index));
  }
}

const Names& OperandPrinter::names() { return names_ ? *names_ : names_.emplace(*shader_, numbering_); }

const std::string& OperandPrinter::StructName(Type type) {
  std::string& name = StateOf(type).spelling;
  if (name.empty()) name = type_names_.Add(shader_->View(shader_->Describe(type).name));
  return name;
}

void OperandPrinter::DeclareStruct(Type type) {
  if (declarations_ == nullptr || std::exchange(StateOf(type).declared, true)) return;
  std::string body;
  for (const Member& member : shader_->Members(type)) {
    body += "  ";
    if (!member.name.empty()) Append(body, SpellName(shader_->View(member.name)), ": ");
    body += SpellType(member.type);
    Append(body, SpellAttributes(member.attributes), "\n");
  }
  const std::string attributes = SpellAttributes(shader_->Describe(type).attributes);
  Append(*declarations_, "struct ", StructName(type), attributes, " {\n", body, "}\n");
}

void OperandPrinter::DeclarePostponed() {
  while (!postponed_.empty()) {
    const Type type = postponed_.back();
    postponed_.pop_back();
    DeclareStruct(type);
  }
}

// Physical pointers may form cycles, and chains of any length, so they are not followed.
std::string OperandPrinter::SpellPointee(const TypeInfo& pointer) {
  const bool postpone = pointer.storage == Storage::kPhysicalStorageBuffer &&
                        pointer.element.index() < shader_->type_count() &&
                        shader_->KindOf(pointer.element) == TypeKind::kStruct;
  if (!postpone) return SpellType(pointer.element);
  postponed_.push_back(pointer.element);
  return StructName(pointer.element);
}

std::string OperandPrinter::SpellTypeArguments(Type type) {
  const TypeInfo& info = shader_->Describe(type);
  if (info.kind == TypeKind::kSampler) return {};
  if (info.kind == TypeKind::kPointer) return Concat(NameOf(info.storage), ", ", SpellPointee(info));
  if (info.kind == TypeKind::kForeign) {
    std::string list(NameOf(info.opcode));
    for (const Value operand : shader_->TypeOperands(type)) AppendItem(list, SpellOperand(operand));
    return list;
  }
  std::string list = SpellType(info.element);
  if (info.count != 0) Append(list, ", ", info.count);
  // A length that has become a constant shows its type, or it would read back as a count.
  if (info.length) AppendItem(list, SpellOperand(info.length, kBool));
  if (info.kind == TypeKind::kImage) {
    Append(list, ", ", NameOf(info.image.dim), SpellMask(ImageWords(), PackImageProperties(info.image), ", "));
    if (info.image.format != ImageFormat::kUnknown) AppendItem(list, NameOf(info.image.format));
  }
  return list;
}

std::string OperandPrinter::SpellType(Type type) {
  if (type.IsVoid()) return "void";
  if (type.IsPrimitive()) return SpellPrimitive(type);
  if (type.index() >= shader_->type_count()) return "invalid";
  const TypeInfo& info = shader_->Describe(type);
  if (info.kind == TypeKind::kStruct) {
    DeclareStruct(type);
    return StructName(type);
  }
  if (!StateOf(type).spelling.empty()) return StateOf(type).spelling;
  if (info.depth > kMaxTypeDepth) return Concat(KeywordOf(info.kind), "<...>");

  std::string arguments = SpellTypeArguments(type);
  arguments += SpellAttributes(info.attributes);
  std::string spelling = Concat(KeywordOf(info.kind));
  if (!arguments.empty()) Append(spelling, "<", arguments, ">");
  if (spelling.size() <= kLongestInline) return StateOf(type).spelling = spelling;
  if (declarations_ == nullptr) return StateOf(type).spelling = CutShort(spelling);
  const std::string name = type_names_.Add({});
  Append(*declarations_, "type ", name, " = ", spelling, "\n");
  return StateOf(type).spelling = name;
}

std::string OperandPrinter::Prefix(Type type, Type implied) { return type == implied ? "" : SpellType(type) + " "; }

std::string OperandPrinter::SpellComposite(Value value, Type implied) {
  const Type type = shader_->TypeOf(value);
  std::string& spelling = composites_[value.index()];
  if (spelling.empty()) {
    std::string list;
    uint32_t index = 0;
    for (const Value element : shader_->Operands(value)) {
      AppendItem(list, SpellOperand(element, shader_->ElementType(type, index++)));
    }
    spelling = Concat("(", list, ")");
    if (spelling.size() > kLongestInline && declarations_ == nullptr) spelling = CutShort(spelling);
    if (spelling.size() > kLongestInline && declarations_ != nullptr) {
      const std::string definition = Prefix(type, kVoid) + spelling;
      spelling = constant_names_.Add({});
      Append(*declarations_, "const ", spelling, " = ", definition, "\n");
    }
  }
  return spelling.starts_with('#') ? spelling : Prefix(type, implied) + spelling;
}

std::string OperandPrinter::SpellOperand(Value value, Type implied) {
  const Shader& shader = *shader_;
  if (value.index() >= shader.value_count()) return "invalid";
  value = shader.Resolve(value);
  const Type type = shader.TypeOf(value);
  if (const std::optional<uint64_t> bits = shader.SplatBits(value); bits && type.IsPrimitive()) {
    const std::string word = SpellScalar(type.scalar(), *bits);
    return Prefix(type, implied.IsVoid() ? DefaultTypeOf(word) : implied) + word;
  }
  switch (shader.OpOf(value)) {
    case Op::kComposite:
      return SpellComposite(value, implied);
    case Op::kZero:
      return Prefix(type, implied) + "zero";
    case Op::kUndef:
      return Prefix(type, implied) + "undef";
    case Op::kLiteral:
      return Concat("literal ", shader.BitsOf(value));
    case Op::kTypeOperand:
      return Concat("type ", SpellType(shader.NamedType(value)));
    case Op::kString:
      return Quote(shader.StringOf(value));
    case Op::kImport:
      return Concat("import ", Quote(shader.StringOf(value)));
    case Op::kRemoved:
      return "removed";
    default:
      return names()[value].empty() ? "none" : names()[value];
  }
}

std::string OperandPrinter::SpellAttributes(AttributeList attributes) {
  std::string spelling;
  for (const Attribute& attribute : shader_->View(attributes)) {
    Append(spelling, " @", NameOf(attribute.kind));
    const Term* term = TermOf(attribute.kind);
    if (term == nullptr || term->argument == Argument::kNone) continue;
    if (term->argument == Argument::kNumber) {
      Append(spelling, "(", attribute.argument, ")");
    } else if (term->argument == Argument::kBuiltIn) {
      Append(spelling, "(", NameOf(static_cast<BuiltIn>(attribute.argument)), ")");
    } else {
      Append(spelling, "(", SpellOperand(Value(attribute.argument)), ")");
    }
  }
  return spelling;
}

}  // namespace text

std::string PrintType(const Shader& shader, Type type) { return text::OperandPrinter(shader, nullptr).SpellType(type); }

}  // namespace irpass
