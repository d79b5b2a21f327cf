// irpass run [--set STATEMENT] [--inputs FILE] INPUT...
#include "batch.h"
#include "compile_flags.h"

#include <irpass/interpreter/inputs_text.h>
#include <irpass/interpreter/interpret.h>

#include <absl/strings/str_cat.h>

namespace irpass::tool {
namespace {

class RunCommand final : public Command {
 public:
  Syntax Declare() override {
    std::vector<Flag> flags = {
        inputs_.Inputs(),
        {"--inputs", "FILE", &file_, "Read inputs from this file; the rest are seeded"},
        {"--set", "STATEMENT", &statements_, "Give one line of such a file"},
        {"--seed", "N", &seed_, "Seed the inputs that are not given (default: 1)"},
        {"--values",
         "KIND",
         &values_,
         "Seed tame, tiny, wide or edges values (default: tame)",
         {kSeedValueNames.begin(), kSeedValueNames.end()}},
        {"--entry", "NAME", &entry_, "The entry point (default: the first)"},
        {"--print-inputs", "", &print_inputs_, "Print the inputs, as --inputs reads them, and run nothing"},
        inputs_.Jobs()};
    passes_.Declare(flags);
    return {std::move(flags),
            {{"irpass run shader.spv", "Run on seeded inputs"},
             {"irpass run --set 'buffer 0:1 = 1 2 3.5' shader.spv", "Give a buffer's words"},
             {"irpass run --print-inputs shader.spv > in.txt", "Start a file of inputs"}}};
  }

  ExitStatus Run() const override {
    const Result<CompileOptions> options = passes_.Parse();
    if (!options) return BadUsage(options.error());
    const Result<irpass::Inputs> given = GivenInputs();
    if (!given) return BadUsage(given.error());
    const auto values = std::ranges::find(kSeedValueNames, values_);
    if (values == kSeedValueNames.end())
      return BadUsage({absl::StrCat("--values takes tame, tiny, wide or edges, not '", values_, "'")});
    const Seed seed{seed_, static_cast<SeedValues>(values - kSeedValueNames.begin())};

    const Inputs files(inputs_.paths);
    const auto work = [&](const Job& job) -> Status {
      if (Status status = job.compiler.Read(job.bytes, options->dxbc_input); !status) return status;
      if (Status status = job.compiler.Transform(*options); !status) return status;
      const Result<std::string> text = RunShader(job.compiler.shader(), seed, *given);
      if (!text) return text.error();
      if (files.size() > 1) job.out = absl::StrCat("; ", job.input.Name(), "\n");
      job.out += *text;
      return {};
    };
    return Batch{inputs_.threads, work}.Run(files);
  }

 private:
  Result<irpass::Inputs> GivenInputs() const {
    irpass::Inputs given;
    if (file_) {
      std::vector<std::byte> bytes;
      Status status = ReadFile(*file_, bytes);
      if (status) status = Parse(AsText(bytes), given);
      if (!status) return Error{absl::StrCat(*file_, ": ", status.error().message)};
    }
    for (const std::string& statement : statements_) {
      if (const Status status = Parse(statement, given); !status)
        return Error{absl::StrCat("--set '", statement, "': ", status.error().message)};
    }
    return given;
  }

  Result<std::string> RunShader(const Shader& shader, Seed seed, const irpass::Inputs& given) const {
    const std::vector<EntryPoint>& entries = shader.entry_points();
    const auto found = entry_ ? std::ranges::find(entries, *entry_, &EntryPoint::name) : entries.begin();
    if (found == entries.end()) return Error{"it has no entry point" + (entry_ ? " named '" + *entry_ + "'" : "")};
    const auto entry = static_cast<size_t>(found - entries.begin());
    const irpass::Inputs inputs = SeedInputs(shader, entry, seed, given);
    if (print_inputs_) return Print(inputs);
    const Result<Outputs> outputs = Interpret(shader, inputs, {.entry = entry});
    if (!outputs) return outputs.error();
    return Print(*outputs);
  }

  InputFlags inputs_;
  PassFlags passes_;
  std::optional<std::string> file_;
  std::vector<std::string> statements_;
  uint64_t seed_ = 1;
  std::string values_ = "tame";
  std::optional<std::string> entry_;
  bool print_inputs_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRunCommand() { return std::make_unique<RunCommand>(); }

}  // namespace irpass::tool
