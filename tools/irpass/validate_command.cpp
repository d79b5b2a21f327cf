// irpass validate [--link] INPUT...
#include "batch.h"

#include <irpass/formats/dxbc/validate.h>
#include <irpass/ir/validate.h>

namespace irpass::tool {
namespace {

class ValidateCommand final : public Command {
 public:
  Syntax Declare() override {
    return {{inputs_.Inputs(),
             inputs_.Jobs(),
             {"--link", "", &link_, "Also check that each DXBC stage supplies the inputs of the next"}},
            {{"irpass validate dump/", "Find the damaged shaders"},
             {"irpass validate --link vertex.dxbc pixel.dxbc", "Check that two stages fit"}}};
  }

  ExitStatus Run() const override {
    const Inputs inputs(inputs_.paths);
    if (link_ && (inputs.has_folder() || inputs.size() < 2)) {
      return BadUsage({"--link takes two or more files, in the order of the pipeline"});
    }
    std::vector<std::byte> stage_before;
    const auto work = [&](const Job& job) -> Status {
      if (link_) {
        const std::vector<std::byte> producer = std::exchange(stage_before, {job.bytes.begin(), job.bytes.end()});
        if (DetectFormat(job.bytes) != Format::kDxbc) return Error{"--link checks only DXBC"};
        Status linked = DetectFormat(producer) == Format::kDxbc ? dxbc::ValidateLink(producer, job.bytes) : Status();
        if (!linked) return linked;
      }
      if (DetectFormat(job.bytes) == Format::kDxbc) return dxbc::Validate(job.bytes);
      if (Status status = job.compiler.Read(job.bytes); !status) return status;
      const std::optional<Violation> violation = Validate(job.compiler.shader());
      return violation ? Error{violation->message} : Status();
    };
    return Batch{link_ ? 1 : inputs_.threads, work}.Run(inputs);
  }

 private:
  InputFlags inputs_;
  bool link_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeValidateCommand() { return std::make_unique<ValidateCommand>(); }

}  // namespace irpass::tool
