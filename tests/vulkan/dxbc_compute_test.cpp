// Control flow, registers and memory in DXBC compute shaders.
#include "vulkan/dxbc_translation.h"
#include "vulkan/execute.h"

#include <gtest/gtest.h>

namespace irpass::test {
namespace {

// Four threads run the code, with their number in r0.x and zeros in r1. Each leaves its result in r1.x.
struct Program {
  std::string name;
  std::string declarations;
  std::string code;
  Words results;
  std::string subroutines{};
  bool vkd3d_is_right = true;
};

std::ostream& operator<<(std::ostream& stream, const Program& program) { return stream << program.name; }

// u1 holds 10, 11, ... 17, and b0 holds 20, 21, ... 27.
std::vector<Program> Programs() {
  return {
      {"AFoldedBranchKeepsItsValue", "", "mov r1.x, l(1); if_nz l(1); iadd r1.x, r0.x, l(2); endif", {2, 3, 4, 5}},
      {"ALoopSwapsRegisters",
       "",
       R"(mov r1.xy, l(1, 2, 0, 0)
         loop; uge r1.w, r1.z, r0.x; breakc_nz r1.w; mov r1.xy, r1.yxxx; iadd r1.z, r1.z, l(1); endloop)",
       {1, 2, 1, 2}},
      {"BreakLeavesOnlyTheSwitchAndContinueLeavesBoth",
       "",
       R"(
         loop
           iadd r1.y, r1.y, l(1); ult r1.w, r0.x, r1.y; breakc_nz r1.w
           switch r1.y
             case l(1); iadd r1.x, r1.x, l(1); break
             case l(2); continue
             case l(7); default; iadd r1.x, r1.x, l(100); break
           endswitch
           iadd r1.x, r1.x, l(10)
         endloop)",
       {0, 11, 11, 121}},
      {"AMaskBecomesANumberInALoop",
       "",
       R"(ieq r1.x, r0.x, l(1)
         loop; iadd r1.y, r1.y, l(1); ieq r1.w, r1.y, l(3); breakc_nz r1.w; iadd r1.x, r1.x, l(2); endloop)",
       {4, 3, 4, 4}},
      {"ARegisterChangesTypeInOneArm",
       "",
       "utof r1.x, r0.x; if_z r0.x; mov r1.x, l(7); endif",
       {7, 0x3F800000, 0x40000000, 0x40400000}},
      {"AConditionalReturnSkipsTheStore", "", "and r1.y, r0.x, l(1); retc_nz r1.y; mov r1.x, l(5)", {5, 99, 5, 99}},
      {"SubroutinesShareRegisters",
       "",
       "call l0; callc_nz r0.x, l1",
       {1, 12, 2, 2},
       "label l0; iadd r1.x, r1.x, l(1); ret\n"
       "label l1; call l0; ult r1.y, l(1), r0.x; retc_nz r1.y; iadd r1.x, r1.x, l(10); ret",
       false},
      {"IndexableTempsAndTables",
       "dcl_immediateConstantBuffer { {1, 2, 0, 0}, {3, 4, 0, 0} }; dcl_indexableTemp x0[3], 4",
       R"(
         and r1.y, r0.x, l(1); mov x0[1].y, l(50); mov x0[2].y, l(60); mov x0[r1.y + 0].y, l(70)
         mov r1.z, x0[r1.y + 1].y; mov r1.w, x0[1].y; iadd r1.x, icb[r1.y + 0].y, r1.z; iadd r1.x, r1.x, r1.w)",
       {102, 134, 102, 134}},
      {"AnImmediateTableReadsZeroPastItsEnd",
       "dcl_immediateConstantBuffer { {1, 2, 0, 0}, {3, 4, 0, 0} }",
       "mov r1.x, icb[r0.x + 0].y",
       {2, 4, 0, 0},
       "",
       false},
      {"AConstantBufferIsIndexed",
       "dcl_constantbuffer CB0[2], dynamicIndexed",
       "and r1.y, r0.x, l(1); iadd r1.x, cb0[r1.y + 0].z, cb0[1].x",
       {46, 50, 46, 50}},
      {"ARawLoadIsSwizzled",
       "dcl_uav_raw u1",
       "ishl r1.y, r0.x, l(2); ld_raw r1.xz, r1.y, u1.wxyx; imad r1.x, r1.x, l(100), r1.z",
       {1311, 1412, 1513, 1614}},
      {"ABufferReadsZeroPastItsEnd",
       "dcl_uav_raw u1",
       "imul null, r1.y, r0.x, l(28); ld_raw r1.x, r1.y, u1.xxxx",
       {10, 17, 0, 0}},
      {"StructuresHaveAStrideAndACount",
       "dcl_uav_structured u1, 8",
       "ld_structured r1.x, r0.x, l(4), u1.xxxx; bufinfo r1.y, u1.xxxx; imad r1.x, r1.y, l(100), r1.x",
       {411, 413, 415, 417},
       "",
       false},
      {"AtomicsReturnTheOldValue",
       "dcl_uav_raw u1",
       R"(ishl r1.y, r0.x, l(2)
         imm_atomic_cmp_exch r1.z, u1, r1.y, l(11), l(-5)
         atomic_imin u1, r1.y, l(12); imm_atomic_iadd r1.x, u1, r1.y, l(1)
         imad r1.x, r1.z, l(100), r1.x)",
       {1010, 1095, 1212, 1312}},
      {"ThreadsShareMemory",
       "dcl_tgsm_structured g0, 8, 4; dcl_tgsm_raw g1, 4",
       R"(
         store_structured g0.x, r0.x, l(4), r0.x; if_z r0.x; store_raw g1.x, l(0), l(0); endif; sync_g_t
         atomic_iadd g1, l(0), r0.x; sync_g_t
         xor r1.y, r0.x, l(3); ld_structured r1.x, r1.y, l(4), g0.xxxx; ld_raw r1.z, l(0), g1.xxxx
         imad r1.x, r1.z, l(10), r1.x)",
       {63, 62, 61, 60}},
      {"ArithmeticFlushesADenormalConstant",
       "",
       "mov r1.y, l(0x00400000); mul r1.x, r1.y, l(1e30)",
       {0, 0, 0, 0},
       "",
       false},
      {"AMoveChangesOnlyTheSignOfADenormal",
       "",
       "mov r1.y, l(5); mov r1.x, -r1.y; if_z r0.x; mov r1.x, |r1.x|; endif",
       {5, 0x80000005, 0x80000005, 0x80000005},
       "",
       false},
      {"MinimumPrecisionDoesNotSpread",
       "",
       R"(utof r1.y {min16f}, r0.x
         add r1.x, l(100000.0), -r1.y {min16f as def32}; ftou r1.x, r1.x)",
       {100000, 99999, 99998, 99997},
       "",
       false},
  };
}

class DxbcCompute : public testing::TestWithParam<Program> {};

TEST_P(DxbcCompute, Runs) {
  const Program& program = GetParam();
  const std::string text = "cs_5_0; dcl_globalFlags refactoringAllowed; dcl_uav_structured u0, 4\n" +
                           program.declarations + R"(
      dcl_input vThreadID.x; dcl_temps 2; dcl_thread_group 4, 1, 1
      mov r0.x, vThreadID.x; mov r1, l(0, 0, 0, 0)
      )" + program.code + "\nstore_structured u0.x, r0.x, l(0), r1.x; ret\n" +
                           program.subroutines;
  const Device device;
  for (const Translator translator : {Translator::kPlain, Translator::kOptimized, Translator::kVkd3d}) {
    if (translator == Translator::kVkd3d && !program.vkd3d_is_right) continue;
    const Dispatch dispatch{.shader = TranslateDxbc(text, translator),
                            .buffers = {Words(4, 99), {10, 11, 12, 13, 14, 15, 16, 17}},
                            .constants = {20, 21, 22, 23, 24, 25, 26, 27}};
    EXPECT_EQ(Execute(device, dispatch)[0], program.results) << translator;
  }
}

INSTANTIATE_TEST_SUITE_P(, DxbcCompute, testing::ValuesIn(Programs()), testing::PrintToStringParamName());

// The counter of u0 is the second buffer. Threads take their turns in any order, so each marks the place that it got.
TEST(DxbcCounter, AllocGivesTheOldCountAndConsumeTheNew) {
  const Device device;
  for (const Translator translator : {Translator::kPlain, Translator::kOptimized}) {
    const auto run = [&](const std::string& instruction) {
      const std::string text = "cs_5_0; dcl_uav_structured u0, 4; dcl_temps 1; dcl_thread_group 2, 1, 1\n" +
                               instruction + " r0.x, u0; store_structured u0.x, r0.x, l(0), l(1); ret";
      return Execute(device, Dispatch{.shader = TranslateDxbc(text, translator), .buffers = {Words(6, 0), {3}}});
    };
    EXPECT_EQ(run("imm_atomic_alloc"), (std::vector<Words>{{0, 0, 0, 1, 1, 0}, {5}})) << translator;
    EXPECT_EQ(run("imm_atomic_consume"), (std::vector<Words>{{0, 1, 1, 0, 0, 0}, {1}})) << translator;
  }
}

TEST(DxbcLinkage, EachSlotCallsItsOwnTableAndSeesItsOwnInstance) {
  const std::string text = R"(cs_5_0; dcl_uav_structured u0, 4
    dcl_function_body fb0; dcl_function_body fb1; dcl_function_body fb2; dcl_function_body fb3
    dcl_function_table ft0 = {fb0, fb1}; dcl_function_table ft1 = {fb2, fb3}
    dcl_interface_dynamicindexed fp0[3][2] = {ft0, ft1}
    dcl_input vThreadID.x; dcl_temps 1; dcl_thread_group 3, 1, 1
    mov r0.x, vThreadID.x; fcall fp0[r0.x + 0][0]; fcall fp0[1][1]
    store_structured u0.x, r0.x, l(0), r0.y; ret
    label fb0; mov r0.y, l(1); ret
    label fb1; iadd r0.y, r0.y, l(100); ret
    label fb2; mov r0.y, this[r0.x + 0].y; ret
    label fb3; iadd r0.y, r0.y, l(200); ret)";
  constexpr size_t kRow = 4;
  Words host(507 * kRow);
  host[((1 + 0) * kRow) + 1] = 7;
  host[((1 + 2) * kRow) + 1] = 9;
  host[(254 + 0) * kRow] = host[(254 + 2) * kRow] = 1;
  const Device device;
  for (const Translator translator : {Translator::kPlain, Translator::kOptimized}) {
    const Dispatch dispatch{.shader = TranslateDxbc(text, translator), .buffers = {Words(3, 0)}, .constants = host};
    EXPECT_EQ(Execute(device, dispatch)[0], (Words{107, 101, 109})) << translator;
  }
}

}  // namespace
}  // namespace irpass::test
