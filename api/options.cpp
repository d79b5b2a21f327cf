#include <irpass/options.h>

#include <irpass/ir/read_number.h>

#include <algorithm>

namespace irpass {
namespace {

// An error goes on from the option's name.
using Setter = Status (*)(CompileOptions& options, std::string_view value);

Error Takes(std::string_view what, std::string_view value) {
  return {" takes " + std::string(what) + ", not '" + std::string(value) + "'"};
}

Status SetSwitch(bool& flag, std::string_view value) {
  if (value != "true" && value != "false") return Takes("true or false", value);
  flag = value == "true";
  return {};
}

template <class Item>
Status Append(std::vector<Item>& items, std::string_view value) {
  const Result<Item> item = Item::Parse(value);
  if (!item) return Error{": " + item.error().message};
  items.push_back(*item);
  return {};
}

Status SetFormat(CompileOptions& options, std::string_view value) {
  const auto index = static_cast<size_t>(std::ranges::find(kFormatNames, value) - kFormatNames.begin());
  if (index == kFormatNames.size()) return Takes("spirv, dxbc, ir or irb", value);
  options.output = static_cast<Format>(index);
  return {};
}

Status SetSpirvVersion(CompileOptions& options, std::string_view value) {
  if (value.size() != 3 || value < "1.0" || value > "1.6") return Takes("1.0 to 1.6", value);
  options.spirv.minor_version = value.back() - '0';
  return {};
}

Status SetShaderModel(CompileOptions& options, std::string_view value) {
  if (value != "4.0" && value != "4.1" && value != "5.0" && value != "5.1") return Takes("4.0, 4.1, 5.0 or 5.1", value);
  options.dxbc.model = {static_cast<uint32_t>(value.front() - '0'), static_cast<uint32_t>(value.back() - '0')};
  return {};
}

Status AddSpecialization(CompileOptions& options, std::string_view value) {
  const size_t equals = std::min(value.find('='), value.size());
  const std::string_view number = value.substr(std::min(equals + 1, value.size()));
  SpecializationValue given{.number = number == "true" ? 1.0 : 0.0};
  if (!ReadNumber(value.substr(0, equals), given.id) ||
      (number != "true" && number != "false" && !ReadNumber(number, given.number))) {
    return Takes("ID=VALUE, with a number, true or false", value);
  }
  options.dxbc.specialization.push_back(given);
  return {};
}

// The enumerations count from 1.
template <class Enum>
bool Choose(std::string_view word, std::initializer_list<std::string_view> names, std::optional<Enum>& choice) {
  const std::string_view* found = std::ranges::find(names, word);
  if (found != names.end()) choice = static_cast<Enum>(found - names.begin() + 1);
  return found != names.end();
}

Status SetTessellation(CompileOptions& options, std::string_view value) {
  TessellationOptions settings = options.dxbc.tessellation;
  while (!value.empty()) {
    const std::string_view word = value.substr(0, value.find(','));
    value.remove_prefix(std::min(word.size() + 1, value.size()));
    if (uint32_t count = 0; ReadNumber(word, count) && count >= 1 && count <= 32) {
      settings.input_control_points = count;
    } else if (!Choose(word, {"isoline", "triangle", "quad"}, settings.domain) &&
               !Choose(word, {"integer", "pow2", "fractional_odd", "fractional_even"}, settings.partitioning) &&
               !Choose(word, {"point", "line", "cw", "ccw"}, settings.output)) {
      return Error{": '" + std::string(word) +
                   "' is not isoline, triangle or quad; integer, pow2, fractional_odd or fractional_even; "
                   "point, line, cw or ccw; or a number of input control points from 1 to 32"};
    }
  }
  options.dxbc.tessellation = settings;
  return {};
}

Status SetHost(CompileOptions& options, std::string_view value) {
  const Result<Host> host = Host::Parse(value);
  if (!host) return Error{": " + host.error().message};
  options.host = *host;
  return {};
}

Status SetEntry(CompileOptions& options, std::string_view value) {
  options.dxbc.entry_point = value;
  return {};
}

struct NamedSetter {
  std::string_view name;
  Setter set;
};

using Options = CompileOptions;
using Word = std::string_view;

constexpr auto kSetters = std::to_array<NamedSetter>({
    {"to", SetFormat},
    {"host", SetHost},
    {"optimize", [](Options& o, Word value) { return SetSwitch(o.optimize, value); }},
    {"reflect", [](Options& o, Word value) { return SetSwitch(o.reflect, value); }},
    {"validate-each", [](Options& o, Word value) { return SetSwitch(o.run.validate_each, value); }},
    {"spirv-version", SetSpirvVersion},
    {"bind", [](Options& o, Word value) { return Append(o.dxbc_input.bindings, value); }},
    {"flush-denormals", [](Options& o, Word value) { return SetSwitch(o.dxbc_input.flush_denormals, value); }},
    {"shader-model", SetShaderModel},
    {"entry", SetEntry},
    {"register", [](Options& o, Word value) { return Append(o.dxbc.registers, value); }},
    {"specialize", AddSpecialization},
    {"tessellation", SetTessellation},
    {"zero-bases", [](Options& o, Word value) { return SetSwitch(o.dxbc.zero_bases, value); }},
    {"min-precision", [](Options& o, Word value) { return SetSwitch(o.dxbc.min_precision, value); }},
});

}  // namespace

Status CompileOptions::Set(std::string_view name, std::string_view value, const PassRegistry& registry) {
  if (name == "pipeline") {
    Result<Pipeline> parsed = Pipeline::Parse(value, registry);
    if (!parsed) return parsed.error();
    pipeline = std::move(*parsed);
    return {};
  }
  std::string known = "pipeline";
  for (const NamedSetter& setter : kSetters) {
    known.append(", ").append(setter.name);
    if (setter.name != name) continue;
    const Status status = setter.set(*this, value);
    return status ? status : Error{std::string(name) + status.error().message};
  }
  return Error{"unknown option '" + std::string(name) + "'; there are " + known};
}

}  // namespace irpass
