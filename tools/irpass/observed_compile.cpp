#include "observed_compile.h"

#include <irpass/ir/validate.h>

namespace irpass::tool {
namespace {

class Audience final : public PassObserver {
 public:
  Audience(const CompileObservers& observers, StepTimes& times) : observers_(&observers), times_(&times) {}

  template <class Event>
  Status Tell(Event event) const {
    for (const std::unique_ptr<CompileObserver>& observer : *observers_) {
      if (Status status = event(*observer); !status) return status;
    }
    times_->Skip();
    return {};
  }

  void BeforePass(const Pass& pass, const Shader& shader) override {
    times_->Enter(pass.name);
    for (const std::unique_ptr<CompileObserver>& observer : *observers_) observer->BeforePass(pass, shader);
    times_->Skip();
  }

  Status AfterPass(const Pass& pass, const Shader& shader, bool changed) override {
    times_->Leave();
    return Tell([&](CompileObserver& observer) { return observer.AfterPass(pass, shader, changed); });
  }

 private:
  const CompileObservers* observers_;
  StepTimes* times_;
};

}  // namespace

Result<Bytes> CompileObserved(Compiler& compiler, Bytes input, CompileOptions options,
                              const CompileObservers& observers, StepTimes& times) {
  Audience audience(observers, times);
  options.run.observer = &audience;
  const Shader& shader = compiler.shader();

  times.Enter("(read)");
  Status status = compiler.Read(input, options.dxbc_input);
  times.Leave();
  if (status) status = audience.Tell([&](CompileObserver& observer) { return observer.AfterRead(shader); });
  if (const auto violation = status && options.run.validate_each ? Validate(shader) : std::nullopt) {
    return Error{"invalid IR after reading: " + violation->message};
  }
  if (status) status = compiler.Transform(options);
  times.LeaveAll();
  if (status) status = audience.Tell([&](CompileObserver& observer) { return observer.BeforeWrite(shader); });
  if (!status) return status.error();

  times.Enter("(write)");
  Result<Bytes> output = compiler.Write(options);
  times.Leave();
  if (output) status = audience.Tell([&](CompileObserver& observer) { return observer.AfterWrite(*output); });
  return status ? output : status.error();
}

}  // namespace irpass::tool
