// Reads instructions, and the constructs that they stand in. It keeps its own stack, so nesting has no limit.
#pragma once

#include <irpass/ir/shader.h>

#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/lexer.h"
#include "text/operand_parser.h"
#include "text/symbols.h"

namespace irpass::text {

class CodeParser {
 public:
  CodeParser(Shader& shader, Lexer& lexer, Symbols& symbols, OperandParser& operands)
      : shader_(&shader), lexer_(&lexer), symbols_(&symbols), operands_(&operands) {}

  // Outside a function, it is a global.
  void ReadInstruction();
  // From after the word `function` to its closing brace.
  Value ReadFunction();
  // From after the word `op`.
  void ReadOpDefinition();

 private:
  struct Param {
    Token name;
    Value value;
  };

  // The indices of frames, or zero where there is no such construct.
  struct Innermost {
    size_t loop = 0;
    size_t selection = 0;
    size_t breakable = 0;
  };

  // An open construct.
  struct Frame {
    Value opener;
    Value arm;
    Token label{};
    std::vector<Param> results{};
    std::vector<Value> falling{};  // jumps to the next case, which does not exist yet
    Innermost innermost{};
  };

  // control_parser.cpp
  void ReadStatement();
  void ReadOpener(Op op, const Token& label);
  void Open(Value opener, const Token& label, const std::vector<Param>& params, std::vector<Param> results);
  void ReadCase();
  void ReadClosingBrace();
  void CloseArm(uint32_t line);
  void EnterArm(Value marker, const std::vector<Param>& params);
  std::vector<Param> ReadParams(Value label);
  bool AtJump() const;
  Value ReadJump();
  size_t ReadJumpFrame(const Token& word);

  Value ReadOperation(Recipe recipe);
  Type ReadResultType(Op op);
  bool AtOperands() const;
  void ReadOperands(Recipe& recipe, std::vector<Value>& operands);
  uint32_t ReadOptions(Op op, Type result);
  uint32_t ReadOption(ImmediateKind kind);
  Swizzle ReadSwizzle(Type result);
  Value Add(const Recipe& recipe, uint32_t line);
  void ExpectEndOfStatement();

  Shader* shader_;
  Lexer* lexer_;
  Symbols* symbols_;
  OperandParser* operands_;
  std::vector<Frame> frames_;
  std::optional<uint32_t> address_;                      // that the current statement starts with
  std::unordered_map<std::string_view, size_t> labels_;  // of open constructs, to their frames
};

}  // namespace irpass::text
