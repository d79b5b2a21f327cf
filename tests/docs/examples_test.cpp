// The C++ in the README and the guides. The last test holds the pages to this file, word for word.
#include "support/files.h"
#include "support/must.h"
#include "support/pass_test.h"
#include "support/spirv_tools.h"

#include <irpass/cache.h>
#include <irpass/compile.h>
#include <irpass/frontends/guest.h>
#include <irpass/ir/text.h>
#include <irpass/ir/uses.h>
#include <irpass/passes/pattern.h>
#include <irpass/passes/simplify.h>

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

PassResult PinBiases(PassContext& context) {
  static const Pattern biased = *Pattern::Parse("fdiv(_, sum@fadd(_, #bias))");
  Shader& shader = context.shader();
  return ForEachInstruction(shader, [&](Builder& /*b*/, Value value) {
    const std::optional<Bindings> found = biased.Match(shader, value);
    if (!found || Has(shader.FlagsOf((*found)["sum"]), Flags::kPrecise)) return false;
    shader.SetFlags((*found)["sum"], Flags::kPrecise);
    return true;
  });
}

PassResult LowerReciprocals(PassContext& context) {
  static constexpr std::array kRules = {Rule("guest.rcp(sqrt(x)) => inverse_sqrt(x)"),
                                        Rule("guest.rcp(x) => fdiv(1.0, x)")};
  static const RuleSet rules = *RuleSet::Parse(kRules);
  return Simplify(context.shader(), &rules);
}

Value BuildScaledReciprocal(Builder& b, Value x) {
  Shader& shader = b.shader();
  const CustomOp rcp = *shader.DeclareOp({.name = "guest.rcp", .signature = "T:F"});
  const CustomOp constant = *shader.DeclareOp({.name = "guest.constant", .signature = "w:", .immediates = 2});
  return b.FMul(b.Emit(rcp, {x}), b.Bitcast(kF32, b.Emit(constant, {}, {/*bank*/ 1, /*offset*/ 16})));
}

Status BuildHalvingLoop(Shader& shader) {
  GuestBuilder g(shader, Stage::kFragment);
  g.At(0x00);  // ld r0, in0
  g.Write(Reg{0}, g.Load(g.Input(0, kF32)));
  g.At(0x08);  // fmul r0, r0, 0.5
  g.Write(Reg{0}, g.FMul(g.Read(Reg{0}, kF32), shader.Float(kF32, 0.5)));
  g.At(0x10);  // fsetp.gt p0, r0, 1.0
  g.Write(Pred{0}, g.FGt(g.Read(Reg{0}, kF32), shader.Float(kF32, 1)));
  g.At(0x18);  // @p0 bra 0x08
  g.If(g.Read(Pred{0}), [&] { g.Goto(0x08); });
  g.At(0x20);  // st out0, r0
  g.Store(g.Output(0, kF32), g.Read(Reg{0}, kF32));
  return g.Finish();
}

Result<std::vector<uint32_t>> UsedBindings(Compiler& compiler, Bytes input) {
  const Result<Bytes> output = compiler.Compile(input, {.optimize = true, .reflect = true});
  if (!output) return output.error();
  std::vector<uint32_t> used;
  for (const Reflection::Resource& resource : compiler.reflection().resources) {
    if (resource.access != Access::kNone) used.push_back(resource.binding);
  }
  return used;
}

Result<Shader> Translate(Compiler& compiler, Bytes input) {
  Status status = compiler.Read(input);
  if (status) status = compiler.Transform({.optimize = true});
  if (!status) return status.error();
  return compiler.shader();
}

Result<Bytes> ForState(Compiler& compiler, const Shader& translated, const Pipeline& passes) {
  return compiler.Compile(translated, {.pipeline = passes, .optimize = true});
}

std::pair<uint64_t, CacheKey> NameInCache(Bytes input, const CompileOptions& options) {
  return {CodeVersion(), KeyOf(input, options)};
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

TEST(Examples, RulesAndPatternsLowerACustomOp) {
  Shader shader;
  GuestBuilder g(shader, Stage::kFragment);
  g.Store(g.Output(0, kF32), BuildScaledReciprocal(g, g.FAdd(shader.Float(kF32, 0.5), g.Load(g.Input(0, kF32)))));
  test::Must(g.Finish());
  for (const auto run : {LowerReciprocals, PinBiases}) {
    EXPECT_TRUE(test::Must(RunPass({.name = "example", .run = run}, shader, {.validate_each = true})));
  }
  EXPECT_THAT(Print(shader), testing::AllOf(HasSubstr("fadd precise"), HasSubstr("guest.constant i32 [1, 16]")));
}

TEST(Examples, AGuestLoopBecomesSpirv) {
  Compiler compiler;
  test::Must(BuildHalvingLoop(compiler.shader()));
  EXPECT_EQ(test::SpirvValComplaint(test::AsWords(test::Must(compiler.Write({})))), "");
  EXPECT_THAT(Disassembly(compiler.Write({})), HasSubstr("OpPhi %float"));
}

TEST(Examples, AHostReflectsSpecializesAndCaches) {
  const std::string tint = test::ReadFile(test::SourcePath("examples/embed/tint.ir"));
  Compiler compiler;
  EXPECT_EQ(test::Must(UsedBindings(compiler, test::AsBytes(tint))), std::vector<uint32_t>{0});
  const Shader translated = test::Must(Translate(compiler, test::AsBytes(tint)));
  EXPECT_THAT(Disassembly(ForState(compiler, translated, test::Must(Pipeline::Parse("force-precise")))),
              HasSubstr("NoContraction"));
  EXPECT_THAT(Disassembly(ForState(compiler, translated, {})), testing::Not(HasSubstr("NoContraction")));
  EXPECT_NE(NameInCache(test::AsBytes(tint), {}), NameInCache(test::AsBytes(tint), {.optimize = true}));
  EXPECT_THAT(test::ReadFile(test::SourcePath("examples/embed/embed.c")),
              HasSubstr(CodeBlocks("docs/embedding.md", "c").at(0)));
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
  for (const char* page : {"README.md", "docs/embedding.md", "docs/guest.md", "docs/writing-a-pass.md"}) {
    const std::vector<std::string> blocks = CodeBlocks(page, "cpp");
    EXPECT_FALSE(blocks.empty()) << page;
    for (const std::string& block : blocks) EXPECT_NE(here.find(Squeezed(block)), std::string::npos) << block;
  }
}

}  // namespace
