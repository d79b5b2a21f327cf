// irpass validate INPUT...
#include "batch.h"
#include "commands.h"

#include <irpass/ir/validate.h>

namespace irpass::tool {

ExitStatus ValidateCommand::Run() const {
  const Inputs found = FindInputs(inputs);
  return RunBatch(found, ThreadCount(found, threads), [](const Job& job) -> Status {
    if (Status status = job.compiler.Read(job.bytes); !status) return status;
    const std::optional<Violation> violation = Validate(job.compiler.shader());
    return violation ? Error{violation->message} : Status();
  });
}

}  // namespace irpass::tool
