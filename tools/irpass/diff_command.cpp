// irpass diff A B
#include "commands.h"
#include "compile_flags.h"
#include "files.h"
#include "terminal.h"

#include <irpass/ir/diff.h>

namespace irpass::tool {
namespace {

Result<Shader> ShaderAt(const std::string& path, const CompileOptions& options) {
  std::vector<std::byte> bytes;
  Compiler compiler;
  Status status = ReadFile(path, bytes);
  if (status) status = compiler.Read(bytes, options.dxbc_input);
  if (status) status = compiler.Transform(options);
  if (!status) return Error{path + ": " + status.error().message};
  return compiler.shader();
}

class DiffCommand final : public Command {
 public:
  Syntax Declare() override {
    Syntax syntax{
        {{"A", "", &first_, "A shader in any format"},
         {"B", "", &second_, "Another"},
         {"-U,--context", "N", Flag::Count{&context_, 0}, "Show N lines around each change (default: 3)"}},
        {{"irpass diff good.spv bad.spv", "Compare two shaders"},
         {"irpass diff -O -p strip-debug old.dxbc new.spv", "Optimize both first, and leave out their names"}}};
    passes_.Declare(syntax.flags);
    return syntax;
  }

  // The exit statuses are those of diff(1).
  ExitStatus Run() const override {
    if (first_ == kStandardStream && second_ == kStandardStream)
      return BadUsage({"only one file can be standard input"});
    const Result<CompileOptions> options = passes_.Parse();
    if (!options) return BadUsage(options.error());
    Result<Shader> before = ShaderAt(first_, *options);
    if (!before) return BadUsage(before.error());
    Result<Shader> after = ShaderAt(second_, *options);
    if (!after) return BadUsage(after.error());

    // What only one format records is no difference from a shader in another.
    if (before->info().dxbc.has_value() != after->info().dxbc.has_value()) {
      for (ModuleInfo* info : {&before->info(), &after->info()})
        *info = {.addressing = info->addressing, .memory_model = info->memory_model};
    }
    const std::string old_text = PrintStable(*before);
    const std::string new_text = PrintStable(*after);
    const std::vector<Hunk> difference =
        Diff(old_text, new_text, {.context = context_, .ignore_numbering = true, .ignore_indentation = true});
    if (difference.empty()) return ExitStatus::kSuccess;
    const Painter paint(stdout);
    Write(stdout,
          paint(Colour::kBold, "--- " + Printable(first_) + "\n+++ " + Printable(second_)) + "\n" + paint(difference));
    return ExitStatus::kShaderFailed;
  }

 private:
  std::string first_;
  std::string second_;
  unsigned context_ = 3;
  PassFlags passes_;
};

}  // namespace

std::unique_ptr<Command> MakeDiffCommand() { return std::make_unique<DiffCommand>(); }

}  // namespace irpass::tool
