// irpass host [HOST]
#include "commands.h"

#include <irpass/host.h>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <cstdio>

namespace irpass::tool {
namespace {

std::string Describe(const Host& host) {
  std::string text = absl::StrCat("features:\n  ", absl::StrReplaceAll(host.Spell(), {{",", "\n  "}}), "\n");
  for (const Stage stage : {Stage::kVertex, Stage::kTessellationControl, Stage::kTessellationEvaluation,
                            Stage::kGeometry, Stage::kFragment, Stage::kGLCompute}) {
    absl::StrAppend(&text, std::string(NameOf(stage)), ": ", PipelineFor(host, stage).Spell(), "\n");
  }
  return text;
}

class HostCommand final : public Command {
 public:
  Syntax Declare() override {
    return {{{"HOST",
              "",
              &host_,
              "A preset, and any features: android,int64=true",
              {kHostPresets.begin(), kHostPresets.end()}}},
            {{"irpass host moltenvk", "Print the pipeline that `--host moltenvk` runs on each stage"}}};
  }

  ExitStatus Run() const override {
    std::string text;
    if (host_) {
      const Result<Host> host = Host::Parse(*host_);
      if (!host) return BadUsage(host.error());
      text = Describe(*host);
    } else {
      for (const std::string_view preset : kHostPresets) text.append(preset).append("\n");
    }
    std::fputs(text.c_str(), stdout);
    return ExitStatus::kSuccess;
  }

 private:
  std::optional<std::string> host_;
};

}  // namespace

std::unique_ptr<Command> MakeHostCommand() { return std::make_unique<HostCommand>(); }

}  // namespace irpass::tool
