// The part of OperandParser that reads types. Each is checked at once, so that an error can name its line.
#include "concat.h"
#include "text/operand_parser.h"
#include "validate/parts.h"

namespace irpass::text {

using enum Token::Kind;

bool OperandParser::AtType() const {
  const std::string_view word = lexer_->peek().text;
  return lexer_->At(kType) || !FindPrimitive(word).IsVoid() ||
         std::ranges::any_of(TypeWords(), [&](const Keyword& keyword) { return keyword.word == word; });
}

Type OperandParser::ReadType() {
  if (lexer_->TakeIf("void")) return kVoid;
  if (!AtType()) lexer_->FailExpected("a type");
  if (const uint32_t kind = TakeKeyword(TypeWords())) return ReadDescribedType(static_cast<TypeKind>(kind));
  const Token name = lexer_->Take();
  if (name.kind != kType) return FindPrimitive(name.text);
  const NamedType& named = types_[name.text];
  if (named.defined) return named.type;
  lexer_->Fail(name.line,
               Concat(name.text, " is not defined; only a `physical_storage_buffer` pointer may point ahead"));
  return kVoid;
}

Type OperandParser::Checked(Type type, uint32_t line) {
  if (const validate::Problem problem = validate::CheckType(*shader_, type)) lexer_->Fail(line, *problem);
  return lexer_->ok() ? type : kVoid;
}

Type OperandParser::ReadDescribedType(TypeKind kind) {
  const uint32_t line = lexer_->peek().line;
  TypeInfo info{.kind = kind};
  if (kind == TypeKind::kSampler && !lexer_->At("<")) return shader_->InternType(info);
  lexer_->Expect("<");
  if (!Descend()) return kVoid;
  std::vector<Value> operands;
  if (kind == TypeKind::kForeign) {
    info.opcode = ReadTerm<SpirvOpcode>("a SPIR-V opcode without its `Op`");
    while (lexer_->TakeIf(",")) operands.push_back(ReadOperand());
  } else if (kind != TypeKind::kSampler) {
    ReadTypeArguments(info);
  }
  info.attributes = ReadAttributes(Forward::kNo);
  --depth_;
  lexer_->Expect(">");
  if (!lexer_->ok()) return kVoid;
  const bool foreign = kind == TypeKind::kForeign;
  return Checked(foreign ? shader_->ForeignType(info.opcode, operands, info.attributes) : shader_->InternType(info),
                 line);
}

void OperandParser::ReadTypeArguments(TypeInfo& info) {
  if (info.kind == TypeKind::kPointer) {
    info.storage = ReadTerm<Storage>("a storage class");
    lexer_->Expect(",");
    info.element = ReadPointee(info.storage);
    return;
  }
  info.element = ReadType();
  if (info.kind == TypeKind::kArray && lexer_->TakeIf(",")) ReadArrayLength(info);
  if (info.kind == TypeKind::kMatrix || info.kind == TypeKind::kImage) lexer_->Expect(",");
  if (info.kind == TypeKind::kMatrix) info.count = ReadNumber();
  if (info.kind == TypeKind::kImage) ReadImageProperties(info.image);
}

void OperandParser::ReadArrayLength(TypeInfo& info) {
  if (lexer_->At(kValue) || AtType()) {
    info.length = ReadOperand();
    return;
  }
  info.count = ReadNumber();
  if (info.count == 0) lexer_->Fail("an array cannot be empty; for a run-time array, leave the length out");
}

void OperandParser::ReadImageProperties(ImageInfo& image) {
  image.dim = ReadTerm<Dim>("a dimension, such as `2d`");
  while (lexer_->TakeIf(",")) {
    const uint32_t property = TakeKeyword(ImageWords());
    UnpackImageProperties(PackImageProperties(image) | property, image);
    if (property == 0) image.format = ReadTerm<ImageFormat>("an image's property or format");
  }
}

Type OperandParser::ReadPointee(Storage storage) {
  if (storage != Storage::kPhysicalStorageBuffer || !lexer_->At(kType)) return ReadType();
  const Token name = lexer_->Take();
  NamedType& named = types_[name.text];
  if (!named.defined && named.type.IsVoid()) {
    named.type = shader_->DeclareStruct();
    pointed_ahead_.push_back(name);
  }
  return named.type;
}

OperandParser::NamedType& OperandParser::NewTypeName(const Token& name) {
  NamedType& named = types_[name.text];
  if (named.defined) lexer_->Fail(name.line, Concat(name.text, " is already defined"));
  return named;
}

Member OperandParser::ReadMember() {
  Member member;
  if ((lexer_->At(kWord) || lexer_->At(kString)) && lexer_->IsFollowedBy(':')) {
    member.name = shader_->AddText(Decode(lexer_->Take()));
    lexer_->Take();
  }
  member.type = ReadType();
  member.attributes = ReadAttributes(Forward::kNo);
  return member;
}

void OperandParser::ReadStruct() {
  const Token name = lexer_->Expect(kType, "a name such as `$Light`");
  NamedType& named = NewTypeName(name);
  const AttributeList attributes = ReadAttributes(Forward::kNo);
  lexer_->Expect("{");
  std::vector<Member> members;
  for (lexer_->SkipEmptyLines(); lexer_->ok() && !lexer_->TakeIf("}"); lexer_->SkipEmptyLines()) {
    members.push_back(ReadMember());
    if (!lexer_->TakeIf(",") && !lexer_->AtEndOfStatement()) lexer_->FailExpected("the end of the member");
  }
  if (!lexer_->ok()) return;
  if (named.type.IsVoid()) named.type = shader_->DeclareStruct();
  shader_->DefineStruct(named.type, members, attributes, shader_->AddText(Decode(name)));
  named.defined = true;
  Checked(named.type, name.line);
}

void OperandParser::ReadTypeAlias() {
  const Token name = lexer_->Expect(kType, "a name such as `$Texture`");
  NamedType& named = NewTypeName(name);
  lexer_->Expect("=");
  const Type type = ReadType();
  if (!named.type.IsVoid()) lexer_->Fail(name.line, Concat(name.text, " was pointed to ahead, so it must be a struct"));
  named = {type, true};
}

void OperandParser::CheckAllDefined() {
  for (const Token& name : pointed_ahead_) {
    if (!types_[name.text].defined) lexer_->Fail(name.line, Concat(name.text, " is not defined"));
  }
}

}  // namespace irpass::text
