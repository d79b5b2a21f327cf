// Finds the pass that changes what a shader computes, by interpreting the shader before and after each.
//
//   Verifier verifier;
//   const PassResult result = RunPipeline(pipeline, shader, {.observer = &verifier});  // fails at a guilty pass
//   if (const Status status = verifier.Verdict(); result && !status) ...               // it could not tell
#pragma once

#include <irpass/interpreter/interpret.h>
#include <irpass/passes/run.h>

#include <memory>

namespace irpass {

struct VerifyOptions {
  uint64_t seed = 1;                      // the first that is tried
  uint32_t trials = 3;                    // sets of inputs for each entry point
  Inputs given{.step_limit = 3'000'000};  // the rest is seeded
  decltype(InterpretOptions::custom_op) custom_op{};
};

// Use a new one for each shader. It leaves out the passes that declare `changes_results`.
class Verifier final : public PassObserver {
 public:
  explicit Verifier(VerifyOptions options = {}) : options_(std::move(options)) {}

  void BeforePass(const Pass& pass, const Shader& shader) override;
  // An error gives the first difference, the inputs, and what the pass did to the IR.
  Status AfterPass(const Pass& pass, const Shader& shader, bool changed) override;

  // Succeeds only if some pass was checked, and every pass that should have been. Otherwise it says why not.
  Status Verdict() const;

 private:
  struct Snapshot;

  std::shared_ptr<const Snapshot> Survey(const Shader& shader, std::string text) const;
  Status Check(const Snapshot& before, const Shader& shader);

  VerifyOptions options_;
  std::shared_ptr<const Snapshot> latest_;
  // For each running pass, the shader as it found it. Null if it may change results.
  std::vector<std::shared_ptr<const Snapshot>> running_;
  bool checked_any_ = false;
  std::string obstacle_;
};

}  // namespace irpass
