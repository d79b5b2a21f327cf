// Reads the expressions that patterns and rules are made of.
#pragma once

#include <irpass/passes/pattern.h>

namespace irpass {

class ExpressionParser {
 public:
  enum class Role : uint8_t {
    kSearch,       // any op
    kRulePattern,  // ops without effects
    kResult,       // built-in ops without effects, and only the names that are known
  };

  ExpressionParser(std::string_view text, std::vector<PatternNode>& nodes) : rest_(text), nodes_(&nodes) {}

  // Adds nodes, and returns the index of the last, which is the root.
  uint16_t Read(Role role) {
    role_ = role;
    return Expression(0);
  }
  bool Accept(std::string_view token);
  void Fail(std::string_view message);
  // The first error. Text that is left over is one.
  Status Finish();

  const std::vector<std::string_view>& names() const { return names_; }

 private:
  std::string_view Word();
  uint16_t Expression(uint32_t depth);
  PatternNode Term(std::string_view word, uint32_t depth);
  PatternNode Operation(std::string_view name, uint32_t depth);
  void CheckOperation(std::string_view name, const PatternNode& node);
  PatternNode Number(std::string_view word);
  uint8_t Variable(std::string_view word);

  std::string_view rest_;
  std::vector<PatternNode>* nodes_;
  std::vector<std::string_view> names_;
  Role role_ = Role::kSearch;
  std::string error_;
};

}  // namespace irpass
