// The flags that shape DXBC output.
#include "compile_flags.h"

#include <irpass/backends/dxbc.h>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace irpass::tool {
namespace {

Result<SpecializationValue> ParseSpecialization(const std::string& text) {
  const std::pair<std::string, std::string> sides = absl::StrSplit(text, absl::MaxSplits('=', 1));
  SpecializationValue value;
  const bool is_truth = sides.second == "true" || sides.second == "false";
  if (is_truth) value.number = sides.second == "true" ? 1 : 0;
  if (absl::SimpleAtoi(sides.first, &value.id) && (is_truth || absl::SimpleAtod(sides.second, &value.number)))
    return value;
  return Error{absl::StrCat("--specialize takes ID=VALUE, with a number, true or false, not '", text, "'")};
}

// The enumerations count from 1.
template <class Enum>
bool Choose(const std::string& word, std::initializer_list<std::string_view> names, std::optional<Enum>& choice) {
  const std::string_view* found = std::ranges::find(names, word);
  if (found != names.end()) choice = static_cast<Enum>(found - names.begin() + 1);
  return found != names.end();
}

Status ParseTessellation(const std::string& text, TessellationOptions& options) {
  for (const std::string& word : std::vector<std::string>(absl::StrSplit(text, ',', absl::SkipEmpty()))) {
    if (uint32_t count = 0; absl::SimpleAtoi(word, &count) && count >= 1 && count <= 32) {
      options.input_control_points = count;
    } else if (!Choose(word, {"isoline", "triangle", "quad"}, options.domain) &&
               !Choose(word, {"integer", "pow2", "fractional_odd", "fractional_even"}, options.partitioning) &&
               !Choose(word, {"point", "line", "cw", "ccw"}, options.output)) {
      return Error{absl::StrCat("--tessellation: '", word,
                                "' is not isoline, triangle or quad; integer, pow2, fractional_odd or fractional_even; "
                                "point, line, cw or ccw; or a number of input control points from 1 to 32")};
    }
  }
  return {};
}

}  // namespace

void DxbcFlags::Declare(std::vector<Flag>& flags) {
  const size_t first = flags.size();
  flags.insert(
      flags.end(),
      {{"--shader-model",
        "N.N",
        &model,
        "4.0, 4.1, 5.0 or 5.1 (default: 5.0, or 5.1 if needed)",
        {"4.0", "4.1", "5.0", "5.1"}},
       {"--entry", "NAME", &entry_point, "The entry point, if there are several"},
       {"--register", "SET:BINDING=REG", &registers, "Place a resource: 0:7=t3, 1:0=u0,space2, push=b1, host=b2"},
       {"--specialize", "ID=VALUE", &specialization, "Set a specialization constant: 3=-1, 4=0.5, 5=true"},
       {"--tessellation", "SETTINGS", &tessellation, "What the shader leaves open, such as quad,fractional_odd,cw,16"},
       {"--zero-bases", "", &zero_bases, "Promise that draws start at vertex and instance 0"},
       {"--min-precision", "", &min_precision, "Write relaxed floats as min16float"}});
  Group(flags, first, "DXBC output");
}

Result<DxbcOptions> DxbcFlags::Parse() const {
  DxbcOptions options{.entry_point = entry_point, .zero_bases = zero_bases, .min_precision = min_precision};
  if (model) {
    if (*model != "4.0" && *model != "4.1" && *model != "5.0" && *model != "5.1") {
      return Error{absl::StrCat("--shader-model takes 4.0, 4.1, 5.0 or 5.1, not '", *model, "'")};
    }
    options.model = {static_cast<uint32_t>(model->front() - '0'), static_cast<uint32_t>(model->back() - '0')};
  }
  for (const std::string& text : registers) {
    const Result<RegisterAssignment> assignment = RegisterAssignment::Parse(text);
    if (!assignment) return Error{"--register: " + assignment.error().message};
    options.registers.push_back(*assignment);
  }
  for (const std::string& text : specialization) {
    const Result<SpecializationValue> value = ParseSpecialization(text);
    if (!value) return value.error();
    options.specialization.push_back(*value);
  }
  if (const Status status = ParseTessellation(tessellation, options.tessellation); !status) return status.error();
  return options;
}

}  // namespace irpass::tool
