// irpass dis INPUT...
#include "batch.h"
#include "formats.h"

#include <irpass/formats/dxbc/disassemble.h>

namespace irpass::tool {
namespace {

class DisCommand final : public Command {
 public:
  Syntax Declare() override {
    return {{inputs_.Inputs(), inputs_.Jobs()}, {{"irpass dis shader.dxbc", "Print one shader"}}};
  }

  ExitStatus Run() const override {
    const Inputs inputs(inputs_.paths);
    const auto work = [&](const Job& job) -> Status {
      if (Status status = RefuseOtherBytecode(job.bytes); !status) return status;
      const Result<dxbc::Container> container = dxbc::Container::Parse(job.bytes);
      if (!container) return container.error();
      if (Status status = container->VerifyChecksum(); !status) return status;
      const Result<std::string> listing = Disassemble(*container);
      if (!listing) return listing.error();
      if (inputs.size() > 1) job.out = "// " + job.input.Name() + "\n";
      job.out += *listing;
      return {};
    };
    return Batch{inputs_.threads, work}.Run(inputs);
  }

 private:
  InputFlags inputs_;
};

}  // namespace

std::unique_ptr<Command> MakeDisCommand() { return std::make_unique<DisCommand>(); }

}  // namespace irpass::tool
