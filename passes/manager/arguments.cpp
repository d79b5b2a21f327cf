#include "manager/arguments.h"

#include <irpass/ir/read_number.h>

#include "manager/suggest.h"

#include <irpass/ir/float_mode.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

namespace irpass {
namespace {

constexpr std::array<std::string_view, 2> kBools = {"false", "true"};

// Reads numbers that colons separate. Returns how many, or zero if there are too many or one is bad.
template <class Number>
size_t ParseNumbers(std::string_view text, std::span<Number> numbers) {
  for (size_t count = 0; count < numbers.size(); ++count) {
    const size_t colon = text.find(':');
    if (!ReadNumber(text.substr(0, colon), numbers[count])) break;
    if (colon == std::string_view::npos) return count + 1;
    text.remove_prefix(colon + 1);
  }
  return 0;
}

template <class Number>
bool ParseLanes(std::string_view text, std::span<Number> lanes) {
  const size_t count = ParseNumbers(text, lanes);
  if (count == 1) std::ranges::fill(lanes, lanes[0]);
  return count == 1 || count == lanes.size();
}

struct SourceForm {
  std::string_view prefix;
  Source::Kind kind;
  size_t numbers;
  const char* description;
};

constexpr auto kSourceForms = std::to_array<SourceForm>({
    {"spec:", Source::Kind::kSpecialization, 1, "spec:ID"},
    {"push:", Source::Kind::kPushConstant, 1, "push:OFFSET, with a multiple of 4 below 65536"},
    {"uniform:", Source::Kind::kUniform, 3, "uniform:SET:BINDING:OFFSET, with a multiple of 4 below 65536"},
});

std::optional<Source> ParseSource(const SourceForm& form, std::string_view text) {
  constexpr uint32_t kBlockSize = 65536;
  std::array<uint32_t, 3> numbers{};
  if (ParseNumbers(text.substr(form.prefix.size()), std::span(numbers).last(form.numbers)) != form.numbers) return {};
  const auto [set, binding, position] = numbers;
  if (form.kind != Source::Kind::kSpecialization && (position % 4 != 0 || position >= kBlockSize)) return {};
  return Source{form.kind, {set, binding}, position};
}

std::span<const std::string_view> ChoicesOf(const Parameter& parameter) {
  return parameter.type == ParameterType::kBool ? kBools : parameter.choices;
}

Status ParseChoice(std::string_view key, std::string_view value, PassArgument& argument) {
  const Parameter& parameter = *argument.parameter;
  const std::span<const std::string_view> choices = ChoicesOf(parameter);
  const auto found = std::ranges::find(choices, value);
  if (found == choices.end()) {
    return Error{"unknown value " + Quoted(value) + " for " + Quoted(key) + Suggest(value, choices)};
  }
  argument.integers[0] = found - choices.begin();
  return {};
}

Status ParseValue(std::string_view key, std::string_view value, PassArgument& argument) {
  const Parameter& parameter = *argument.parameter;
  const auto needs = [&](const std::string& what) {
    const size_t hint = std::min(what.find(';'), what.size());
    return Error{Quoted(key) + " needs " + what.substr(0, hint) + ", not " + Quoted(value) + what.substr(hint)};
  };
  if (parameter.type == ParameterType::kText) {
    argument.text = value;
    const Status status = parameter.check != nullptr ? parameter.check(value) : Status();
    return status ? status : needs(status.error().message);
  }
  for (const SourceForm& form : kSourceForms) {
    if (!value.starts_with(form.prefix)) continue;
    if (!parameter.dynamic) return needs("a literal");
    const std::optional<Source> source = ParseSource(form, value);
    argument.source = source.value_or(Source{});
    return source ? Status() : needs(form.description);
  }
  const std::string more =
      parameter.lanes > 1 ? ", or " + std::to_string(parameter.lanes) + " with colons between" : "";
  if (parameter.type == ParameterType::kInteger) {
    return ParseLanes(value, std::span(argument.integers).first(parameter.lanes)) ? Status()
                                                                                  : needs("a whole number" + more);
  }
  if (parameter.type == ParameterType::kFloat) {
    const DefaultFloatMode mode;
    const bool good = ParseLanes(value, std::span(argument.reals).first(parameter.lanes)) &&
                      std::ranges::all_of(argument.reals, [](double real) { return std::isfinite(real); });
    return good ? Status() : needs("a finite number" + more);
  }
  return ParseChoice(key, value, argument);
}

template <class Number>
std::string SpellNumbers(std::span<const Number> numbers) {
  std::string text;
  for (const Number number : numbers) {
    std::array<char, 32> digits{};
    text.append(text.empty() ? "" : ":")
        .append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  }
  return text;
}

std::string SpellValue(const PassArgument& argument) {
  const Parameter& parameter = *argument.parameter;
  const Source& source = argument.source;
  for (const SourceForm& form : kSourceForms) {
    const std::array numbers = {source.block.set, source.block.binding, source.position};
    if (form.kind == source.kind) return std::string(form.prefix) + SpellNumbers(std::span(numbers).last(form.numbers));
  }
  switch (parameter.type) {
    case ParameterType::kText:
      return argument.text;
    case ParameterType::kInteger:
      return SpellNumbers(std::span(argument.integers).first(parameter.lanes));
    case ParameterType::kFloat:
      return SpellNumbers(std::span(argument.reals).first(parameter.lanes));
    default:
      return std::string(ChoicesOf(parameter)[static_cast<size_t>(argument.integer())]);
  }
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
  const bool numbered = ReadNumber(key, argument.number);
  const auto parameter = std::ranges::find(pass.parameters, numbered ? Parameter::kNumbered : key, &Parameter::key);
  if (parameter == pass.parameters.end() || key == Parameter::kNumbered) return UnknownKey(pass, key);
  argument.parameter = &*parameter;

  if (value.empty()) {
    if (parameter->type != ParameterType::kBool) return Error{Quoted(key) + " needs a value, as in key=value"};
    value = "true";
  }
  if (const Status status = ParseValue(key, value, argument); !status) return status.error();
  return argument;
}

std::string SpellArgument(const PassArgument& argument) {
  const bool is_numbered = argument.key() == Parameter::kNumbered;
  return (is_numbered ? std::to_string(argument.number) : std::string(argument.key())) + "=" + SpellValue(argument);
}

Status AddDefaults(const Pass& pass, ArgumentList& arguments) {
  for (const Parameter& parameter : pass.parameters) {
    if (parameter.key == Parameter::kNumbered) continue;
    if (std::ranges::find(arguments, parameter.key, &PassArgument::key) != arguments.end()) continue;
    if (parameter.default_value.empty()) return Error{"the argument " + Quoted(parameter.key) + " must be given"};
    PassArgument& argument = arguments.emplace_back(PassArgument{.parameter = &parameter});
    if (Status status = ParseValue(parameter.key, parameter.default_value, argument); !status) return status;
  }
  return {};
}

}  // namespace irpass
