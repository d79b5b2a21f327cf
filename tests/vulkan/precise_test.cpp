// The precise mark, on a driver that reassociates what lacks it.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "vulkan/execute.h"
#include "vulkan/translate.h"

namespace irpass::test {
namespace {

// With x = -4 the divisor is the bias, unless the two constants are added first.
constexpr std::string_view kBiased = R"(#version 450
layout(binding = 0) buffer Data { float x; float result; };
float Guard(float value) { float bias = 1.0 / 1073741824.0; return value + bias; }
void main() { result = 1.0 / abs(Guard(x + 4.0)); })";

float Reciprocal(const Device& device, const Words& shader, float x) {
  const Dispatch dispatch{.shader = shader, .buffers = {{std::bit_cast<uint32_t>(x), 0}}};
  return std::bit_cast<float>(Execute(device, dispatch)[0][1]);
}

TEST(Precise, KeepsABiasThatTheDriverWouldLose) {
  const Device device;
  const Words original = CompileGlsl("comp", kBiased);
  ASSERT_TRUE(std::isinf(Reciprocal(device, original, -4))) << "the driver no longer loses the bias by itself";
  for (const char* pipeline : {"force-precise", "force-precise,optimize", "optimize,force-precise",
                               "mark-precise,optimize", "allow-contraction,force-precise,fast-math,optimize"}) {
    const Words marked = Translate(AsBytes(original), pipeline);
    EXPECT_EQ(Reciprocal(device, marked, -4), 0x1p30F) << pipeline;
    EXPECT_EQ(Reciprocal(device, marked, 4), 0.125F) << pipeline;
  }
  EXPECT_TRUE(std::isinf(Reciprocal(device, Translate(AsBytes(original), "mark-precise,allow-contraction"), -4)));
}

}  // namespace
}  // namespace irpass::test
