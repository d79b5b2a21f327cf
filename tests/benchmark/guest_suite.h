#pragma once

#include <irpass/compile.h>

#include "support/random_guest.h"
#include "support/spirv_tools.h"

namespace irpass::test {

// Guest shaders of 1,000 instructions, from the builder's first call to optimized SPIR-V. The peer gets the SPIR-V that
// the builder gives without -O, which is already in SSA form.
class GuestSuite {
 public:
  static constexpr const char* kWhole = "guest/whole";
  static constexpr const char* kPeer = "spirv-opt/guest";

  GuestSuite();
  void Register(bool (*run_peer)(const Words&));

 private:
  Compiler compiler_;
  std::vector<RandomGuest> guests_;
  std::vector<Words> unoptimized_;
};

}  // namespace irpass::test
