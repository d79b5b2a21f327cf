// Spells the pieces that lines are made of: types, operands and attributes.
#pragma once

#include <irpass/ir/shader.h>

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "text/names.h"
#include "text/syntax.h"

namespace irpass::text {

// The words for the bits of a mask, each after the separator.
std::string SpellMask(Keywords words, uint32_t bits, std::string_view separator);

class OperandPrinter {
 public:
  // Structs, and types and constants that are too long to repeat, are declared in `declarations` when they are first
  // spelled. Without that, as in a message, the long ones are cut short.
  OperandPrinter(const Shader& shader, std::string* declarations, Numbering numbering = Numbering::kInOrder);

  const Names& names();
  std::string SpellType(Type type);
  // A constant shows its type unless it is `implied`.
  std::string SpellOperand(Value value, Type implied = kVoid);
  // Each after a space.
  std::string SpellAttributes(AttributeList attributes);
  // Declares the structs that have so far only been pointed to.
  void DeclarePostponed();

 private:
  struct TypeState {
    std::string spelling;
    bool declared = false;
  };

  TypeState& StateOf(Type type) { return types_[type.index() - Type::kFirstDescribed]; }
  const std::string& StructName(Type type);
  void DeclareStruct(Type type);
  std::string SpellPointee(const TypeInfo& pointer);
  std::string SpellTypeArguments(Type type);
  std::string SpellComposite(Value value, Type implied);
  std::string Prefix(Type type, Type implied);

  const Shader* shader_;
  std::string* declarations_;
  Numbering numbering_;
  std::optional<Names> names_;
  Namespace type_names_{"$"};
  Namespace constant_names_{"#"};
  std::vector<TypeState> types_;
  std::vector<Type> postponed_;
  std::unordered_map<uint32_t, std::string> composites_;
};

}  // namespace irpass::text
