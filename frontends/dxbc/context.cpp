#include "context.h"

#include <irpass/ir/limits.h>

namespace irpass::dxbc::frontend {
namespace {

// By ProgramType.
constexpr std::array kStages = {
    Stage::kFragment, Stage::kVertex, Stage::kGeometry, Stage::kTessellationControl, Stage::kTessellationEvaluation,
    Stage::kGLCompute};

constexpr int64_t kBaseBudget = 1 << 22;
constexpr int64_t kBudgetPerWord = 256;
constexpr int64_t kLargestBudget = int64_t{limits::kInlinedInstructions} * kInstructionWork;

}  // namespace

Context::Context(Shader& target, const DxbcReadOptions& read_options, Version program_version, size_t words)
    : shader(target),
      options(read_options),
      version(program_version),
      entry(shader.entry_points().emplace_back(EntryPoint{.stage = kStages[Raw(version.type)], .name = "main"})),
      b(shader),
      budget(std::min(kBaseBudget + (kBudgetPerWord * static_cast<int64_t>(words)), kLargestBudget)) {
  entry.variables.reserve(32);
  entry.function = b.OpenFunction(kVoid);
}

bool Context::Fail(std::string_view message) {
  return !error && Fail(Error{"byte " + std::to_string(offset) + ": " + std::string(message)});
}

bool Context::Fail(const Error& located) {
  if (!error) error = located;
  return false;
}

void Context::SetMode(ExecutionMode kind, std::array<uint32_t, 3> arguments) {
  std::erase_if(entry.modes, [kind](const Mode& mode) { return mode.kind == kind; });
  entry.modes.push_back({kind, arguments});
}

Value Context::Declare(Storage storage, Type type, std::string_view name, std::span<const Attribute> attributes,
                       Value initial) {
  const Value variable = b.Variable(storage, type, initial);
  if (!name.empty()) shader.SetName(variable, shader.AddText(name));
  if (!attributes.empty()) shader.SetAttributes(variable, shader.AddAttributes(attributes));
  entry.variables.push_back(variable);
  return variable;
}

}  // namespace irpass::dxbc::frontend
