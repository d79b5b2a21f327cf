// irpass passes [NAME]. A description is Markdown that also reads well in a terminal, so one text serves both.
#include "commands.h"
#include "plugins.h"

#include <irpass/ir/diff.h>
#include <irpass/ir/text.h>
#include <irpass/passes/example.h>
#include <irpass/passes/run.h>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cstdio>

namespace irpass::tool {
namespace {

constexpr const char* kReferenceIntroduction = R"(# Passes

<!-- Generated. Rewrite it with: build/irpass passes --markdown > docs/passes.md -->

`irpass passes NAME` prints one of these sections. [The command line](command-line.md#pipelines) shows how to put
passes in a pipeline, and [Lowerings](lowerings.md) how to choose and order those for a host.

A vector is written `1:-1:0.5`, and one number stands for itself in each lane. A *dynamic* argument may also be `spec:ID`,
`push:OFFSET` or `uniform:SET:BINDING:OFFSET`; a choice is then its place in the list, from 0.

| Pass | What it does |
| --- | --- |
)";

// Debian's Abseil has a string_view of its own.
absl::string_view Piece(std::string_view text) { return {text.data(), text.size()}; }

template <class Range, class Name>
std::string CodeList(const Range& range, Name name) {
  std::string list;
  for (const auto& item : range)
    absl::StrAppend(&list, list.empty() ? "`" : ", `", Piece(std::invoke(name, item)), "`");
  return list;
}

std::string DescribeParameter(const Parameter& parameter) {
  constexpr std::array kByType = {"true|false", "INTEGER", "NUMBER", "CHOICE", "TEXT"};
  const char* value = kByType.at(Raw(parameter.type));
  std::string text = absl::StrCat("- `", Piece(parameter.key), "=", value);
  for (uint32_t lane = 1; lane < parameter.lanes; ++lane) absl::StrAppend(&text, ":", value);
  text += parameter.dynamic ? "` (dynamic; " : "` (";
  if (!parameter.default_value.empty()) {
    absl::StrAppend(&text, "default `", Piece(parameter.default_value), "`)");
  } else {
    absl::StrAppend(&text, parameter.key == Parameter::kNumbered ? "once for each number N)" : "required)");
  }
  absl::StrAppend(&text, ": ", Piece(parameter.description), "\n");
  if (!parameter.choices.empty())
    absl::StrAppend(&text, "  One of ", CodeList(parameter.choices, std::identity()), ".\n");
  return text;
}

Result<std::vector<Hunk>> RunExample(const Pass& pass, const PassRegistry& registry) {
  const Result<Pipeline> pipeline = Pipeline::Parse(ExamplePipeline(pass), registry);
  if (!pipeline) return pipeline.error();
  Shader shader;
  if (const Status parsed = Parse(pass.example.shader, shader); !parsed) return parsed.error();
  const std::string before = Print(shader);
  if (const PassResult ran = RunPipeline(*pipeline, shader); !ran) return ran.error();
  return Diff(before, Print(shader), {.context = before.size()});
}

std::string DescribeExample(const Pass& pass, const PassRegistry& registry) {
  const Result<std::vector<Hunk>> difference = RunExample(pass, registry);
  if (!difference) return absl::StrCat("\nIts example fails: ", difference.error().message, "\n");
  std::string text = absl::StrCat("\nBefore (-) and after (+) `", ExamplePipeline(pass), "`:\n\n```diff\n");
  for (const Hunk& hunk : *difference) {
    for (const DiffLine& line : hunk.lines) {
      if (line.text.empty() || line.text.starts_with("irpass ")) continue;
      absl::StrAppendFormat(&text, "%c %s\n", static_cast<char>(line.kind), line.text);
    }
  }
  return text + "```\n";
}

std::string Describe(const Pass& pass, const PassRegistry& registry) {
  std::string text = absl::StrCat(Piece(pass.summary), "\n");
  if (!pass.details.empty()) absl::StrAppend(&text, "\n", absl::StripAsciiWhitespace(Piece(pass.details)), "\n");
  if (!pass.parameters.empty()) absl::StrAppend(&text, "\nArguments:\n\n");
  for (const Parameter& parameter : pass.parameters) text += DescribeParameter(parameter);
  if (!pass.prerequisites.empty()) {
    absl::StrAppend(&text, "\nRuns first: ", CodeList(pass.prerequisites, &Pass::name), ".\n");
  }
  if (!pass.example.shader.empty()) text += DescribeExample(pass, registry);
  return text;
}

std::string List(std::span<const Pass* const> passes) {
  int width = 0;
  for (const Pass* pass : passes) width = std::max(width, static_cast<int>(pass->name.size()));
  std::string text;
  for (const Pass* pass : passes) {
    absl::StrAppendFormat(&text, "%-*s  %s\n", width, Piece(pass->name), Piece(pass->summary));
  }
  return text;
}

std::string Reference(const PassRegistry& registry) {
  const std::span<const Pass* const> passes = registry.passes();
  std::string text = kReferenceIntroduction;
  for (const Pass* pass : passes) {
    absl::StrAppendFormat(&text, "| [`%1$s`](#%1$s) | %2$s |\n", Piece(pass->name), Piece(pass->summary));
  }
  for (const Pass* pass : passes) absl::StrAppend(&text, "\n## ", Piece(pass->name), "\n\n", Describe(*pass, registry));
  return text;
}

class PassesCommand final : public Command {
 public:
  Syntax Declare() override {
    return {{{"NAME", "", &name_, "A pass"},
             {"--markdown", "", &markdown_, "Print the whole reference as Markdown"},
             PluginFlag(plugins_)},
            {{"irpass passes lower-vertex-formats", "Show a pass's arguments"}}};
  }

  ExitStatus Run() const override {
    if (name_ && markdown_) return BadUsage({"--markdown describes every pass, and takes no NAME"});
    const Result<PassRegistry> registry = LoadPlugins(plugins_);
    if (!registry) return BadUsage(registry.error());
    std::string text;
    if (name_) {
      const Result<const Pass*> pass = registry->Find(*name_);
      if (!pass) return BadUsage(pass.error());
      text = absl::StrCat(*name_, ": ", Describe(**pass, *registry));
    } else {
      text = markdown_ ? Reference(*registry) : List(registry->passes());
    }
    std::fputs(text.c_str(), stdout);
    return ExitStatus::kSuccess;
  }

 private:
  std::optional<std::string> name_;
  std::vector<std::string> plugins_;
  bool markdown_ = false;
};

}  // namespace

std::unique_ptr<Command> MakePassesCommand() { return std::make_unique<PassesCommand>(); }

}  // namespace irpass::tool
