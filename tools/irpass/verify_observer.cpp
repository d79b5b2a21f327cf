#include "verify_observer.h"

#include "terminal.h"

#include <irpass/verify.h>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

namespace irpass::tool {
namespace {

class VerifyObserver final : public CompileObserver {
 public:
  VerifyObserver(const Job& job, std::atomic<bool>& unverified) : job_(&job), unverified_(&unverified) {}

  void BeforePass(const Pass& pass, const Shader& shader) override { verifier_.BeforePass(pass, shader); }

  // An error is one line, so the evidence goes before it.
  Status AfterPass(const Pass& pass, const Shader& shader, bool changed) override {
    const Status status = verifier_.AfterPass(pass, shader, changed);
    if (status) return {};
    const std::vector<std::string> lines = absl::StrSplit(status.error().message, '\n');
    for (const std::string& line : std::span(lines).subspan(1)) absl::StrAppend(&job_->err, Printable(line), "\n");
    return Error{lines[0]};
  }

  Status BeforeWrite(const Shader& /*shader*/) override {
    const Status verdict = verifier_.Verdict();
    job_->remarks.assign(1, verdict ? "verified" : "not verified");
    if (verdict) return {};
    *unverified_ = true;
    absl::StrAppend(&job_->err, "irpass: ", job_->input.Name(), ": not verified: ", Printable(verdict.error().message),
                    "\n");
    return {};
  }

 private:
  const Job* job_;
  std::atomic<bool>* unverified_;
  Verifier verifier_;
};

}  // namespace

std::unique_ptr<CompileObserver> MakeVerifyObserver(const Job& job, std::atomic<bool>& unverified) {
  return std::make_unique<VerifyObserver>(job, unverified);
}

}  // namespace irpass::tool
