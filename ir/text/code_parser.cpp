// The part of CodeParser that reads one plain instruction.
#include "text/code_parser.h"

#include <bit>
#include <utility>

#include "concat.h"

namespace irpass::text {

using enum Token::Kind;

void CodeParser::ExpectEndOfStatement() {
  if (!lexer_->AtEndOfStatement()) lexer_->FailExpected("the end of the line");
}

Value CodeParser::Add(const Recipe& recipe, uint32_t line) {
  const Value before = frames_.empty() ? Shader::kEndOfGlobals : shader_->NextMarker(frames_.back().arm);
  const bool opens = Has(TraitsOf(recipe.op), Traits::kOpens);
  const Value value = opens ? shader_->InsertConstruct(before, recipe) : shader_->Insert(before, recipe);
  symbols_->SetLine(value, line);
  shader_->SetAddress(value, std::exchange(address_, std::nullopt));
  return value;
}

void CodeParser::ReadInstruction() {
  Token name;
  if (lexer_->At(kValue)) {
    name = lexer_->Take();
    lexer_->Expect("=");
  }
  Value value;
  const Op op = FindOp(lexer_->peek().text).value_or(Op::kRemoved);
  // These have a syntax of their own, or none.
  const bool special = Has(TraitsOf(op), Traits::kInterned | Traits::kInternal | Traits::kStructural) ||
                       op == Op::kParam || op == Op::kJump || op == Op::kCustom;
  const std::optional<CustomOp> custom = special ? shader_->FindCustomOp(lexer_->peek().text) : std::nullopt;
  if (!frames_.empty() && AtJump()) {
    value = ReadJump();
  } else if (custom) {
    value = ReadOperation({.op = Op::kCustom, .immediate = custom->immediate()});
  } else if (special) {
    lexer_->FailExpected(frames_.empty() && name.text.empty() ? "a declaration" : "an instruction");
  } else {
    value = ReadOperation({.op = op});
  }
  const AttributeList attributes = operands_->ReadAttributes(Forward::kAllowed);
  ExpectEndOfStatement();
  if (!lexer_->ok()) return;
  shader_->SetAttributes(value, attributes);
  symbols_->Define(name, value);
}

void CodeParser::ReadOpDefinition() {
  const Token name = lexer_->Expect(kWord, "a name such as `guest.rcp`");
  OpDefinition definition{.name = std::string(name.text), .signature = Decode(lexer_->Expect(kString, "a signature"))};
  if (lexer_->TakeIf("immediates")) definition.immediates = operands_->ReadNumber();
  definition.effects = ForeignOp(ReadOptions(Op::kForeign, kVoid)).effects;
  if (const Result<CustomOp> op = shader_->DeclareOp(definition); !op) lexer_->Fail(name.line, op.error().message);
}

Value CodeParser::ReadOperation(Recipe recipe) {
  const Op op = recipe.op;
  const uint32_t line = lexer_->Take().line;
  recipe.flags = operands_->ReadFlags();
  if (ShowsType(*shader_, op, recipe.immediate)) recipe.type = ReadResultType(op);
  if (op == Op::kForeign) recipe.immediate = Raw(operands_->ReadTerm<SpirvOpcode>("a SPIR-V opcode without its `Op`"));
  std::vector<Value> operands;
  if (op == Op::kCall) {
    operands.push_back(operands_->ReadOperand(kVoid, Forward::kAllowed));
    lexer_->Expect("(");
    lexer_->ReadList(")", [&] { operands.push_back(operands_->ReadOperand()); });
  } else if (op == Op::kVariable ? lexer_->TakeIf("=") : AtOperands()) {
    ReadOperands(recipe, operands);
  }
  if (op == Op::kCustom && lexer_->TakeIf("[")) {
    lexer_->ReadList("]", [&] { operands.push_back(shader_->Literal(operands_->ReadNumber())); });
  }
  recipe.operands = operands;
  recipe.immediate |= ReadOptions(op, recipe.type);
  return Add(recipe, line);
}

bool CodeParser::AtOperands() const {
  return !lexer_->AtEndOfStatement() && !lexer_->At("[") && !lexer_->At(kAttribute);
}

Type CodeParser::ReadResultType(Op op) {
  if (op != Op::kVariable || lexer_->At("ptr") || lexer_->At(kType)) return operands_->ReadType();
  const auto storage = operands_->ReadTerm<Storage>("a storage class");
  const Type pointee = operands_->ReadType();
  return lexer_->ok() ? operands_->Checked(shader_->PointerType(storage, pointee), lexer_->peek().line) : kVoid;
}

void CodeParser::ReadOperands(Recipe& recipe, std::vector<Value>& operands) {
  const OpInfo& info = InfoOf(recipe.op);
  const bool has_index = info.immediate == ImmediateKind::kIndex;
  const Forward forward = recipe.op == Op::kForeign ? Forward::kAllowed : Forward::kNo;
  do {
    const auto index = static_cast<uint32_t>(operands.size());
    if (has_index && index == info.operands().size()) {
      recipe.immediate = operands_->ReadNumber();
      return;
    }
    const Type first = operands.empty() ? kVoid : shader_->TypeOf(operands[0]);
    const Type implied = recipe.op == Op::kReturn && !frames_.empty()
                             ? shader_->TypeOf(frames_.front().opener)
                             : ImpliedType(*shader_, recipe.op, recipe.type, index, first);
    operands.push_back(operands_->ReadOperand(implied, forward));
  } while (lexer_->TakeIf(","));
  if (has_index) lexer_->FailExpected("a comma, and at last the index");
}

uint32_t CodeParser::ReadOption(ImmediateKind kind) {
  if (kind == ImmediateKind::kAccess && lexer_->TakeIf("aligned")) {
    lexer_->Expect("(");
    const uint32_t bytes = operands_->ReadNumber();
    if (!std::has_single_bit(bytes)) lexer_->Fail("an alignment must be a power of two");
    lexer_->Expect(")");
    return Raw(AlignedTo(std::countr_zero(bytes)));
  }
  if (const uint32_t bits = operands_->TakeKeyword(OptionWords(kind))) return bits;
  std::string words = kind == ImmediateKind::kAccess ? "aligned(N)" : "";
  for (const Keyword& keyword : OptionWords(kind)) AppendItem(words, keyword.word);
  lexer_->FailExpected(Concat("one of ", words));
  return 0;
}

uint32_t CodeParser::ReadOptions(Op op, Type result) {
  const ImmediateKind kind = InfoOf(op).immediate;
  if (kind == ImmediateKind::kLanes) return ReadSwizzle(result).immediate();
  uint32_t bits = 0;
  if (!OptionWords(kind).empty() && lexer_->TakeIf("[")) lexer_->ReadList("]", [&] { bits |= ReadOption(kind); });
  return bits;
}

Swizzle CodeParser::ReadSwizzle(Type result) {
  Swizzle swizzle;
  uint32_t lanes = 0;
  lexer_->Expect("[");
  lexer_->ReadList("]", [&] {
    const uint32_t source = operands_->ReadNumber();
    if (source >= 2 * kMaxLanes) lexer_->Fail(Concat("there is no lane ", source));
    swizzle.Set(lanes++ % kMaxLanes, source);
  });
  if (result.IsVector() && lanes != result.lanes()) {
    lexer_->Fail(Concat("the result has ", result.lanes(), " lanes, but the list has ", lanes));
  }
  return swizzle;
}

}  // namespace irpass::text
