// The shape of the IR that DXBC becomes. tests/vulkan runs it.
#include "dxbc_frontend/programs.h"
#include "support/check_lines.h"
#include "support/dxbc_assembler.h"
#include "support/must.h"
#include "support/spirv_tools.h"

#include <irpass/compile.h>
#include <irpass/interpreter/interpret.h>

#include <gmock/gmock.h>

#include <set>

namespace irpass::test {
namespace {

using testing::HasSubstr;

std::string Translate(std::string_view assembly, const DxbcReadOptions& options = {}) {
  return AsString(
      Must(Compiler().Compile(AsBytes(AssembleDxbc(assembly)), {.output = Format::kText, .dxbc_input = options})));
}

void Check(std::string_view assembly, std::string_view checks, const DxbcReadOptions& options = {}) {
  const std::string text = Translate(assembly, options);
  EXPECT_EQ(ErrorOf(CheckLines(FindDirectives(checks), text)), "") << text;
}

std::string Pixel(std::string_view code) {
  return "ps_5_0; dcl_globalFlags refactoringAllowed; dcl_input_ps linear v0; dcl_input_ps constant v1 : N uint\n"
         "dcl_output o0; dcl_temps 2\n" +
         std::string(code) + "\nret";
}

TEST(DxbcFrontend, WritesValidSpirvAndTextThatParses) {
  Compiler compiler;
  for (const std::string_view program : kPrograms) {
    for (const bool optimize : {false, true}) {
      const std::string container = AssembleDxbc(program);
      EXPECT_EQ(SpirvValComplaint(AsWords(Must(compiler.Compile(AsBytes(container), {.optimize = optimize})))), "");
    }
    const std::string text = Translate(program);
    EXPECT_EQ(AsString(Must(compiler.Compile(AsBytes(text), {.output = Format::kText}))), text);
  }
}

std::vector<EmittedVertex> Emitted(const std::string& code) {
  Compiler compiler;
  Must(compiler.Read(AsBytes(AssembleDxbc(
      "gs_5_0; dcl_inputprimitive point; dcl_stream m0; dcl_outputtopology pointlist; dcl_output o0.x; dcl_maxout 2\n" +
      code + "\nret"))));
  return Must(Interpret(compiler.shader(), SeedInputs(compiler.shader(), 0, {}))).invocations[0].vertices;
}

TEST(DxbcFrontend, EndsAGeometryShaderAtItsLastVertex) {
  const std::vector<EmittedVertex> vertices = Emitted(
      "mov o0.x, l(1.0); emit_stream m0; mov o0.x, l(2.0); emit_then_cut_stream m0; mov o0.x, l(3.0); emit_stream m0");
  ASSERT_EQ(vertices.size(), 2U);
  EXPECT_EQ(vertices[1].values.at(Port::Location(0))[0].AsFloat(), 2);
  EXPECT_EQ(Emitted("loop; mov o0.x, l(1.0); emit_stream m0; endloop").size(), 2U);
}

TEST(DxbcFrontend, TurnsMasksIntoBoolsWithoutCasts) {
  Check(Pixel(R"(lt r0.xy, v0.xyxx, v0.zwzz; or r0.x, r0.x, r0.y; mov r1.x, l(0)
                 if_nz v1.x; not r1.x, r0.x; endif
                 and o0.x, r1.x, l(1.0); movc o0.yzw, r0.y, v0, l(2.0, 2.0, 2.0, 2.0))"),
        R"(; check-count 0: bitcast
           ; check: flt keep_specials boolx2
           ; check: or bool
           ; check: -> (%...: bool)
           ; check: select f32 ..., 1.0, 0.0
           ; check: select f32x3)");
}

TEST(DxbcFrontend, GivesALoopOnlyTheTypedVectorsThatItReads) {
  Check(Pixel(R"(mov r0, l(0, 0, 0, 0)
                 loop; ieq r1.x, r0.w, v1.x; breakc_nz r1.x; add r0.xyz, r0, v0; iadd r0.w, r0.w, l(1); endloop
                 mov o0.xyz, r0)"),
        R"(; check-count 0: bitcast
           ; check: loop (%3: i32 = 0, %4: f32x3 = 0.0) -> (%5: f32x3) {)");
}

TEST(DxbcFrontend, KeepsDoublesWhole) {
  Check(Pixel("ftod r0, v0; mov r1, r0.zwxy; dmul r0.xy, r0.xyxy, r1.xyxy; dtof o0.x, r0.xyxy"),
        "; check-count 0: bitcast\n; check: fmul keep_specials f64");
}

TEST(DxbcFrontend, LeavesOutNeedlessGuards) {
  Check(Pixel("ishl r0.x, v1.x, l(33); and r0.y, v1.y, l(7); ushr r0.x, r0.x, r0.y; udiv o0.x, null, r0.x, l(3)"),
        "; check-count 1: iand\n; check: shl i32 ..., 1\n; check: udiv i32");
}

TEST(DxbcFrontend, CarriesPreciseAndMinimumPrecision) {
  Check(Pixel("add [precise(x)] r0.x, v0.x, v0.y; mul o0.x {min16f}, r0.x, r0.x"),
        "; check: fadd precise keep_specials f32\n; check: fmul keep_specials relaxed f32");
  Check("ps_4_0; dcl_input_ps linear v0; dcl_output o0; add o0, v0, v0; ret", "; check: fadd precise");
  Check(Pixel("nop"), "; check: denorm_flush_to_zero(32)", {.flush_denormals = true});
}

TEST(DxbcFrontend, AddressesStructuresByByteToo) {
  Check("cs_5_0; dcl_tgsm_structured g0, 12, 4; dcl_thread_group 1, 1, 1; store_raw g0.x, l(28), l(1); ret",
        "; check: %1 = udiv i32 7, 3\n; check: %2 = umod i32 7, 3\n; check: %g0, %1, %2");
}

TEST(DxbcFrontend, MapsRangesAndOrderedViews) {
  Check(kPixelProgram, R"(; check: dxbc model 5.1
                          ; check: dxbc register t 4 space 1 set 1 binding 135
                          ; check: dxbc part "ISGN"
                          ; check: %t4_space1 = var uniform_constant array<image<f32, 2d>> @set(1) @binding(135)
                          ; check: %u1 = ... r32ui> @set(0) @binding(41) @coherent
                          ; check: pixel_interlock_ordered
                          ; check: BeginInvocationInterlockEXT
                          ; check: combine nonuniform
                          ; check: EndInvocationInterlockEXT)");
}

TEST(DxbcFrontend, GivesEachStreamAndPatchConstantItsOwnLocation) {
  Check(kGeometryProgram, "; check: var output f32 @location(1)\n; check: var output f32x2 @location(2) @stream(1)");
  Check(kHullProgram, "; check: var output f32 @location(3) @patch\n; check: control_barrier");
}

TEST(DxbcBindings, DifferForEveryClassStageAndRegister) {
  std::set<Descriptor> seen;
  for (uint16_t stage = 0; stage < 5; ++stage) {
    for (uint8_t register_class = 0; register_class <= Raw(RegisterClass::kHost); ++register_class) {
      for (const uint32_t index : {0U, 1U, 2U, 127U, 128U}) {
        const Register source{RegisterClass{register_class}, index};
        EXPECT_TRUE(seen.insert(*DescriptorOf(source, dxbc::ProgramType{stage}, {})).second);
      }
    }
  }
  EXPECT_EQ(DescriptorOf({RegisterClass::kUav, 1U << 27}, dxbc::ProgramType::kPixel, {}), std::nullopt);
}

TEST(DxbcBindings, CanBeOverriddenButNotToClash) {
  const auto options = [](std::initializer_list<std::string_view> texts) {
    DxbcReadOptions result;
    for (const std::string_view text : texts) result.bindings.push_back(Must(BindingOverride::Parse(text)));
    return result;
  };
  Check(kPixelProgram, "; check: %b2 = ... @set(2) @binding(12)\n; check: %t4_space1 = ... @set(3) @binding(0)",
        options({"b2=0:0", "cb=2:10", "t4,space1=3:0"}));
  EXPECT_EQ(ErrorOf(Compiler().Read(AsBytes(AssembleDxbc(kPixelProgram)), options({"b2=0:1", "u=0:0"}))),
            "b2 and u1 would both be at set 0, binding 1");
  for (const std::string_view bad : {"", "x0=0:0", "t0", "t0=1", "t0=1:2:3", "t-1=0:0", "t4294967296=0:0"}) {
    EXPECT_THAT(ErrorOf(BindingOverride::Parse(bad)), HasSubstr("is not CLASS")) << bad;
  }
}

}  // namespace
}  // namespace irpass::test
