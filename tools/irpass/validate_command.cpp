// irpass validate [--link] INPUT...
#include "batch.h"
#include "commands.h"

#include <irpass/formats/dxbc/validate.h>
#include <irpass/ir/validate.h>

namespace irpass::tool {

ExitStatus ValidateCommand::Run() const {
  const Inputs found = FindInputs(inputs);
  if (link && (found.from_folder || found.shaders.size() < 2))
    return BadUsage({"--link takes two or more files, in the order of the pipeline"});
  std::vector<std::byte> stage_before;
  return RunBatch(found, link ? 1 : ThreadCount(found, threads), [&](const Job& job) -> Status {
    if (link) {
      const std::vector<std::byte> producer = std::exchange(stage_before, {job.bytes.begin(), job.bytes.end()});
      if (DetectFormat(job.bytes) != Format::kDxbc) return Error{"--link checks only DXBC"};
      const Status linked =
          DetectFormat(producer) == Format::kDxbc ? dxbc::ValidateLink(producer, job.bytes) : Status();
      if (!linked) return linked;
    }
    if (DetectFormat(job.bytes) == Format::kDxbc) return dxbc::Validate(job.bytes);
    if (Status status = job.compiler.Read(job.bytes); !status) return status;
    const std::optional<Violation> violation = Validate(job.compiler.shader());
    return violation ? Error{violation->message} : Status();
  });
}

}  // namespace irpass::tool
