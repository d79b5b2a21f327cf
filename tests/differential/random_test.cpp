// Random programs must leave the same bits in the interpreter, and on the device as made, after -O and through DXBC.
// IRPASS_SEEDS=FIRST:STOP chooses others than the quick set.
#include <irpass/compile.h>

#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include "differential/routes.h"
#include "support/must.h"
#include "support/random_program.h"

namespace irpass::test {
namespace {

TEST(RandomPrograms, KeepTheirResultsOnTheDevice) {
  const Device device;
  if (!device.KeepsPreciseZeros())
    GTEST_SKIP() << "lavapipe 22 folds precise arithmetic, and miscompiles some nested loops";
  const char* chosen = std::getenv("IRPASS_SEEDS");
  const std::pair<std::string, std::string> range = absl::StrSplit(chosen != nullptr ? chosen : "0:8", ':');
  int by_our_reader = 0;
  for (uint64_t seed = std::stoull(range.first); seed < std::stoull(range.second); ++seed) {
    Compiler compiler;
    const Inputs inputs = MakeRandomProgram(seed, Repertoire::kPortable, compiler.shader());
    size_t routes = 0;
    const auto found = [&](const Finding& finding) {
      ++routes;
      by_our_reader += finding.by_our_reader ? 1 : 0;
      EXPECT_TRUE(finding.verdict == Verdict::kSameBits)
          << "seed " << seed << ", " << kRouteNames[Raw(finding.route)] << ": " << kVerdictNames[Raw(finding.verdict)]
          << " " << finding.detail;
    };
    CheckRoutes(device, Must(compiler.Write({})), {.found = found}, inputs);
    EXPECT_EQ(routes, 3U);
  }
  RecordProperty("by_our_reader", by_our_reader);
}

}  // namespace
}  // namespace irpass::test
