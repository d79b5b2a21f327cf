#include <irpass/passes/rules.h>

#include "rules/clues.h"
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
    // A number may stand for a custom op's immediate, which is no constant.
    if (root.op == Op::kCustom) continue;
    for (const uint16_t operand : std::span(root.operands).first(root.operand_count))
      rules_[index].clues |= clues::OfNode(nodes_[operand]);
    const bool repeats_name = root.operand_count >= 2 && nodes_[root.operands[0]].variable != Node::kUnnamed &&
                              nodes_[root.operands[0]].variable == nodes_[root.operands[1]].variable;
    if (repeats_name) rules_[index].clues |= clues::kEqualOperands;
  }
}

}  // namespace irpass
