// What the DXBC writer declares, leaves out and refuses. The tests in tests/vulkan execute its code.
#include <irpass/compile.h>
#include <irpass/formats/dxbc/disassemble.h>
#include <irpass/formats/dxbc/validate.h>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include "support/dxbc_assembler.h"
#include "support/must.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

struct Written {
  // Empty if there is no such part.
  std::string PartOf(std::string_view tag) const {
    const dxbc::Container parsed = Must(dxbc::Container::Parse(AsBytes(container)));
    const dxbc::Part* part = parsed.Find(dxbc::MakeTag(tag));
    return part != nullptr ? AsString(part->data) : "";
  }
  // Strings end in zero, and are padded with 0xAB.
  std::vector<std::string> ReflectedNames() const {
    return absl::StrSplit(PartOf("RDEF"), absl::ByAnyChar(std::string("\0\xAB\xFF", 3)));
  }

  std::string container;
  std::string assembly;
  std::vector<std::string> notices;
};

std::string Glsl(const std::string& stage, const std::string& source) {
  return AsString(AsBytes(CompileGlsl(stage, absl::StrCat("#version 450\n", source))));
}

Written Write(const std::string& input, const DxbcOptions& options = {}) {
  Compiler compiler;
  const Bytes bytes = Must(compiler.Compile(AsBytes(input), {.output = Format::kDxbc, .dxbc = options}));
  Must(dxbc::Validate(bytes));
  return {AsString(bytes), Must(dxbc::Disassemble(Must(dxbc::Container::Parse(bytes)))),
          compiler.dxbc_output().notices};
}

std::string Assembly(const std::string& input, const DxbcOptions& options = {}) {
  return Write(input, options).assembly;
}

std::string Refusal(const std::string& input, const DxbcOptions& options = {}) {
  return ErrorOf(Compiler().Compile(AsBytes(input), {.output = Format::kDxbc, .dxbc = options}));
}

DxbcOptions Placing(std::initializer_list<std::string_view> assignments) {
  DxbcOptions options;
  for (const std::string_view text : assignments) options.registers.push_back(Must(RegisterAssignment::Parse(text)));
  return options;
}

DxbcOptions Model(uint32_t major, uint32_t minor) { return {.model = ShaderModel{major, minor}}; }

std::string WithResources() {
  return Glsl("frag", R"(
    layout(set = 1, binding = 0) uniform sampler2D albedo;
    layout(binding = 1) uniform sampler2D unused;
    layout(binding = 2) uniform Light { vec4 tint; } light;
    layout(binding = 3) buffer Log { float latest; };
    layout(push_constant) uniform Push { vec2 origin; } push;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(albedo, push.origin) * light.tint; latest = 1; })");
}

TEST(DxbcWriter, WritesTheChosenModel) {
  const std::string input = Glsl("vert", "void main() { gl_Position = vec4(1); }");
  EXPECT_THAT(Assembly(input), HasSubstr("vs_5_0"));
  EXPECT_THAT(Assembly(input, Model(4, 1)), HasSubstr("vs_4_1"));
  EXPECT_THAT(Assembly(input, Model(5, 1)), HasSubstr("vs_5_1"));
  const Written oldest = Write(input, Model(4, 0));
  EXPECT_THAT(oldest.assembly, HasSubstr("vs_4_0"));
  EXPECT_NE(oldest.PartOf("SHDR"), "");
  EXPECT_THAT(Refusal(input, Model(6, 0)), HasSubstr("4.0, 4.1, 5.0 or 5.1"));
}

TEST(DxbcWriter, RaisesTheModelOnlyIfNoneIsChosen) {
  const std::string input = Glsl("frag", R"(
    layout(binding = 0) uniform sampler2D maps[4];
    layout(push_constant) uniform Push { int which; };
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(maps[which], vec2(0)); })");
  EXPECT_THAT(Assembly(input), AllOf(HasSubstr("ps_5_1"), HasSubstr("T0[0:3]")));
  EXPECT_THAT(Refusal(input, Model(5, 0)), HasSubstr("indexed at run time, needs shader model 5.1"));
}

TEST(DxbcWriter, NumbersRegistersBySetAndBinding) {
  EXPECT_THAT(Assembly(WithResources()), AllOf(HasSubstr("t1.xyzw, s1"), HasSubstr("cb0[0].xyzw"),
                                               HasSubstr("cb1[0].xy"), HasSubstr("dcl_uav_raw u1")));
}

TEST(DxbcWriter, NumbersRoundTheChosenRegisters) {
  const Written written = Write(WithResources(), Placing({"1:0=t7", "1:0=s0", "push=b0", "0:3=u5"}));
  EXPECT_THAT(written.assembly, AllOf(HasSubstr("t7.xyzw, s0"), HasSubstr("cb1[0].xyzw"), HasSubstr("cb0[0].xy"),
                                      HasSubstr("dcl_uav_raw u5")));
  EXPECT_THAT(written.notices, IsEmpty());
  EXPECT_THAT(Assembly(WithResources(), Placing({"0:3=u4,space2"})), HasSubstr("U0[4:4], space=2"));
}

TEST(DxbcWriter, ObjectsToRegistersThatCannotBe) {
  EXPECT_THAT(Write(WithResources(), Placing({"0:2=t3"})).notices, ElementsAre(HasSubstr("t3 is of the wrong class")));
  EXPECT_THAT(Refusal(WithResources(), Placing({"push=b2", "0:2=b2"})), HasSubstr("both be in register b2"));
  EXPECT_THAT(Refusal(WithResources(), Placing({"push=b14"})), HasSubstr("15 constant buffer registers"));
  for (const char* text : {"", "0:1", "0=t1", "0:1=x1", "0:1=t", "0:1=t1,space", "0:1=t-1", "0:1=t1 "})
    EXPECT_THAT(ErrorOf(RegisterAssignment::Parse(text)), HasSubstr("SET:BINDING=REGISTER")) << text;
}

TEST(DxbcWriter, ReflectsNames) {
  EXPECT_THAT(Write(WithResources()).ReflectedNames(),
              AllOf(IsSupersetOf({"albedo", "albedo_sampler", "light", "tint", "Log", "push", "origin"}),
                    Not(testing::Contains("unused")), Not(testing::Contains("irpass_host"))));
}

TEST(DxbcWriter, MakesOneViewOfBuffersThatShareABinding) {
  const std::string input = Glsl("comp", R"(
    layout(binding = 0) readonly buffer Words { uint words[]; };
    layout(binding = 0) buffer Pairs { uvec2 pairs[]; };
    layout(binding = 1) buffer Other { uint other; };
    void main() { pairs[1] = uvec2(7); other = words[2]; })");
  EXPECT_THAT(Assembly(input), AllOf(HasSubstr("store_raw u0.xy, l(8)"), HasSubstr("l(8), u0.xxxx"),
                                     HasSubstr("store_raw u1.x"), Not(HasSubstr("dcl_resource"))));
  EXPECT_THAT(Assembly(input, Placing({"0:0=u3"})), HasSubstr("l(8), u3.xxxx"));
}

TEST(DxbcWriter, SharesTheRegistersOfOneBinding) {
  const Written written = Write(Glsl("frag", R"(
    layout(binding = 0) uniform Short { vec4 first; };
    layout(binding = 0) uniform Long { vec4 rows[3]; };
    layout(binding = 1) uniform sampler2D a;
    layout(binding = 1) uniform sampler2D b;
    layout(binding = 1) uniform samplerCube cube;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(a, first.xy) + texture(b, rows[2].xy) + texture(cube, rows[1].xyz); })"));
  EXPECT_THAT(written.assembly, AllOf(HasSubstr("cb0[0].xyxy, t0.xyzw, s0"), HasSubstr("cb0[2].xyxy, t0.xyzw, s0"),
                                      HasSubstr("t1.xyzw, s0"), Not(testing::ContainsRegex("cb1|t2|s1"))));
  EXPECT_THAT(written.notices, ElementsAre(HasSubstr("t0 and t1 stand for one binding")));
}

TEST(DxbcWriter, KeepsTheReflectionOfDxbc) {
  const Written first = Write(WithResources());
  EXPECT_EQ(Write(first.container).PartOf("RDEF"), first.PartOf("RDEF"));
  // The pixel shader's t1 is at binding 39.
  EXPECT_EQ(Write(first.container, Placing({"0:39=t7"})).PartOf("RDEF"),
            Write(WithResources(), Placing({"1:0=t7"})).PartOf("RDEF"));
  EXPECT_THAT(Write(first.container, Model(5, 1)).notices, ElementsAre(HasSubstr("original reflection")));
}

TEST(DxbcWriter, KeepsTessellatorSettingsThatVulkanLacks) {
  EXPECT_THAT(Assembly(AssembleDxbc(R"(hs_5_0
    hs_decls
    dcl_input_control_point_count 1
    dcl_output_control_point_count 0
    dcl_tessellator_domain domain_isoline
    dcl_tessellator_partitioning partitioning_pow2
    dcl_tessellator_output_primitive output_line
    hs_fork_phase
    dcl_output_siv o0.x, finalLineDensityTessFactor
    dcl_output_siv o1.x, finalLineDetailTessFactor
    mov o0.x, l(1.0)
    mov o1.x, l(2.0)
    ret)")),
              AllOf(HasSubstr("partitioning_pow2"), HasSubstr("dcl_output_control_point_count 0"),
                    Not(HasSubstr("hs_control_point_phase"))));
}

TEST(DxbcWriter, ResetsPrivateVariablesForEachInvocation) {
  const std::string assembly = Assembly(R"(%id = var input i32 @builtin(primitive_id)
%out = var output f32 @location(0) @patch
%sums = var private array<f32, 2> = (5.0, 6.0)
entry tessellation_control output_vertices(3) function {
  %index = load i32 %id
  %at = access ptr<private, f32> %sums, %index
  %old = load f32 %at
  %new = fadd f32 %old, 1.0
  store %at, %new
  %first = access ptr<private, f32> %sums, 0
  %sum = load f32 %first
  store %out, %sum
})");
  const std::vector<std::string> between_resets = absl::StrSplit(assembly, "l(6.0");
  EXPECT_EQ(between_resets.size(), 4) << assembly;
}

TEST(DxbcWriter, RefusesSizesSpecializedToNothing) {
  const std::string input = Glsl("comp", R"(
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const int kCount = 5;
    shared int s[kCount];
    void main() { s[0] = 1; })");
  EXPECT_THAT(Refusal(input, {.specialization = {{0, 0}}}), HasSubstr("at least 1 thread"));
  EXPECT_THAT(Refusal(input, {.specialization = {{1, 0}}}), HasSubstr("array the length 0"));
  EXPECT_THAT(Refusal(input, {.specialization = {{1, -2}}}), HasSubstr("array the length -2"));
}

TEST(DxbcWriter, NoticesABarrierThatNotAllThreadsReach) {
  const auto notices = [](const char* body) {
    return Write(Glsl("comp", absl::StrCat("layout(local_size_x = 8) in; layout(binding = 0) buffer B { uint n; };",
                                           "void main() {", body, "barrier(); }")))
        .notices;
  };
  EXPECT_THAT(notices("if (gl_GlobalInvocationID.x >= n) return;"), ElementsAre(HasSubstr("barrier")));
  EXPECT_THAT(notices("if (gl_WorkGroupID.x >= 3) return;"), IsEmpty());
  EXPECT_THAT(notices("if (gl_GlobalInvocationID.x == 0) n = 1;"), IsEmpty());
}

TEST(DxbcWriter, FindsHelpersAndSamplePositions) {
  const auto with_body = [](const char* body) {
    return Assembly(Glsl("frag", absl::StrCat("#extension GL_EXT_demote_to_helper_invocation : enable\n",
                                              "layout(location = 0) out float v; void main() {", body, "}")));
  };
  EXPECT_THAT(with_body("v = gl_HelperInvocation ? 2 : 3;"),
              testing::ContainsRegex(R"(movc o0.x, vCoverage[.x]*, l\(3.0*\), l\(2.0*\))"));
  EXPECT_THAT(with_body("demote; v = helperInvocationEXT() ? 2 : 3;"), HasSubstr("mov o0.x, l(2.0"));
  EXPECT_THAT(with_body("v = gl_SamplePosition.y;"),
              testing::ContainsRegex(R"(samplepos r0.x, rasterizer.y+, v28.x.add o0.x, r0.x, l\(0.5)"));
}

TEST(DxbcWriter, KeepsCoherenceUnderVulkansMemoryModel) {
  EXPECT_THAT(
      Assembly(Glsl("comp", R"(
    #pragma use_vulkan_memory_model
    #extension GL_KHR_memory_scope_semantics : require
    layout(binding = 0) coherent buffer Flag { uint flag; };
    layout(binding = 1, r32ui) coherent uniform uimage2D image;
    layout(binding = 2) buffer Plain { uint plain; };
    void main() { plain = flag + imageLoad(image, ivec2(0)).x; })")),
      AllOf(HasSubstr("dcl_uav_raw_glc u0"), HasSubstr("dcl_uav_typed_texture2d_glc"), HasSubstr("dcl_uav_raw u2")));
}

TEST(DxbcWriter, TakesBasesFromTheHost) {
  const std::string input = Glsl("vert", "void main() { gl_Position = vec4(gl_VertexIndex, gl_InstanceIndex, 0, 1); }");
  const Written written = Write(input, Placing({"host=b3"}));
  EXPECT_THAT(written.assembly, AllOf(HasSubstr("v0.x, cb3[0].x"), HasSubstr("v1.x, cb3[0].y")));
  EXPECT_THAT(written.ReflectedNames(), IsSupersetOf({"irpass_host", "base_vertex", "base_instance"}));
  EXPECT_THAT(Assembly(input, {.zero_bases = true}),
              AllOf(HasSubstr("vertex_id"), Not(HasSubstr("dcl_constantbuffer"))));
}

TEST(DxbcWriter, TakesTheWorkgroupCountFromTheHost) {
  EXPECT_THAT(
      Assembly(Glsl("comp", "layout(binding = 0) buffer B { uint n; }; void main() { n = gl_NumWorkGroups.z; }"),
               {.zero_bases = true}),
      HasSubstr("l(0), cb0[1].z"));
}

TEST(DxbcWriter, Specializes) {
  const std::string input = Glsl("comp", R"(
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const int kCount = 5;
    layout(binding = 0) buffer B { int n; };
    void main() { n = kCount * 2; })");
  EXPECT_THAT(Assembly(input), AllOf(HasSubstr("dcl_thread_group 1, 1, 1"), HasSubstr("l(0), l(10)")));
  EXPECT_THAT(Assembly(input, {.specialization = {{0, 64}, {1, -3}}}),
              AllOf(HasSubstr("dcl_thread_group 64, 1, 1"), HasSubstr("l(0), l(-6)")));
  EXPECT_THAT(Refusal(input, {.specialization = {{1, 0.5}}}), HasSubstr("specialization constant 1 is not"));
}

TEST(DxbcWriter, MakesTheSecondBlendSourceTheSecondTarget) {
  constexpr const char* kOutputs = R"(
    layout(location = 0, index = 0) out float first;
    layout(location = 0, index = 1) out float second;
    layout(location = 1) out float third;)";
  const auto with_body = [&](const char* body) {
    return Write(Glsl("frag", absl::StrCat(kOutputs, "void main() {", body, "}")));
  };
  const Written both = with_body("first = 1; second = 2; third = 3;");
  EXPECT_THAT(both.assembly,
              AllOf(HasSubstr("mov o0.x, l(1.0"), HasSubstr("mov o1.x, l(2.0"), Not(HasSubstr("l(3.0"))));
  EXPECT_THAT(both.notices, ElementsAre(HasSubstr("second blend source")));
  EXPECT_THAT(with_body("first = 1; third = 3;").assembly, HasSubstr("mov o1.x, l(3.0"));
}

std::string WithPosition(const char* qualifier) {
  return Glsl("vert",
              absl::StrCat(qualifier,
                           " gl_Position; layout(location = 0) in vec4 v; void main() { gl_Position = v * v + v; }"));
}

TEST(DxbcWriter, MasksPreciseArithmetic) {
  const std::string input = WithPosition("precise");
  EXPECT_THAT(Assembly(input),
              AllOf(HasSubstr("refactoringAllowed"), HasSubstr("mul [precise]"), HasSubstr("add [precise]")));
  EXPECT_THAT(Assembly(input, Model(4, 1)), Not(testing::ContainsRegex("refactoringAllowed|precise|mad")));
}

TEST(DxbcWriter, ForbidsRefactoringIfAnOutputIsInvariant) {
  EXPECT_THAT(Assembly(WithPosition("invariant")), AllOf(HasSubstr("mad o0"), Not(HasSubstr("refactoringAllowed"))));
}

TEST(DxbcWriter, LeavesOutThePointSize) {
  EXPECT_THAT(Write(Glsl("vert", "void main() { gl_PointSize = 1; }")).notices, IsEmpty());
  EXPECT_THAT(Write(Glsl("vert", "void main() { gl_PointSize = 2; }")).notices, ElementsAre(HasSubstr("point size")));
}

TEST(DxbcWriter, GivesEachSampleItsOwnPositionAndCoverage) {
  const auto with_term = [](const char* term) {
    return Assembly(
        Glsl("frag", absl::StrCat("layout(location = 0) sample in float v; layout(location = 0) out float colour;"
                                  "void main() { colour = gl_FragCoord.x + gl_SampleMaskIn[0] + ",
                                  term, "; }")));
  };
  for (const char* term : {"v", "gl_SampleID"})
    EXPECT_THAT(with_term(term), AllOf(HasSubstr("noperspective sample v0.x"), HasSubstr("l(1), v28.x"),
                                       testing::ContainsRegex("and r.*vCoverage")));
  EXPECT_THAT(with_term("1"), AllOf(HasSubstr("noperspective v0.x"), Not(HasSubstr("v28"))));
}

TEST(DxbcWriter, BoundsDepthOnlyWithoutThePosition) {
  const auto with_depth = [](const char* depth) {
    return Assembly(Glsl(
        "frag",
        absl::StrCat("layout(depth_greater) out float gl_FragDepth; void main() { gl_FragDepth = ", depth, "; }")));
  };
  EXPECT_THAT(with_depth("1"), HasSubstr("dcl_output oDepthGE\n"));
  EXPECT_THAT(with_depth("gl_FragCoord.z"), HasSubstr("dcl_output oDepth\n"));
}

TEST(DxbcWriter, KeepsAnIndexedLaneInItsRow) {
  EXPECT_THAT(Assembly(Glsl("comp", R"(
    layout(binding = 0) buffer B { int row; int lane; vec4 rows[3]; };
    void main() { vec4 copy[3] = rows; copy[row][lane + 4] = 1; rows = copy; })")),
              AllOf(testing::ContainsRegex(R"(mov x0\[r.\.. \+ 0\])"), Not(HasSubstr("+ 1]"))));
}

TEST(DxbcWriter, SettlesTheTessellatorsOutput) {
  const std::string input = Glsl("tesc", "layout(vertices = 2) out; void main() { gl_TessLevelOuter[0] = 1; }");
  const auto options = [](dxbc::TessDomain domain, dxbc::TessOutput output) {
    return DxbcOptions{.tessellation = {.domain = domain, .output = output}};
  };
  EXPECT_THAT(Assembly(input, options(dxbc::TessDomain::kIsoline, dxbc::TessOutput::kTriangleCw)),
              HasSubstr("output_line"));
  EXPECT_THAT(Assembly(input, options(dxbc::TessDomain::kIsoline, dxbc::TessOutput::kPoint)),
              HasSubstr("output_point"));
  EXPECT_THAT(Refusal(input, options(dxbc::TessDomain::kQuad, dxbc::TessOutput::kLine)), HasSubstr("isoline"));
}

TEST(DxbcWriter, ComputesAControlPointOnlyFromWhatItsPhaseSees) {
  const auto with_body = [](const char* body) {
    return Glsl("tesc", absl::StrCat(R"(
      layout(vertices = 1) out;
      layout(binding = 0) buffer Written { float written[]; };
      layout(binding = 0) buffer Alias { float alias; };
      layout(binding = 1) buffer Given { float given; };
      layout(location = 0) out float point[];
      void main() { written[gl_PrimitiveID] = 2; )",
                                     body, "}"));
  };
  EXPECT_THAT(Assembly(with_body("point[gl_InvocationID] = given;")), HasSubstr("o1.x, l(0), u1.xxxx"));
  EXPECT_THAT(Refusal(with_body("point[gl_InvocationID] = written[0];")), HasSubstr("that the shader writes"));
  EXPECT_THAT(Refusal(with_body("point[gl_InvocationID] = alias;")), HasSubstr("that the shader writes"));
}

TEST(DxbcWriter, TakesTheOnlyControlPointForTheInvocationsOwn) {
  EXPECT_THAT(Assembly(R"(%points = var output array<f32, 1> @location(0)
entry tessellation_control output_vertices(1) function {
  %first = access ptr<output, f32> %points, 0
  store %first, 2.0
}
)"),
              HasSubstr("mov o1.x, l(2.0"));
}

TEST(DxbcWriter, CarriesOnlyThePartsThatStayTrue) {
  const std::string plain = AssembleDxbc("ps_4_0; dcl_output o0.xyzw; mov o0, l(1.0, 1.0, 1.0, 1.0); ret");
  dxbc::Container container = Must(dxbc::Container::Parse(AsBytes(plain)));
  for (const char* tag : {"RTS0", "PRIV", "Aon9", "SDBG"})
    container.Set(dxbc::MakeTag(tag), AsBytes(std::string_view("data")));
  const Written written = Write(AsString(Must(container.Write())));
  EXPECT_THAT(written.assembly, HasSubstr("ps_4_0"));
  EXPECT_EQ(written.PartOf("RTS0"), "data");
  EXPECT_EQ(written.PartOf("PRIV"), "data");
  EXPECT_THAT(written.container, Not(testing::AnyOf(HasSubstr("Aon9"), HasSubstr("SDBG"))));
  EXPECT_THAT(written.notices, ElementsAre(HasSubstr("Aon9"), HasSubstr("SDBG")));
  EXPECT_THAT(Write(plain).notices, IsEmpty());
}

TEST(DxbcWriter, KeepsTheSizeOfAPatchThatIsNotRead) {
  const Written written = Write(AssembleDxbc(R"(ds_5_0
    dcl_input_control_point_count 16
    dcl_tessellator_domain domain_isoline
    dcl_input_siv vpc0.x, finalLineDensityTessFactor
    dcl_input_siv vpc1.x, finalLineDetailTessFactor
    dcl_output_siv o0.xyzw, position
    mov o0, l(1.0, 1.0, 1.0, 1.0)
    ret)"));
  EXPECT_THAT(written.assembly, HasSubstr("dcl_input_control_point_count 16"));
  EXPECT_THAT(written.notices, IsEmpty());
}

TEST(DxbcWriter, NamesWhatItRefuses) {
  constexpr std::array<std::array<const char*, 3>, 9> kCases = {{
      {"comp", "void main() { n = subgroupAdd(n); }", "OpGroupNonUniformIAdd"},
      {"comp", "void main() { subgroupBarrier(); }", "subgroup barrier"},
      {"comp", "layout(local_size_z = 64, local_size_x = 32) in; void main() {}",
       "2048 threads in a group, and Direct3D's limit is 1024"},
      {"comp", "shared int s[8193]; void main() { s[n] = 1; }",
       "32772 bytes of shared memory, and Direct3D's limit is 32768"},
      {"comp", "void main() { int a[5000]; a[n] = 1; n = a[2]; }",
       "5000 rows in one array, and Direct3D's limit is 4096"},
      {"frag", "void main() { n = int(gl_PointCoord.x); }", "point_coord"},
      {"frag", "layout(binding = 1) uniform isampler2D s; void main() { n = texture(s, vec2(0)).x; }",
       "image of integers"},
      {"frag", "layout(binding = 1) uniform sampler2DShadow s; void main() { n = int(textureLod(s, vec3(0), 1)); }",
       "level zero"},
      {"geom",
       "layout(points) in; layout(points, max_vertices = 256) out; layout(location = 0) out float v;"
       "void main() { gl_Position = vec4(v = 1); EmitVertex(); }",
       "1280 scalars"},
  }};
  for (const auto& [stage, source, cause] : kCases) {
    EXPECT_THAT(Refusal(Glsl(stage, absl::StrCat("#extension GL_KHR_shader_subgroup_arithmetic : enable\n"
                                                 "layout(binding = 0) buffer B { int n; };",
                                                 source))),
                HasSubstr(cause));
  }
}

// The readers let these through, and they must not become illegal DXBC.
TEST(DxbcWriter, RefusesInputsAtOneLocationThatAreNotInterpolatedAlike) {
  EXPECT_THAT(Refusal(R"(
%index = var input s32 @location(0) @flat
%weight = var input f32 @location(0) @component(1)
%color = var output f32 @location(0)
entry fragment function {
  %x = load f32 %weight
  store %color, %x
})"),
              HasSubstr("not interpolated alike"));
}

TEST(DxbcWriter, WritesEachElementOfARegisterByItself) {
  EXPECT_THAT(Assembly(AssembleDxbc(R"(vs_5_0
    dcl_output_siv o0.x, clip_distance; dcl_output_siv o0.y, cull_distance
    mov o0.x, l(0); mov o0.y, l(0); ret)")),
              AllOf(HasSubstr(".x, l(0)"), HasSubstr(".y, l(0)")));
}

TEST(DxbcWriter, RefusesWhatVulkanForbids) {
  constexpr const char* kGeometry = "geometry triangles output_points output_vertices(1)";
  constexpr const char* kHull = "tessellation_control output_vertices(1)";
  constexpr const char* kLoad = "%x = load f32 %v";
  constexpr std::array<std::array<const char*, 4>, 11> kCases = {{
      {"vertex", "input f32 @location(0)", "%y = load f32 %v\n%x = ddx_fine f32 %y", "ddx_fine"},
      {"vertex", "input f32 @builtin(local_invocation_index)", kLoad, "is no input of the vertex stage"},
      {"compute", "input f32 @location(0)", kLoad, "no inputs or outputs"},
      {kGeometry, "input f32 @location(0)", kLoad, "is not an array"},
      {"fragment", "input f32 @location(0) @stream(1)", kLoad, "have streams"},
      {kHull, "input f32 @builtin(invocation_id)", kLoad, "must be a 32-bit integer"},
      {"vertex", "workgroup f32", kLoad, "only compute shaders have shared memory"},
      {"compute", "uniform_constant image<f32, 2d>",
       "%i = load image<f32, 2d> %v\nimage_write %i, i32x2 0, f32x4 0.0\n%x = copy f32 0.0", "not a storage image"},
      {"compute", "uniform_constant sampled_image<image<f32, 2d, storage>>", "%x = copy f32 0.0", "with a sampler"},
      {"fragment", "uniform_constant sampled_image<image<f32, buffer>>",
       "%i = load sampled_image<image<f32, buffer>> %v\n%t = sample f32x4 %i, 0.0\n%x = extract f32 %t, 0",
       "a buffer is sampled"},
      {"compute", "uniform_constant sampled_image<image<f32, 1d>>",
       "%i = load sampled_image<image<f32, 1d>> %v\n%t = image_lod f32x2 %i, 0.0\n%x = extract f32 %t, 0", "image_lod"},
  }};
  for (const auto& [entry, variable, body, cause] : kCases) {
    EXPECT_THAT(Refusal(absl::StrCat("struct $D @block { f32 @offset(0) }\n%d = var storage_buffer $D @binding(9)\n",
                                     "%v = var ", variable, "\nentry ", entry, " function {\n", body,
                                     "\n%p = access ptr<storage_buffer, f32> %d, 0\nstore %p, %x\n}")),
                HasSubstr(cause));
  }
}

TEST(DxbcWriter, KeepsAnIndexPastAnArrayOfResourcesInsideIt) {
  EXPECT_THAT(Assembly(R"(
struct $D @block { i32 @offset(0) }
%pair = var storage_buffer array<$D, 2> @binding(0)
%next = var storage_buffer $D @binding(1)
entry compute function {
  %p = access ptr<storage_buffer, i32> %pair, 2, 0
  store %p, 7
})"),
              HasSubstr("store_raw u1.x"));
}

TEST(DxbcWriter, WidensMinimumPrecisionForRawMemory) {
  const std::string shader = Glsl("comp", R"(
    layout(binding = 0) buffer B { mediump vec4 a; mediump vec4 b; uint n; };
    void main() { mediump vec4 c = a * b; a.xy = c.yz; atomicAdd(n, floatBitsToUint(c.x)); })");
  const std::string assembly = Assembly(shader, {.min_precision = true});
  EXPECT_THAT(assembly, HasSubstr("{min16f}"));
  EXPECT_THAT(assembly, Not(testing::ContainsRegex("(store_raw|atomic_iadd)[^\n]*min16f")));
}

}  // namespace
}  // namespace irpass::test
