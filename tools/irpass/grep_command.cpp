// irpass grep PATTERN INPUT...
#include "batch.h"
#include "compile_flags.h"
#include "query.h"
#include "terminal.h"

#include <irpass/ir/text.h>
#include <irpass/passes/builtin.h>

#include <atomic>

namespace irpass::tool {
namespace {

std::vector<Value> Search(const Shader& shader, const Query& query) {
  std::vector<Value> found;
  for (const Shader::InstructionRange& range : {shader.Globals(), shader.Code()}) {
    for (const Value value : range) {
      if (query(shader, value)) found.push_back(value);
    }
  }
  return found;
}

class GrepCommand final : public Command {
 public:
  Syntax Declare() override {
    Syntax syntax{
        {{"PATTERN", "", &pattern_, "An op, an expression, name:GLOB, binding:SET:N, register:REG or builtin:NAME"},
         inputs_.Inputs(),
         {"-l,--files-with-matches", "", &names_only_, "Print only the name of each shader"},
         {"-Z,--null", "", &null_, "Print only the names, exactly and ending in a zero byte, for xargs -0"},
         {"-c,--count", "", &count_, "Print each name with the number of matches"},
         inputs_.Jobs()},
        {{"irpass grep 'fdiv(_, fadd(x, #bias))' dump/", "Find biased reciprocals"},
         {"irpass grep -l kill dump/", "List the shaders that discard"},
         {"irpass grep register:t3 dump/", "Find who declares a resource"}}};
    passes_.Declare(syntax.flags);
    return syntax;
  }

  ExitStatus Run() const override {
    const Result<Query> query = ParseQuery(pattern_);
    if (!query) return BadUsage(query.error());
    const Result<CompileOptions> options = passes_.Parse();
    if (!options) return BadUsage(options.error());
    const Painter paint(stdout);
    std::atomic<bool> any = false;
    const auto work = [&](const Job& job) -> Status {
      const Result<std::vector<Value>> found = Find(job, *query, *options);
      if (!found) return found.error();
      if (found->empty()) return {};
      any = true;
      job.out = Describe(job, *found, paint);
      return {};
    };
    const ExitStatus status = Batch{inputs_.threads, work}.Run(Inputs(inputs_.paths));
    // The exit statuses are those of grep(1).
    if (status != ExitStatus::kSuccess) return ExitStatus::kBadUsage;
    return any ? ExitStatus::kSuccess : ExitStatus::kShaderFailed;
  }

 private:
  Result<std::vector<Value>> Find(const Job& job, const Query& query, const CompileOptions& options) const {
    Status status = job.compiler.Read(job.bytes, options.dxbc_input);
    if (status) status = job.compiler.Transform(options);
    if (!status) return status.error();
    Shader& shader = job.compiler.shader();
    std::vector<Value> found = Search(shader, query);
    if (!found.empty() || options.optimize || pattern_.find('(') == std::string::npos) return found;
    // In unoptimized code, an expression's parts often meet through variables and calls.
    if (const PassResult promoted = RunPass(passes::kPromoteVariables, shader); !promoted) return promoted.error();
    return Search(shader, query);
  }

  std::string Describe(const Job& job, const std::vector<Value>& found, const Painter& paint) const {
    if (null_) return job.input.path + '\0';
    const std::string name = paint(Colour::kCyan, job.input.Name());
    if (count_) return name + ": " + std::to_string(found.size()) + "\n";
    if (names_only_) return name + "\n";
    std::string text;
    for (const std::string& line : PrintLines(job.compiler.shader(), found))
      text.append(name).append(": ").append(line) += '\n';
    return text;
  }

  std::string pattern_;
  InputFlags inputs_;
  PassFlags passes_;
  bool names_only_ = false;
  bool null_ = false;
  bool count_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeGrepCommand() { return std::make_unique<GrepCommand>(); }

}  // namespace irpass::tool
