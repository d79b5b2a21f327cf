// What the names in a text stand for, and on which line each value was defined.
#pragma once

#include <irpass/ir/shader.h>

#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/lexer.h"

namespace irpass::text {

// Whether a name may be one of a function or a global that is defined further on.
enum class Forward : uint8_t { kNo, kAllowed };

class Symbols {
 public:
  Symbols(Shader& shader, Lexer& lexer) : shader_(&shader), lexer_(&lexer) {}

  // Scopes only decide when a name is free again. It is the validator that checks uses.
  void OpenScope() { scope_starts_.push_back(locals_.size()); }
  void CloseScope();

  // `name` may be an empty token, for a value that has none.
  void Define(const Token& name, Value value);
  Value Use(const Token& name, Forward forward);
  // Reports a name that was used ahead, and never defined.
  void CheckAllDefined();

  void SetLine(Value value, uint32_t line);
  // Zero if it has none.
  uint32_t LineOf(Value value) const { return value.index() < lines_.size() ? lines_[value.index()] : 0; }

 private:
  struct Symbol {
    Value value;  // the latest of that name
    bool in_scope = false;
    Value placeholder;
  };

  Shader* shader_;
  Lexer* lexer_;
  std::unordered_map<std::string_view, Symbol> symbols_;
  std::vector<Symbol*> locals_;
  std::vector<size_t> scope_starts_;
  std::vector<Token> used_ahead_;
  std::vector<uint32_t> lines_;
};

}  // namespace irpass::text
