#include <irpass/passes/run.h>

#include <irpass/ir/validate.h>

#include "manager/arguments.h"

#include <algorithm>

namespace irpass {
namespace {

using Arguments = std::span<const PassArgument>;

// What is known about one shader since it last changed.
class Runner {
 public:
  struct Analysis {
    const void* key = nullptr;
    std::shared_ptr<const void> result{};
  };

  Runner(Shader& shader, const RunOptions& options) : shader_(&shader), options_(options) {}

  Shader& shader() const { return *shader_; }
  std::span<const Analysis> analyses() const { return {analyses_.data(), analyses_.size()}; }

  PassResult Run(const Pass& pass, Arguments given = {});

  std::shared_ptr<const void>& AnalysisSlot(const void* key) {
    auto* found = std::ranges::find(analyses_, key, &Analysis::key);
    return found != analyses_.end() ? found->result : analyses_.emplace_back(Analysis{.key = key}).result;
  }

  void Forget() {
    finished_.clear();
    analyses_.clear();
  }

 private:
  // A pass that has run with its defaults.
  struct Finished {
    const Pass* pass;
    bool idle;
  };

  bool HasRun(const Pass& pass) const { return std::ranges::count(finished_, &pass, &Finished::pass) != 0; }
  bool WasIdle(const Pass& pass) const {
    return std::ranges::any_of(finished_, [&](Finished run) { return run.pass == &pass && run.idle; });
  }

  PassResult RunWithPrerequisites(const Pass& pass, Arguments given);
  Status Inspect(const Pass& pass, bool changed) const;

  Shader* shader_;
  RunOptions options_;
  llvm::SmallVector<Finished, 32> finished_;
  llvm::SmallVector<Analysis, 8> analyses_;
};

// One run of one pass.
class Invocation final : public PassContext {
 public:
  Invocation(Runner& runner, Arguments arguments) : runner_(&runner), arguments_(arguments) {}

  PassResult Invoke(const Pass& pass) {
    PassResult result = pass.run(*this);
    if (!result) return result;
    if (*result && may_edit_) runner_->Forget();
    return *result || others_changed_;
  }

  Shader& shader() override {
    may_edit_ = true;
    return runner_->shader();
  }
  const Shader& view() const override { return runner_->shader(); }
  Arguments arguments() const override { return arguments_; }

  PassResult Run(const Pass& pass) override {
    if (holds_analyses_) {
      for (const Runner::Analysis& analysis : runner_->analyses()) kept_alive_.push_back(analysis.result);
    }
    if (may_edit_) runner_->Forget();
    PassResult result = runner_->Run(pass);
    others_changed_ |= result && *result;
    return result;
  }

 private:
  std::shared_ptr<const void>& AnalysisSlot(const void* key) override {
    holds_analyses_ = true;
    return runner_->AnalysisSlot(key);
  }

  Runner* runner_;
  Arguments arguments_;
  bool may_edit_ = false;
  bool others_changed_ = false;
  bool holds_analyses_ = false;
  // The references that Get returned stay good until the pass ends, whatever it runs meanwhile.
  std::vector<std::shared_ptr<const void>> kept_alive_;
};

PassResult Runner::Run(const Pass& pass, Arguments given) {
  if (given.empty() && WasIdle(pass)) return false;
  PassResult result = RunWithPrerequisites(pass, given);
  if (!result) return Error{std::string(pass.name) + ": " + result.error().message};
  return result;
}

PassResult Runner::RunWithPrerequisites(const Pass& pass, Arguments given) {
  bool prepared = false;
  for (const Pass* prerequisite : pass.prerequisites) {
    if (HasRun(*prerequisite)) continue;
    PassResult result = Run(*prerequisite);
    if (!result) return result;
    prepared |= *result;
  }

  ArgumentList arguments(given.begin(), given.end());
  if (const Status status = AddDefaults(pass, arguments); !status) return status.error();
  if (options_.observer != nullptr) options_.observer->BeforePass(pass, *shader_);
  PassResult result = Invocation(*this, {arguments.data(), arguments.size()}).Invoke(pass);
  if (!result) return result;
  if (const Status status = Inspect(pass, *result); !status) return status.error();

  if (given.empty()) finished_.push_back({.pass = &pass, .idle = !*result});
  return prepared || *result;
}

Status Runner::Inspect(const Pass& pass, bool changed) const {
  if (options_.observer != nullptr) {
    if (Status status = options_.observer->AfterPass(pass, *shader_, changed); !status) return status;
  }
  if (!options_.validate_each) return {};
  const std::optional<Violation> violation = Validate(*shader_);
  return violation ? Error{"left invalid IR: " + violation->message} : Status();
}

}  // namespace

PassResult RunPipeline(const Pipeline& pipeline, Shader& shader, const RunOptions& options) {
  Runner runner(shader, options);
  bool changed = false;
  for (const Pipeline::Step& step : pipeline.steps()) {
    PassResult result = runner.Run(*step.pass, step.given);
    if (!result) return result;
    changed |= *result;
  }
  return changed;
}

PassResult RunPass(const Pass& pass, Shader& shader, const RunOptions& options) {
  return Runner(shader, options).Run(pass);
}

}  // namespace irpass
