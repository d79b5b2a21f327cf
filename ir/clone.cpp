#include <irpass/ir/clone.h>

namespace irpass {

void Cloner::Clone(Value first, Value stop, Value before) {
  for (const Value value : shader_.Range(first, stop)) {
    const Op op = shader_.OpOf(value);
    copied_ += 1 + ((op == Op::kCase ? shader_.CaseValues(value).size() : shader_.OperandCount(value)) / 4);
    if (op == Op::kElse || op == Op::kCase || op == Op::kEnd) {
      before = shader_.Next(Lookup(value));
      continue;
    }
    operands_.clear();
    for (const Value operand : shader_.Operands(value)) operands_.push_back(Lookup(operand));
    const uint32_t immediate = op == Op::kJump ? Lookup(shader_.Target(value)).index() : shader_.ImmediateOf(value);
    const Recipe recipe{op, shader_.TypeOf(value), operands_, immediate, shader_.FlagsOf(value)};
    Value copy;
    if (Has(TraitsOf(op), Traits::kOpens)) {
      copy = CloneConstruct(value, recipe, before);
      before = shader_.Next(copy);
    } else {
      copy = shader_.Insert(before, recipe);
    }
    Map(value, copy);
    shader_.SetAddress(copy, shader_.AddressOf(value));
    if (const Text name = shader_.NameOf(value); !name.empty()) shader_.SetName(copy, name);
    if (const AttributeList list = shader_.AttributesOf(value); !list.empty()) shader_.SetAttributes(copy, list);
  }
}

// All markers are made at once, since jumps name them before they are reached.
Value Cloner::CloneConstruct(Value opener, const Recipe& recipe, Value before) {
  const Value copy = shader_.InsertConstruct(before, recipe);
  Value last = copy;
  for (Value marker = shader_.NextMarker(opener); marker != opener; marker = shader_.NextMarker(marker)) {
    if (shader_.OpOf(marker) == Op::kCase) {
      operands_.assign(shader_.CaseValues(marker).begin(), shader_.CaseValues(marker).end());
      shader_.InsertCase(last, operands_);
    }
    last = shader_.NextMarker(last);
    Map(marker, last);
  }
  return copy;
}

}  // namespace irpass
