#include "support/files.h"
#include "support/must.h"
#include "support/spirv_tools.h"

#include <irpass/compile.h>

#include <gmock/gmock.h>

namespace irpass::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kLooping = R"(#version 450
layout(binding = 0) buffer Data { float values[]; };
float Third(float x) { return x / 3.0; }
void main() {
  float sum = Third(1.0);
  for (int i = 0; i < 3; ++i) sum += Third(float(i));
  for (int i = 0; i < values.length(); ++i) if (values[i] > sum) values[i] = sum; else break;
})";

std::string LitShader() { return AsString(AsBytes(CompileGlsl("vert", ReadFile(SourcePath("examples/lit.vert"))))); }
std::string LoopingShader() { return AsString(AsBytes(CompileGlsl("comp", kLooping))); }

std::string Compile(Compiler& compiler, std::string_view input, const CompileOptions& options = {.optimize = true}) {
  return AsString(Must(compiler.Compile(AsBytes(input), options)));
}

std::string CompileFresh(std::string_view input, const CompileOptions& options = {.optimize = true}) {
  Compiler compiler;
  return Compile(compiler, input, options);
}

TEST(Compiler, KnowsFormatsByContent) {
  const std::string spirv = LitShader();
  const std::string text = CompileFresh(spirv, {.output = Format::kText});
  EXPECT_EQ(DetectFormat(AsBytes(spirv)), Format::kSpirv);
  EXPECT_EQ(DetectFormat(AsBytes(text)), Format::kText);
  EXPECT_EQ(CompileFresh(text, {.output = Format::kText}), text);
  EXPECT_EQ(SpirvValComplaint(AsWords(AsBytes(CompileFresh(text)))), "");
}

TEST(Compiler, ReadsSpirvAtAnyAddress) {
  const std::string spirv = LitShader();
  const std::string shifted = " " + spirv;
  EXPECT_EQ(CompileFresh(std::string_view(shifted).substr(1)), CompileFresh(spirv));
}

TEST(Compiler, OptimizesAfterThePipeline) {
  const CompileOptions options{
      .output = Format::kText, .pipeline = Must(Pipeline::Parse("force-precise")), .optimize = true};
  const std::string text = CompileFresh(LitShader(), options);
  EXPECT_THAT(text, HasSubstr("fadd precise"));
  EXPECT_THAT(text, Not(HasSubstr("call")));
}

TEST(Compiler, ReturnsErrors) {
  using namespace std::string_literals;
  const std::vector<std::pair<std::string, const char*>> cases = {
      {"", "empty"},
      {"DXBC\0\0\0\0"s, "byte 8: the input ends inside the container's header"},
      {"\x89PNG\0\0\0\0"s, "magic number"},
      {"\xFF\xFE;\0"s, "UTF-16"},
      {"\nnonsense", "line 2"},
      {LitShader().substr(0, 100), "word "},
  };
  Compiler compiler;
  for (const auto& [input, message] : cases) {
    EXPECT_THAT(ErrorOf(compiler.Compile(AsBytes(input), {})), HasSubstr(message));
  }
  const std::string rays = "entry ray_generation_khr function { }";
  EXPECT_THAT(ErrorOf(compiler.Compile(AsBytes(rays), {.output = Format::kDxbc})), HasSubstr("DXBC"));
}

TEST(Compiler, GivesTheSameBytesWhateverCameBefore) {
  const std::string lit = LitShader();
  const std::string looping = LoopingShader();
  Compiler warm;
  for (const std::string& input : {lit, looping, looping, lit}) {
    EXPECT_EQ(Compile(warm, input), CompileFresh(input));
    EXPECT_FALSE(warm.Compile(AsBytes(input).first(input.size() - 8), {}));
    EXPECT_EQ(Compile(warm, input, {.output = Format::kText}), CompileFresh(input, {.output = Format::kText}));
  }
}

}  // namespace
}  // namespace irpass::test
