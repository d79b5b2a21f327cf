#include <irpass/passes/pattern.h>

#include "rules/expression_parser.h"
#include "rules/matcher.h"

#include <algorithm>

namespace irpass {
namespace {

struct AnyMatch {
  static bool Allows(Value /*instruction*/) { return true; }
  static bool Accepts() { return true; }
};

}  // namespace

Value Bindings::operator[](std::string_view name) const {
  const auto found = std::ranges::find(names, name);
  return found != names.end() ? values[static_cast<size_t>(found - names.begin())] : Value();
}

Result<Pattern> Pattern::Parse(std::string_view text) {
  Pattern pattern;
  pattern.text_ = std::make_shared<const std::string>(text);
  ExpressionParser parser(*pattern.text_, pattern.nodes_);
  if (pattern.nodes_[parser.Read(ExpressionParser::Role::kSearch)].kind != PatternNode::Kind::kOp) {
    parser.Fail("it must start with an op");
  }
  if (const Status status = parser.Finish(); !status) {
    return Error{"pattern `" + std::string(text) + "`: " + status.error().message};
  }
  pattern.names_ = parser.names();
  return pattern;
}

std::optional<Bindings> Pattern::Match(const Shader& shader, Value value) const {
  AnyMatch judge;
  Matcher matcher(shader, nodes_, judge);
  if (!matcher.Match(static_cast<uint16_t>(nodes_.size() - 1), value)) return std::nullopt;
  return Bindings{names_, matcher.bound()};
}

}  // namespace irpass
