// The example recompiler, on lavapipe against a direct simulation.
#include <gmock/gmock.h>
#include <irpass/ir/text.h>

#include <bit>
#include <cstdlib>
#include <random>

#include "support/must.h"
#include "support/vkd3d.h"
#include "vulkan/dxbc_output.h"
#include "vulkan/execute.h"
#include "vulkan/pica_machine.h"
#include "vulkan/translate.h"

namespace irpass::test {
namespace {

constexpr std::string_view kFragment = R"(
%o1 = var input f32x4 @location(1) @flat
%o2 = var input f32x4 @location(2) @flat
%o3 = var input f32x4 @location(3) @flat
%first = var output f32x4 @location(0)
%second = var output f32x4 @location(1)
%third = var output f32x4 @location(2)
entry fragment function {
  %1 = load f32x4 %o1
  %2 = load f32x4 %o2
  %3 = load f32x4 %o3
  store %first, %1
  store %second, %2
  store %third, %3
})";

template <class T>
Words WordsIn(const T& object) {
  return AsWords(std::as_bytes(std::span(&object, 1)));
}

Words Compiled(std::string_view text, bool through_dxbc) {
  if (!through_dxbc) return Translate(AsBytes(text), "optimize");
  const DxbcOptions options{.registers = {{{0, kConstantsBinding}, {RegisterClass::kConstantBuffer, 0}}}};
  return Translate(AsBytes(ToDxbc(AsBytes(text), "optimize", options)), "");
}

void CheckProgram(const Device& device, uint32_t seed, const std::array<Words, 2>& fragments) {
  std::mt19937 random(seed);
  pica::Uniforms uniforms{.floats = {}, .integers = {}, .bools = {static_cast<uint32_t>(random())}};
  PicaRegisters inputs{};
  const auto number = [&] { return static_cast<float>(static_cast<int>(random() % 33) - 16) / 4; };
  for (PicaVector& vector : uniforms.floats) std::ranges::generate(vector, number);
  for (PicaVector& vector : inputs) std::ranges::generate(vector, number);
  for (auto& integer : uniforms.integers) std::ranges::generate(integer, [&] { return random() % 3; });
  uniforms.floats[94].fill(2.5);

  const PicaCode made = RandomPicaCode(seed);
  const pica::Program program{made.code, made.descriptors, made.entry, {0, kConstantsBinding}};
  const PicaRegisters expected = SimulatePica(program, uniforms, inputs);
  Shader shader;
  Must(pica::Recompile(program, shader));

  const std::array<PicaVector, 3> corners = {{{-1, -1, 0, 1}, {3, -1, 0, 1}, {-1, 3, 0, 1}}};
  constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_SFLOAT;
  for (const bool through_dxbc : {false, true}) {
    SCOPED_TRACE(testing::Message() << "seed " << seed << (through_dxbc ? ", DXBC" : ""));
    const Drawn drawn = Execute(device, {.vertex = Compiled(Print(shader), through_dxbc),
                                         .fragment = fragments[through_dxbc ? 1 : 0],
                                         .attributes = {{0, kFormat, 16, WordsIn(corners)},
                                                        {1, kFormat, 0, WordsIn(inputs[1])},
                                                        {2, kFormat, 0, WordsIn(inputs[2])}},
                                         .buffer = WordsIn(uniforms),
                                         .targets = 3});
    EXPECT_THAT(drawn.targets[0][0], testing::Pointwise(testing::NanSensitiveFloatNear(0), expected[1]));
    EXPECT_THAT(drawn.targets[1][0], testing::Pointwise(testing::NanSensitiveFloatNear(0), expected[2]));
    EXPECT_THAT(drawn.targets[2][0], testing::Pointwise(testing::FloatNear(1e-4), expected[3]));
  }
}

TEST(Pica, RunsAsItsSimulationDoes) {
  const Device device;
  const std::array fragments = {Compiled(kFragment, false), Compiled(kFragment, true)};
  const char* count = std::getenv("IRPASS_GUEST_PROGRAMS");
  for (uint32_t seed = 0; seed < (count != nullptr ? std::stoul(count) : 8); ++seed)
    CheckProgram(device, seed, fragments);
}

TEST(Pica, NamesAnInstructionThatItLacks) {
  Shader shader;
  const std::array<uint32_t, 2> code = {0x21U << 26, 0x2AU << 26};
  EXPECT_THAT(ErrorOf(pica::Recompile({code}, shader)), testing::StartsWith("address 0x1: the instruction is unknown"));
}

}  // namespace
}  // namespace irpass::test
