// irpass reduce INPUT --test COMMAND
#include "commands.h"
#include "formats.h"
#include "reduce/reducer.h"
#include "reduce/test_runner.h"
#include "terminal.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>

namespace irpass::tool {
namespace {

using Seconds = std::chrono::duration<double>;

class ReduceCommand final : public Command {
 public:
  Syntax Declare() override {
    return {
        {{"INPUT", "", &input_, "A shader; - is standard input"},
         {.names = "--test",
          .value = "COMMAND",
          .target = &test_,
          .help = "A shell command that fails on it; {} is the file, or else that comes last",
          .required = true},
         {"-o,--output", "OUTPUT", &output_, "Write this file (default: NAME.reduced.EXT beside INPUT)"},
         {"--match", "TEXT", &match_, "Count a failure only if the command prints this"},
         {"--timeout", "SECONDS", &timeout_, "Stop a test after this long (default: 10 times the first, plus 2)"}},
        {{"irpass reduce bad.spv --test './replay --shader {}'", "Shrink a shader that crashes a program"},
         {"irpass reduce bad.spv --test '! irpass grep ddx {}' -o small.spv", "Keep only what a derivative needs"}}};
  }

  ExitStatus Run() const override {
    if (!(timeout_ >= 0)) return BadUsage({"--timeout takes a number of seconds"});
    std::vector<std::byte> bytes;
    Compiler compiler;
    Status status = ReadFile(input_, bytes);
    if (status) status = compiler.Read(bytes);
    if (status) {
      const std::string output = OutputFor(DetectFormat(bytes));
      if (std::error_code ignored; std::filesystem::equivalent(input_, output, ignored)) {
        return BadUsage({"the output would replace the input"});
      }
      if (std::error_code ignored; output.ends_with('/') || std::filesystem::is_directory(output, ignored)) {
        return BadUsage({"the output is one file, not a folder"});
      }
      if (FormatOfPath(output).value_or(DetectFormat(bytes)) != DetectFormat(bytes)) {
        return BadUsage({absl::StrCat("the shader keeps its format, so end the output's name in ",
                                      std::string(ExtensionOf(DetectFormat(bytes))))});
      }
      if (DetectFormat(bytes) != Format::kText && IsTerminal(output)) {
        return BadUsage({"a binary is not written to a terminal: use -o FILE"});
      }
      status = Reduce(bytes, compiler.shader(), output);
    }
    if (status) return ExitStatus::kSuccess;
    Write(stderr, Printable(absl::StrCat("irpass: ", input_, ": ", status.error().message)) + "\n");
    return ExitStatus::kShaderFailed;
  }

 private:
  std::string OutputFor(Format format) const {
    if (output_ || input_ == kStandardStream) return output_.value_or(input_);
    return std::string(StemOf(input_)).append(".reduced").append(ExtensionOf(format));
  }

  Status CheckFirst(const TestOutcome& first) const {
    if (InterruptDelay::IsSignalWaiting()) return Error{"interrupted"};
    if (first.status == 0) return Error{"the test succeeds on it, so there is no failure to keep"};
    const std::string said = first.output.substr(0, std::min<size_t>(first.output.find('\n'), 200));
    // The shell's statuses for what it cannot find or execute.
    if (first.status == 126 || first.status == 127) return Error{"the test cannot be run: " + said};
    if (first.output.find(match_) == std::string::npos)
      return Error{"the test does not print '" + match_ + "', but: " + said};
    return {};
  }

  Status Reduce(Bytes original, const Shader& shader, const std::string& output) const {
    const Format format = DetectFormat(original);
    const TestRunner runner(test_, ExtensionOf(format));
    const TestOutcome first = runner.Run(original, timeout_ > 0 ? Seconds(timeout_) : Seconds::max());
    if (Status status = CheckFirst(first); !status) return status;
    const Seconds limit = timeout_ > 0 ? Seconds(timeout_) : (10 * first.time) + Seconds(2);

    // A file always holds the smallest so far. A stream can be written only once, at the end.
    std::error_code ignored;
    const bool is_stream = output == kStandardStream || std::filesystem::is_other(output, ignored);
    std::vector<std::byte> smallest(original.begin(), original.end());
    const auto save = [&] { return is_stream ? Status() : WriteFile(output, smallest); };
    if (Status status = save(); !status) return status;

    size_t tests = 1;
    // The first candidate is the whole shader as we write it, which may be larger than the original.
    std::optional<size_t> size_to_beat;
    const bool interactive = IsInteractive(stderr);
    const auto progress = [&] {
      return absl::StrFormat("%sirpass: %d -> %d bytes, after %d tests", interactive ? "\r\x1B[K" : "", original.size(),
                             smallest.size(), tests);
    };
    Status status = Reducer(shader, format, [&](Bytes candidate) -> Result<bool> {
                      if (interactive) Write(stderr, progress());
                      const TestOutcome outcome = runner.Run(candidate, limit);
                      if (InterruptDelay::IsSignalWaiting()) return Error{"interrupted"};
                      ++tests;
                      if (outcome.status != first.status || outcome.output.find(match_) == std::string::npos)
                        return false;
                      const size_t bound = size_to_beat.value_or(original.size());
                      size_to_beat = std::min(size_to_beat.value_or(candidate.size()), candidate.size());
                      if (candidate.size() > bound) return true;
                      smallest.assign(candidate.begin(), candidate.end());
                      const Status saved = save();
                      return saved ? Result<bool>(true) : saved.error();
                    }).Run();
    if (const Status written = is_stream ? WriteFile(output, smallest) : Status(); !written) return written.error();
    Write(stderr, progress() + (is_stream ? "" : ", in " + Printable(output)) + "\n");
    return status;
  }

  std::string input_;
  std::string test_;
  std::optional<std::string> output_;
  std::string match_;
  double timeout_ = 0;
};

}  // namespace

std::unique_ptr<Command> MakeReduceCommand() { return std::make_unique<ReduceCommand>(); }

}  // namespace irpass::tool
