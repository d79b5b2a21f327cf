// The flags that shape DXBC output.
#include "compile_flags.h"

namespace irpass::tool {

void DxbcFlags::Declare(std::vector<Flag>& flags) {
  const size_t first = flags.size();
  flags.insert(
      flags.end(),
      {{"--shader-model",
        "N.N",
        &model,
        "4.0, 4.1, 5.0 or 5.1 (default: 5.0, or 5.1 if needed)",
        {"4.0", "4.1", "5.0", "5.1"}},
       {"--entry", "NAME", &entry_point, "The entry point, if there are several"},
       {"--register", "SET:BINDING=REG", &registers, "Place a resource: 0:7=t3, 1:0=u0,space2, push=b1, host=b2"},
       {"--specialize", "ID=VALUE", &specialization, "Set a specialization constant: 3=-1, 4=0.5, 5=true"},
       {"--tessellation", "SETTINGS", &tessellation, "What the shader leaves open, such as quad,fractional_odd,cw,16"},
       {"--zero-bases", "", &zero_bases, "Promise that draws start at vertex and instance 0"},
       {"--min-precision", "", &min_precision, "Write relaxed floats as min16float"}});
  Group(flags, first, "DXBC output");
}

Status DxbcFlags::AddTo(CompileOptions& options) const {
  options.dxbc = {.entry_point = entry_point, .zero_bases = zero_bases, .min_precision = min_precision};
  Status status = SetFromFlag(options, "shader-model", model);
  if (status) status = SetFromFlag(options, "register", registers);
  if (status) status = SetFromFlag(options, "specialize", specialization);
  return status ? SetFromFlag(options, "tessellation", tessellation) : status;
}

}  // namespace irpass::tool
