// irpass_differential on the shaders in shaders/, and proof that its comparison can fail.
#include <irpass/compile.h>

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "differential/run.h"
#include "support/files.h"
#include "support/must.h"
#include "support/process.h"

namespace irpass::test {
namespace {

using testing::ContainsRegex;

class OwnShaders : public testing::TestWithParam<std::string> {};

TEST_P(OwnShaders, AgreeOnEveryRoute) {
  const std::string& name = GetParam();
  const bool has_subgroups = name == "subgroups.comp";  // which DXBC lacks
  if (has_subgroups && !Device().KeepsPreciseZeros()) GTEST_SKIP() << "lavapipe 22 has no shuffles or quad ops";
  const Words spirv =
      CompileGlsl(name.substr(name.size() - 4), ReadFile(SourcePath("tests/differential/shaders/" + name)));
  const TemporaryFolder folder;
  WriteFile(folder / "shader.spv", AsString(AsBytes(spirv)));
  if (!has_subgroups)
    WriteFile(folder / "shader.dxbc", AsString(Must(Compiler().Compile(AsBytes(spirv), {.output = Format::kDxbc}))));
  const Outcome outcome = RunProgram({IRPASS_DIFFERENTIAL, folder.path()});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  // One shader, which ran, and whose results depend on its inputs.
  EXPECT_THAT(outcome.out, ContainsRegex("SPIR-V to SPIR-V +1 +1 +1 "));
  if (has_subgroups) return;
  for (const std::string route : {"SPIR-V to DXBC", "DXBC to SPIR-V", "DXBC to DXBC"})
    EXPECT_THAT(outcome.out, ContainsRegex(route + " +1 +1 +1 "));
}

INSTANTIATE_TEST_SUITE_P(Differential, OwnShaders,
                         testing::ValuesIn(ListFiles(SourcePath("tests/differential/shaders"))),
                         [](const auto& info) { return absl::StrReplaceAll(info.param, {{".", "_"}}); });

// glslang never shuffles the lanes of two vectors.
TEST(OwnModules, AShuffleOfTwoVectorsAgreesWithTheInterpreter) {
  const Module module(AssembleSpirv(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %first %second %result
    OpDecorate %first Location 0
    OpDecorate %second Location 1
    OpDecorate %result Location 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vector = OpTypeVector %float 4
    %input = OpTypePointer Input %vector
    %output = OpTypePointer Output %vector
    %first = OpVariable %input Input
    %second = OpVariable %input Input
    %result = OpVariable %output Output
    %main = OpFunction %void None %signature
    %start = OpLabel
    %a = OpLoad %vector %first
    %b = OpLoad %vector %second
    %mixed = OpVectorShuffle %vector %a %b 7 3 4 0
    OpStore %result %mixed
    OpReturn
    OpFunctionEnd)"));
  const Device device;
  Trial trial(module.shader, device.SubgroupSize(), 1);
  EXPECT_EQ(trial.Compare(RunOnDevice(device, module, trial.inputs()), trial.interpreted()).difference, "");
}

Agreement AgreementOf(const std::string& before, const std::string& after) {
  const auto module = [](const std::string& code) {
    return Module(CompileGlsl("frag", R"(#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 v;
layout(location = 0) out float result;
void main() { result = 0; )" + code + "; }"));
  };
  const Device device;
  const Module original = module(before);
  Trial trial(original.shader, device.SubgroupSize(), 1);
  return trial
      .Compare(RunOnDevice(device, original, trial.inputs()), RunOnDevice(device, module(after), trial.inputs()))
      .agreement;
}

TEST(Comparison, AllowsNoErrorInAnExactResult) {
  EXPECT_EQ(AgreementOf("result = v.x + v.y", "result = v.y + v.x"), Agreement::kSameBits);
  EXPECT_EQ(AgreementOf("result = v.x + v.y", "result = (v.x + v.y) * 1.0000002"), Agreement::kDiffers);
}

TEST(Comparison, AllowsOnlyASmallErrorInAnInexactOne) {
  EXPECT_EQ(AgreementOf("result = sin(v.x)", "result = sin(v.x) * 1.0000002"), Agreement::kWithinTolerance);
  EXPECT_EQ(AgreementOf("result = sin(v.x)", "result = sin(v.x) + 0.001"), Agreement::kDiffers);
}

TEST(Comparison, SeesTexelsDepthAndDiscards) {
  EXPECT_EQ(AgreementOf("result = texture(image, v).x", "result = texture(image, v.yx).x"), Agreement::kDiffers);
  EXPECT_EQ(AgreementOf("gl_FragDepth = 0.25", "gl_FragDepth = 0.75"), Agreement::kDiffers);
  EXPECT_EQ(AgreementOf("", "if (gl_FragCoord.x > 3) discard"), Agreement::kDiffers);
}

}  // namespace
}  // namespace irpass::test
