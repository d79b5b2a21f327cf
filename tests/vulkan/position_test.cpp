// A half-precision Position must rasterize as the same numbers do in f32.
#include <absl/strings/substitute.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "vulkan/execute.h"
#include "vulkan/translate.h"

namespace irpass::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// No GLSL declares such a Position. This writes it whole, then reads back one lane and negates it.
// $0 is the width, $1 the decorations, $2 the variable's type and $3 the indices down to the vector.
constexpr const char* kVertex = R"(
OpCapability Shader
OpCapability Float16
OpCapability StorageInputOutput16
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %corner %output
OpDecorate %corner Location 0
$1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%int = OpTypeInt 32 1
%zero = OpConstant %int 0
%one = OpConstant %int 1
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f16x4 = OpTypeVector %f16 4
%f32x4 = OpTypeVector %f32 4
%block = OpTypeStruct %f$0x4
%input_pointer = OpTypePointer Input %f32x4
%vector_pointer = OpTypePointer Output %f$0x4
%block_pointer = OpTypePointer Output %block
%lane_pointer = OpTypePointer Output %f$0
%corner = OpVariable %input_pointer Input
%output = OpVariable $2 Output
%main = OpFunction %void None %signature
%start = OpLabel
%loaded = OpLoad %f32x4 %corner
%half = OpFConvert %f16x4 %loaded
%wide = OpFConvert %f32x4 %half
%position = OpAccessChain %vector_pointer %output $3
OpStore %position $4
%lane = OpAccessChain %lane_pointer %output $3 %one
%y = OpLoad %f$0 %lane
%flipped = OpFNegate %f$0 %y
OpStore %lane %flipped
OpReturn
OpFunctionEnd)";

Words VertexShader(int bits, bool in_block) {
  const char* stored = bits == 16 ? "%half" : "%wide";
  if (!in_block) {
    return AssembleSpirv(
        absl::Substitute(kVertex, bits, "OpDecorate %output BuiltIn Position", "%vector_pointer", "", stored));
  }
  const char* decorations = "OpDecorate %block Block\nOpMemberDecorate %block 0 BuiltIn Position";
  return AssembleSpirv(absl::Substitute(kVertex, bits, decorations, "%block_pointer", "%zero", stored));
}

std::vector<Colour> Rasterize(const Device& device, Words vertex) {
  // Exact as halves, since a driver may skip a conversion to f16 and back.
  constexpr std::array<Colour, 3> kCorners = {
      {{-0.875, -0.75, 0.125, 1}, {1.75, -0.25, 0.875, 2}, {-0.25, 1.25, 0.375, 1.5}}};
  const Draw draw{
      .vertex = std::move(vertex),
      .fragment =
          CompileGlsl("frag", "#version 450\nlayout(location = 0) out vec4 c; void main() { c = gl_FragCoord; }"),
      .attributes = {{0, VK_FORMAT_R32G32B32A32_SFLOAT, sizeof(Colour), AsWords(std::as_bytes(std::span(kCorners)))}},
      .size = {16, 16}};
  return Execute(device, draw).targets[0];
}

TEST(HalfPosition, RasterizesAsFullPrecisionDoes) {
  const Device device;
  for (const bool in_block : {false, true}) {
    const std::vector<Colour> expected = Rasterize(device, VertexShader(32, in_block));
    const auto uncovered = std::ranges::count(expected, Colour{});
    ASSERT_GT(uncovered, 32);
    ASSERT_LT(uncovered, 224);
    for (const char* pipeline : {"", "optimize"}) {
      const Words widened = Translate(AsBytes(VertexShader(16, in_block)), pipeline);
      EXPECT_THAT(DisassembleSpirv(widened), Not(HasSubstr("StorageInputOutput16")));
      EXPECT_EQ(Rasterize(device, widened), expected) << "in a block: " << in_block << ", pipeline: " << pipeline;
    }
  }
}

}  // namespace
}  // namespace irpass::test
