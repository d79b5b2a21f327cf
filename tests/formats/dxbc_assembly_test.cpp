// The disassembler, and the assembler that other tests rely on.
#include "support/dxbc_assembler.h"
#include "support/files.h"
#include "support/must.h"
#include "support/spirv_tools.h"

#include <irpass/formats/dxbc/disassemble.h>

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include <cstdlib>

namespace irpass::test {
namespace {

using dxbc::Container;
using testing::AllOf;
using testing::AnyOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

std::string Listing(const std::string& file) { return Must(Disassemble(Must(Container::Parse(AsBytes(file))))); }
std::vector<std::string> Code(const std::string& listing) {
  return absl::StrSplit(listing, '\n', [](absl::string_view line) { return !absl::StartsWith(line, "//"); });
}
Words Tokens(const std::string& file) { return AsWords(Must(Container::Parse(AsBytes(file))).FindCode()->data); }

TEST(DxbcAssembly, EncodesAsTheFormatSpecifies) {
  EXPECT_THAT(
      Tokens(AssembleDxbc("ps_5_0; add_sat r1.xz, -|cb2[r0.y + 5].wzyx|, l(1.0)  // a comment")),
      ElementsAre(0x50, 13, 0x0B002000, 0x00100052, 1, 0x862081B6, 0xC1, 2, 5, 0x0010001A, 0, 0x4001, 0x3F800000));
}

TEST(DxbcAssembly, PrintsEachFormAsItWasWritten) {
  for (const std::string program : {R"(ps_5_0
dcl_globalFlags refactoringAllowed | enableDoublePrecisionFloatOps | enableMinimumPrecision
dcl_immediateConstantBuffer { { 1.000000, 0, -1, 0x7f800000},
                              { 0.33333334, 1e-08, 0x00010000, 7} }
dcl_constantbuffer CB2[8], dynamicIndexed
dcl_sampler s1, mode_comparison
dcl_resource_texture2dms(4) (uint,uint,uint,uint) t0
dcl_resource_structured t1, 16
dcl_uav_typed_texture2darray_glc (unorm,unorm,unorm,unorm) u1
dcl_uav_structured_opc u2, 8
dcl_function_body fb0
dcl_function_table ft0 = {fb0, fb1}
dcl_interface_dynamicindexed fp0[3][2] = {ft0}
dcl_input_ps_siv linear noperspective centroid v0.xy, position
dcl_input_ps linear v1.x {min16f}
dcl_output oDepthLE
dcl_indexableTemp x0[12], 4
dcl_indexrange v1.x 2
loop
  breakc_z v[r0.x + 1].x
  if_nz icb[r0.y + -1].w
    mov_sat [precise(xz)] r0.xz, l(0,-0.500000,1,0)
  else
    add r0.x, v1.x {min16f as def32}, l(-0.000000)
  endif
endloop
sample_c_aoffimmi_indexable(-8,7,0)(texture2d)(float,float,float,float) r0.x, v0.xyxx, t2.xxxx, s1, l(0.500000)
ld_structured_indexable(structured_buffer, stride=16)(mixed,mixed,mixed,mixed) r0.x, l(1), l(0), t1.xxxx
resinfo_indexable(texture2d)(float,float,float,float)_uint r0.xy, l(0), t2.xyzw
dadd r0.xyzw, r0.xyzw, d(1.500000l, 1e-300l)
and r0.xy, r0.xyxx, l(0x3f800000, 255, 0, 0)
udiv null, r0.x, r0.x, this[0].x
fcall fp0[r0.x + 0][1]
callc_nz r0.x, l3
ret
)",
                                    R"(cs_5_1
dcl_constantbuffer CB0[2:*][4], immediateIndexed, space=1
dcl_sampler S0[0:3], mode_default, space=0
dcl_resource_texturecube (float,float,float,float) T1[4:4], space=2
dcl_uav_structured_rov U0[1:1], 32, space=0
dcl_input vThreadIDInGroupFlattened
dcl_tgsm_structured g1, 8, 3
dcl_thread_group 4, 2, 1
mov r0.x, CB0[r0.x + 2][1].x {nonuniform}
sync_uglobal_g_t
atomic_iadd U0[1], l(0, 4, 0, 0), l(-1)
)",
                                    R"(hs_5_0
hs_decls
dcl_input_control_point_count 32
dcl_tessellator_domain domain_isoline
dcl_hs_max_tessfactor l(64.000000)
hs_fork_phase
dcl_input vicp[32][0].x
dcl_output_siv o1.x, finalLineDetailTessFactor
)"}) {
    EXPECT_THAT(Listing(AssembleDxbc(program)), EndsWith("\n" + program));
  }
}

TEST(DxbcAssembly, DerivesAndPrintsSignatures) {
  EXPECT_THAT(Listing(AssembleDxbc("ps_4_0; dcl_input_ps constant v2.y : BONE3 int .yz; dcl_input_ps linear v1.xy\n"
                                   "dcl_output oDepth; dcl_output o1.xyz : uint")),
              HasSubstr(R"(// Name                 Index   Mask Register SysValue  Format   Used
// -------------------- ----- ------ -------- -------- ------- ------
// TEXCOORD                 1   xy          1     NONE   float   xy  
// BONE                     3    yz         2     NONE     int    y  
//
//
// Output signature:
//
// Name                 Index   Mask Register SysValue  Format   Used
// -------------------- ----- ------ -------- -------- ------- ------
// SV_Target                1   xyz         1   TARGET    uint   xyz 
// SV_Depth                 0    N/A   oDepth    DEPTH   float    YES
)"));
  EXPECT_THAT(Listing(AssembleDxbc("gs_5_0; dcl_stream m2; dcl_output_siv o0.xyzw, position")),
              AllOf(HasSubstr("// no Input"), HasSubstr("// m2:SV_Position           0   xyzw        0      POS")));
}

TEST(DxbcAssembly, RefusesMistakes) {
  for (const char* line : {"frob r0.x", "mov r0.x", "mov r0.x, r1.x, r2.x", "if r0.x", "dcl_temps", "mov r0.x, q1"}) {
    EXPECT_THROW(AssembleDxbc(std::string("vs_4_0\n") + line), std::runtime_error) << line;
  }
}

TEST(DxbcAssembly, ListsOrRefusesAProgramWithAnyOneBitWrong) {
  const std::string good = AssembleDxbc(R"(ps_5_1
    dcl_immediateConstantBuffer { {1, 2, 3, 4} }; dcl_constantbuffer CB0[2:*][4], dynamicIndexed, space=1
    dcl_resource_texture2d (float,float,float,float) T0[1:1], space=0; dcl_input_ps_siv linear v0.x, position
    if_nz r0.x; add r0.x {min16f}, -CB0[r0.x + 2][1].x, l(1e30); endif; dmov r0.xy, d(1e300, 0))");
  size_t refused = 0;
  for (size_t bit = 0; bit < 8 * good.size(); ++bit) {
    std::string file = good;
    file[bit / 8] = static_cast<char>(file[bit / 8] ^ (1 << (bit % 8)));
    const Result<Container> container = Container::Parse(AsBytes(file));
    const Result<std::string> listing = container ? Disassemble(*container) : container.error();
    refused += listing ? 0 : 1;
    EXPECT_THAT(listing ? *listing : listing.error().message,
                AnyOf(HasSubstr("s_"), HasSubstr("byte "), HasSubstr("no code")));
  }
  EXPECT_GT(refused, 0);
}

// Real shaders, which the project does not ship: set IRPASS_CORPUS to a folder with containers in or below it.
TEST(DxbcCorpus, ListingsAssembleToTheSameListings) {
  const char* folder = std::getenv("IRPASS_CORPUS");
  if (folder == nullptr) GTEST_SKIP() << "IRPASS_CORPUS is not set";
  for (const std::string& name : ListFiles(folder)) {
    const std::string file = ReadFile(folder + ("/" + name));
    const Result<Container> container = Container::Parse(AsBytes(file));
    if (!container || container->FindCode() == nullptr) continue;
    EXPECT_EQ(Code(Listing(AssembleDxbc(Listing(file)))), Code(Listing(file))) << name;
  }
}

}  // namespace
}  // namespace irpass::test
