#include "compile_flags.h"

#include "files.h"
#include "formats.h"
#include "plugins.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

namespace irpass::tool {
namespace {

// A line break between two passes stands for a comma, and `#` starts a comment.
Result<std::string> ReadPipeline(const std::string& path, const PassRegistry& registry) {
  std::vector<std::byte> bytes;
  if (const Status status = ReadFile(path, bytes); !status) return status.error();
  const std::string text(AsText(bytes));
  if (text.find('\0') != std::string::npos) return Error{"it is UTF-16 or binary, but a pipeline must be UTF-8"};
  std::string pipeline;
  for (absl::string_view line : absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), absl::ByAnyChar("\r\n"))) {
    line = absl::StripAsciiWhitespace(line.substr(0, line.find('#')));
    if (line.empty()) continue;
    const bool continues =
        pipeline.empty() || absl::StrContains(",(=", pipeline.back()) || absl::StrContains(",()=", line[0]);
    absl::StrAppend(&pipeline, continues ? "" : ",", line);
  }
  if (pipeline.ends_with(',')) pipeline.pop_back();
  if (const Result<Pipeline> parsed = Pipeline::Parse(pipeline, registry); !parsed) return parsed.error();
  return pipeline;
}

}  // namespace

std::vector<std::string> PassNames() {
  const PassRegistry registry;
  std::vector<std::string> names;
  for (const Pass* pass : registry.passes()) names.emplace_back(pass->name);
  return names;
}

void Group(std::vector<Flag>& flags, size_t first, const std::string& heading) {
  for (Flag& flag : std::span(flags).subspan(first)) flag.group = heading;
}

Flag BindFlag(std::vector<std::string>& bindings) {
  return {"--bind", "REG=SET:BINDING", &bindings, "Place a DXBC register, or its class: t3=0:7, s=1:0"};
}

Status SetFromFlag(CompileOptions& options, std::string_view name, std::span<const std::string> values) {
  for (const std::string& value : values) {
    if (const Status status = options.Set(name, value); !status) return Error{"--" + status.error().message};
  }
  return {};
}

Status SetFromFlag(CompileOptions& options, std::string_view name, const std::optional<std::string>& value) {
  return value ? SetFromFlag(options, name, std::span(&*value, 1)) : Status();
}

void PassFlags::Declare(std::vector<Flag>& flags) {
  flags.insert(flags.end(),
               {{"-O,--optimize", "", &optimize, "Optimize, after any pipeline"},
                {"-p,--pipeline", "PIPELINE", &pipelines, "Run passes: a,b(key=value,key=value), or those in @FILE",
                 PassNames()},
                {"--host",
                 "HOST",
                 &host,
                 "After any pipeline, run the passes that a host needs: see `irpass host`",
                 {kHostPresets.begin(), kHostPresets.end()}},
                PluginFlag(plugins),
                BindFlag(bindings),
                {"--flush-denormals", "", &flush_denormals, "For DXBC, ask the device to flush 32-bit denormals"}});
}

Result<CompileOptions> PassFlags::Parse() const {
  const Result<PassRegistry> registry = LoadPlugins(plugins);
  if (!registry) return registry.error();
  std::vector<std::string> texts = pipelines;
  for (std::string& text : texts) {
    if (!text.starts_with('@')) continue;
    const Result<std::string> contents = ReadPipeline(text.substr(1), *registry);
    if (!contents) return Error{absl::StrCat(text.substr(1), ": ", contents.error().message)};
    text = *contents;
  }
  std::erase(texts, "");
  Result<Pipeline> pipeline = Pipeline::Parse(absl::StrJoin(texts, ","), *registry);
  if (!pipeline) return pipeline.error();
  CompileOptions options{
      .pipeline = std::move(*pipeline), .optimize = optimize, .dxbc_input = {.flush_denormals = flush_denormals}};
  if (const Status status = SetFromFlag(options, "bind", bindings); !status) return status.error();
  if (const Status status = SetFromFlag(options, "host", host); !status) return status.error();
  return options;
}

}  // namespace irpass::tool
