#include <irpass/passes/registry.h>

#include <irpass/passes/builtin.h>

#include "manager/arguments.h"
#include "manager/suggest.h"

#include <algorithm>

namespace irpass {
namespace {

bool IsWord(std::string_view name) {
  return !name.empty() && name.find_first_of(kPipelineSeparators) == std::string_view::npos;
}

Status CheckDefinition(const Pass& pass) {
  if (!IsWord(pass.name)) return Error{"a pipeline cannot spell its name"};
  if (pass.run == nullptr) return Error{"it has no function to run"};
  for (const Parameter& parameter : pass.parameters) {
    if (!IsWord(parameter.key)) return Error{"a pipeline cannot spell its key " + Quoted(parameter.key)};
    if (parameter.lanes < 1 || parameter.lanes > kMaxLanes)
      return Error{Quoted(parameter.key) + " must have 1 to 4 lanes"};
    if (parameter.default_value.empty()) continue;
    const Result<PassArgument> argument = ParseArgument(pass, parameter.key, parameter.default_value);
    if (!argument) return Error{"bad default: " + argument.error().message};
  }
  return {};
}

}  // namespace

PassRegistry::PassRegistry() {
  passes_ = {
#define IRPASS_PASS(name) &passes::name,
#include <irpass/passes/builtin.def>
  };
}

Status PassRegistry::Add(const Pass& pass) {
  const bool taken = std::ranges::find(passes_, pass.name, &Pass::name) != passes_.end();
  const Status status = taken ? Error{"its name is taken"} : CheckDefinition(pass);
  if (!status) return Error{"cannot add the pass " + Quoted(pass.name) + ": " + status.error().message};
  passes_.push_back(&pass);
  return {};
}

Result<const Pass*> PassRegistry::Find(std::string_view name) const {
  const auto found = std::ranges::find(passes_, name, &Pass::name);
  if (found != passes_.end()) return *found;
  std::vector<std::string_view> names(passes_.size());
  std::ranges::transform(passes_, names.begin(), &Pass::name);
  return Error{"unknown pass " + Quoted(name) + Suggest(name, names)};
}

}  // namespace irpass
