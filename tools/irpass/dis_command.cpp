// irpass dis INPUT...
#include "batch.h"
#include "commands.h"
#include "formats.h"

#include <irpass/formats/dxbc/disassemble.h>

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

namespace irpass::tool {

ExitStatus DisCommand::Run() const {
  const Inputs found = FindInputs(inputs);
  return RunBatch(found, ThreadCount(found, threads), [&](const Job& job) -> Status {
    if (Status status = RefuseOtherBytecode(job.bytes); !status) return status;
    const Result<dxbc::Container> container = dxbc::Container::Parse(job.bytes);
    if (!container) return container.error();
    if (Status status = container->VerifyChecksum(); !status) return status;
    const Result<std::string> listing = Disassemble(*container);
    if (!listing) return listing.error();
    if (found.shaders.size() > 1)
      job.out = absl::StrCat("// ", absl::Utf8SafeCEscape(found.shaders[job.index].path), "\n");
    job.out += *listing;
    return {};
  });
}

}  // namespace irpass::tool
