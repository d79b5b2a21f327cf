#include "query.h"

#include <irpass/passes/pattern.h>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fnmatch.h>

#include <algorithm>

namespace irpass::tool {
namespace {

// Whether `test(name, attributes)` holds for a global variable, for the struct that it holds, or for a member of that.
template <class Test>
Query AnyPartOfVariable(Test test) {
  return [test](const Shader& shader, Value value) {
    if (shader.OpOf(value) != Op::kVariable || !shader.IsGlobal(value)) return false;
    if (test(shader, shader.NameOf(value), shader.AttributesOf(value))) return true;
    Type type = shader.PointeeOf(value);
    while (shader.KindOf(type) == TypeKind::kArray) type = shader.Describe(type).element;
    if (shader.KindOf(type) != TypeKind::kStruct) return false;
    return test(shader, shader.Describe(type).name, AttributeList()) ||
           std::ranges::any_of(shader.Members(type),
                               [&](const Member& it) { return test(shader, it.name, it.attributes); });
  };
}

std::optional<Descriptor> DescriptorOf(const Shader& shader, Value value) {
  const std::optional<uint32_t> binding =
      shader.IsGlobal(value) ? shader.Find(value, Decoration::kBinding) : std::nullopt;
  if (!binding) return std::nullopt;
  return Descriptor{shader.Find(value, Decoration::kDescriptorSet).value_or(0), *binding};
}

Query ByName(const std::string& glob) {
  return AnyPartOfVariable([glob](const Shader& shader, Text name, AttributeList) {
    return !name.empty() && fnmatch(glob.c_str(), std::string(shader.View(name)).c_str(), 0) == 0;
  });
}

Result<Query> ByBuiltIn(const std::string& name) {
  const Term* builtin = FindTerm(Terms<BuiltIn>(), name);
  if (builtin == nullptr) return Error{"there is no built-in '" + name + "'; they are spelled like frag_coord"};
  return AnyPartOfVariable([builtin](const Shader& shader, Text, AttributeList attributes) {
    return shader.Find(attributes, Decoration::kBuiltIn) == builtin->number;
  });
}

Result<Query> ByBinding(const std::string& text) {
  const std::pair<std::string, std::string> numbers = absl::StrSplit(text, absl::MaxSplits(':', 1));
  Descriptor wanted;
  if (!absl::SimpleAtoi(numbers.first, &wanted.set) || !absl::SimpleAtoi(numbers.second, &wanted.binding)) {
    return Error{"binding: takes SET:BINDING, not '" + text + "'"};
  }
  return Query([wanted](const Shader& shader, Value value) { return DescriptorOf(shader, value) == wanted; });
}

Result<Query> ByRegister(const std::string& text) {
  std::string name = absl::AsciiStrToLower(text);
  if (name.starts_with("cb")) name.erase(0, 1);
  if (name.ends_with("_space0")) name.erase(name.rfind('_'));
  const size_t digits = name.find_first_of("0123456789");
  if (digits == std::string::npos || !absl::ascii_isdigit(name.back()) || !FindRegisterClass(name.substr(0, digits))) {
    return Error{"register: takes one such as t3, b0 or u1_space2, not '" + text + "'"};
  }
  return Query([name](const Shader& shader, Value value) {
    const std::optional<Descriptor> descriptor = shader.info().dxbc ? DescriptorOf(shader, value) : std::nullopt;
    return descriptor && std::ranges::any_of(shader.info().dxbc->bindings, [&](const RegisterBinding& binding) {
             return binding.descriptor == descriptor && NameOf(binding.source) == name;
           });
  });
}

}  // namespace

Result<Query> ParseQuery(const std::string& text) {
  if (const size_t colon = text.find(':'); colon != std::string::npos) {
    const std::string kind = text.substr(0, colon);
    const std::string argument = text.substr(colon + 1);
    if (kind == "name") return ByName(argument);
    if (kind == "binding") return ByBinding(argument);
    if (kind == "register") return ByRegister(argument);
    if (kind == "builtin") return ByBuiltIn(argument);
    return Error{"'" + kind + ":' is not name:, binding:, register: or builtin:"};
  }
  const Result<Pattern> pattern = Pattern::Parse(text);
  if (!pattern) return pattern.error();
  return Query(
      [pattern = *pattern](const Shader& shader, Value value) { return pattern.Match(shader, value).has_value(); });
}

}  // namespace irpass::tool
