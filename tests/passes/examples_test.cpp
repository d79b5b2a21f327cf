// The examples that the pass reference shows.
#include <irpass/compile.h>
#include <irpass/formats/dxbc/validate.h>
#include <irpass/ir/text.h>
#include <irpass/passes/example.h>

#include <gtest/gtest.h>

#include "support/must.h"
#include "support/pass_run.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

class PassExample : public testing::TestWithParam<const Pass*> {};

TEST_P(PassExample, IsChangedIntoAValidShader) {
  const Pass& pass = *GetParam();
  ASSERT_FALSE(pass.example.shader.empty());
  Shader shader;
  Must(Parse(pass.example.shader, shader));
  const std::string before = Print(shader);
  EXPECT_TRUE(Must(RunPipeline(Must(Pipeline::Parse(ExamplePipeline(pass))), shader, {.validate_each = true})));
  EXPECT_NE(Print(shader), before);

  Compiler compiler;
  EXPECT_EQ(SpirvValComplaint(AsWords(Must(compiler.Compile(shader, {})))), "");
  if (const Result<Bytes> container = compiler.Compile(shader, {.output = Format::kDxbc})) {
    EXPECT_EQ(ErrorOf(dxbc::Validate(*container)), "");
  }
}

std::vector<const Pass*> AllPasses() {
  const PassRegistry registry;
  return {registry.passes().begin(), registry.passes().end()};
}

INSTANTIATE_TEST_SUITE_P(Each, PassExample, testing::ValuesIn(AllPasses()),
                         [](const testing::TestParamInfo<const Pass*>& pass) {
                           std::string name(pass.param->name);
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST(PassRun, FindsLocationsAndBindingsOnEachRoute) {
  ExpectRun({.shader = R"(
struct $Words @block { words: array<i32 @array_stride(4)> @offset(0) }
struct $Push @block { scale: f32 @offset(0) }
%buffer = var storage_buffer $Words @set(1) @binding(2)
%push = var push_constant $Push
%bias = spec f32 0.0 @spec_id(3)
%in = var input f32x2 @location(1)
%index = var input i32 @builtin(vertex_index)
%out = var output f32 @location(2)
entry vertex function {
  %v = load f32x2 %in
  %y = extract f32 %v, 1
  %slot = access ptr<push_constant, f32> %push, 0
  %scale = load f32 %slot
  %result = fma f32 %y, %scale, %bias
  store %out, %result
  %i = load i32 %index
  %word = access ptr<storage_buffer, i32> %buffer, 0, 1
  store %word, %i
})",
             .pipeline = "lower-vertex-formats(1=r8g8_sscaled)",
             .inputs = R"(input 0 location 1 = 5 -3
                          input 0 vertex_index = 7
                          input 0 base_vertex = 2
                          push = 2.0
                          spec 3 = 0.5
                          buffer 1:2 = 9 9)",
             .expected = "output 0 location 2 = -5.5 \n buffer 1:2 = 9 7"});
}

}  // namespace
}  // namespace irpass::test
