// lower-vertex-formats, against Vulkan's formulas and against the driver's own fetch of the real format.
#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "vulkan/execute.h"
#include "vulkan/translate.h"

namespace irpass::test {
namespace {

constexpr uint32_t kVertices = 1026;

// In the order of each family's VkFormats.
enum class Numeric : uint8_t { kUnorm, kSnorm, kUscaled, kSscaled, kUint, kSint };
constexpr std::array kNumericNames = {"unorm", "snorm", "uscaled", "sscaled", "uint", "sint"};

struct Field {
  uint32_t offset;
  uint32_t width;
};

struct Family {
  std::string name;
  VkFormat unorm;
  std::vector<Field> fields;  // red first
  VkFormat wider_unorm = VK_FORMAT_UNDEFINED;
};

struct Format {
  std::string name() const { return absl::StrCat(family.name, "_", kNumericNames[static_cast<size_t>(numeric)]); }
  bool is_packed() const { return family.fields[0].width == 10; }
  bool is_signed() const { return static_cast<int>(numeric) % 2 == 1; }
  bool is_integer() const { return numeric >= Numeric::kUint; }
  std::string glsl_prefix() const { return is_integer() ? std::string(is_signed() ? "i" : "u") : ""; }
  VkFormat real() const { return Variant(family.unorm, numeric); }
  VkFormat bound() const {
    if (is_packed()) return VK_FORMAT_R32_UINT;
    return Variant(is_integer() ? family.wider_unorm : family.unorm, is_signed() ? Numeric::kSint : Numeric::kUint);
  }
  static VkFormat Variant(VkFormat unorm, Numeric numeric) {
    return static_cast<VkFormat>(unorm + static_cast<int>(numeric));
  }

  Family family;
  Numeric numeric;
};

std::vector<Format> AllFormats() {
  const std::vector<Family> families = {
      {"r10g10b10a2", VK_FORMAT_A2B10G10R10_UNORM_PACK32, {{0, 10}, {10, 10}, {20, 10}, {30, 2}}},
      {"b10g10r10a2", VK_FORMAT_A2R10G10B10_UNORM_PACK32, {{20, 10}, {10, 10}, {0, 10}, {30, 2}}},
      {"r8", VK_FORMAT_R8_UNORM, {{0, 8}}},
      {"r8g8", VK_FORMAT_R8G8_UNORM, {{0, 8}, {8, 8}}},
      {"r8g8b8", VK_FORMAT_R8G8B8_UNORM, {{0, 8}, {8, 8}, {16, 8}}, VK_FORMAT_R8G8B8A8_UNORM},
      {"r8g8b8a8", VK_FORMAT_R8G8B8A8_UNORM, {{0, 8}, {8, 8}, {16, 8}, {24, 8}}},
      {"r16", VK_FORMAT_R16_UNORM, {{0, 16}}},
      {"r16g16", VK_FORMAT_R16G16_UNORM, {{0, 16}, {16, 16}}},
      {"r16g16b16", VK_FORMAT_R16G16B16_UNORM, {{0, 16}, {16, 16}, {32, 16}}, VK_FORMAT_R16G16B16A16_UNORM},
      {"r16g16b16a16", VK_FORMAT_R16G16B16A16_UNORM, {{0, 16}, {16, 16}, {32, 16}, {48, 16}}},
  };
  std::vector<Format> formats;
  for (const Family& family : families) {
    for (size_t index = 0; index < kNumericNames.size(); ++index) {
      const Format format{family, static_cast<Numeric>(index)};
      const bool has_three = family.fields.size() == 3;
      if (format.is_packed() || (format.is_integer() ? has_three : format.numeric >= Numeric::kUscaled)) {
        formats.push_back(format);
      }
    }
  }
  return formats;
}

Format Named(std::string_view name) {
  const std::vector<Format> formats = AllFormats();
  return *std::ranges::find(formats, name, &Format::name);
}

// Eight bytes a vertex, with noise outside the fields. A field of up to ten bits takes every value, and a wider one
// those at the ends of both its ranges.
Words VertexData(const Format& format, uint32_t seed) {
  std::mt19937_64 random(seed);
  Words data;
  for (uint64_t vertex = 0; vertex < kVertices; ++vertex) {
    uint64_t bits = random();
    for (const Field& field : format.family.fields) {
      const uint64_t mask = (uint64_t{1} << field.width) - 1;
      const uint64_t step = vertex + (uint64_t{field.offset} * 7) + seed;
      const uint64_t number = field.width <= 10 ? step : (step / 2) - 256 + (step % 2 * 0x8000);
      bits = (bits & ~(mask << field.offset)) | ((number & mask) << field.offset);
    }
    data.insert(data.end(), {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)});
  }
  return data;
}

// "Fixed-Point Data Conversions" and "Conversion to RGBA" in the Vulkan specification.
double Specified(const Format& format, const Words& data, size_t vertex, size_t channel) {
  if (channel >= format.family.fields.size()) return channel == 3 ? 1 : 0;
  const Field field = format.family.fields[channel];
  const uint64_t bits = data[2 * vertex] | (uint64_t{data[(2 * vertex) + 1]} << 32);
  const uint64_t range = uint64_t{1} << field.width;
  const auto size = static_cast<double>(range);
  auto number = static_cast<double>((bits >> field.offset) % range);
  if (format.is_signed() && number >= size / 2) number -= size;
  if (format.numeric == Numeric::kUnorm) return number / (size - 1);
  if (format.numeric == Numeric::kSnorm) return std::max(number / ((size / 2) - 1), -1.0);
  return number;
}

// `result` is a vec4, into which every integer here fits exactly.
Words CapturingShader(const std::string& declarations, const std::string& result) {
  return CompileGlsl("vert", absl::Substitute(R"(#version 450
layout(binding = 0) writeonly buffer Results { vec4 results[]; };
$0
void main() { results[gl_VertexIndex] = $1; })",
                                              declarations, result));
}

std::vector<float> Capture(const Device& device, const Words& shader, std::vector<VertexAttribute> attributes) {
  const Words bits = Execute(device, Draw{.vertex = shader,
                                          .attributes = std::move(attributes),
                                          .vertex_count = kVertices,
                                          .buffer = Words(size_t{kVertices} * 4, ~0U)})
                         .buffer;
  std::vector<float> numbers(bits.size());
  std::ranges::transform(bits, numbers.begin(), [](uint32_t word) { return std::bit_cast<float>(word); });
  return numbers;
}

// Whole numbers, end points among them, must be exact.
testing::AssertionResult IsWithinOneUlp(float actual, double expected) {
  const double ulp = expected == std::trunc(expected) ? 0 : std::ldexp(1.0, std::ilogb(expected) - 23);
  if (std::abs(actual - expected) <= ulp) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual << " is not " << expected;
}

// `expected(vertex, lane)` is checked with and without optimization.
template <class Expected>
void ExpectLowered(const Words& shader, const std::string& arguments, const std::vector<VertexAttribute>& attributes,
                   Expected expected) {
  const Device device;
  for (const char* then : {"", ",optimize"}) {
    const Words lowered = Translate(AsBytes(shader), absl::StrCat("lower-vertex-formats(", arguments, ")", then));
    const std::vector<float> actual = Capture(device, lowered, attributes);
    for (size_t at = 0; at < actual.size(); ++at) {
      ASSERT_TRUE(IsWithinOneUlp(actual[at], expected(at / 4, at % 4)))
          << "vertex " << at / 4 << ", lane " << at % 4 << then;
    }
  }
}

class VertexFormat : public testing::TestWithParam<Format> {
 protected:
  static Words Shader() {
    return CapturingShader(absl::StrCat("layout(location = 2) in ", GetParam().glsl_prefix(), "vec4 a;"), "vec4(a)");
  }
};

TEST_P(VertexFormat, FollowsTheSpecification) {
  const Format& format = GetParam();
  const Words data = VertexData(format, 1);
  ExpectLowered(Shader(), "2=" + format.name(), {{2, format.bound(), 8, data}},
                [&](size_t vertex, size_t lane) { return Specified(format, data, vertex, lane); });
}

TEST_P(VertexFormat, MatchesTheDriversFetch) {
  const Format& format = GetParam();
  const Device device;
  if (!CanFetch(device, format.real())) GTEST_SKIP() << "this lavapipe cannot fetch the format";
  const Words data = VertexData(format, 2);
  const Words shader = Shader();
  const Words lowered = Translate(AsBytes(shader), "lower-vertex-formats(2=" + format.name() + "),optimize");
  const std::vector<float> native = Capture(device, shader, {{2, format.real(), 8, data}});
  const std::vector<float> decoded = Capture(device, lowered, {{2, format.bound(), 8, data}});
  ASSERT_NE(native[0], native[4]);
  for (size_t at = 0; at < native.size(); ++at) {
    ASSERT_TRUE(IsWithinOneUlp(decoded[at], native[at])) << "vertex " << at / 4 << ", lane " << at % 4;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, VertexFormat, testing::ValuesIn(AllFormats()),
                         [](const testing::TestParamInfo<Format>& format) { return format.param.name(); });

TEST(VertexInput, MostNegativeSnormIsClamped) {
  constexpr std::array kExpected = {-1.0, 0.0, 0.0, -1.0};
  ExpectLowered(CapturingShader("layout(location = 0) in vec4 a;", "a"), "0=r10g10b10a2_snorm",
                {{0, VK_FORMAT_R32_UINT, 4, Words(kVertices, 0x80000200)}},
                [&](size_t /*vertex*/, size_t lane) { return kExpected[lane]; });
}

TEST(VertexInput, MayHaveFewerComponentsThanItsFormat) {
  const Format snorm = Named("b10g10r10a2_snorm");
  const Format scaled = Named("r16g16b16a16_sscaled");
  const Words first = VertexData(snorm, 1);
  const Words second = VertexData(scaled, 2);
  ExpectLowered(
      CapturingShader("layout(location = 0) in mediump vec3 a; layout(location = 1) in float b;", "vec4(a, b)"),
      "0=b10g10r10a2_snorm,1=r16g16b16a16_sscaled,9=r8_uscaled",
      {{0, snorm.bound(), 8, first}, {1, scaled.bound(), 8, second}}, [&](size_t vertex, size_t lane) {
        return lane < 3 ? Specified(snorm, first, vertex, lane) : Specified(scaled, second, vertex, 0);
      });
}

TEST(VertexInput, MayShareALocationByComponents) {
  for (const char* name : {"r10g10b10a2_unorm", "r8g8_sscaled"}) {
    const Format format = Named(name);
    const Words data = VertexData(format, 1);
    ExpectLowered(CapturingShader(R"(layout(location = 1, component = 3) in float w;
                                     layout(location = 1, component = 1) in vec2 yz;
                                     layout(location = 1, component = 0) in float x;)",
                                  "vec4(x, yz, w)"),
                  "1=" + format.name(), {{1, format.bound(), 8, data}},
                  [&](size_t vertex, size_t lane) { return Specified(format, data, vertex, lane); });
  }
}

// The middle location is not lowered, and a helper function chooses among the three at run time.
TEST(VertexInput, MayBePartOfAnArrayOrAMatrix) {
  const std::array formats = {Named("r10g10b10a2_snorm"), Named("r8g8b8a8_uscaled"), Named("r16g16_sscaled")};
  const std::array data = {VertexData(formats[0], 1), VertexData(formats[1], 2), VertexData(formats[2], 3)};
  for (const char* type : {"vec4[3]", "mat3x4"}) {
    ExpectLowered(
        CapturingShader(absl::StrCat("layout(location = 4) in ", type, " a; vec4 Pick(int i) { return a[i]; }"),
                        "Pick(gl_VertexIndex % 3)"),
        "4=r10g10b10a2_snorm,6=r16g16_sscaled",
        {{4, formats[0].bound(), 8, data[0]}, {5, formats[1].real(), 8, data[1]}, {6, formats[2].bound(), 8, data[2]}},
        [&](size_t vertex, size_t lane) { return Specified(formats[vertex % 3], data[vertex % 3], vertex, lane); });
  }
}

}  // namespace
}  // namespace irpass::test
