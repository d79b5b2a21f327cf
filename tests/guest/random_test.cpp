// Random graphs, as built and through each backend, in the interpreter against their simulation.
#include <irpass/compile.h>
#include <irpass/formats/dxbc/validate.h>
#include <irpass/interpreter/interpret.h>

#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "support/must.h"
#include "support/random_guest.h"

namespace irpass::test {
namespace {

constexpr uint32_t kInvocations = 16;

void CheckGuest(uint32_t seed) {
  SCOPED_TRACE(seed);
  const RandomGuest guest(seed, {.instructions = 18 + (seed % 5 * 12), .branch_percent = 15 + (seed % 3 * 15)});
  std::mt19937 random(seed);
  std::vector<uint32_t> words;
  std::vector<uint32_t> expected;
  for (uint32_t invocation = 0; invocation < kInvocations; ++invocation) {
    RandomGuest::Registers registers;
    std::ranges::generate(registers, std::ref(random));
    std::ranges::copy(registers, std::back_inserter(words));
    std::ranges::copy(guest.Simulate(registers), std::back_inserter(expected));
  }
  const auto run = [&](const Shader& shader) {
    const Contents left = Must(Interpret(shader, {.buffers = {{{0, 0}, BytesOf(words)}}})).buffers.at({0, 0});
    EXPECT_THAT(left.undefined, testing::Each(0));
    return left.Words();
  };

  Shader built;
  guest.Build(built);
  EXPECT_EQ(run(built), expected);
  for (const Format format : {Format::kSpirv, Format::kDxbc}) {
    const CompileOptions options{.output = format, .optimize = seed % 2 == 0, .run = {.validate_each = true}};
    Compiler writer;
    writer.shader() = built;
    Must(writer.Transform(options));
    const Bytes output = Must(writer.Write(options));
    if (format == Format::kDxbc) Must(dxbc::Validate(output));
    Compiler reader;
    Must(reader.Read(output, {.bindings = {{.register_class = RegisterClass::kUav}}}));
    EXPECT_EQ(run(reader.shader()), expected) << (format == Format::kDxbc ? "DXBC" : "SPIR-V");
  }
}

TEST(GuestGraphs, GiveWhatTheirSimulationDoes) {
  const char* count = std::getenv("IRPASS_GUEST_PROGRAMS");
  for (uint32_t seed = 0; seed < (count != nullptr ? std::stoul(count) : 60) && !HasFailure(); ++seed) CheckGuest(seed);
}

}  // namespace
}  // namespace irpass::test
