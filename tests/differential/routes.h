// Takes one shader along every route, and compares what the device computes with the original's results.
#pragma once

#include <functional>

#include "differential/run.h"

namespace irpass::test {

enum class Route : uint8_t {
  kSpirvOriginal,  // the interpreter against the device
  kSpirvToSpirv,
  kSpirvToDxbc,
  kDxbcOriginal,
  kDxbcToSpirv,
  kDxbcToDxbc,
};
inline constexpr std::array<std::string_view, 6> kRouteNames = {
    "SPIR-V interpreted", "SPIR-V to SPIR-V", "SPIR-V to DXBC", "DXBC interpreted", "DXBC to SPIR-V", "DXBC to DXBC"};

enum class Verdict : uint8_t { kSameBits, kWithinTolerance, kDiffers, kRefused, kNotRun, kCrashed };
inline constexpr std::array<std::string_view, 6> kVerdictNames = {"same bits", "tolerated", "differs",
                                                                  "refused",   "not run",   "crashed"};

struct Finding {
  Route route{};
  Verdict verdict{};
  bool depends_on_input = false;
  bool by_our_reader = false;  // since vkd3d refused some DXBC, or disagreed
  bool disputed = false;       // vkd3d disagreed, which may as well be our reader's fault
  std::string detail{};
};

struct Listener {
  std::function<void(Route)> starting = [](Route) {};
  std::function<void(const Finding&)> found{};
};

// Reports the three routes of the input's format in order, or nothing if it is not a vertex, fragment or compute
// shader. `given` is as for SeedInputs.
void CheckRoutes(const Device& device, std::span<const std::byte> input, const Listener& listener,
                 const Inputs& given = {});

}  // namespace irpass::test
