// irpass [-O] [-p PIPELINE] INPUT... [-o OUTPUT]
#include "batch.h"
#include "commands.h"
#include "files.h"
#include "formats.h"
#include "outputs.h"
#include "step_times.h"

#include <irpass/compile.h>
#include <irpass/ir/text.h>
#include <irpass/ir/validate.h>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <cstdio>

namespace irpass::tool {
namespace {

Result<CompileOptions> OptionsOf(const CompileCommand& command) {
  std::vector<std::string> pipelines = command.pipelines;
  std::erase(pipelines, "");
  Result<Pipeline> pipeline = Pipeline::Parse(absl::StrJoin(pipelines, ","));
  if (!pipeline) return pipeline.error();
  CompileOptions options{.pipeline = std::move(*pipeline), .optimize = command.optimize};
  options.run.validate_each = command.validate_each;
  if (command.spirv_version) {
    const std::string& version = *command.spirv_version;
    if (version.size() != 3 || version < "1.0" || version > "1.6") {
      return Error{absl::StrCat("--spirv-version takes 1.0 to 1.6, not '", version, "'")};
    }
    options.spirv.minor_version = version.back() - '0';
  }
  Result<std::vector<BindingOverride>> bindings = ParseBindings(command.bindings);
  if (!bindings) return bindings.error();
  options.dxbc_input = {.bindings = std::move(*bindings), .flush_denormals = command.flush_denormals};
  Result<DxbcOptions> dxbc = command.dxbc.Parse();
  if (!dxbc) return dxbc.error();
  options.dxbc = std::move(*dxbc);
  return options;
}

// A comment in text IR, which no file name can break out of.
std::string Heading(const Input& input) { return absl::StrCat("; ", absl::Utf8SafeCEscape(input.path)); }

// One compile in steps, timed and printed as the flags ask.
class InstrumentedCompile final : public PassObserver {
 public:
  InstrumentedCompile(const CompileCommand& command, const Input& input, const Job& job, StepTimes& times)
      : command_(&command), input_(&input), job_(&job), times_(&times) {}

  Result<Bytes> Run(CompileOptions options) {
    options.run.observer = this;
    Compiler& compiler = job_->compiler;
    if (const Status status = Timed("(read)", [&] { return compiler.Read(job_->bytes, options.dxbc_input); });
        !status) {
      return status.error();
    }
    Show("reading", compiler.shader(), true);
    if (const auto violation = command_->validate_each ? Validate(compiler.shader()) : std::nullopt) {
      return Error{"invalid IR after reading: " + violation->message};
    }
    const Status status = compiler.Transform(options);
    times_->LeaveAll();
    if (!status) return status.error();
    return Timed("(write)", [&] { return compiler.Write(options); });
  }

  void BeforePass(const Pass& pass, const Shader& /*shader*/) override { times_->Enter(pass.name); }

  Status AfterPass(const Pass& pass, const Shader& shader, bool changed) override {
    times_->Leave();
    Show(pass.name, shader, changed);
    return {};
  }

 private:
  template <class Step>
  std::invoke_result_t<Step> Timed(std::string_view name, Step step) {
    times_->Enter(name);
    auto result = step();
    times_->Leave();
    return result;
  }

  void Show(std::string_view step, const Shader& shader, bool changed) const {
    if (!command_->print_after_all) return;
    absl::StrAppend(&job_->err, Heading(*input_), " after ", std::string(step),
                    changed ? absl::StrCat("\n", Print(shader), "\n") : ": no change\n");
  }

  const CompileCommand* command_;
  const Input* input_;
  const Job* job_;
  StepTimes* times_;
};

}  // namespace

ExitStatus CompileCommand::Run() const {
  const Result<CompileOptions> common_options = OptionsOf(*this);
  if (!common_options) return BadUsage(common_options.error());
  Inputs found = FindInputs(inputs, output.value_or(""));
  const Result<std::vector<Output>> outputs = PlanOutputs(*this, found);
  if (!outputs) return BadUsage(outputs.error());

  const size_t thread_count = ThreadCount(found, threads);
  std::vector<StepTimes> times(thread_count);
  const ExitStatus status = RunBatch(found, thread_count, [&](const Job& job) -> Status {
    const Input& input = found.shaders[job.index];
    const Output& destination = (*outputs)[job.index];
    CompileOptions options = *common_options;
    options.output = destination.format;

    Result<Bytes> result = Bytes();
    for (unsigned round = 0; round < repeat; ++round) {
      result = validate_each || print_after_all || time_passes
                   ? InstrumentedCompile(*this, input, job, times[job.thread]).Run(options)
                   : job.compiler.Compile(job.bytes, options);
      if (!result) return result.error();
    }
    if (options.output == Format::kDxbc) {
      for (const std::string& notice : job.compiler.dxbc_output().notices) {
        absl::StrAppend(&job.err, "irpass: ", absl::Utf8SafeCEscape(input.path), ": note: ", notice, "\n");
      }
    }
    if (destination.path != kStandardStream) return WriteFile(destination.path, *result);
    if (found.shaders.size() > 1) job.out = Heading(input) + "\n";
    job.out.append(reinterpret_cast<const char*>(result->data()), result->size());
    return {};
  });
  if (time_passes) {
    std::fflush(stdout);
    std::fputs(StepTimes::Report(times).c_str(), stderr);
  }
  return status;
}

}  // namespace irpass::tool
