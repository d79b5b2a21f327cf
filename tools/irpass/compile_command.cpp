// irpass [-O] [-p PIPELINE] INPUT... [-o OUTPUT]
#include "batch.h"
#include "compile_flags.h"
#include "formats.h"
#include "observed_compile.h"
#include "outputs.h"
#include "plugins.h"
#include "print_observer.h"
#include "statistics/recorder.h"
#include "terminal.h"
#include "verify_observer.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace irpass::tool {
namespace {

class CompileCommand final : public Command {
 public:
  Syntax Declare() override {
    std::vector<Flag> flags = {
        inputs_.Inputs(),
        {"-o,--output", "OUTPUT", &output_, "Write this file or folder (default: print)"},
        {"--to",
         "FORMAT",
         &to_,
         "Write spirv, dxbc, ir or irb (default: by OUTPUT's extension)",
         {kFormatNames.begin(), kFormatNames.end()}},
        {"--spirv-version", "1.N", &spirv_version_, "Write SPIR-V 1.0 to 1.6 (default: as the input)"},
        inputs_.Jobs()};
    passes_.Declare(flags);
    const size_t inspection = flags.size();
    record_.Declare(flags);
    print_.Declare(flags);
    flags.insert(
        flags.end(),
        {{"--validate-each", "", &validate_each_, "Validate the IR after reading and after each pass"},
         {"--verify", "", &verify_, "Interpret before and after each pass, and name one that changes a result"},
         {"--time-passes", "", &time_passes_, "Report the time of each step"},
         {"--repeat", "N", Flag::Count{&repeat_}, "Do each compile N times, for profiling"}});
    Group(flags, inspection, "Inspection");
    dxbc_.Declare(flags);
    return {std::move(flags),
            {{"irpass -O shader.spv", "Print the optimized IR"},
             {"irpass -O -p force-precise in.spv -o out.spv", "Lower, then optimize"},
             {"irpass -O dump/ -o optimized/", "Translate a whole tree"},
             {"irpass -O dump/ --stats after.csv --report report.html --trace '3f2a*'",
              "Measure a tree, and write no shaders"},
             {"irpass -O --print-changed shader.spv -o out.spv", "See what each pass does"}}};
  }

  ExitStatus Run() const override {
    const Result<CompileOptions> options = Options();
    if (!options) return BadUsage(options.error());
    const Inputs inputs(inputs_.paths, output_.value_or(""));
    const Result<OutputPlan> plan = Plan(inputs, to_ ? std::optional(options->output) : std::nullopt);
    if (!plan) return BadUsage(plan.error());

    std::vector<StepTimes> times(ThreadCount(inputs, inputs_.threads));
    Recorder recorder(record_, inputs);
    const auto work = [&](const Job& job) -> Status {
      const Result<Output> destination = plan->For(job.input, job.bytes);
      if (!destination) return destination.error();
      const Result<Bytes> result = Compile(job, *options, destination->format, recorder, times[job.thread]);
      if (!result) return result.error();
      if (destination->path.empty()) return {};
      if (destination->path != kStandardStream) return WriteFile(destination->path, *result);
      if (inputs.size() > 1) job.out = absl::StrCat("; ", job.input.Name(), "\n");
      job.out += AsText(*result);
      return {};
    };
    const ExitStatus status = Batch{inputs_.threads, work, std::bind_front(&Recorder::Add, &recorder)}.Run(inputs);
    if (time_passes_) Write(stderr, StepTimes::Report(times));
    if (const Status written = recorder.Write(Title()); !written) {
      Write(stderr, "irpass: " + Printable(written.error().message) + "\n");
      return ExitStatus::kShaderFailed;
    }
    return status == ExitStatus::kSuccess && unverified_ ? ExitStatus::kNotVerified : status;
  }

 private:
  std::string Title() const {
    std::string title = passes_.optimize ? "irpass -O" : "irpass";
    for (const std::string& pipeline : passes_.pipelines) title += " -p " + pipeline;
    if (passes_.host) title += " --host " + *passes_.host;
    return absl::StrCat(title, to_ ? " --to " + *to_ : "", " ", absl::StrJoin(inputs_.paths, " "));
  }

  Result<CompileOptions> Options() const {
    Result<CompileOptions> options = passes_.Parse();
    if (!options) return options;
    if (const Status status = print_.Check(*LoadPlugins(passes_.plugins)); !status) return status.error();
    if (const Status status = record_.Check(); !status) return status.error();
    options->run.validate_each = validate_each_;
    if (const Status status = SetFromFlag(*options, "to", to_); !status) return status.error();
    if (const Status status = SetFromFlag(*options, "spirv-version", spirv_version_); !status) return status.error();
    if (const Status status = dxbc_.AddTo(*options); !status) return status.error();
    return options;
  }

  Result<OutputPlan> Plan(const Inputs& inputs, std::optional<Format> format) const {
    if (!output_ && record_.IsWanted()) return OutputPlan::Discarding(format);
    return OutputPlan::Make(inputs, output_.value_or(std::string(kStandardStream)), format);
  }

  // Those that the flags ask for, new for each compile.
  CompileObservers ObserversFor(const Job& job, const Recorder& recorder, const StepTimes& times) const {
    CompileObservers observers;
    print_.Observe(job.input.Name(), job.err, observers);
    if (verify_) observers.push_back(MakeVerifyObserver(job, unverified_));
    recorder.Observe(job, times, observers);
    return observers;
  }

  Result<Bytes> Compile(const Job& job, CompileOptions options, Format format, const Recorder& recorder,
                        StepTimes& times) const {
    options.output = format;
    Result<Bytes> result = Bytes();
    for (unsigned round = 0; result && round < repeat_; ++round) {
      const CompileObservers observers = ObserversFor(job, recorder, times);
      result = observers.empty() && !validate_each_ && !time_passes_
                   ? job.compiler.Compile(job.bytes, options)
                   : CompileObserved(job.compiler, job.bytes, options, observers, times);
    }
    if (!result || format != Format::kDxbc) return result;
    for (const std::string& notice : job.compiler.dxbc_output().notices) {
      absl::StrAppend(&job.err, "irpass: ", job.input.Name(), ": note: ", Printable(notice), "\n");
    }
    return result;
  }

  InputFlags inputs_;
  std::optional<std::string> output_;
  std::optional<std::string> to_;
  std::optional<std::string> spirv_version_;
  PassFlags passes_;
  DxbcFlags dxbc_;
  PrintFlags print_;
  RecordFlags record_;
  unsigned repeat_ = 1;
  bool validate_each_ = false;
  bool time_passes_ = false;
  bool verify_ = false;
  mutable std::atomic<bool> unverified_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCompileCommand() { return std::make_unique<CompileCommand>(); }

}  // namespace irpass::tool
