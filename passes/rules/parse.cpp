#include <irpass/passes/rules.h>

#include "rules/expression_parser.h"

#include <algorithm>

namespace irpass {
namespace {

Status ParseRule(RuleSet::ParsedRule& rule, std::vector<PatternNode>& nodes) {
  using enum ExpressionParser::Role;
  ExpressionParser parser(rule.text, nodes);
  rule.pattern = parser.Read(kRulePattern);
  if (nodes[rule.pattern].kind != PatternNode::Kind::kOp) parser.Fail("the pattern must start with an op");
  if (nodes[rule.pattern].variable != PatternNode::kUnnamed) parser.Fail("what a rule replaces cannot have a name");
  if (!parser.Accept("=>")) parser.Fail("expected `=>`");
  rule.replacement = parser.Read(kResult);
  if (parser.Accept("if ")) rule.condition = parser.Read(kResult);
  return parser.Finish();
}

}  // namespace

Result<RuleSet> RuleSet::Parse(std::span<const Rule> rules) {
  RuleSet set;
  set.nodes_.emplace_back();
  for (const Rule& rule : rules) {
    ParsedRule& parsed = set.rules_.emplace_back(ParsedRule{rule.text, rule.forbidden});
    if (const Status status = ParseRule(parsed, set.nodes_); !status) {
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
    if (root.op == Op::kCustom) continue;
    // An op is rarer than a constant.
    Op& needed = rules_[index].needed_operand;
    for (const uint16_t operand : std::span(root.operands).first(root.operand_count)) {
      const Node& node = nodes_[operand];
      const bool is_constant = node.kind == Node::Kind::kNumber || node.kind == Node::Kind::kConstantVariable;
      if (node.kind == Node::Kind::kOp) needed = node.op;
      if (is_constant && needed == Op::kRemoved) needed = Op::kConstant;
    }
    const bool repeats_name = root.operand_count >= 2 && nodes_[root.operands[0]].kind == Node::Kind::kVariable &&
                              nodes_[root.operands[0]].variable == nodes_[root.operands[1]].variable;
    if (needed == Op::kRemoved && repeats_name) needed = Op::kForward;
  }
}

}  // namespace irpass
