#include <irpass/ir/soft_float.h>
#include <irpass/passes/rules.h>

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace irpass {
namespace {

using Node = RuleSet::Node;

class RuleParser {
 public:
  RuleParser(std::string_view text, std::vector<Node>& nodes) : rest_(text), nodes_(nodes) {}

  Status Parse(RuleSet::ParsedRule& rule) {
    rule.pattern = Expression(0);
    if (nodes_[rule.pattern].kind != Node::Kind::kOp) Fail("the pattern must start with an op");
    if (!Accept("=>")) Fail("expected `=>`");
    in_pattern_ = false;
    rule.replacement = Expression(0);
    if (Accept("if ")) rule.condition = Expression(0);
    if (!Word().empty() || !rest_.empty()) Fail("unexpected text at the end");
    return error_.empty() ? Status() : Error{error_};
  }

 private:
  static constexpr uint32_t kMaxDepth = 16;

  void Fail(std::string_view message) {
    if (error_.empty()) error_ = message;
  }

  bool Accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string_view Word() {
    Accept("");
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" ,()="));
    rest_.remove_prefix(word.size());
    return word;
  }

  uint16_t Expression(uint32_t depth) {
    const std::string_view word = Word();
    Node node;
    if (word.empty() || depth == kMaxDepth || nodes_.size() > UINT16_MAX) {
      Fail(word.empty() ? "expected an expression" : "the rule is too large");
    } else if (Accept("(")) {
      node = Operation(word, depth);
    } else if (word == "true" || word == "false") {
      node = {.kind = Node::Kind::kNumber, .number_kind = ScalarKind::kBool, .integer = word == "true" ? 1 : 0};
    } else if (word == "bits" && !in_pattern_) {
      node.kind = Node::Kind::kBits;
    } else {
      node = word[0] == '-' || (word[0] >= '0' && word[0] <= '9') ? Number(word) : Variable(word);
    }
    nodes_.push_back(node);
    return static_cast<uint16_t>(nodes_.size() - 1);
  }

  Node Operation(std::string_view name, uint32_t depth) {
    const std::optional<Op> op = FindOp(name);
    if (!op || InfoOf(*op).variadic() || InfoOf(*op).immediate != ImmediateKind::kNone ||
        Has(Without(TraitsOf(*op), Traits::kUnsafe), Traits::kEffects | Traits::kInterned | Traits::kUsesQuad)) {
      Fail("`" + std::string(name) + "` is not an op that rules can use");
      return {};
    }
    Node node{.op = *op};
    do {
      node.operands[node.operand_count++] = Expression(depth + 1);
    } while (node.operand_count < node.operands.size() && Accept(","));
    if (!Accept(")")) Fail("expected `)`");
    if (node.operand_count != InfoOf(*op).operands().size())
      Fail("`" + std::string(name) + "` has the wrong number of operands");
    return node;
  }

  // A decimal fraction is read as digits over a power of ten, which is exact for the likes of 0.5.
  Node Number(std::string_view word) {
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

  Node Variable(std::string_view word) {
    const bool is_constant = word.starts_with('#');
    if (is_constant) word.remove_prefix(1);
    const auto index = static_cast<size_t>(std::ranges::find(names_, word) - names_.begin());
    if (index == names_.size()) {
      if (!in_pattern_) Fail("`" + std::string(word) + "` is not in the pattern");
      if (index == RuleSet::kMaxVariables) Fail("the rule has too many names");
      names_.push_back(word);
    }
    return {.kind = is_constant ? Node::Kind::kConstantVariable : Node::Kind::kVariable,
            .variable = static_cast<uint8_t>(index)};
  }

  std::string_view rest_;
  std::vector<Node>& nodes_;
  llvm::SmallVector<std::string_view, RuleSet::kMaxVariables> names_;
  bool in_pattern_ = true;
  std::string error_;
};

}  // namespace

Result<RuleSet> RuleSet::Parse(std::span<const Rule> rules) {
  RuleSet set;
  set.nodes_.emplace_back();
  for (const Rule& rule : rules) {
    ParsedRule& parsed = set.rules_.emplace_back(ParsedRule{rule.text, rule.forbidden});
    if (const Status status = RuleParser(rule.text, set.nodes_).Parse(parsed); !status) {
      return Error{"rule `" + std::string(rule.text) + "`: " + status.error().message};
    }
  }
  set.Index();
  return set;
}

void RuleSet::Index() {
  // Nodes are numbered in the order of their rules, which decides among those for one op.
  std::ranges::sort(rules_, {},
                    [this](const ParsedRule& rule) { return std::pair(nodes_[rule.pattern].op, rule.pattern); });
  for (size_t index = 0; index < rules_.size(); ++index) {
    const Node& root = nodes_[rules_[index].pattern];
    if (group_of_[Raw(root.op)] == 0) {
      groups_.push_back({.first_rule = static_cast<uint16_t>(index)});
      group_of_[Raw(root.op)] = static_cast<uint16_t>(groups_.size());
    }
    ++groups_.back().rule_count;
    // An op is rarer than a constant.
    Op& needed = rules_[index].needed_operand;
    for (const uint16_t operand : std::span(root.operands).first(root.operand_count)) {
      const Node& node = nodes_[operand];
      if (node.kind == Node::Kind::kOp) needed = node.op;
      if (node.kind != Node::Kind::kVariable && needed == Op::kRemoved) needed = Op::kConstant;
    }
    const bool repeats_name =
        root.operand_count >= 2 && nodes_[root.operands[0]].variable == nodes_[root.operands[1]].variable;
    if (needed == Op::kRemoved && repeats_name) needed = Op::kForward;
  }
}

}  // namespace irpass
