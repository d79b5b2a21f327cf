#include "support/pass_test.h"

#include "support/check_lines.h"
#include "support/spirv_tools.h"

#include <irpass/compile.h>
#include <irpass/ir/text.h>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace irpass::test {
namespace {

struct Case {
  const Directive* Find(std::string_view name) const {
    const auto found = std::ranges::find(directives, name, &Directive::name);
    return found != directives.end() ? &*found : nullptr;
  }
  bool HasChecks() const { return std::ranges::any_of(directives, IsCheck); }
  bool Expects() const { return HasChecks() || Find("unchanged") != nullptr || Find("error") != nullptr; }

  size_t line = 1;
  std::string source{};  // after blank lines, so that messages give the file's line numbers
  bool has_code = false;
  std::vector<Directive> directives{};
};

std::vector<Case> SplitCases(std::string_view source) {
  std::vector<Case> cases(1);
  size_t number = 0;
  const std::vector<std::string> lines = absl::StrSplit(std::string(source), '\n');
  for (const std::string& line : lines) {
    ++number;
    if (line.starts_with("; ---")) cases.push_back({.line = number, .source = std::string(number - 1, '\n')});
    absl::StrAppend(&cases.back().source, line, "\n");
    const absl::string_view content = absl::StripAsciiWhitespace(line);
    cases.back().has_code |= !content.empty() && content.front() != ';';
  }
  for (Case& test : cases) test.directives = FindDirectives(test.source);
  return cases;
}

Result<CompileOptions> ParseCommand(const std::string& command, const PassRegistry& registry) {
  CompileOptions options;
  std::string pipeline;
  bool in_pipeline = false;
  const std::vector<std::string> words = absl::StrSplit(command, ' ');
  for (const std::string& word : std::span(words).subspan(1)) {
    if (word == "-O" || word == "-p") {
      options.optimize |= word == "-O";
      in_pipeline = word == "-p";
    } else if (in_pipeline) {
      absl::StrAppend(&pipeline, " ", word);
    } else {
      return Error{"a test's command cannot have " + word};
    }
  }
  std::erase_if(pipeline, [](char letter) { return letter == '\'' || letter == '"'; });
  Result<Pipeline> parsed = Pipeline::Parse(pipeline, registry);
  if (!parsed) return parsed.error();
  options.pipeline = std::move(*parsed);
  return options;
}

class ProgressChecker final : public PassObserver {
 public:
  void BeforePass(const Pass& /*pass*/, const Shader& shader) override {
    running_.push_back({.before = Print(shader)});
  }

  Status AfterPass(const Pass& /*pass*/, const Shader& shader, bool changed) override {
    const Running ended = std::move(running_.back());
    running_.pop_back();
    if (!running_.empty()) running_.back().others_changed |= changed;
    const bool differs = Print(shader) != ended.before;
    if (differs && !changed) return Error{"changed the IR but reported no progress"};
    // Of the passes that it ran, one may have undone another's work.
    if (changed && !differs && !ended.others_changed) return Error{"reported progress but changed nothing"};
    return {};
  }

 private:
  struct Running {
    std::string before;
    bool others_changed = false;
  };

  std::vector<Running> running_;
};

// What became of a case, as far as it got.
struct Products {
  std::string before{};
  std::string after{};
  Words spirv{};
};

Status Produce(const Case& test, const std::string& command, const PassRegistry& registry, Products& products) {
  Result<CompileOptions> options = ParseCommand(command, registry);
  if (!options) return options.error();
  ProgressChecker progress;
  options->run = {.validate_each = true, .observer = &progress};

  Compiler compiler;
  if (Status status = compiler.Read(AsBytes(test.source)); !status) return status;
  products.before = Print(compiler.shader());
  if (Status status = compiler.Transform(*options); !status) return status;
  products.after = Print(compiler.shader());
  if (test.Find("no-spirv") != nullptr) return {};
  return WriteSpirv(compiler.shader(), {}, products.spirv);
}

Status CheckRefusal(const Case& test, const Status& outcome) {
  if (test.HasChecks() || test.Find("unchanged") != nullptr) return Error{"a refusal leaves nothing to check"};
  for (const Directive& expected : test.directives) {
    if (expected.name != "error") continue;
    if (!outcome && outcome.error().message.find(expected.text) != std::string::npos) continue;
    return Error{"expected the error '" + expected.text + "', but got " + (outcome ? "none" : outcome.error().message)};
  }
  return {};
}

Status CheckProducts(const Case& test, const Products& products) {
  if (test.Find("unchanged") != nullptr && products.after != products.before) return Error{"the IR changed"};
  if (test.HasChecks()) {
    if (Status status = CheckLines(test.directives, products.after); !status) return status;
  }

  Shader reread;
  if (const Status status = Parse(products.after, reread); !status) {
    return Error{"the result does not parse: " + status.error().message};
  }
  if (Print(reread) != products.after) return Error{"the result prints differently once parsed"};

  const Directive* since = test.Find("spirv-val-since");
  if (test.Find("no-spirv") != nullptr || (since != nullptr && SpirvToolsYear() < std::stoi(since->text))) return {};
  const std::string complaint = SpirvValComplaint(products.spirv);
  return complaint.empty() ? Status() : Error{complaint};
}

Status RunCase(const Case& test, const std::string& command, const PassRegistry& registry, Products& products) {
  if (command.empty()) return Error{"there is no `; irpass` line"};
  if (!test.Expects()) return Error{"there is no check"};
  for (const char* name : {"error", "no-spirv", "spirv-val-since"}) {
    const Directive* directive = test.Find(name);
    if (directive != nullptr && directive->text.empty()) return Error{"`" + directive->name + ":` needs text after it"};
  }
  const Status outcome = Produce(test, command, registry, products);
  if (test.Find("error") != nullptr) return CheckRefusal(test, outcome);
  return outcome ? CheckProducts(test, products) : outcome;
}

}  // namespace

PassTestReport RunPassTests(std::string_view source, const PassRegistry& registry) {
  PassTestReport report;
  std::string command;
  for (const Case& test : SplitCases(source)) {
    for (const Directive& directive : test.directives) {
      if (directive.name != "irpass" && !directive.name.starts_with("irpass -")) continue;
      // An argument may have colons.
      command = directive.text.empty() ? directive.name : directive.name + ":" + directive.text;
    }
    if (!test.has_code && !test.Expects()) continue;  // a heading
    Products products;
    if (const Status status = RunCase(test, command, registry, products)) {
      ++report.passed;
    } else {
      report.failures.push_back(
          absl::StrCat("case at line ", test.line, ": ", status.error().message, "\n", products.after));
    }
  }
  if (report.passed == 0 && report.failures.empty()) report.failures.emplace_back("there is no case");
  return report;
}

}  // namespace irpass::test
