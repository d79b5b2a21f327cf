// The text form of a pipeline:
//
//   pipeline = [step {"," step}]      step = word ["(" [argument {"," argument}] ")"]      argument = word ["=" word]
#include <irpass/passes/pipeline.h>

#include "manager/arguments.h"
#include "manager/suggest.h"

#include <algorithm>

namespace irpass {
namespace {

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    Skip(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  }

  bool AtEnd() const { return rest_.empty(); }

  bool Take(char symbol) {
    if (!rest_.starts_with(symbol)) return false;
    Skip(1);
    return true;
  }

  // Empty if no word comes next.
  std::string_view TakeWord() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(kPipelineSeparators));
    Skip(word.size());
    return word;
  }

  Error Expected(std::string_view what) const {
    constexpr size_t kShown = 40;
    return {"expected " + std::string(what) + (AtEnd() ? " at the end" : " before " + Quoted(rest_.substr(0, kShown)))};
  }

 private:
  void Skip(size_t count) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kPipelineSpace, count), rest_.size()));
  }

  std::string_view rest_;
};

Status ParseGivenArgument(Scanner& scanner, Pipeline::Step& step) {
  const std::string_view key = scanner.TakeWord();
  if (key.empty()) return scanner.Expected("an argument");
  std::string_view value;
  if (scanner.Take('=')) {
    value = scanner.TakeWord();
    if (value.empty()) return scanner.Expected("a value for " + Quoted(key));
  }
  const Result<PassArgument> argument = ParseArgument(*step.pass, key, value);
  if (!argument) return argument.error();
  const auto same = [&](const PassArgument& old) {
    return old.parameter == argument->parameter && old.number == argument->number;
  };
  if (std::ranges::any_of(step.given, same)) return Error{Quoted(key) + " is given twice"};
  step.given.push_back(*argument);
  return {};
}

Status ParseArguments(Scanner& scanner, Pipeline::Step& step) {
  if (scanner.Take('(') && !scanner.Take(')')) {
    do {
      if (Status status = ParseGivenArgument(scanner, step); !status) return status;
    } while (scanner.Take(','));
    if (!scanner.Take(')')) return scanner.Expected("',' or ')'");
  }
  // A missing argument is reported now, and not on each run.
  ArgumentList all(step.given.begin(), step.given.end());
  return AddDefaults(*step.pass, all);
}

}  // namespace

Result<Pipeline> Pipeline::Parse(std::string_view text, const PassRegistry& registry) {
  Pipeline pipeline;
  Scanner scanner(text);
  if (scanner.AtEnd()) return pipeline;
  do {
    const std::string_view name = scanner.TakeWord();
    if (name.empty()) return scanner.Expected("the name of a pass");
    const Result<const Pass*> pass = registry.Find(name);
    if (!pass) return pass.error();
    const Status status = ParseArguments(scanner, pipeline.steps_.emplace_back(Step{.pass = *pass}));
    if (!status) return Error{std::string(name) + ": " + status.error().message};
  } while (scanner.Take(','));
  if (!scanner.AtEnd()) return scanner.Expected("','");
  return pipeline;
}

std::string Pipeline::Spell() const {
  std::string text;
  for (const Step& step : steps_) {
    text.append(text.empty() ? "" : ",").append(step.pass->name);
    for (const PassArgument& argument : step.given)
      text.append(&argument == step.given.data() ? "(" : ",").append(SpellArgument(argument));
    if (!step.given.empty()) text += ')';
  }
  return text;
}

}  // namespace irpass
