// Rewrite rules, one line each:
//
//   iadd(x, 0) => x
//   shl(shl(x, #a), #b) => shl(x, iadd(a, b)) if ult(ior(ior(a, b), iadd(a, b)), bits)
//
// The left side is a Pattern of ops without effects, the user's own included. The condition is computed from the
// constants, and must hold in every lane; `bits` is the width of the matched instruction's first operand.
#pragma once

#include <irpass/ir/builder.h>
#include <irpass/ir/fold.h>
#include <irpass/ir/result.h>
#include <irpass/passes/pattern.h>

#include <span>
#include <string_view>
#include <vector>

namespace irpass {

struct Rule {
  // The rule does not apply if any instruction that it matches has one of the flags that are `forbidden`.
  constexpr Rule(const char* rule_text, Flags forbidden_flags = Flags::kNone)
      : text(rule_text), forbidden(forbidden_flags) {}

  std::string_view text;
  Flags forbidden;
};

// Parsed rules. It never changes once made, so any number of threads may use it.
class RuleSet {
 public:
  using Node = PatternNode;

  struct ParsedRule {
    std::string_view text;
    Flags forbidden = Flags::kNone;
    uint16_t pattern = 0;
    uint16_t replacement = 0;
    uint16_t condition = 0;  // zero if it has none
    uint64_t clues = 0;      // what the operands must show, which turns most instructions away at once
  };

  // The texts must outlive the result.
  static Result<RuleSet> Parse(std::span<const Rule> rules);

  // Builds the replacement of the first rule that matches, and returns it. None if no rule does.
  Value Apply(Builder& b, const ConstantFolder& folder, Value value) const {
    const uint16_t group = group_of_[Raw(b.shader().OpOf(value))];
    return group != 0 ? ApplyGroup(b, folder, value, groups_[group - 1]) : Value();
  }

  // For tools that check rules.
  std::span<const ParsedRule> rules() const { return rules_; }
  std::span<const Node> nodes() const { return nodes_; }
  const Node& node(uint16_t index) const { return nodes_[index]; }

 private:
  // The rules for one op.
  struct Group {
    uint16_t first_rule = 0;
    uint16_t rule_count = 0;
  };

  void Index();
  Value ApplyGroup(Builder& b, const ConstantFolder& folder, Value value, const Group& group) const;

  std::vector<Node> nodes_;
  std::vector<ParsedRule> rules_;
  std::vector<Group> groups_;
  std::array<uint16_t, kOpCount> group_of_{};
};

}  // namespace irpass
