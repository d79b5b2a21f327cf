#include <irpass/verify.h>

#include <irpass/interpreter/inputs_text.h>
#include <irpass/ir/diff.h>
#include <irpass/ir/validate.h>

namespace irpass {
namespace {

struct Trial {
  size_t entry = 0;
  Seed seed{};
  Inputs inputs{};
  Execution execution{};
};

bool CanWriteMemory(const Shader& shader) {
  for (const Value value : shader.Code()) {
    const Op op = shader.OpOf(value);
    if (op == Op::kImageWrite) return true;
    if (op != Op::kStore && !shader.Is(value, Traits::kIsAtomic)) continue;
    const Storage storage = shader.StorageOf(shader.Operand(value, 0));
    if (storage != Storage::kFunction && storage != Storage::kPrivate && storage != Storage::kWorkgroup) return true;
  }
  return false;
}

// Seeds differ in whether loops end and indices fit, so it tries more than it needs.
Status FindTrials(const Shader& shader, size_t entry, const VerifyOptions& options, std::vector<Trial>& trials) {
  using enum SeedValues;
  constexpr std::array kValues = {kTame, kEdges, kTame, kTiny, kWide};
  constexpr uint32_t kMaxTimeouts = 4;
  uint32_t telling = 0;
  uint32_t timeouts = 0;
  std::optional<Trial> idle;
  std::string obstacle;
  for (uint32_t attempt = 0; attempt < 5 * options.trials && telling < options.trials && timeouts < kMaxTimeouts;
       ++attempt) {
    Trial trial{entry, {options.seed + attempt, timeouts > 1 ? kTiny : kValues[attempt % kValues.size()]}};
    trial.inputs = SeedInputs(shader, entry, trial.seed, options.given);
    trial.execution = Execute(shader, trial.inputs, {.entry = entry, .custom_op = options.custom_op});
    const Execution& run = trial.execution;
    if (run.ending == Ending::kCannotRun) return Error{run.reason};
    timeouts += run.ending == Ending::kStepLimit ? 1 : 0;
    if (run.ending != Ending::kFinished) {
      obstacle = run.reason;
    } else if (run.defined_results != 0) {
      ++telling;
      trials.push_back(std::move(trial));
    } else if (run.undefined_results != 0) {
      obstacle = "all of its results are undefined";
    } else if (!idle) {
      idle = std::move(trial);
    }
  }
  // A run without results counts only if no other is to be had.
  if (obstacle.empty() && CanWriteMemory(shader)) obstacle = "it wrote no result";
  if (telling == 0 && !obstacle.empty()) return Error{"on the seeds tried, " + obstacle};
  if (idle) trials.push_back(std::move(*idle));
  return {};
}

std::string DescribeInputs(const Shader& shader, const Trial& trial) {
  constexpr size_t kWordsShown = 16;
  std::string text = "inputs, as from `irpass run --seed " + std::to_string(trial.seed.seed) + " --values " +
                     std::string(kSeedValueNames[Raw(trial.seed.values)]);
  if (shader.entry_points().size() > 1) text += " --entry " + shader.entry_points()[trial.entry].name;
  return text + "`:\n" + Print(trial.inputs, kWordsShown);
}

}  // namespace

struct Verifier::Snapshot {
  std::string text{};
  std::vector<Trial> trials{};
  std::string obstacle{};  // why an entry point has no trials
};

std::shared_ptr<const Verifier::Snapshot> Verifier::Survey(const Shader& shader, std::string text) const {
  Snapshot snapshot{std::move(text)};
  if (shader.entry_points().empty()) snapshot.obstacle = "it has no entry point";
  if (const std::optional<Violation> violation = Validate(shader))
    snapshot.obstacle = "its IR is invalid: " + violation->message;
  for (size_t entry = 0; snapshot.obstacle.empty() && entry < shader.entry_points().size(); ++entry) {
    if (const Status status = FindTrials(shader, entry, options_, snapshot.trials); !status)
      snapshot.obstacle = status.error().message;
  }
  return std::make_shared<const Snapshot>(std::move(snapshot));
}

void Verifier::BeforePass(const Pass& pass, const Shader& shader) {
  if (pass.changes_results) {
    // So do the passes that run it.
    running_.assign(running_.size() + 1, nullptr);
    return;
  }
  std::string text = PrintStable(shader);
  if (!latest_ || latest_->text != text) latest_ = Survey(shader, std::move(text));
  running_.push_back(latest_);
}

// It goes by the text, since a faulty pass may also be wrong about whether it changed anything.
Status Verifier::AfterPass(const Pass& /*pass*/, const Shader& shader, bool /*changed*/) {
  const std::shared_ptr<const Snapshot> before = std::move(running_.back());
  running_.pop_back();
  if (!before) return {};
  checked_any_ = true;
  if (obstacle_.empty()) obstacle_ = before->obstacle;
  return Check(*before, shader);
}

Status Verifier::Check(const Snapshot& before, const Shader& shader) {
  Snapshot after{.text = PrintStable(shader), .obstacle = before.obstacle};
  if (after.text == before.text) return {};
  if (const std::optional<Violation> violation = Validate(shader))
    return Error{"left invalid IR: " + violation->message};
  for (const Trial& trial : before.trials) {
    Trial& again = after.trials.emplace_back(Trial{trial.entry, trial.seed, trial.inputs});
    again.inputs.step_limit = std::max(trial.inputs.step_limit, 8 * trial.execution.steps);
    again.execution = Execute(shader, again.inputs, {.entry = trial.entry, .custom_op = options_.custom_op});
    const Execution& run = again.execution;
    if (run.ending == Ending::kCannotRun) {
      if (obstacle_.empty()) obstacle_ = run.reason;
      return {};
    }
    const std::optional<std::string> difference = run.ending == Ending::kFinished
                                                      ? Compare(trial.execution.outputs, run.outputs)
                                                      : "the shader finished, and now " + run.reason;
    if (!difference) continue;
    std::string report = "changed a result: " + *difference + "\n" + DescribeInputs(shader, trial) +
                         "what the pass did:\n" + Render(Diff(before.text, after.text));
    report.pop_back();
    return Error{std::move(report)};
  }
  latest_ = std::make_shared<const Snapshot>(std::move(after));
  return {};
}

Status Verifier::Verdict() const {
  if (!obstacle_.empty()) return Error{"it could not be run: " + obstacle_};
  return checked_any_ ? Status() : Error{"no pass ran that should keep results"};
}

}  // namespace irpass
