// What -O must keep of derivatives and discards, on one quad.
#include <gtest/gtest.h>

#include "vulkan/execute.h"
#include "vulkan/translate.h"

namespace irpass::test {
namespace {

constexpr Colour kUntouched = {-1, -1, -1, -1};

Drawn DrawQuad(const std::string& body) {
  const Words shader = CompileGlsl("frag", R"(#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) buffer Stores { uint stores[4]; };
layout(location = 0) out vec4 colour;
#define PIXEL (int(gl_FragCoord.x) + 2 * int(gl_FragCoord.y))
#define LEFT (gl_FragCoord.x < 1)
)" + body);
  return Execute(Device(), Draw{.vertex = CoveringTriangle(),
                                .fragment = Translate(AsBytes(shader), "optimize"),
                                .buffer = Words(4),
                                .size = {2, 2},
                                .clear = kUntouched});
}

// Inside the branch, the left lanes would not have stored their operand.
TEST(Fragment, ADerivativeStaysOutOfTheBranchThatUsesIt) {
  const Drawn drawn = DrawQuad(R"(
void main() {
  float table[2] = {0, 0};
  table[PIXEL % 2] = 3 * gl_FragCoord.x;
  float slope = dFdxFine(table[PIXEL % 2]);
  colour = vec4(0);
  if (!LEFT) {
    stores[PIXEL] = 1;
    colour = vec4(slope);
  }
})");
  EXPECT_EQ(drawn.targets[0], (std::vector<Colour>{{}, {3, 3, 3, 3}, {}, {3, 3, 3, 3}}));
}

TEST(Fragment, ADemotedLaneHelpsButStoresNothing) {
  const Drawn drawn = DrawQuad(R"(
void Drop() { if (LEFT) demote; }
void main() {
  stores[PIXEL] = helperInvocationEXT() ? 7 : 1;
  Drop();
  stores[PIXEL] = 2;
  colour = vec4(dFdxFine(2 * gl_FragCoord.x), 0, dFdxFine(float(helperInvocationEXT())), 1);
})");
  constexpr Colour kSurvivor = {2, 0, -1, 1};
  EXPECT_EQ(drawn.targets[0], (std::vector{kUntouched, kSurvivor, kUntouched, kSurvivor}));
  EXPECT_EQ(drawn.buffer, (Words{1, 2, 1, 2}));
}

// SPIR-V forbids a discard in the continuing part of a loop, which is where inlining puts this one.
TEST(Fragment, ADiscardInALoopsStepEndsTheLane) {
  const Drawn drawn = DrawQuad(R"(
int Next(int round) { if (round == PIXEL) discard; return round + 1; }
void main() {
  for (int round = 0; round < int(gl_FragCoord.w) + 1; round = Next(round)) stores[PIXEL] += 1;
  stores[PIXEL] = 9;
  colour = vec4(1);
})");
  EXPECT_EQ(drawn.targets[0], (std::vector<Colour>{kUntouched, kUntouched, {1, 1, 1, 1}, {1, 1, 1, 1}}));
  EXPECT_EQ(drawn.buffer, (Words{1, 2, 9, 9}));
}

}  // namespace
}  // namespace irpass::test
