// Each compute shader in shaders/ must leave the same bits before and after irpass. shaders/common.glsl has the layout.
#include <absl/strings/str_format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <random>

#include "support/files.h"
#include "support/process.h"
#include "vulkan/dxbc_output.h"
#include "vulkan/execute.h"
#include "vulkan/translate.h"

namespace irpass::test {
namespace {

constexpr uint32_t kGroups = 8;
constexpr size_t kInvocations = size_t{kGroups} * 64;
constexpr size_t kResults = 64;
constexpr size_t kScratchWords = 16;

uint32_t SomeInteger(std::mt19937& random) {
  constexpr std::array<uint32_t, 10> kEdges = {0, 1, 31, 32, 33, 0x7FFFFFFF, 0x80000000, 0x80000001, ~1U, ~0U};
  switch (random() % 4) {
    case 0:
      return kEdges[random() % kEdges.size()];
    case 1:
      return random() % 16;
    default:
      return random();
  }
}

// No denormals: a driver may flush them when it runs an instruction and keep them when it folds one.
float SomeFloat(std::mt19937& random) {
  using Limits = std::numeric_limits<float>;
  constexpr std::array<float, 8> kEdges = {0, 0.5, 1, 2, 2.5, Limits::max(), Limits::infinity(), Limits::quiet_NaN()};
  const float size = random() % 2 == 0 ? kEdges[random() % kEdges.size()] : static_cast<float>(random() % 100000) / 777;
  return random() % 2 == 0 ? size : -size;
}

Dispatch SeededDispatch(Words shader, uint32_t seed) {
  std::mt19937 random(seed);
  Words inputs;
  for (size_t invocation = 0; invocation < kInvocations; ++invocation) {
    for (int lane = 0; lane < 4; ++lane) inputs.push_back(SomeInteger(random));
    for (int lane = 0; lane < 4; ++lane) inputs.push_back(std::bit_cast<uint32_t>(SomeFloat(random)));
  }
  Words scratch(kInvocations * kScratchWords);
  std::ranges::generate(scratch, std::ref(random));
  return {.shader = std::move(shader),
          .buffers = {inputs, Words(kInvocations * kResults), scratch},
          .bindings = {0, 1, 2, 2},
          .specialization = {5, 0, std::bit_cast<uint32_t>(-2.5F), 64},
          .groups = kGroups};
}

// Empty if there is none.
std::string FirstDifference(const std::vector<Words>& expected, const std::vector<Words>& actual) {
  for (size_t buffer = 0; buffer < expected.size(); ++buffer) {
    const auto [wanted, got] = std::ranges::mismatch(expected[buffer], actual[buffer]);
    if (wanted == expected[buffer].end()) continue;
    const auto word = static_cast<size_t>(wanted - expected[buffer].begin());
    const size_t stride = expected[buffer].size() / kInvocations;
    return absl::StrFormat("binding %d, invocation %d, word %d is %#x, not %#x", buffer, word / stride, word % stride,
                           *got, *wanted);
  }
  return "";
}

std::vector<std::string> ShaderNames() {
  std::vector<std::string> names;
  for (const std::string& file : ListFiles(SourcePath("tests/vulkan/shaders"))) {
    if (file.ends_with(".comp")) names.push_back(file.substr(0, file.find('.')));
  }
  return names;
}

class Optimizer : public testing::TestWithParam<std::string> {
 protected:
  static Words Compile(const std::string& environment, const std::string& flag = "-DPLAIN") {
    const std::string folder = SourcePath("tests/vulkan/shaders/");
    return CompileGlsl("comp", ReadFile(folder + GetParam() + ".comp"), environment, {"-I" + folder, flag});
  }

  const Device& device() const { return device_; }

  std::vector<Words> Results(const Words& shader, uint32_t seed = 1) const {
    return Execute(device_, SeededDispatch(shader, seed));
  }

  void ExpectSameResults(const Words& original) const {
    const std::vector<Words> expected = Results(original);
    ASSERT_NE(expected[1], Results(original, 2)[1]) << "the results do not depend on the inputs";
    EXPECT_EQ(FirstDifference(expected, Results(Translate(AsBytes(original), ""))), "") << "with no passes";
    EXPECT_EQ(FirstDifference(expected, Results(Translate(AsBytes(original), "optimize"))), "") << "optimized";
  }

 private:
  Device device_;
};

TEST_P(Optimizer, KeepsTheResultsOfGlslang) { ExpectSameResults(Compile("vulkan1.1")); }

// It has phis, merged returns, and values that are used outside the construct that defines them.
TEST_P(Optimizer, KeepsTheResultsOfSpirvOpt) {
  const std::string input = AsString(AsBytes(Compile("vulkan1.3")));
  const Outcome optimized = RunProgram({"spirv-opt", "-O", "-", "-o", "-"}, {.input = input});
  ASSERT_EQ(optimized.status, 0) << optimized.err;
  ExpectSameResults(AsWords(AsBytes(optimized.out)));
}

// Every buffer is a UAV, which is how vkd3d is given storage buffers.
TEST_P(Optimizer, KeepsTheResultsThroughDxbc) {
  const Words original = Compile("vulkan1.1", "-DREAD_ONLY=");
  const DxbcOptions options{.specialization = {{0, 5}, {1, 0}, {2, -2.5}, {3, 64}}};
  if (GetParam() == "workgroups") {
    EXPECT_THAT(
        [&] { ToDxbc(AsBytes(original), "", options); },
        testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("DXBC cannot express OpGroupNonUniform")));
    return;
  }
  // vkd3d 1.2 writes invalid SPIR-V for a loop that ends in `break`, keeps neither NaNs nor signed zeros,
  // does not clamp ftou, and lacks utod.
  constexpr std::array kBeyondVkd3d = {"aggregates",    "branches", "buffers",   "calls", "float_rules",
                                       "integer_rules", "loops",    "unrolling", "widths"};
  const std::vector<Words> expected = Results(original);
  for (const char* pipeline : {"", "optimize"}) {
    const std::string container = ToDxbc(AsBytes(original), pipeline, options);
    EXPECT_EQ(FirstDifference(expected, Results(Translate(AsBytes(container), ""))), "") << "irpass " << pipeline;
    if (std::ranges::count(kBeyondVkd3d, GetParam()) != 0) continue;
    // It multiplies infinity by a register that holds 0.
    if (GetParam() == "float_folding" && !device().KeepsPreciseZeros()) continue;
    EXPECT_EQ(FirstDifference(expected, Results(RunnableByVkd3d(container))), "") << "vkd3d " << pipeline;
  }
}

INSTANTIATE_TEST_SUITE_P(Compute, Optimizer, testing::ValuesIn(ShaderNames()),
                         [](const testing::TestParamInfo<std::string>& shader) { return shader.param; });

}  // namespace
}  // namespace irpass::test
