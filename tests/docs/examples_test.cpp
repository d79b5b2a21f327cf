// The C++ in the README and in docs/writing-a-pass.md. The last test holds the pages to this file, word for word.
#include "support/files.h"
#include "support/must.h"
#include "support/pass_test.h"
#include "support/spirv_tools.h"

#include <irpass/compile.h>
#include <irpass/ir/uses.h>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

namespace {

using namespace irpass;  // as the pages say
using testing::HasSubstr;

// Some guests define the square root of a negative number, which a host leaves undefined.
//
//   sqrt(x)  ->  sqrt(nmax(x, minimum))
PassResult ClampSqrt(PassContext& context) {
  Shader& shader = context.shader();
  const double minimum = context.argument("minimum").real();
  return ForEachInstruction(shader, [&](Builder& b, Value value) {
    if (shader.OpOf(value) != Op::kSqrt) return false;
    const Value bound = shader.Float(shader.TypeOf(value), minimum);
    shader.SetOperand(value, 0, b.NMax(shader.Operand(value, 0), bound));
    return true;
  });
}

constexpr std::array kClampSqrtParameters = {
    Parameter{
        .key = "minimum", .type = ParameterType::kFloat, .description = "The least operand.", .default_value = "0"},
};

constexpr Pass kClampSqrt{
    .name = "clamp-sqrt",
    .summary = "Keeps the operand of each square root from being negative.",
    .parameters = kClampSqrtParameters,
    .run = ClampSqrt,
};

Result<Bytes> CompileWithClamp(Compiler& compiler, Bytes input) {
  PassRegistry registry;
  if (const Status added = registry.Add(kClampSqrt); !added) return added.error();
  const Result<Pipeline> pipeline = Pipeline::Parse("clamp-sqrt(minimum=0.25),force-precise", registry);
  if (!pipeline) return pipeline.error();
  return compiler.Compile(input, {.pipeline = *pipeline, .optimize = true});
}

PassResult RemoveUnusedRoots(PassContext& context) {
  Shader& shader = context.shader();
  const auto& uses = context.Get<Uses>();
  return ForEachInstruction(shader, [&](Builder& /*b*/, Value value) {
    if (shader.OpOf(value) != Op::kSqrt || !uses(value).empty()) return false;
    shader.Remove(value);
    return true;
  });
}

std::string Squeezed(const std::string& text) {
  return absl::StrJoin(absl::StrSplit(text, absl::ByAnyChar(" \n"), absl::SkipEmpty()), " ");
}

std::vector<std::string> CodeBlocks(std::string_view page, const std::string& language) {
  std::vector<std::string> blocks;
  for (const absl::string_view part : absl::StrSplit(test::ReadFile(test::SourcePath(page)), "```")) {
    const std::string block(part);
    if (block.starts_with(language + "\n")) blocks.push_back(block.substr(language.size() + 1));
  }
  return blocks;
}

test::Words Roots() {
  return test::CompileGlsl("frag", R"(#version 450
    layout(location = 0) in vec2 x;
    layout(location = 0) out vec2 y;
    void main() { sqrt(x.x); y = sqrt(x); })");
}

std::string Disassembly(const Result<Bytes>& output) {
  return test::DisassembleSpirv(test::AsWords(test::Must(output)));
}

TEST(Examples, TheReadmeCompilesAShader) {
  const test::Words words = Roots();
  const Bytes spirv = test::AsBytes(words);

  irpass::Compiler compiler;  // keep one for each thread
  const irpass::Result<irpass::Bytes> output = compiler.Compile(spirv, {.optimize = true});
  if (!output) std::puts(output.error().message.c_str());

  EXPECT_EQ(test::SpirvValComplaint(test::AsWords(test::Must(output))), "");
}

TEST(Examples, ACustomPassRunsInAPipeline) {
  Compiler compiler;
  EXPECT_THAT(Disassembly(CompileWithClamp(compiler, test::AsBytes(Roots()))),
              testing::AllOf(HasSubstr("NMax"), HasSubstr("0.25")));
}

TEST(Examples, APassAsksForAnAnalysis) {
  constexpr Pass kRemoveUnusedRoots{.name = "remove-unused-roots", .run = RemoveUnusedRoots};
  Compiler compiler;
  test::Must(compiler.Read(test::AsBytes(Roots())));
  EXPECT_TRUE(test::Must(RunPass(kRemoveUnusedRoots, compiler.shader(), {.validate_each = true})));
  EXPECT_FALSE(test::Must(RunPass(kRemoveUnusedRoots, compiler.shader())));
  EXPECT_THAT(Disassembly(compiler.Write({})), HasSubstr("Sqrt"));
}

TEST(Examples, TheTextTestPasses) {
  PassRegistry registry;
  test::Must(registry.Add(kClampSqrt));
  const test::PassTestReport report = test::RunPassTests(CodeBlocks("docs/writing-a-pass.md", "ir").at(0), registry);
  EXPECT_THAT(report.failures, testing::IsEmpty());
  EXPECT_EQ(report.passed, 2);
}

TEST(Examples, ThePagesShowThisCode) {
  const std::string here = Squeezed(test::ReadFile(test::SourcePath("tests/docs/examples_test.cpp")));
  for (const char* page : {"README.md", "docs/writing-a-pass.md"}) {
    const std::vector<std::string> blocks = CodeBlocks(page, "cpp");
    EXPECT_FALSE(blocks.empty()) << page;
    for (const std::string& block : blocks) EXPECT_NE(here.find(Squeezed(block)), std::string::npos) << block;
  }
}

}  // namespace
