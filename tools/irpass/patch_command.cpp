// irpass patch INPUT -o OUTPUT [EDIT...]
#include "batch.h"
#include "commands.h"
#include "files.h"
#include "formats.h"

#include <irpass/formats/dxbc/patch.h>

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace irpass::tool {
namespace {

constexpr size_t kTagSize = 4;

std::string PathOfPart(const std::string& argument) { return argument.substr(kTagSize + 1); }

// The parts to set have no data yet.
Result<dxbc::PatchOptions> OptionsOf(const PatchCommand& command) {
  dxbc::PatchOptions options{.strip = command.strip, .fix_checksum = command.fix_checksum};
  for (const std::string& tag : command.remove_parts) {
    if (tag.size() != kTagSize)
      return Error{absl::StrCat("--remove-part takes a tag of four characters, not '", tag, "'")};
    options.remove.push_back(dxbc::MakeTag(tag));
  }
  bool reads_stream = command.input == kStandardStream;
  for (const std::string& part : command.set_parts) {
    if (part.size() <= kTagSize + 1 || part[kTagSize] != '=') {
      return Error{absl::StrCat("--set-part takes TAG=FILE, with a tag of four characters, not '", part, "'")};
    }
    if (PathOfPart(part) == kStandardStream && std::exchange(reads_stream, true)) {
      return Error{"only one file can be standard input"};
    }
    options.set.push_back({dxbc::MakeTag(part)});
  }
  if (const std::optional<std::string>& when = command.min_precision) {
    if (when != "always" && when != "if-linked") {
      return Error{absl::StrCat("--declare-min-precision takes nothing or =if-linked, not '", *when, "'")};
    }
    options.min_precision =
        when == "always" ? dxbc::DeclareMinPrecision::kAlways : dxbc::DeclareMinPrecision::kIfLinked;
  }
  if (IsTerminal(command.output)) return Error{"a container is binary, and is not written to a terminal"};
  return options;
}

}  // namespace

ExitStatus PatchCommand::Run() const {
  Result<dxbc::PatchOptions> options = OptionsOf(*this);
  if (!options) return BadUsage(options.error());
  return RunBatch({.shaders = {{.path = input}}}, 1, [&](const Job& job) -> Status {
    if (Status status = RefuseOtherBytecode(job.bytes); !status) return status;
    std::vector<std::vector<std::byte>> contents(set_parts.size());
    for (size_t at = 0; at < contents.size(); ++at) {
      if (const Status status = ReadFile(PathOfPart(set_parts[at]), contents[at]); !status) {
        return Error{absl::StrCat("--set-part ", set_parts[at], ": ", status.error().message)};
      }
      options->set[at].data = contents[at];
    }
    const Result<std::vector<std::byte>> patched = Patch(job.bytes, *options);
    if (!patched) return patched.error();
    if (output != kStandardStream) return WriteFile(output, *patched);
    job.out.assign(reinterpret_cast<const char*>(patched->data()), patched->size());
    return {};
  });
}

}  // namespace irpass::tool
