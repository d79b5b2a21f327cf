// libFuzzer's entry point. The environment variable IRPASS_FUZZ_TARGET names the target.
#include "targets.h"

#include <cstdint>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const kName = std::getenv("IRPASS_FUZZ_TARGET");
  irpass::fuzz::FindTarget(kName != nullptr ? kName : "")(std::as_bytes(std::span(data, size)));
  return 0;
}
