// dual-source-blend and split-dual-source, on the blender.
#include <absl/strings/str_cat.h>
#include <gtest/gtest.h>

#include "vulkan/execute.h"
#include "vulkan/translate.h"

namespace irpass::test {
namespace {

// Every sum and product of these is exact.
constexpr Colour kFirst = {0.5, 0.25, 0.125, 0.0625};
constexpr Colour kSecond = {0.25, 0.5, 0.75, 1};
constexpr Colour kBackground = {0.5, 0.75, 0.25, 0.375};

Words Fragment(const std::string& body) {
  return CompileGlsl("frag", absl::StrCat(R"(#version 450
const vec4 first = vec4(0.5, 0.25, 0.125, 0.0625);
const vec4 second = vec4(0.25, 0.5, 0.75, 1);
)",
                                          body));
}

// Covers two pixels side by side.
Draw Covering(Words fragment) {
  return {.vertex = CoveringTriangle(), .fragment = std::move(fragment), .size = {2, 1}, .clear = kBackground};
}

Colour Blended(const Colour& source, const Colour& factor) {
  Colour sum{};
  for (size_t lane = 0; lane < sum.size(); ++lane) sum[lane] = source[lane] + (kBackground[lane] * factor[lane]);
  return sum;
}

void ExpectBlend(const std::string& body, const std::string& pipeline, const Colour& left, const Colour& right) {
  const Device device;
  const Words shader = Fragment(body);
  for (const char* then : {"", ",optimize"}) {
    Draw draw = Covering(Translate(AsBytes(shader), pipeline + then));
    draw.blend = {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_SRC1_COLOR};
    EXPECT_EQ(Execute(device, draw).targets[0], (std::vector{left, right})) << pipeline << then;
  }
}

constexpr const char* kIndexed = R"(
layout(location = 0, index = 1) out vec4 b;
layout(location = 0, index = 0) out vec4 a;
void main() { a = gl_FragCoord.x < 1 ? first : second; b = gl_FragCoord.x < 1 ? second : first; })";

TEST(DualSource, IndexSurvivesTranslation) {
  for (const char* pipeline : {"strip-debug", "dual-source-blend", "split-dual-source,dual-source-blend"}) {
    ExpectBlend(kIndexed, pipeline, Blended(kFirst, kSecond), Blended(kSecond, kFirst));
  }
}

TEST(DualSource, TakesLocationOneAndDropsTheRest) {
  ExpectBlend(R"(
layout(location = 0) out vec4 a;
layout(location = 1) out vec4 b;
layout(location = 2) out vec4 c;
void main() { c = gl_FragCoord.x < 1 ? second : first; b = c; a = first + second - c; })",
              "dual-source-blend", Blended(kFirst, kSecond), Blended(kSecond, kFirst));
}

TEST(DualSource, SplitsAnArrayAtEveryReturn) {
  ExpectBlend(R"(
layout(location = 0) out vec4 colours[3];
void Set(int index, vec4 colour) { colours[index] = colour; }
void main() {
  int column = int(gl_FragCoord.x);
  Set(column, first);
  Set(2, vec4(9));
  if (column == 0) {
    Set(1, second);
    return;
  }
  Set(0, second);
})",
              "dual-source-blend", Blended(kFirst, kSecond), Blended(kSecond, kFirst));
}

TEST(DualSource, JoinsComponentsAndPadsWithZero) {
  const Colour expected = Blended(kFirst, {kSecond[0], kSecond[1], 0, kSecond[3]});
  ExpectBlend(R"(
layout(location = 0) out vec4 a;
layout(location = 1, component = 0) out vec2 xy;
layout(location = 1, component = 3) out float w;
void main() { a = first; xy = second.xy; w = second.w; })",
              "dual-source-blend", expected, expected);
}

TEST(DualSource, AMissingColourIsZero) {
  ExpectBlend("layout(location = 0) out vec4 a; void main() { a = first; }", "dual-source-blend", kFirst, kFirst);
  ExpectBlend("layout(location = 1) out vec4 b; void main() { b = second; }", "dual-source-blend", Blended({}, kSecond),
              Blended({}, kSecond));
}

TEST(DualSource, SplitsIntoTwoTargets) {
  Draw draw = Covering(Translate(AsBytes(Fragment(kIndexed)), "split-dual-source"));
  draw.targets = 2;
  const Drawn drawn = Execute(Device(), draw);
  EXPECT_EQ(drawn.targets[0], (std::vector{kFirst, kSecond}));
  EXPECT_EQ(drawn.targets[1], (std::vector{kSecond, kFirst}));
}

}  // namespace
}  // namespace irpass::test
