// The strict validator: a refused program for each rule, and legal ones at the limits.
#include "support/dxbc_assembler.h"
#include "support/must.h"
#include "support/spirv_tools.h"

#include <irpass/formats/dxbc/patch.h>
#include <irpass/formats/dxbc/signature.h>
#include <irpass/formats/dxbc/validate.h>

#include <gmock/gmock.h>

namespace irpass::test {
namespace {

using dxbc::Features;
using dxbc::MakeTag;
using testing::HasSubstr;

struct Case {
  std::string rule;  // a part of its message
  std::string program;
};

std::string Verdict(const std::string& file) { return ErrorOf(dxbc::Validate(AsBytes(file))); }
std::string Build(const std::string& program) { return AssembleDxbc(program + "; ret"); }
std::string Edited(const std::string& file, const dxbc::PatchOptions& edits) {
  return AsString(Must(dxbc::Patch(AsBytes(file), edits)));
}
std::string With(Features features, const std::string& program) {
  return Edited(Build(program), {.set = {{dxbc::kFeaturesTag, std::as_bytes(std::span(&features, 1))}}});
}
std::string WithOutputs(const std::vector<dxbc::SignatureElement>& elements, const std::string& program = "vs_5_0") {
  const std::vector<std::byte> part = WriteSignature(MakeTag("OSGN"), elements);
  return Edited(Build(program), {.set = {{MakeTag("OSGN"), part}}});
}
std::string Repeat(const std::string& text, int count) {
  std::string all;
  for (int index = 0; index < count; ++index) all += text;
  return all;
}
std::string Nest(int depth) { return "vs_5_0" + Repeat("; if_nz l(1)", depth) + Repeat("; endif", depth); }
std::string CallChain(int depth) {
  std::string program = "vs_5_0";
  for (int label = 0; label < depth; ++label)
    program += "; call l" + std::to_string(label) + "; ret; label l" + std::to_string(label);
  return program;
}
std::string FullPatch(int points) {
  std::string program = "hs_5_0; hs_decls; dcl_output_control_point_count " + std::to_string(points);
  program += "; hs_control_point_phase";
  for (int output = 0; output < 32; ++output) program += "; dcl_output o" + std::to_string(output);
  return program;
}
void ExpectRefused(const std::vector<Case>& cases, const std::string& start = "") {
  for (const auto& [rule, program] : cases) EXPECT_THAT(Verdict(Build(start + program)), HasSubstr(rule)) << program;
}

TEST(DxbcValidator, PassesProgramsAtTheLimits) {
  for (const std::string& program : std::vector<std::string>{
           Nest(64), CallChain(32), FullPatch(31), "vs_5_0; dcl_temps 4000; dcl_indexableTemp x0[96], 4",
           "ps_5_0; dcl_constantbuffer CB13[4096], immediateIndexed; dcl_sampler s15, mode_default; dcl_output o7",
           "cs_5_0; dcl_resource_raw t127; dcl_uav_raw u7; dcl_tgsm_raw g0, 32768; dcl_thread_group 16, 1, 64",
           "cs_5_1; dcl_uav_raw U0[0:3], space=0; dcl_uav_raw U1[4:*], space=0; dcl_uav_raw U2[0:3], space=1",
           "gs_5_0; dcl_stream m3; dcl_output o31; dcl_maxout 256; dcl_gsinstances 32; emit_stream m3",
           "gs_5_0; dcl_stream m0; dcl_indexrange o0 2; dcl_stream m1; dcl_indexrange o0 2",
           "vs_5_0; dcl_output_siv o0, clip_distance; dcl_output_siv o1, cull_distance",
           "vs_5_0; switch l(0); case l(0); case l(1); if_z l(0); break; else; ret; endif; default; break; endswitch"})
    EXPECT_EQ(Verdict(Build(program)), "") << program;
}

TEST(DxbcValidator, ChecksTheContainer) {
  std::string file = Build("vs_5_0");
  EXPECT_THAT(Verdict(file + "more"), HasSubstr("the size field"));
  EXPECT_THAT(Verdict(Edited(file, {.remove = {MakeTag("SHEX")}})), HasSubstr("no SHDR or SHEX"));
  for (const char* tag : {"ISGN", "OSGN"})
    EXPECT_THAT(Verdict(Edited(file, {.remove = {MakeTag(tag)}})), HasSubstr("both an input and an output"));
  file = Edited(file, {.set = {{dxbc::kPrivateTag, AsBytes(std::string("8 bytes."))}, {MakeTag("LAST"), {}}}});
  EXPECT_EQ(Verdict(file), "");
  file[file.find("PRIV") + 4] = 4;
  EXPECT_THAT(Verdict(file), HasSubstr("checksum"));
  EXPECT_THAT(Verdict(Edited(file, {.fix_checksum = true})), HasSubstr("where the one before it ends"));
}

TEST(DxbcValidator, ChecksSignatures) {
  const auto at = [](uint32_t number, uint8_t mask) {
    return dxbc::SignatureElement{.name = "A", .register_index = number, .mask = mask};
  };
  EXPECT_EQ(Verdict(WithOutputs({at(0, 3), at(0, 4), at(1, 1)})), "");
  EXPECT_THAT(Verdict(WithOutputs({at(1, 1), at(0, 1)})), HasSubstr("never decrease"));
  EXPECT_THAT(Verdict(WithOutputs({at(0, 3), at(0, 6)})), HasSubstr("elements must not overlap"));
  EXPECT_THAT(Verdict(WithOutputs({at(0, 1)}, "vs_5_0; dcl_output o0.xy")), HasSubstr("must be in the signature"));
  const std::string relaxed = WithOutputs({at(0, 1)}, "vs_5_0; dcl_output o0.x {min16f}");
  EXPECT_THAT(Verdict(Edited(relaxed, {.remove = {MakeTag("OSG1")}})), HasSubstr("in the signature too"));
  const std::vector<std::byte> inputs =
      WriteSignature(MakeTag("ISGN"), std::array{dxbc::SignatureElement{.name = "A", .mask = 1, .usage = 3}});
  EXPECT_THAT(Verdict(Edited(Build("vs_5_0"), {.set = {{MakeTag("ISGN"), inputs}}})), HasSubstr("must be in its mask"));
  EXPECT_THAT(Verdict(WithOutputs({}, "vs_5_0; dcl_output o32")), HasSubstr("32 input and output registers"));
  ExpectRefused({
      {"a signature has 32 registers", "vs_5_0; dcl_output o32"},
      {"or 8 targets", "ps_5_0; dcl_output o8"},
      {"must be contiguous", "vs_5_0; dcl_output o0.xz"},
      {"one lane wide", "vs_5_0; dcl_input_sgv v0.xy, vertex_id"},
      {"right of ordinary data", "vs_5_0; dcl_input_sgv v0.x, vertex_id; dcl_input v0.y"},
      {"right of ordinary data", "gs_5_0; dcl_output_siv o0.x, viewport_array_index; dcl_output o0.y"},
      {"register is its index", "ps_5_0; dcl_output o1 : SV_Target0"},
      {"have no register", "ps_5_0; dcl_output o0.x : SV_Depth"},
      {"8 scalars in 2 registers",
       "vs_5_0; dcl_output_siv o0.x, clip_distance; dcl_output_siv o1.x, clip_distance;"
       "dcl_output_siv o2.x, cull_distance"},
  });
}

TEST(DxbcValidator, ChecksDeclarations) {
  ExpectRefused({
      {"must come before instructions", "vs_5_0; nop; dcl_temps 1"},
      {"ranges with three indices", "cs_5_1; dcl_uav_raw u0"},
      {"earlier models single registers", "cs_5_0; dcl_uav_raw U0[0:0], space=0"},
      {"in one space must not overlap", "cs_5_1; dcl_uav_raw U0[0:3], space=1; dcl_uav_raw U1[3:4], space=1"},
      {"at most 4096 rows", "vs_5_0; dcl_constantbuffer CB0[4097], immediateIndexed"},
      {"14 constant buffer slots", "vs_5_0; dcl_constantbuffer CB14[1], immediateIndexed"},
      {"128 for views", "vs_5_0; dcl_resource_raw t128"},
      {"16 for samplers", "vs_5_0; dcl_sampler s16, mode_default"},
      {"declared twice", "vs_5_0; dcl_resource_raw t0; dcl_resource_raw t0"},
      {"not of the kind that is declared", "vs_5_0; dcl_input o0"},
      {"share a register must not overlap", "vs_5_0; dcl_input v0.xy; dcl_input v0.yz"},
      {"one interpolation mode", "ps_5_0; dcl_input_ps linear v0.x; dcl_input_ps constant v0.y"},
      {"need constant interpolation", "ps_5_0; dcl_input_ps linear v0.x : uint"},
      {"32 input and output registers", "vs_5_0; dcl_indexrange v31 2"},
      {"pixel outputs cannot be indexed", "ps_5_0; dcl_output o0; dcl_output o1; dcl_indexrange o0 2"},
      {"index ranges must not overlap", "vs_5_0; dcl_indexrange v0 2; dcl_indexrange v1 2"},
      {"index ranges must not overlap", "gs_5_0; dcl_stream m1; dcl_indexrange o0 2; dcl_indexrange o1 2"},
      {"holds no system values", "vs_5_0; dcl_output_siv o0, position; dcl_output o1; dcl_indexrange o0 2"},
      {"mix interpolation modes", "ps_5_0; dcl_input_ps linear v0; dcl_input_ps constant v1; dcl_indexrange v0 2"},
      {"only a compute shader has shared", "ps_5_0; dcl_tgsm_raw g0, 4"},
      {"multiples of 4 bytes", "cs_5_0; dcl_tgsm_raw g0, 6"},
      {"32 KiB", "cs_5_0; dcl_tgsm_raw g0, 4; dcl_tgsm_structured g1, 32, 1024"},
      {"1024 by 1024 by 64", "cs_5_0; dcl_thread_group 1, 1, 65"},
      {"1024 in all", "cs_5_0; dcl_thread_group 33, 32, 1"},
      {"at most 1024 scalars", "gs_5_0; dcl_output o0; dcl_maxout 257"},
      {"at most 32 instances", "gs_5_0; dcl_gsinstances 33"},
      {"there are 4 streams", "gs_5_0; dcl_stream m4"},
      {"r# and x# together", "vs_5_0; dcl_temps 4000; dcl_indexableTemp x0[97], 4"},
      {"one immediate buffer", "vs_5_0" + Repeat("; dcl_immediateConstantBuffer { {1, 2, 3, 4} }", 2)},
      {"up to 4096 rows", "vs_5_0; dcl_immediateConstantBuffer {" + Repeat("{1, 2, 3, 4}", 4097) + "}"},
  });
}

TEST(DxbcValidator, ChecksHullShaders) {
  ExpectRefused({{"only a hull shader", "vs_5_0; hs_decls"}, {"3968 scalars", FullPatch(32)}});
  ExpectRefused(
      {
          {"in that order", "hs_join_phase; ret; hs_fork_phase"},
          {"at most one control point phase", "hs_control_point_phase; ret; hs_control_point_phase"},
          {"as many output", "dcl_input_control_point_count 3; dcl_output_control_point_count 4; hs_fork_phase"},
          {"at most 32 control points", "dcl_input_control_point_count 33"},
          {"in each phase", "hs_fork_phase; dcl_output o0.x; ret; hs_fork_phase; mov o0.x, l(0)"},
          {"no such register", "hs_control_point_phase; dcl_input vocp[1][0].x"},
          {"no such register", "hs_fork_phase; dcl_input vpc0.x"},
          {"no such register", "hs_join_phase; dcl_input vForkInstanceID"},
          {"one lane of consecutive",
           "hs_fork_phase; dcl_output_siv o0.x, finalTriUeq0EdgeTessFactor;"
           "dcl_output_siv o1.y, finalTriVeq0EdgeTessFactor"},
          {"consecutive registers",
           "hs_fork_phase; dcl_output_siv o0.x, finalTriUeq0EdgeTessFactor;"
           "dcl_output_siv o2.x, finalTriVeq0EdgeTessFactor"},
          {"registers, in order",
           "hs_fork_phase; dcl_output_siv o0.x, finalLineDetailTessFactor;"
           "dcl_output_siv o1.x, finalLineDensityTessFactor"},
          {"edge of a group",
           "hs_fork_phase; dcl_output_siv o0.x, finalTriWeq0EdgeTessFactor;"
           "dcl_output_siv o1.x, finalTriInsideTessFactor; dcl_indexrange o0.x 2"},
      },
      "hs_5_0; hs_decls;");
}

TEST(DxbcValidator, ChecksControlFlow) {
  EXPECT_THAT(Verdict(AssembleDxbc("vs_5_0; nop")), HasSubstr("must end with ret"));
  ExpectRefused({
      {"not open", "vs_5_0; loop; endif"},
      {"still open", "vs_5_0; loop"},
      {"an else must follow", "vs_5_0; if_z l(0); else; else; endif"},
      {"directly in a switch", "vs_5_0; case l(0)"},
      {"must not fall through", "vs_5_0; switch l(0); case l(0); if_z l(0); break; endif; default; break; endswitch"},
      {"a break must be in", "vs_5_0; break"},
      {"a continue must be in", "vs_5_0; switch l(0); default; continue; endswitch"},
      {"at most 64 deep", Nest(65)},
      {"directly follow a ret", "vs_5_0; nop; label l0"},
      {"must name a label", "vs_5_0; call l0"},
      {"at most 32 deep", CallChain(33)},
      {"at most 32 deep", "vs_5_0; call l0; ret; label l0; call l0"},
      {"never written", "vs_5_0; dcl_temps 2; call l0; ret; label l0; mov r1.x, r0.x"},
  });
}

TEST(DxbcValidator, ChecksThatEveryPathWritesWhatIsRead) {
  const auto verdict = [](const std::string& code) {
    return Verdict(Build("vs_5_0; dcl_input v0; dcl_temps 2;" + code + "; mov r1.x, r0.x"));
  };
  for (const char* code : {
           "if_z v0.x; mov r0.x, l(0); else; mov r0.x, l(1); endif",
           "if_z v0.x; ret; else; mov r0.x, l(1); endif",
           "loop; continuec_z v0.y; mov r0.x, l(0); breakc_z v0.x; endloop",
           "switch v0.x; case l(0); case l(1); mov r0.x, l(0); break; default; ret; endswitch",
           "if_z v0.x; mov r0.x, l(0); endif; if_nz v0.x; mov r0.x, l(1); endif",
           "call l0; mov r1.x, r0.x; ret; label l0; mov r0.x, l(0)",
       })
    EXPECT_EQ(verdict(code), "") << code;
  for (const char* code : {
           "if_z v0.x; mov r0.x, l(0); endif",
           "if_z v0.x; mov r0.x, l(0); endif; if_nz v0.y; mov r0.x, l(1); endif",
           "if_z v0.x; nop; endif; if_nz v0.x; mov r0.x, l(1); endif",
           "if_z v0.x; nop; else; mov r0.x, l(0); endif",
           "if_z v0.x; retc_z v0.y; else; mov r0.x, l(0); endif",
           "loop; breakc_z v0.x; mov r0.x, l(0); endloop",
           "switch v0.x; case l(0); mov r0.x, l(0); break; endswitch",
           "switch v0.x; case l(0); break; default; mov r0.x, l(0); break; endswitch",
           "mov r0.xy, v0; mov r1.xy, r0.xyzz; mov r0.z, v0.x",
       })
    EXPECT_THAT(verdict(code), HasSubstr("some path leaves it unwritten")) << code;
}

TEST(DxbcValidator, ChecksThatBarriersAreInUniformFlow) {
  const std::string start = R"(cs_5_0
    dcl_input vThreadID.xy; dcl_input vThreadGroupID.x; dcl_temps 1; dcl_thread_group 8, 1, 1
    mov r0.xy, vThreadID.xyxx; mov r0.z, vThreadGroupID.x;)";
  for (const char* code :
       {"if_z r0.y; sync_g_t; endif", "if_z r0.z; sync_g_t; endif", "if_z r0.x; sync_g; endif; sync_g_t",
        "loop; if_z r0.x; nop; endif; sync_g_t; breakc_z r0.z; endloop"})
    EXPECT_EQ(Verdict(Build(start + code)), "") << code;
  ExpectRefused(
      {
          {"cannot be in a branch", "if_z r0.x; sync_g_t; endif"},
          {"cannot be in a branch", "switch r0.x; case l(0); sync_g_t; break; endswitch"},
          {"cannot be in a branch", "if_z r0.x; mov r0.z, l(0); endif; if_z r0.z; sync_g_t; endif"},
          {"cannot be in a loop", "loop; sync_g_t; breakc_z r0.x; endloop"},
          {"cannot be in a loop", "loop; if_z r0.x; break; endif; sync_g_t; continue; endloop"},
      },
      start);
}

TEST(DxbcValidator, ChecksModelsAndStages) {
  ExpectRefused({
      {"needs shader model 5.0", "vs_4_1; dcl_temps 1; rcp r0.x, l(1.0)"},
      {"needs shader model 4.1", "ps_4_0; dcl_temps 1; sampleinfo r0.x, rasterizer.x"},
      {"needs shader model 4.1", "ps_4_0; dcl_resource_texturecubearray (float,float,float,float) t0"},
      {"needs shader model 5.1", "cs_5_0; dcl_uav_raw u0; store_raw u0.x {nonuniform}, l(0), l(0)"},
      {"only a geometry shader", "vs_5_0; emit"},
      {"evaluates inputs", "vs_5_0; dcl_input v0; dcl_temps 1; eval_centroid r0, v0"},
      {"no such register", "vs_5_0; dcl_output oDepth"},
      {"no such register", "ps_5_0; dcl_input vThreadID.x"},
  });
}

TEST(DxbcValidator, ChecksInstructions) {
  ExpectRefused({
      {"must name one", "gs_5_0; dcl_stream m0; emit"},
      {"one shift count", "vs_4_0; dcl_input v0; dcl_output o0; ishl o0, v0, v0"},
      {"below its range", "cs_5_1; dcl_uav_raw U0[2:3], space=0; store_raw U0[1].x, l(0), l(0)"},
      {"does not repeat", "cs_5_1; ld_raw_indexable(raw_buffer)(mixed,mixed,mixed,mixed) r0.x, l(0), T0[0].xxxx"},
      {"doubles must be declared", "vs_5_0; dcl_temps 1; dmov r0, r0"},
      {"model 4 does not repeat",
       "cs_4_0; dcl_resource_raw t0; dcl_temps 1;"
       "ld_raw_indexable(raw_buffer)(mixed,mixed,mixed,mixed) r0.x, l(0), t0.xxxx"},
      {"have no components", "gs_5_0; dcl_stream m0; emit_stream m0.x"},
      {"only a pixel shader", "vs_5_0; discard_z l(0)"},
  });
  const std::string start = R"(ps_5_0
    dcl_constantbuffer CB0[2], immediateIndexed; dcl_uav_raw u0; dcl_uav_typed_buffer (uint,uint,uint,uint) u1
    dcl_input_ps linear v0; dcl_output o0.xy; dcl_temps 1; dcl_indexableTemp x0[2], 4; mov r0, v0;)";
  EXPECT_EQ(Verdict(Build(start)), "");
  ExpectRefused(
      {
          {"precise mask is forbidden", "add [precise] r0, r0, r0"},
          {"only float results", "iadd_sat r0, r0, r0"},
          {"only sync_uglobal", "sync_g_t"},
          {"cannot be written", "mov v0, r0"},
          {"a destination has no modifiers", "mov -r0, r0"},
          {"has no components", "atomic_iadd u0.x, l(0), l(1)"},
          {"null have no components", "udiv null.x, r0.x, r0.x, r0.y"},
          {"needs swizzles", "mov r0.xy, v0.x"},
          {"immediates of four values", "iadd r0.xy, r0, l(1)"},
          {"that of the view's", "ld_uav_typed_indexable(texture2d)(uint,uint,uint,uint) r0, r0, u1.xyzw"},
          {"an output cannot be read", "mov r0.x, o0.x"},
          {"are one lane", "discard_z r0.xyzw"},
          {"are one lane", "ld_raw r0, r0.xxxx, u0.xyzw"},
          {"no such modifier", "and r0, -r0, r0"},
          {"no such modifier", "iadd r0, |r0|, r0"},
          {"minimum precision must be declared in the global", "mov r0.x {min16f}, v0.x"},
          {"32 input and output registers", "mov r0, v32"},
          {"needs an index range", "mov r0, v[r0.x + 0]"},
          {"inputs and outputs must be declared", "mov r0, v1"},
          {"inputs and outputs must be declared", "mov o0.z, r0.x"},
          {"one lane of an r#", "mov r0, x0[v0.x + 0]"},
          {"temps must be declared", "mov r1, r0"},
          {"immediate buffer must be declared", "mov r0, icb[0]"},
          {"samplers and x# must be declared", "mov r0, cb1[0]"},
          {"only by mov", "add r0, x0[0], r0"},
          {"one side at a time", "mov x0[0], x0[1]"},
          {"inside its x#", "mov x0[2], r0"},
          {"indexed at run time", "mov r0, cb0[r0.x + 0]"},
          {"a raw store's mask", "store_raw u0.y, l(0), r0"},
          {"a typed store's mask", "store_uav_typed u1.x, r0, r0"},
          {"of their own kind", "ld_structured r0, l(0), l(0), u0.xyzw"},
      },
      start);
}

TEST(DxbcValidator, RefusesASwizzledDestination) {
  // The assembler cannot spell one, so change the selection field in the operand's token.
  std::string file = Build("vs_5_0; dcl_temps 1; mov r0.xyzw, l(0, 0, 0, 0)");
  file.at(file.rfind(std::string_view("\xF2\0\x10\0", 4))) |= 4;
  EXPECT_THAT(Verdict(Edited(file, {.fix_checksum = true})), HasSubstr("a destination has a mask"));
}

TEST(DxbcValidator, ChecksFeatures) {
  const auto expect_needs = [](Features feature, const std::string& program, const char* rule) {
    EXPECT_EQ(Verdict(With(feature, program)), "") << program;
    EXPECT_THAT(Verdict(Build(program)), HasSubstr(rule)) << program;
  };
  const std::string doubles =
      "vs_5_0; dcl_globalFlags enableDoublePrecisionFloatOps; dcl_temps 1; mov r0, l(0, 0, 0, 0);";
  const std::string relaxed = "ps_5_0; dcl_globalFlags enableMinimumPrecision; dcl_uav_raw u0;";
  expect_needs(Features::kDoubles, doubles, "must agree on doubles");
  expect_needs(Features::kRawAndStructuredBuffers, "cs_4_0; dcl_globalFlags enableRawAndStructuredBuffers", "on raw");
  expect_needs(Features::kMinimumPrecision, relaxed, "minimum precision must be declared in SFI0");
  expect_needs(Features::k64Uavs, "cs_5_0; dcl_uav_raw u8", "8 UAV slots");
  expect_needs(Features::kUavsAtEveryStage, "vs_5_0; dcl_uav_raw u0", "UAVs outside pixel and compute");
  const std::string msad = "dcl_temps 1; msad r0.x, l(0), l(0), l(0)";
  expect_needs(Features::kShaderExtensions, "vs_5_1;" + msad, "msad must be declared");
  expect_needs(Features::kShaderExtensions, "vs_5_0; dcl_globalFlags enable11_1ShaderExtensions;" + msad, "msad must");
  EXPECT_THAT(Verdict(With(Features::kShaderExtensions, "vs_5_0;" + msad)), HasSubstr("in the global flags"));
  expect_needs(Features::kDoubles | Features::kDoubleExtensions,
               "vs_5_1; dcl_globalFlags enableDoublePrecisionFloatOps; dcl_temps 1; utod r0.xy, l(1)",
               "extended doubles");
  expect_needs(Features::kTiledResources, "cs_5_0; dcl_uav_raw u0; dcl_temps 1; ld_raw_s r0.x, r0.y, l(0), u0.xxxx",
               "tiled resources");
  expect_needs(Features::kStencilRef, "ps_5_0; dcl_output oStencilRef", "the stencil reference");
  expect_needs(Features::kInnerCoverage, "ps_5_0; dcl_input vInnerCoverage", "inner coverage");
  expect_needs(Features::kTypedUavLoadFormats,
               "cs_5_0; dcl_uav_typed_buffer (unorm,unorm,unorm,unorm) u0; dcl_temps 1;"
               "ld_uav_typed r0, l(0, 0, 0, 0), u0.xyzw",
               "further formats");
  expect_needs(Features::kRasterizerOrderedViews, "ps_5_0; dcl_uav_raw_rov u0", "ordered views");
  expect_needs(Features::kViewportAndLayerFromAnyStage, "vs_5_0; dcl_output_siv o0.x, viewport_array_index",
               "before the geometry stage");
  ExpectRefused({
      {"has no minimum precision", relaxed + "store_raw u0.x, l(0), l(1) {min16i}"},
      {"a double's mask", doubles + "dmov r0.yz, r0"},
      {"a double's swizzle", doubles + "dmov r0, r0.yxzw"},
      {"have no minimum precision", relaxed + "atomic_iadd u0, l(0), l(1) {min16i}"},
  });
}

TEST(DxbcValidator, PassesTheMinimumPrecisionPatch) {
  for (const std::string& file : {Build("ps_4_0; dcl_output o0; mov o0, l(0, 0, 0, 0)"),
                                  With(Features::kDoubles, "ps_5_0; dcl_globalFlags enableDoublePrecisionFloatOps")}) {
    const std::string patched = Edited(file, {.min_precision = dxbc::DeclareMinPrecision::kAlways});
    EXPECT_NE(patched, file);
    EXPECT_EQ(Verdict(patched), "");
  }
}

std::string LinkVerdict(const std::string& producer, const std::string& consumer) {
  return ErrorOf(dxbc::ValidateLink(AsBytes(Build(producer)), AsBytes(Build(consumer))));
}

TEST(DxbcValidator, LinksStages) {
  const std::string vertex = "vs_5_0; dcl_output_siv o0, position; dcl_output o1.xy : COLOR .xyz";
  const std::string pixel = "ps_5_0; dcl_input_ps constant ";
  EXPECT_EQ(LinkVerdict(vertex, pixel + "v1.x : color; dcl_input_ps_sgv constant v2.x, is_front_face"), "");
  EXPECT_THAT(LinkVerdict("ps_5_0", vertex), HasSubstr("cannot follow"));
  for (const auto& [rule, input] : std::vector<Case>{
           {"no such output", "v1.x : COLOR1"},
           {"another register", "v2.x : COLOR"},
           {"another system value", "v0.x : sv_position"},
           {"another component type", "v1.x : COLOR uint"},
           {"fewer of its lanes", "v1 : COLOR"},
           {"always read, and never written", "v1.xyz : COLOR"},
       })
    EXPECT_THAT(LinkVerdict(vertex, pixel + input), HasSubstr(rule)) << input;
  const std::string hull = "hs_5_0; hs_decls; hs_fork_phase; dcl_output o0.x";
  EXPECT_EQ(LinkVerdict(hull, "ds_5_0; dcl_input vpc0.x"), "");
  EXPECT_THAT(LinkVerdict(hull, "ds_5_0; dcl_input vpc1.x"), HasSubstr("no such output"));
}

}  // namespace
}  // namespace irpass::test
