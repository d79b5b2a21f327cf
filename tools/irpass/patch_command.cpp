// irpass patch INPUT -o OUTPUT [EDIT...]
#include "batch.h"
#include "files.h"
#include "formats.h"

#include <irpass/formats/dxbc/patch.h>

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace irpass::tool {
namespace {

constexpr size_t kTagSize = 4;

struct PatchCommand final : Command {
  Syntax Declare() override {
    return {{{"INPUT", "", &input, "A container; - is standard input"},
             {.names = "-o,--output",
              .value = "OUTPUT",
              .target = &output,
              .help = "Write this file, which may be INPUT",
              .required = true},
             {"--strip", "", &strip, "Remove reflection, statistics and debug information"},
             {"--remove-part", "TAG", &remove_parts, "Remove the part with this tag"},
             {"--set-part", "TAG=FILE", &set_parts, "Replace or append a part, with the bytes of FILE"},
             {"--declare-min-precision{always}", "", &min_precision,
              "Declare minimum precision; with =if-linked, only if there is a PRIV part"},
             {"--fix-checksum", "", &fix_checksum, "Accept a wrong checksum, and write the right one"}},
            {{"irpass patch effect.cso -o effect.cso --declare-min-precision=if-linked", "Prepare a Direct2D effect"},
             {"irpass patch edited.dxbc -o fixed.dxbc --fix-checksum", "Repair a container that was edited by hand"}}};
  }
  ExitStatus Run() const override;

  std::string input;
  std::string output;
  std::optional<std::string> min_precision;
  std::vector<std::string> set_parts;
  std::vector<std::string> remove_parts;
  bool strip = false;
  bool fix_checksum = false;
};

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

ExitStatus PatchCommand::Run() const {
  Result<dxbc::PatchOptions> options = OptionsOf(*this);
  if (!options) return BadUsage(options.error());
  if (std::error_code ignored; std::filesystem::is_directory(input, ignored))
    return BadUsage({"patch takes one file, not a folder"});
  const auto work = [&](const Job& job) -> Status {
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
    return WriteFile(output, *patched);
  };
  return Batch{1, work}.Run(Inputs({&input, 1}));
}

}  // namespace

std::unique_ptr<Command> MakePatchCommand() { return std::make_unique<PatchCommand>(); }

}  // namespace irpass::tool
