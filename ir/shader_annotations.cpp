// A shader's names, attributes and addresses.
#include <irpass/ir/shader.h>

namespace irpass {

Text Shader::AddText(std::string_view text) {
  const Text added{static_cast<uint32_t>(text_.size()), static_cast<uint32_t>(text.size())};
  text_.insert(text_.end(), text.begin(), text.end());
  return added;
}

AttributeList Shader::AddAttributes(std::span<const Attribute> attributes) {
  const AttributeList added{static_cast<uint32_t>(attributes_.size()), static_cast<uint32_t>(attributes.size())};
  for (const Attribute& attribute : attributes) attributes_.push_back(attribute);
  return added;
}

std::optional<uint32_t> Shader::Find(AttributeList list, Decoration kind) const {
  for (const Attribute& attribute : View(list)) {
    if (attribute.kind == kind) return attribute.argument;
  }
  return std::nullopt;
}

AttributeList Shader::Without(AttributeList list, Decoration kind) {
  const auto offset = static_cast<uint32_t>(attributes_.size());
  for (uint32_t index = 0; index < list.size; ++index) {
    const Attribute attribute = attributes_[list.offset + index];
    if (attribute.kind != kind) attributes_.push_back(attribute);
  }
  return {offset, static_cast<uint32_t>(attributes_.size()) - offset};
}

AttributeList Shader::With(AttributeList list, Attribute attribute) {
  AttributeList result = Without(list, attribute.kind);
  attributes_.push_back(attribute);
  ++result.size;
  return result;
}

void Shader::SetName(Value value, Text name) {
  if (value.index() >= annotations_.size()) {
    if (name.empty()) return;
    annotations_.resize(value.index() + 1);
  }
  annotations_[value.index()].name = name;
}

void Shader::SetAttributes(Value value, AttributeList attributes) {
  if (value.index() >= annotations_.size()) {
    if (attributes.empty()) return;
    annotations_.resize(value.index() + 1);
  }
  annotations_[value.index()].attributes = attributes;
}

void Shader::StoreAddress(Value value, std::optional<uint32_t> address) {
  // The text form could not show them.
  const Op op = OpOf(value);
  if (IsGlobal(value) || op == Op::kParam || (Is(value, Traits::kStructural) && !Is(value, Traits::kOpens))) return;
  if (value.index() >= addresses_.size()) addresses_.resize(value.index() + 1);
  addresses_[value.index()] = address;
}

}  // namespace irpass
