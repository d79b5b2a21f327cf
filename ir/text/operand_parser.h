// Reads the pieces that lines are made of: types, operands and attributes. After an error, what these return is void
// or none, and means nothing.
#pragma once

#include <irpass/ir/shader.h>

#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/lexer.h"
#include "text/symbols.h"
#include "text/syntax.h"

namespace irpass::text {

class OperandParser {
 public:
  OperandParser(Shader& shader, Lexer& lexer, Symbols& symbols)
      : shader_(&shader), lexer_(&lexer), symbols_(&symbols) {}

  Type ReadType();
  // What follows the words `struct` and `type`.
  void ReadStruct();
  void ReadTypeAlias();
  // Void, with an error, if a described type breaks a rule.
  Type Checked(Type type, uint32_t line);
  // Reports a struct that was pointed to, and never defined.
  void CheckAllDefined();

  // A constant that shows no type has the `implied` one.
  Value ReadOperand(Type implied = kVoid, Forward forward = Forward::kNo);
  AttributeList ReadAttributes(Forward forward);
  uint32_t ReadNumber();
  // The bits of the current word, which is then taken. Zero if it is not one of `words`.
  uint32_t TakeKeyword(Keywords words);
  Flags ReadFlags();

  template <class Enum>
  Enum ReadTerm(std::string_view what) {
    return static_cast<Enum>(ReadTerm(Terms<Enum>(), what));
  }

 private:
  struct NamedType {
    Type type;
    bool defined = false;
  };

  uint32_t ReadTerm(std::span<const Term> terms, std::string_view what);
  // Whether the parser may go one level deeper.
  bool Descend();

  // type_parser.cpp
  bool AtType() const;
  Type ReadDescribedType(TypeKind kind);
  void ReadTypeArguments(TypeInfo& info);
  void ReadArrayLength(TypeInfo& info);
  void ReadImageProperties(ImageInfo& image);
  Type ReadPointee(Storage storage);
  Member ReadMember();
  NamedType& NewTypeName(const Token& name);

  Value ReadConstant(Type type);
  Value ReadComposite(Type type);

  Shader* shader_;
  Lexer* lexer_;
  Symbols* symbols_;
  std::unordered_map<std::string_view, NamedType> types_;
  std::vector<Token> pointed_ahead_;
  uint32_t depth_ = 0;
};

}  // namespace irpass::text
