// The SPIR-V reader and writer, on shapes and features that compilers of GLSL do not produce.
#include <irpass/backends/spirv.h>
#include <irpass/compile.h>
#include <irpass/frontends/spirv.h>
#include <irpass/ir/text.h>

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <random>

#include "support/must.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Result<Words> TryTranslate(const Words& input, bool optimize, std::optional<uint32_t> version = std::nullopt) {
  Compiler compiler;
  const Result<Bytes> output =
      compiler.Compile(AsBytes(input), {.optimize = optimize, .spirv = {version}, .run = {.validate_each = true}});
  return output ? Result<Words>(AsWords(*output)) : output.error();
}

// The disassembly of a result that is valid.
std::string Translate(const Words& input, bool optimize, std::optional<uint32_t> version = std::nullopt) {
  const Words output = Must(TryTranslate(input, optimize, version));
  EXPECT_EQ(SpirvValComplaint(output), "");
  return DisassembleSpirv(output);
}

// A vertex shader that has loaded %n, and may store to %out.
Words WithBody(const std::string& body, const std::string& annotations = "") {
  return AssembleSpirv(absl::StrCat(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %in %out
    OpDecorate %in Location 0
    OpDecorate %out Location 0
  )",
                                    annotations, R"(
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %bool = OpTypeBool
    %int = OpTypeInt 32 1
    %in_pointer = OpTypePointer Input %int
    %out_pointer = OpTypePointer Output %int
    %in = OpVariable %in_pointer Input
    %out = OpVariable %out_pointer Output
    %one = OpConstant %int 1
    %two = OpConstant %int 2
    %true = OpConstantTrue %bool
    %false = OpConstantFalse %bool
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %n = OpLoad %int %in
    %small = OpSLessThan %bool %n %two
  )",
                                    body, "\nOpFunctionEnd"));
}

// Each shape is read twice. With CONDITION unknown it must stay valid, and with it known it must fold to one store.
struct Shape {
  const char* name;
  const char* body;
  int if_true;
  int if_false;
};

constexpr std::array kShapes = {
    Shape{"arms_that_share_a_block", R"(
      OpSelectionMerge %merge None
      OpBranchConditional CONDITION %a %b
      %a = OpLabel       OpBranch %shared
      %b = OpLabel       OpBranch %shared
      %shared = OpLabel  %x = OpPhi %int %one %a %two %b  %y = OpIAdd %int %x %x  OpBranch %merge
      %merge = OpLabel   OpStore %out %y  OpReturn)",
          2, 4},
    Shape{"a_branch_to_the_merge_from_the_middle", R"(
      OpSelectionMerge %merge None
      OpBranchConditional %true %a %merge
      %a = OpLabel      OpBranchConditional CONDITION %merge %b
      %b = OpLabel      %four = OpIAdd %int %two %two  OpBranch %merge
      %merge = OpLabel  %x = OpPhi %int %one %entry %two %a %four %b  OpStore %out %x  OpReturn)",
          2, 4},
    Shape{"a_loop_of_one_block_whose_value_is_used_after_it", R"(
      %limit = OpSelect %int CONDITION %two %one
      OpBranch %loop
      %loop = OpLabel   %i = OpPhi %int %one %entry %next %loop  %next = OpIAdd %int %i %one
                        %again = OpSLessThan %bool %i %limit
                        OpLoopMerge %merge %loop None  OpBranchConditional %again %loop %merge
      %merge = OpLabel  OpStore %out %next  OpReturn)",
          3, 2},
    Shape{"a_case_that_leaves_the_loop", R"(
      %which = OpSelect %int CONDITION %one %two
      OpBranch %loop
      %loop = OpLabel    OpLoopMerge %done %next None  OpBranch %body
      %body = OpLabel    OpSelectionMerge %after None  OpSwitch %which %after 1 %leave
      %leave = OpLabel   OpBranch %done
      %after = OpLabel   OpBranch %done
      %next = OpLabel    OpBranch %loop
      %done = OpLabel    %x = OpPhi %int %two %leave %one %after  OpStore %out %x  OpReturn)",
          2, 1},
    Shape{"a_default_that_is_fallen_into_and_falls_on", R"(
      %which = OpSelect %int CONDITION %one %two
      OpSelectionMerge %merge None
      OpSwitch %which %default 1 %first 3 %last
      %first = OpLabel    OpBranch %default
      %default = OpLabel  %x = OpPhi %int %one %entry %two %first  OpBranch %last
      %last = OpLabel     %y = OpPhi %int %n %entry %x %default  %z = OpIAdd %int %y %two  OpBranch %merge
      %merge = OpLabel    OpStore %out %z  OpReturn)",
          4, 3},
    Shape{"a_switch_that_only_serves_to_break", R"(
      OpSelectionMerge %merge None
      OpSwitch %n %body
      %body = OpLabel   %three = OpIAdd %int %one %two
                        OpSelectionMerge %rest None  OpBranchConditional CONDITION %merge %rest
      %rest = OpLabel   OpBranch %merge
      %merge = OpLabel  %x = OpPhi %int %one %body %two %rest  %y = OpIAdd %int %x %three  OpStore %out %y  OpReturn)",
          4, 5},
    Shape{"no_merge_instructions_and_an_unreachable_block", R"(
      OpBranchConditional CONDITION %a %b
      %dead = OpLabel  OpBranch %end
      %a = OpLabel     OpBranchConditional %false %b %end
      %b = OpLabel     OpBranch %end
      %end = OpLabel   %x = OpPhi %int %n %dead %one %a %two %b  OpStore %out %x  OpReturn)",
          1, 2},
};

Words WithCondition(const Shape& shape, std::string_view condition) {
  std::string body = shape.body;
  return WithBody(body.replace(body.find("CONDITION"), 9, condition));
}

TEST(Spirv, ReadsAnyShapeOfControlFlow) {
  for (const Shape& shape : kShapes) {
    SCOPED_TRACE(shape.name);
    for (const bool optimize : {false, true})
      EXPECT_THAT(Translate(WithCondition(shape, "%small"), optimize), HasSubstr("OpLoad"));
    for (const bool condition : {true, false}) {
      const std::string stored = absl::StrCat(" %int_", condition ? shape.if_true : shape.if_false, "\n");
      EXPECT_THAT(Translate(WithCondition(shape, condition ? "%true" : "%false"), true),
                  AllOf(testing::ContainsRegex("OpStore %[0-9]+" + stored), Not(HasSubstr("OpBranch"))));
    }
  }
}

TEST(Spirv, NamesTheWordAndTheCauseOfAnError) {
  const auto error_of = [](const Words& words) { return ErrorOf(TryTranslate(words, true)); };
  EXPECT_THAT(error_of(WithBody("%x = OpFAdd %int %n %n  OpReturn")),
              testing::ContainsRegex("^word [0-9]+: OpFAdd: .*float"));
  EXPECT_THAT(error_of(WithBody("OpStore %out %later  %later = OpIAdd %int %n %n  OpReturn")),
              HasSubstr("is not a value that is defined"));
  EXPECT_THAT(error_of(WithBody("%x = OpFunctionCall %void %main  OpReturn")), HasSubstr("itself"));
  EXPECT_THAT(
      error_of(WithBody("OpBranchConditional %small %a %b  %a = OpLabel OpBranch %b  %b = OpLabel OpBranch %a")),
      HasSubstr("enters a construct from outside"));
  const Words whole = WithBody("OpReturn");
  for (size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THAT(error_of({whole.begin(), whole.begin() + static_cast<ptrdiff_t>(size)}), HasSubstr("word ")) << size;
  }
}

TEST(Spirv, ReadsEitherByteOrderAndPadding) {
  const Words plain = WithBody("OpStore %out %n  OpReturn");
  Words swapped = plain;
  for (uint32_t& word : swapped) word = (word << 24) | (word >> 24) | ((word & 0xFF00) << 8) | ((word >> 8) & 0xFF00);
  swapped.resize(plain.size() + 7);
  EXPECT_EQ(Must(TryTranslate(swapped, true)), Must(TryTranslate(plain, true)));
}

TEST(Spirv, ExpandsDecorationGroups) {
  const Words input =
      WithBody("OpStore %out %n  OpReturn",
               "OpDecorate %group Component 2  %group = OpDecorationGroup  OpGroupDecorate %group %in %out");
  EXPECT_THAT(Translate(input, true), testing::ContainsRegex("Component 2(.|\n)*Component 2"));
}

constexpr std::string_view kBufferShader = R"(#version 450
  layout(binding = 0) buffer Data { ivec4 values[]; };
  layout(binding = 1) uniform isampler2D textures;
  layout(constant_id = 0) const int kCount = 3;
  int Pick(int i) { if (i < 0) return -1; return values[i].x / kCount; }
  void main() {
    ivec4 all[kCount * 2];
    for (int i = 0; i < kCount; ++i) all[i] = i > 1 ? values[i] : texelFetchOffset(textures, ivec2(i), 0, ivec2(-1));
    switch (values[0].y) { case -1: values[1] = all[Pick(2)]; case 4: values[2].y = atomicMin(values[3].x, Pick(values[1].z)); }
  })";

TEST(Spirv, WritesAnyVersion) {
  const Words old = CompileGlsl("comp", kBufferShader, "vulkan1.0");
  EXPECT_EQ(Must(TryTranslate(old, true))[1], 0x10000U);
  EXPECT_THAT(Translate(old, true), AllOf(HasSubstr("BufferBlock"), Not(HasSubstr("OpExtension"))));
  for (uint32_t version = 1; version <= 6; ++version) {
    EXPECT_EQ(Must(TryTranslate(old, false, version))[1], 0x10000U + (version << 8));
    EXPECT_EQ(Translate(old, true, version).find("BufferBlock") != std::string::npos, version < 4);
  }
  EXPECT_THAT(Translate(CompileGlsl("comp", kBufferShader, "vulkan1.3"), true, 2),
              HasSubstr("SPV_KHR_storage_buffer_storage_class"));
  const Words subgroups = CompileGlsl(
      "comp", "#version 450\n#extension GL_KHR_shader_subgroup_basic : require\nvoid main() { subgroupElect(); }");
  EXPECT_THAT(ErrorOf(TryTranslate(subgroups, false, 0)), HasSubstr("needs SPIR-V 1.3"));
}

TEST(Spirv, DropsDebugInformationAndKeepsNames) {
  const std::string plain = Translate(CompileGlsl("comp", kBufferShader), true);
  EXPECT_THAT(plain, HasSubstr("OpMemberName %Data 0 \"values\""));
  EXPECT_EQ(Translate(CompileGlsl("comp", kBufferShader, "vulkan1.1", {"-g"}), true), plain);
  EXPECT_THAT(Translate(CompileGlsl("comp", kBufferShader, "vulkan1.1", {"-gVS"}), true), Not(HasSubstr("DebugInfo")));
}

TEST(Spirv, DeclaresWhatTheResultNeeds) {
  Shader shader;
  Must(Parse(R"(
    %in = var input f64 @location(0) @flat
    %out = var output f32 @location(0)
    entry fragment function {
      %wide = load f64 %in
      %x = fconvert keep_nan f32 %wide
      %slope = ddx_fine f32 %x
      store %out, %slope
      demote
    })",
             shader));
  Words words;
  Must(WriteSpirv(shader, {}, words));
  EXPECT_EQ(SpirvValComplaint(words), "");
  EXPECT_THAT(DisassembleSpirv(words),
              AllOf(HasSubstr("Float64"), HasSubstr("DerivativeControl"),
                    HasSubstr("SPV_EXT_demote_to_helper_invocation"), HasSubstr("SignedZeroInfNanPreserve 32")));
  EXPECT_THAT(Translate(CompileGlsl("comp", "#version 450\nvoid main() { double unused = 1.0; }"), true),
              Not(HasSubstr("Float64")));
}

// Whatever the reader lets through must be valid IR, and safe to optimize and write.
TEST(Spirv, WritesOnceADecorationThatGroupsRepeat) {
  const Words input = WithBody("OpStore %out %n  OpReturn",
                               "OpDecorate %group Location 0  %group = OpDecorationGroup  OpGroupDecorate %group %in");
  EXPECT_EQ(Translate(input, true), Translate(WithBody("OpStore %out %n  OpReturn"), true));
}

// A compute shader. The header has its capabilities, and the declarations start with its modes.
Words WithDeclarations(const std::string& header, const std::string& declarations, const std::string& body = "") {
  return AssembleSpirv(absl::StrCat("OpCapability Shader\n", header, R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
  )",
                                    declarations, R"(
    %void = OpTypeVoid
    %to_void = OpTypePointer Function %void
    %signature = OpTypeFunction %void
    %main = OpFunction %void None %signature
    %entry = OpLabel
  )",
                                    body, "\nOpReturn  OpFunctionEnd"));
}

TEST(Spirv, IgnoresAPointerToVoid) {
  EXPECT_THAT(Translate(WithDeclarations("", "OpExecutionMode %main LocalSize 1 1 1",
                                         "%nothing = OpVariable %to_void Function"),
                        false),
              Not(HasSubstr("OpTypePointer")));
}

TEST(Spirv, KeepsTheSizeOutOfATileShader) {
  if (SpirvToolsYear() < 2026) GTEST_SKIP() << "this assembler is too old";
  const Words input = WithDeclarations(R"(OpCapability TileShadingQCOM  OpExtension "SPV_QCOM_tile_shading")", R"(
    OpExecutionMode %main TileShadingRateQCOM 2 2 1
    OpDecorate %size BuiltIn WorkgroupSize
    %int = OpTypeInt 32 0
    %int3 = OpTypeVector %int 3
    %one = OpConstant %int 1
    %size = OpConstantComposite %int3 %one %one %one)");
  EXPECT_THAT(Translate(input, true), Not(HasSubstr("LocalSize")));
}

TEST(Spirv, CarriesVectorsOfAnyLength) {
  if (SpirvToolsYear() < 2026) GTEST_SKIP() << "this assembler is too old";
  const Words input = WithDeclarations(R"(OpCapability LongVectorEXT  OpExtension "SPV_EXT_long_vector")", R"(
    OpExecutionMode %main LocalSize 1 1 1
    %bool = OpTypeBool
    %short = OpTypeVector %bool 1
    %long = OpTypeVector %bool 5
    %a = OpConstantNull %short
    %b = OpConstantNull %long)",
                                       "%c = OpSelect %short %a %a %a  %d = OpSelect %long %b %b %b");
  EXPECT_THAT(Translate(input, false), AllOf(HasSubstr("OpSelect %v1bool"), HasSubstr("OpSelect %v5bool")));
}

TEST(Spirv, DefinesTheSizeBeforeAWorkgroupMatrix) {
  if (SpirvToolsYear() < 2026) GTEST_SKIP() << "this compiler is too old";
  const Words input = CompileGlsl("comp", R"(#version 450
    #extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    layout(local_size_x_id = 0) in;
    coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator> sum;
    void main() { sum = sum + sum; })",
                                  "vulkan1.3");
  EXPECT_THAT(Translate(input, false), HasSubstr("LocalSizeId"));
}

TEST(Spirv, DropsOrRefusesWhatAVersionLacks) {
  const auto in_version = [](uint32_t version, const std::string& text) {
    Shader shader;
    Must(Parse("spirv_version 1.5\n" + text, shader));
    Words words;
    const Status status = WriteSpirv(shader, {version}, words);
    return status ? SpirvValComplaint(words) : status.error().message;
  };
  EXPECT_EQ(in_version(3, R"(
    %table = var private i32 = 1 @non_writable
    %texels = var uniform_constant image<f32, 2d, storage, rgba8> @set(0) @binding(0)
    entry compute function {
      %image = load image<f32, 2d, storage, rgba8> %texels
      %texel = image_read f32x4 %image, i32x2 0 [nontemporal]
    })"),
            "");
  EXPECT_THAT(in_version(2, "memory_model vulkan\nentry compute function {}"), HasSubstr("needs SPIR-V 1.3"));
  EXPECT_THAT(in_version(3, "%a = spec i32 1\n%b = uconvert i64 %a\nentry compute function {}"),
              HasSubstr("needs SPIR-V 1.4"));
  EXPECT_THAT(in_version(4, R"(entry compute function {
      %lane = iadd i32 1, 2
      %x = spirv i32 GroupNonUniformBroadcast 3, 7, %lane [convergent]
    })"),
              HasSubstr("needs SPIR-V 1.5"));
  EXPECT_THAT(in_version(6, "%t = var uniform_constant sampled_image<image<f32, buffer>>\nentry compute function {}"),
              HasSubstr("1.5 or older"));
}

TEST(Spirv, NeverRelaxesAnIntegerInAnotherSign) {
  const Words input = WithBody("%x = OpSNegate %int %two  %y = OpSelect %int %small %x %one  OpStore %out %y  OpReturn",
                               "OpDecorate %y RelaxedPrecision  OpDecorate %in RelaxedPrecision");
  const std::string output = Translate(input, true);
  EXPECT_THAT(output, HasSubstr("RelaxedPrecision"));
  EXPECT_EQ(output.find("RelaxedPrecision"), output.rfind("RelaxedPrecision")) << output;
}

TEST(Spirv, SurvivesDamage) {
  std::mt19937 random(1);
  std::vector<Words> originals = {CompileGlsl("comp", kBufferShader)};
  for (const Shape& shape : kShapes) originals.push_back(WithCondition(shape, "%small"));
  int accepted = 0;
  for (int trial = 0; trial < 8000; ++trial) {
    Words words = originals[trial % 2 == 0 ? 0 : random() % originals.size()];
    uint32_t& word = words[5 + (random() % (words.size() - 5))];
    word = random() % 2 == 0 ? (word & 0xFFFF0000) | (random() % words[3]) : word ^ (1U << (random() % 32));
    const std::string error = ErrorOf(TryTranslate(words, true));
    ASSERT_THAT(error, Not(HasSubstr("invalid IR"))) << trial;
    accepted += error.empty() ? 1 : 0;
  }
  EXPECT_GT(accepted, 400);
  EXPECT_LT(accepted, 7000);
}

TEST(SpirvVersions, LocalVariablesLoseTheirLayout) {
  const Words input = AsWords(Must(Compiler().Compile(AsBytes(std::string_view(R"(
    type $A = array<i32, 2 @array_stride(4)>
    struct $Data @block { $A @offset(0) }
    %data = var storage_buffer $Data @set(0) @binding(0)
    %kept = var private $A = (1, 2)
    function %read(%from: ptr<private, $A>) -> $A {
      %all = load $A %from
      return %all
    }
    entry compute function {
      %local = var function $Data
      %whole = load $Data %data
      store %local, %whole
      %inner = access ptr<function, $A> %local, 0
      %read_back = call $A %read(%kept)
      store %inner, %read_back
      %again = load $Data %local
      store %data, %again
    })")),
                                                      {})));
  EXPECT_THAT(Translate(input, false, 3), Not(HasSubstr("OpCopyLogical")));
  EXPECT_THAT(Translate(input, false, 6), AllOf(HasSubstr("OpCopyLogical"), Not(HasSubstr("Function %Data\n"))));
}

}  // namespace
}  // namespace irpass::test
