#include "rules/expression_parser.h"

#include <irpass/ir/soft_float.h>

#include <algorithm>

namespace irpass {
namespace {

using Node = PatternNode;

constexpr uint32_t kMaxDepth = 16;

std::string Code(std::string_view word) { return "`" + std::string(word) + "`"; }

bool IsCustomName(std::string_view word) { return word.find('.') != std::string_view::npos; }

// The rules are parsed at each start, and find_first_of would make a call for each character.
bool IsSpace(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
bool EndsWord(char c) { return IsSpace(c) || c == ',' || c == '(' || c == ')' || c == '=' || c == '@'; }

}  // namespace

void ExpressionParser::Fail(std::string_view message) {
  if (error_.empty()) error_ = message;
  rest_ = {};
}

bool ExpressionParser::Accept(std::string_view token) {
  while (!rest_.empty() && IsSpace(rest_[0])) rest_.remove_prefix(1);
  if (!rest_.starts_with(token)) return false;
  rest_.remove_prefix(token.size());
  return true;
}

Status ExpressionParser::Finish() {
  if (Accept("") && !rest_.empty()) Fail("unexpected text at the end");
  return error_.empty() ? Status() : Error{error_};
}

std::string_view ExpressionParser::Word() {
  Accept("");
  const std::string_view word = rest_.substr(0, std::ranges::find_if(rest_, EndsWord) - rest_.begin());
  rest_.remove_prefix(word.size());
  return word;
}

uint16_t ExpressionParser::Expression(uint32_t depth) {
  std::string_view word = Word();
  uint8_t name = Node::kUnnamed;
  if (!word.empty() && role_ != Role::kResult && Accept("@")) {
    name = Variable(word);
    word = Word();
  }
  Node node;
  if (word.empty() || depth == kMaxDepth || nodes_->size() >= UINT16_MAX) {
    Fail(word.empty() ? "expected an expression" : "it is too large");
  } else {
    node = Term(word, depth);
  }
  if (name != Node::kUnnamed) {
    if (node.kind != Node::Kind::kOp) Fail("an op must follow `@`");
    node.variable = name;
  }
  nodes_->push_back(node);
  return static_cast<uint16_t>(nodes_->size() - 1);
}

PatternNode ExpressionParser::Term(std::string_view word, uint32_t depth) {
  if (word[0] == '-' || (word[0] >= '0' && word[0] <= '9')) return Number(word);
  if (word == "true" || word == "false") {
    return {.kind = Node::Kind::kNumber, .number_kind = ScalarKind::kBool, .integer = word == "true" ? 1 : 0};
  }
  if (word == "_" && role_ != Role::kResult) return {.kind = Node::Kind::kAny};
  if (word == "bits" && role_ == Role::kResult) return {.kind = Node::Kind::kBits};
  if (word[0] == '#') return {.kind = Node::Kind::kConstantVariable, .variable = Variable(word.substr(1))};
  if (FindOp(word) || IsCustomName(word) || (Accept("") && rest_.starts_with('('))) return Operation(word, depth);
  return {.kind = Node::Kind::kVariable, .variable = Variable(word)};
}

PatternNode ExpressionParser::Operation(std::string_view name, uint32_t depth) {
  Node node{.op = FindOp(name).value_or(Op::kCustom)};
  if (IsCustomName(name)) node.custom_name = name;
  node.has_more_operands = !Accept("(");
  if (!node.has_more_operands && !Accept(")")) {
    do {
      node.has_more_operands = Accept("...");
      if (!node.has_more_operands) node.operands[node.operand_count++] = Expression(depth + 1);
    } while (!node.has_more_operands && node.operand_count < node.operands.size() && Accept(","));
    if (!Accept(")")) Fail("expected `)`");
  }
  CheckOperation(name, node);
  return node;
}

void ExpressionParser::CheckOperation(std::string_view name, const PatternNode& node) {
  if (node.op == Op::kCustom) {
    if (!IsCustomName(name)) Fail(Code(name) + " is not an op");
    if (role_ == Role::kResult) Fail("a rule can match " + Code(name) + ", but not build it");
    return;
  }
  const OpInfo& info = InfoOf(node.op);
  const bool is_plain =
      !info.variadic() && info.immediate == ImmediateKind::kNone &&
      !Has(Without(TraitsOf(node.op), Traits::kUnsafe), Traits::kEffects | Traits::kInterned | Traits::kUsesQuad);
  if (role_ != Role::kSearch && !is_plain) Fail(Code(name) + " is not an op that rules can use");
  const bool lacks = node.operand_count < info.operands().size() && (!node.has_more_operands || role_ == Role::kResult);
  if (lacks || (node.operand_count > info.operands().size() && !info.variadic())) {
    Fail(Code(name) + " has the wrong number of operands");
  }
}

// A decimal fraction is read as digits over a power of ten, which is exact for the likes of 0.5.
PatternNode ExpressionParser::Number(std::string_view word) {
  const bool negative = word.starts_with('-');
  uint64_t digits = 0;
  uint64_t scale = 0;
  for (const char letter : word.substr(negative ? 1 : 0)) {
    if (letter == '.' && scale == 0) {
      scale = 1;
    } else if (letter >= '0' && letter <= '9') {
      digits = (digits * 10) + static_cast<uint64_t>(letter - '0');
      scale *= 10;
    } else {
      Fail("`" + std::string(word) + "` is not a decimal number");
    }
  }
  Node node{.kind = Node::Kind::kNumber,
            .number_kind = scale != 0 ? ScalarKind::kFloat : ScalarKind::kInt,
            .integer = static_cast<int64_t>(negative ? 0 - digits : digits)};
  SoftFloat number = SoftFloat::FromInteger(64, false, digits);
  if (scale > 1) number = number / SoftFloat::FromInteger(64, false, scale);
  for (uint32_t size = 0; size < 3; ++size)
    node.floats[size] = (negative ? -number : number).Convert(16U << size).bits();
  return node;
}

uint8_t ExpressionParser::Variable(std::string_view word) {
  const auto index = static_cast<size_t>(std::ranges::find(names_, word) - names_.begin());
  if (index == names_.size()) {
    if (role_ == Role::kResult) Fail(Code(word) + " is not in the pattern");
    if (index == kMaxPatternNames) Fail("it has too many names");
    names_.push_back(word);
  }
  return static_cast<uint8_t>(index);
}

}  // namespace irpass
