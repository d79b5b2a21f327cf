// DXBC's graphics stages, each translated by itself and then linked, and the lowerings on them.
#include "vulkan/dxbc_translation.h"
#include "vulkan/execute.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/substitute.h>
#include <gmock/gmock.h>

namespace irpass::test {
namespace {

using Pixels = std::vector<Colour>;
using testing::FloatNear;
using testing::Pointwise;

constexpr std::array kOurs = {Translator::kPlain, Translator::kOptimized};
constexpr std::array kAll = {Translator::kPlain, Translator::kOptimized, Translator::kVkd3d};

struct Stages {
  std::string vertex{};
  std::string hull{};
  std::string domain{};
  std::string geometry{};
  std::string pixel{};
  std::string vertex_passes{};
  std::string pixel_passes{};
};

// Its triangle covers every pixel, with w = 4. `code` may use v0.x, the vertex number, and r0.
std::string Covering(const std::string& declarations = "", const std::string& code = "",
                     const std::string& precision = "") {
  return absl::StrCat("vs_5_0; dcl_globalFlags refactoringAllowed; dcl_input_sgv v0.x, vertex_id\n",
                      "dcl_output_siv o0.xyzw ", precision, ", position\n", declarations, R"(
    dcl_temps 1
    ieq r0.xy, v0.xxxx, l(1, 2, 0, 0)
    movc o0.xy )",
                      precision, ", r0.xyxx, l(12.0, 12.0, 0, 0), l(-4.0, -4.0, 0, 0)\nmov o0.zw ", precision,
                      ", l(0, 0, 1.0, 4.0)\n", code, "\nret");
}

std::string Pixel(const std::string& declarations, const std::string& code) {
  return absl::StrCat("ps_5_0; dcl_globalFlags refactoringAllowed\n", declarations,
                      "\ndcl_output o0.xyzw; dcl_temps 2\n", code, "\nret");
}

std::string ShowingFlat(int input) {
  return Pixel(absl::StrCat("dcl_input_ps constant v", input, ".xyzw"), absl::StrCat("mov o0, v", input));
}

// `draw` gives all but the shaders. Interpolation need not be exact.
void ExpectDrawn(std::span<const Translator> translators, const Stages& stages, Draw draw, const Pixels& pixels,
                 const Words& buffer = {0}) {
  const Device device;
  for (const Translator translator : translators) {
    draw.vertex = TranslateDxbc(stages.vertex, translator, stages.vertex_passes);
    draw.tessellation_control = TranslateDxbc(stages.hull, translator);
    draw.tessellation_evaluation = TranslateDxbc(stages.domain, translator);
    draw.geometry = TranslateDxbc(stages.geometry, translator);
    draw.fragment = TranslateDxbc(stages.pixel, translator, stages.pixel_passes);
    const Drawn drawn = Execute(device, draw);
    ASSERT_EQ(drawn.targets[0].size(), pixels.size());
    for (size_t at = 0; at < pixels.size(); ++at) {
      EXPECT_THAT(drawn.targets[0][at], Pointwise(FloatNear(1e-5), pixels[at])) << translator << ", pixel " << at;
    }
    EXPECT_EQ(drawn.buffer, buffer) << translator;
  }
}

TEST(DxbcDraw, PositionHasWItself) {
  const std::string pixel = Pixel("dcl_input_ps_siv linear noperspective v0.xyzw, position", "mov o0, v0");
  ExpectDrawn(kAll, {.vertex = Covering(), .pixel = pixel}, {.size = {2, 1}},
              {{0.5, 0.5, 0.25, 4}, {1.5, 0.5, 0.25, 4}});
}

TEST(DxbcDraw, VerticesAndInstancesCountFromZero) {
  const std::string vertex = Covering("dcl_input_sgv v1.x, instance_id; dcl_output o1.xyzw",
                                      "utof o1.x, v0.x; utof o1.y, v1.x; mov o1.zw, l(0, 0, 1.0, 0)");
  Draw draw{.first_vertex = 5,
            .instance_count = 3,
            .first_instance = 7,
            .blend = {{VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE}}};
  ExpectDrawn(kAll, {.vertex = vertex, .pixel = ShowingFlat(1)}, draw, {{0, 0 + 1 + 2, 3, 0}});
  draw.indices = {1, 2, 0};
  ExpectDrawn(kAll, {.vertex = vertex, .pixel = ShowingFlat(1)}, draw, {{3, 0 + 1 + 2, 3, 0}});
}

TEST(DxbcDraw, FrontFaceIsAllOnesOrZero) {
  const Stages stages{.vertex = Covering(),
                      .pixel = Pixel("dcl_input_ps_sgv constant v1.x, is_front_face", "itof o0, v1.xxxx")};
  ExpectDrawn(kAll, stages, {.clear = {9, 9, 9, 9}}, {{0, 0, 0, 0}});
  ExpectDrawn(kAll, stages, {.indices = {0, 2, 1}}, {{-1, -1, -1, -1}});
}

TEST(DxbcDraw, ADiscardedPixelHelpsButStoresNothing) {
  const std::string pixel = Pixel("dcl_uav_raw u0; dcl_input_ps_siv linear noperspective v0.x, position", R"(
    lt r0.x, v0.x, l(1.0); discard_nz r0.x
    ftou r0.y, v0.x; ishl r0.y, r0.y, l(2); atomic_iadd u0, r0.y, l(1)
    add r0.x, v0.x, v0.x; deriv_rtx_fine o0, r0.xxxx)");
  ExpectDrawn(kAll, {.vertex = Covering(), .pixel = pixel}, {.buffer = {0, 0}, .size = {2, 2}},
              {{}, {2, 2, 2, 2}, {}, {2, 2, 2, 2}}, {0, 2});
}

TEST(DxbcDraw, ReadsATexture) {
  struct Read {
    const char* code;
    Colour result;
    std::span<const Translator> translators = kAll;
  };
  for (const Read& read : std::vector<Read>{
           {"sample o0, l(0.5, 0.5, 0, 0), t0.zyxw, s0", {6.5, 0.5, 1.5, 1}},
           {"sample_l_aoffimmi(-1,1,0) o0, l(0.125, 0.25, 0, 0), t0.xyzw, s0, l(0)", {3, 1, 13, 1}},
           {"mov o0, l(7.0); ld_aoffimmi(1,0,0) o0.yw, l(1, 1, 0, 0), t0.wzyx", {7, 12, 7, 2}},
           {"ld o0, l(4, 0, 0, 0), t0.xyzx", {0, 0, 0, 0}},
           {"gather4 o0, l(0.5, 0.5, 0, 0), t0.xyzw, s0.z", {11, 12, 2, 1}},
           {"gather4_po o0, l(0.5, 0.5, 0, 0), l(65, 0, 0, 0), t0.wzyx, s0.z", {2, 3, 13, 12}},
           {"resinfo o0, l(0), t0.xyzw", {4, 2, 0, 1}},
           {"resinfo_rcpFloat o0, l(0), t0.xyzw", {0.25, 0.5, 0, 1}, kOurs},
           {"resinfo_uint r0, l(1), t0.xyzw; utof o0, r0", {0, 0, 0, 1}, kOurs},
       }) {
    SCOPED_TRACE(read.code);
    const std::string pixel =
        Pixel("dcl_sampler s0, mode_default; dcl_resource_texture2d (float,float,float,float) t0", read.code);
    ExpectDrawn(read.translators, {.vertex = Covering(), .pixel = pixel}, {}, {read.result});
  }
}

TEST(DxbcDraw, StagesLinkByRegisterAndLane) {
  const std::string vertex =
      Covering("dcl_output o1.xyzw; dcl_output o2.xy; dcl_output o2.z : BONE int; dcl_output o3.xyz; dcl_output o4.x",
               "mov o1, l(9.0); mov o2.xyz, l(1.0, 2.0, -3, 0); mov o3.xyz, l(4.0, 5.0, 6.0, 0); mov o4.x, l(9.0)");
  const std::string pixel =
      Pixel("dcl_input_ps constant v2.y : .xy; dcl_input_ps constant v2.z : BONE int; dcl_input_ps linear v3.yz : .xyz",
            "mov o0.x, v2.y; itof o0.y, v2.z; mov o0.zw, v3.yyyz");
  ExpectDrawn(kAll, {.vertex = vertex, .pixel = pixel}, {}, {{2, -3, 5, 6}});
}

TEST(DxbcDraw, RangesOfInputsAndOutputsAreIndexed) {
  const std::string vertex =
      Covering("dcl_output o1.xyzw; dcl_output o2.xyzw; dcl_indexrange o1.xyzw 2",
               "mov o1, l(1.0); mov o2, l(2.0); ushr r0.x, v0.x, l(4); mov o[r0.x + 2].y, l(3.0)");
  const std::string pixel = Pixel(R"(dcl_input_ps_siv linear noperspective v0.x, position
      dcl_input_ps constant v1.xyzw; dcl_input_ps constant v2.xyzw; dcl_indexrange v1.xyzw 2)",
                                  "ftou r0.x, v0.x; mov o0, v[r0.x + 1]");
  ExpectDrawn(kOurs, {.vertex = vertex, .pixel = pixel}, {.size = {2, 1}}, {{1, 1, 1, 1}, {2, 3, 2, 2}});
}

TEST(DxbcDraw, ClipDistanceCuts) {
  const std::string vertex = Covering("dcl_output o1.xyzw; dcl_output_siv o2.xy, clip_distance",
                                      "mov o1, l(1.0); mov o2.x, l(1.0); movc o2.y, r0.x, l(3.0), l(-1.0)");
  ExpectDrawn(kAll, {.vertex = vertex, .pixel = ShowingFlat(1)}, {.size = {2, 1}}, {{}, {1, 1, 1, 1}});
}

TEST(DxbcDraw, AGeometryShaderEmits) {
  // Two instances each copy the triangle, with the third vertex's value and their own number.
  const std::string geometry = R"(gs_5_0; dcl_globalFlags refactoringAllowed
    dcl_input_siv v[3][0].xyzw, position; dcl_input v[3][1].x; dcl_input vGSInstanceID; dcl_input vPrim; dcl_temps 1
    dcl_gsinstances 2; dcl_inputprimitive triangle; dcl_stream m0; dcl_outputtopology trianglestrip
    dcl_output_siv o0.xyzw, position; dcl_output o1.xyzw; dcl_maxout 3
    mov r0.x, l(0)
    loop
      uge r0.y, r0.x, l(3); breakc_nz r0.y
      mov o0, v[r0.x + 0][0]
      mov o1.x, v[2][1].x; utof o1.y, vGSInstanceID; utof o1.z, vPrim; mov o1.w, l(1.0)
      emit_stream m0
      iadd r0.x, r0.x, l(1)
    endloop
    cut_stream m0; ret)";
  ExpectDrawn(kAll,
              {.vertex = Covering("dcl_output o1.x", "utof o1.x, v0.x"), .geometry = geometry, .pixel = ShowingFlat(1)},
              {.blend = {{VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE}}}, {{4, 1, 0, 2}});
}

TEST(DxbcDraw, OnlyTheFirstStreamIsRasterized) {
  // Several streams must all be points. Both put one on the pixel, from the same registers.
  const std::string geometry = R"(gs_5_0; dcl_input_siv v[3][0].xyzw, position; dcl_inputprimitive triangle
    dcl_stream m0; dcl_outputtopology pointlist; dcl_output_siv o0.xyzw, position; dcl_output o1.xyzw
    dcl_stream m1; dcl_outputtopology pointlist; dcl_output o0.xyzw; dcl_output o1.xyzw; dcl_maxout 3
    mov o0, l(0, 0, 0, 1.0); mov o1, l(1.0, 2.0, 3.0, 4.0); emit_stream m0
    mov o0, l(0, 0, 0, 1.0); mov o1, l(100.0); emit_then_cut_stream m1
    mov o0, l(0, 0, 0, 1.0); mov o1, l(10.0); emit_stream m0; ret)";
  ExpectDrawn(kOurs, {.vertex = Covering(), .geometry = geometry, .pixel = ShowingFlat(1)},
              {.blend = {{VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE}}}, {{11, 12, 13, 14}});
}

TEST(DxbcDraw, AnOrderedViewSeesPrimitivesInOrder) {
  auto interlock = Blank<VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT);
  auto features = Blank<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  features.pNext = &interlock;
  vkGetPhysicalDeviceFeatures2(Device().physical(), &features);
  if (interlock.fragmentShaderPixelInterlock == VK_FALSE) GTEST_SKIP() << "this lavapipe has no interlock";
  // Each instance appends its number as a digit.
  const Stages stages{.vertex = Covering("dcl_input_sgv v1.x, instance_id; dcl_output o1.x", "utof o1.x, v1.x"),
                      .pixel = Pixel("dcl_uav_raw_rov u0; dcl_input_ps constant v1.x", R"(
    ld_raw r0.x, l(0), u0.xxxx; ftou r0.y, v1.x; imad r0.x, r0.x, l(10), r0.y
    store_raw u0.x, l(0), r0.x; mov o0, l(1.0))")};
  ExpectDrawn(kOurs, stages, {.instance_count = 4, .buffer = {9}}, {{1, 1, 1, 1}}, {90123});
}

std::string Hull(const std::string& phases) {
  return R"(hs_5_0; hs_decls; dcl_input_control_point_count 3; dcl_output_control_point_count 3
    dcl_tessellator_domain domain_tri; dcl_tessellator_partitioning partitioning_integer
    dcl_tessellator_output_primitive output_triangle_cw; dcl_globalFlags refactoringAllowed
    )" + phases +
         R"(
    hs_fork_phase; dcl_hs_fork_phase_instance_count 3; dcl_input vForkInstanceID
      dcl_output_siv o0.x, finalTriUeq0EdgeTessFactor; dcl_output_siv o1.x, finalTriVeq0EdgeTessFactor
      dcl_output_siv o2.x, finalTriWeq0EdgeTessFactor; dcl_temps 1; dcl_indexrange o0.x 3
      mov r0.x, vForkInstanceID.x; iadd r0.y, r0.x, l(1); utof o[r0.x + 0].x, r0.y; ret
    hs_fork_phase; dcl_input vicp[3][1].x; dcl_input vocp[3][1].x; dcl_output o4.x
      mad o4.x, vicp[1][1].x, l(100.0), vocp[2][1].x; ret
    hs_join_phase; dcl_input vpc2.x; dcl_input vpc4.x; dcl_output_siv o3.x, finalTriInsideTessFactor; dcl_output o5.x
      mov o3.x, vpc2.x; add o5.x, vpc4.x, vpc2.x; ret)";
}

constexpr const char* kFactorInputs = R"(
  dcl_input_siv vpc0.x, finalTriUeq0EdgeTessFactor; dcl_input_siv vpc1.x, finalTriVeq0EdgeTessFactor
  dcl_input_siv vpc2.x, finalTriWeq0EdgeTessFactor; dcl_input_siv vpc3.x, finalTriInsideTessFactor)";

// Its result is the second control point's value, two patch constants, and the edge factor for v = 0.
constexpr const char* kDomain = R"(ds_5_0; dcl_input_control_point_count 3; dcl_tessellator_domain domain_tri
  dcl_globalFlags refactoringAllowed; $0
  dcl_input vpc4.x; dcl_input vpc5.x; dcl_input vDomain.xyz
  dcl_input vicp[3][0].xyzw : SV_Position; dcl_input vicp[3][1].x
  dcl_output_siv o0.xyzw, position; dcl_output o1.xyzw; dcl_temps 1
  mul r0, vDomain.xxxx, vicp[0][0].xyzw; mad r0, vDomain.yyyy, vicp[1][0].xyzw, r0
  mad o0, vDomain.zzzz, vicp[2][0].xyzw, r0
  mov o1.x, vicp[1][1].x; mov o1.y, vpc4.x; mov o1.z, vpc5.x; mov o1.w, vpc1.x; ret)";

TEST(DxbcDraw, HullPhasesFeedTheDomainShader) {
  Stages stages{.vertex = Covering("dcl_output o1.x", "utof o1.x, v0.x"),
                .hull = Hull("hs_fork_phase; dcl_input vicp[3][0].xyzw : SV_Position; ret"),
                .domain = absl::Substitute(kDomain, kFactorInputs),
                .pixel = ShowingFlat(1)};
  ExpectDrawn(kOurs, stages, {}, {{1, 102, 105, 2}});
  stages.hull = Hull(R"(hs_control_point_phase; dcl_input vOutputControlPointID
      dcl_input v[3][0].xyzw : SV_Position; dcl_input v[3][1].x
      dcl_output o0.xyzw : SV_Position; dcl_output o1.x; dcl_temps 1
      mov r0.x, vOutputControlPointID; mov o0, v[r0.x + 0][0]; mul o1.x, v[r0.x + 0][1].x, l(10.0); ret)");
  ExpectDrawn(kOurs, stages, {}, {{10, 120, 123, 2}});
  // vkd3d 1.2 declares an input twice if a fork phase reads it, and misreads patch constants in a join phase and
  // factors in a domain shader.
  absl::StrReplaceAll({{"dcl_input vicp[3][1].x;", ""},
                       {"vicp[1]", "vocp[1]"},
                       {"vpc4.x, vpc2.x", "l(0), l(0)"},
                       {"o3.x, vpc2.x", "o3.x, l(3.0)"}},
                      &stages.hull);
  stages.domain = absl::StrReplaceAll(kDomain, {{"$0", ""}, {"vpc1.x", "l(0)"}});
  ExpectDrawn(kAll, stages, {}, {{10, 1020, 0, 0}});
}

TEST(DxbcLowering, UnpacksVertexFormats) {
  const Stages stages{.vertex = Covering("dcl_input v1.xyzw; dcl_output o1.xyzw", "mov o1, v1"),
                      .pixel = ShowingFlat(1),
                      .vertex_passes = "lower-vertex-formats(1=r10g10b10a2_snorm)"};
  ExpectDrawn(kOurs, stages, {.attributes = {{1, VK_FORMAT_R32_UINT, 4, Words(3, 0x80000200)}}}, {{-1, 0, 0, -1}});
}

TEST(DxbcLowering, BlendsWithTheSecondTarget) {
  const Stages stages{.vertex = Covering(),
                      .pixel = Pixel("dcl_output o1.xyzw; dcl_output o2.xyzw",
                                     "mov o0, l(1.0); mov o1, l(0, 0.25, 0.5, 1.0); mov o2, l(9.0)"),
                      .pixel_passes = "dual-source-blend"};
  ExpectDrawn(kOurs, stages, {.clear = {4, 4, 4, 4}, .blend = {{VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_SRC1_COLOR}}},
              {{1, 2, 3, 5}});
}

TEST(DxbcLowering, KeepsABias) {
  // With x = 0.5 the divisor is the bias, unless the driver adds the two constants first.
  const Stages stages{
      .vertex = Covering(),
      .pixel = Pixel("dcl_input_ps_siv linear noperspective v0.x, position",
                     "add r0.x, v0.x, l(-0.5); add r0.x, r0.x, l(0x30800000); div o0, l(1.0), |r0.xxxx|"),
      .pixel_passes = "force-precise"};
  ExpectDrawn(kOurs, stages, {}, {{0x1p30, 0x1p30, 0x1p30, 0x1p30}});
}

TEST(DxbcLowering, WidensAMinimumPrecisionPosition) {
  const std::string pixel = Pixel("dcl_input_ps_siv linear noperspective v0.xyzw, position", "mov o0, v0");
  for (const char* precision : {"{min16f}", "{min2_8f}"}) {
    const std::string vertex = Covering("", "", precision);
    ExpectDrawn(kOurs, {.vertex = vertex, .pixel = pixel}, {}, {{0.5, 0.5, 0.25, 4}});
    const std::string bare =
        absl::StrCat("vs_5_0; dcl_output_siv o0.xyzw ", precision, ", position; mov o0 ", precision, ", l(1.0); ret");
    EXPECT_THAT(DisassembleSpirv(TranslateDxbc(bare, Translator::kOptimized)),
                testing::Not(testing::HasSubstr("RelaxedPrecision")));
  }
}

}  // namespace
}  // namespace irpass::test
