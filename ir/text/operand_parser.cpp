#include "text/operand_parser.h"

#include <irpass/ir/text.h>
#include <irpass/ir/validate.h>

#include "concat.h"
#include "text/numbers.h"

namespace irpass::text {

using enum Token::Kind;

bool OperandParser::Descend() {
  // A constant's innermost level is a vector, and a type's is not counted in its depth.
  if (depth_ > kMaxTypeDepth + 1) lexer_->Fail(Concat("types and constants may nest at most ", kMaxTypeDepth, " deep"));
  if (lexer_->ok()) ++depth_;
  return lexer_->ok();
}

uint32_t OperandParser::ReadTerm(std::span<const Term> terms, std::string_view what) {
  const Term* term = FindTerm(terms, lexer_->peek().text);
  if (term == nullptr) lexer_->FailExpected(what);
  lexer_->Take();
  return term != nullptr ? term->number : 0;
}

uint32_t OperandParser::ReadNumber() {
  const std::string_view word = lexer_->peek().text;
  const std::optional<uint64_t> number = word.starts_with('-') ? std::nullopt : ReadScalar(kI32, word);
  if (!number) lexer_->FailExpected("a whole number of at most 32 bits");
  lexer_->Take();
  return static_cast<uint32_t>(number.value_or(0));
}

uint32_t OperandParser::TakeKeyword(Keywords words) {
  for (const Keyword& keyword : words) {
    if (lexer_->TakeIf(keyword.word)) return keyword.bits;
  }
  return 0;
}

Flags OperandParser::ReadFlags() {
  Flags flags = Flags::kNone;
  while (const uint32_t bits = TakeKeyword(FlagWords())) flags |= static_cast<Flags>(bits);
  return flags;
}

AttributeList OperandParser::ReadAttributes(Forward forward) {
  std::vector<Attribute> attributes;
  while (lexer_->At(kAttribute)) {
    const Token name = lexer_->Take();
    const Term* term = FindTerm(Terms<Decoration>(), name.text.substr(1));
    if (term == nullptr) {
      lexer_->Fail(name.line, Concat("there is no attribute ", name.text));
      break;
    }
    Attribute& attribute = attributes.emplace_back(Attribute{.kind = static_cast<Decoration>(term->number)});
    if (term->argument == Argument::kNone) continue;
    lexer_->Expect("(");
    if (term->argument == Argument::kNumber) {
      attribute.argument = ReadNumber();
    } else if (term->argument == Argument::kBuiltIn) {
      attribute.argument = Raw(ReadTerm<BuiltIn>("a built-in"));
    } else {
      attribute.argument = ReadOperand(kVoid, forward).index();
    }
    lexer_->Expect(")");
  }
  return shader_->AddAttributes(attributes);
}

Value OperandParser::ReadOperand(Type implied, Forward forward) {
  if (lexer_->At(kValue)) return symbols_->Use(lexer_->Take(), forward);
  if (lexer_->At(kConstant)) return symbols_->Use(lexer_->Take(), Forward::kNo);
  if (lexer_->At(kString)) return shader_->String(Decode(lexer_->Take()));
  if (lexer_->TakeIf("import")) return shader_->Import(Decode(lexer_->Expect(kString, "a string")));
  if (lexer_->TakeIf("literal")) return shader_->Literal(ReadNumber());
  if (lexer_->TakeIf("type")) return shader_->TypeOperand(ReadType());
  if (AtType()) implied = ReadType();
  return ReadConstant(implied.IsVoid() ? DefaultTypeOf(lexer_->peek().text) : implied);
}

Value OperandParser::ReadConstant(Type type) {
  const Token token = lexer_->peek();
  const bool is_scalar = !DefaultTypeOf(token.text).IsVoid();
  if (!is_scalar && !lexer_->At("(") && !lexer_->At("undef") && !lexer_->At("zero")) {
    lexer_->FailExpected("an operand");
  } else if (type.IsVoid()) {
    lexer_->Fail(Concat("nothing implies this constant's type, so write it before `", token.text, "`"));
  }
  if (!lexer_->ok()) return {};
  if (lexer_->At("(")) return ReadComposite(type);
  lexer_->Take();
  if (!is_scalar) return token.text == "zero" ? shader_->Zero(type) : shader_->Undef(type);
  const std::optional<uint64_t> bits = type.IsPrimitive() ? ReadScalar(type.scalar(), token.text) : std::nullopt;
  if (bits) return shader_->Constant(type, *bits);
  lexer_->Fail(token.line, Concat("`", token.text, "` is not a value of type ", PrintType(*shader_, type)));
  return {};
}

Value OperandParser::ReadComposite(Type type) {
  const uint32_t line = lexer_->Take().line;
  if (!Descend()) return {};
  std::vector<Value> elements;
  lexer_->ReadList(")", [&] {
    elements.push_back(ReadOperand(shader_->ElementType(type, static_cast<uint32_t>(elements.size()))));
  });
  --depth_;
  if (!lexer_->ok()) return {};
  const Value composite = shader_->Composite(type, elements);
  if (const auto violation = CheckInstruction(*shader_, composite)) lexer_->Fail(line, violation->message);
  return composite;
}

}  // namespace irpass::text
