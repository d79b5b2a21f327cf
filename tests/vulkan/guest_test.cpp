// Guest programs on lavapipe, against their simulation.
#include <gmock/gmock.h>
#include <irpass/ir/text.h>

#include <random>

#include "support/random_guest.h"
#include "vulkan/dxbc_output.h"
#include "vulkan/execute.h"
#include "vulkan/translate.h"

namespace irpass::test {
namespace {

TEST(Guest, GivesWhatItsSimulationDoesThroughBothBackends) {
  constexpr uint32_t kInvocations = 32;
  const Device device;
  for (uint32_t seed = 0; seed < 6; ++seed) {
    const RandomGuest guest(seed, {.instructions = 36});
    std::mt19937 random(seed);
    Words inputs;
    Words expected;
    for (uint32_t invocation = 0; invocation < kInvocations; ++invocation) {
      RandomGuest::Registers registers;
      std::ranges::generate(registers, std::ref(random));
      std::ranges::copy(registers, std::back_inserter(inputs));
      std::ranges::copy(guest.Simulate(registers), std::back_inserter(expected));
    }
    Shader shader;
    guest.Build(shader);
    const std::string text = Print(shader);
    const auto run = [&](const Words& spirv) {
      return Execute(device, {.shader = spirv, .buffers = {inputs}, .groups = kInvocations / 16})[0];
    };
    EXPECT_EQ(run(Translate(AsBytes(text), "optimize")), expected) << "seed " << seed;
    EXPECT_EQ(run(Translate(AsBytes(ToDxbc(AsBytes(text), "optimize")), "")), expected) << "DXBC, seed " << seed;
  }
}

}  // namespace
}  // namespace irpass::test
