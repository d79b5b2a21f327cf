#include "manager/arguments.h"

#include "manager/suggest.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

namespace irpass {
namespace {

constexpr std::array<std::string_view, 2> kBools = {"false", "true"};

template <class Number>
bool ParseNumber(std::string_view text, Number& number) {
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, number);
  return result.ec == std::errc{} && result.ptr == end;
}

Status ParseValue(const Parameter& parameter, std::string_view key, std::string_view value, PassArgument& argument) {
  const auto needs = [&](const char* what) { return Error{Quoted(key) + " needs " + what + ", not " + Quoted(value)}; };
  if (parameter.type == ParameterType::kInteger) {
    return ParseNumber(value, argument.integer) ? Status() : needs("a whole number");
  }
  if (parameter.type == ParameterType::kFloat) {
    return ParseNumber(value, argument.real) && std::isfinite(argument.real) ? Status() : needs("a finite number");
  }
  const std::span<const std::string_view> choices = parameter.type == ParameterType::kBool ? kBools : parameter.choices;
  const auto found = std::ranges::find(choices, value);
  if (found == choices.end()) {
    return Error{"unknown value " + Quoted(value) + " for " + Quoted(key) + Suggest(value, choices)};
  }
  argument.integer = found - choices.begin();
  return {};
}

Error UnknownKey(const Pass& pass, std::string_view key) {
  std::vector<std::string_view> keys;
  for (const Parameter& parameter : pass.parameters) {
    keys.push_back(parameter.key == Parameter::kNumbered ? "any number below 2^32" : parameter.key);
  }
  return {"unknown argument " + Quoted(key) + Suggest(key, keys)};
}

}  // namespace

Result<PassArgument> ParseArgument(const Pass& pass, std::string_view key, std::string_view value) {
  PassArgument argument;
  const bool numbered = ParseNumber(key, argument.number);
  const auto parameter = std::ranges::find(pass.parameters, numbered ? Parameter::kNumbered : key, &Parameter::key);
  if (parameter == pass.parameters.end() || key == Parameter::kNumbered) return UnknownKey(pass, key);
  argument.key = parameter->key;

  if (value.empty()) {
    if (parameter->type != ParameterType::kBool) return Error{Quoted(key) + " needs a value, as in key=value"};
    value = "true";
  }
  if (const Status status = ParseValue(*parameter, key, value, argument); !status) return status.error();
  return argument;
}

Status AddDefaults(const Pass& pass, ArgumentList& arguments) {
  for (const Parameter& parameter : pass.parameters) {
    if (parameter.key == Parameter::kNumbered) continue;
    if (std::ranges::find(arguments, parameter.key, &PassArgument::key) != arguments.end()) continue;
    if (parameter.default_value.empty()) return Error{"the argument " + Quoted(parameter.key) + " must be given"};
    PassArgument& argument = arguments.emplace_back(PassArgument{.key = parameter.key});
    if (Status status = ParseValue(parameter, parameter.key, parameter.default_value, argument); !status) return status;
  }
  return {};
}

}  // namespace irpass
