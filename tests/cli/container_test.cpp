// irpass patch, dis, info and validate, on containers.
#include "cli/fixture.h"
#include "support/dxbc_assembler.h"
#include "support/must.h"

#include <irpass/formats/dxbc/container.h>

namespace irpass::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using Parts = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view kProgram = R"(ps_5_0
dcl_constantbuffer CB1[2], immediateIndexed
dcl_resource_texture2d (float,float,float,float) t2
dcl_input_ps linear v1.xy
dcl_output o0.xyzw
mul o0.xyzw, v1.xyxy, cb1[1].xyzw
ret
)";

std::string Pack(const Parts& parts) {
  dxbc::Container container;
  for (const auto& [tag, data] : parts) container.Set(dxbc::MakeTag(tag), AsBytes(data));
  return AsString(Must(container.Write()));
}

std::string WithWrongChecksum(std::string file) {
  file[4] ^= 1;
  return file;
}

class Patching : public CommandLine {
 public:
  // In place.
  std::string Patched(const std::string& file, std::vector<std::string> edits) const {
    Put("in", file);
    edits.insert(edits.begin(), "patch");
    edits.insert(edits.end(), {"in", "-o", "in"});
    Succeed(edits);
    return Get("in");
  }
};

TEST_F(Patching, DeclaresMinimumPrecision) {
  const std::vector<std::string> declare = {"--declare-min-precision"};
  for (const char* code : {"SHEX", "DXIL"}) {
    const std::string plain = Pack({{code, "code"}, {"ODD!", "three"}});
    const std::string declared = Patched(plain, declare);
    EXPECT_EQ(declared, Pack({{code, "code"}, {"ODD!", "three"}, {"SFI0", "\x10\0\0\0\0\0\0\0"s}}));
    EXPECT_EQ(declared.size(), plain.size() + 20);
    EXPECT_EQ(Patched(declared, declare), declared);
    EXPECT_EQ(Patched(Pack({{"SFI0", "\x21\1\0\0\0\0\0\x40"s}, {code, "code"}}), declare),
              Pack({{"SFI0", "\x31\1\0\0\0\0\0\x40"s}, {code, "code"}}));
    EXPECT_EQ(Patched(plain, {}), plain);
  }
  Put("in", Pack({{"SFI0", ""}}));
  EXPECT_THAT(Fail(1, {"patch", "in", "-o", "in", declare[0]}), HasSubstr("SFI0 part is empty"));
}

TEST_F(Patching, DeclaresIfLinkedOnlyWithAnExportFunction) {
  const std::string if_linked = "--declare-min-precision=if-linked";
  const std::string plain = Pack({{"SHEX", "code"}});
  const std::string linked = Pack({{"SHEX", "code"}, {"PRIV", "function"}});
  const std::string declared = Patched(linked, {"--declare-min-precision"});
  Put("export", "function");
  EXPECT_EQ(Patched(plain, {if_linked}), plain);
  EXPECT_EQ(Patched(linked, {if_linked}), declared);
  EXPECT_EQ(Patched(plain, {if_linked, "--set-part", "PRIV=export"}), declared);
  EXPECT_EQ(Patched(linked, {if_linked, "--remove-part", "PRIV"}), plain);
}

TEST_F(Patching, SetsRemovesAndStripsParts) {
  const std::string file =
      Pack({{"RDEF", "r"}, {"RTS0", "old"}, {"SHEX", "code"}, {"SPDB", "d"}, {"STAT", "s"}, {"PRIV", "p"}});
  Put("a=b", "new!");
  EXPECT_EQ(Patched(file, {"--strip"}), Pack({{"RTS0", "old"}, {"SHEX", "code"}, {"PRIV", "p"}}));
  EXPECT_EQ(Patched(file, {"--set-part", "RTS0=a=b", "--set-part", "STAT=a=b", "--strip", "--remove-part", "PRIV",
                           "--remove-part", "NONE"}),
            Pack({{"RTS0", "new!"}, {"SHEX", "code"}, {"STAT", "new!"}}));
  EXPECT_EQ(Irpass({"patch", "-", "-o", "-"}, {.input = file}).out, file);
}

TEST_F(Patching, RefusesAWrongChecksumUnlessToldToFixIt) {
  const std::string file = AssembleDxbc(kProgram);
  Put("bad", WithWrongChecksum(file));
  EXPECT_THAT(Fail(1, {"patch", "bad", "-o", "out", "--strip"}), HasSubstr("--fix-checksum"));
  EXPECT_THAT(Fail(1, {"dis", "bad"}), HasSubstr("--fix-checksum"));
  EXPECT_THAT(Files(), ElementsAre("bad"));
  EXPECT_EQ(Patched(Get("bad"), {"--fix-checksum"}), file);
}

TEST_F(Patching, LeavesTheFileAloneAfterAMistake) {
  const std::string file = Pack({{"RDEF", "r"}});
  Put("in", file);
  const auto error = [&](int status, const std::string& edit) {
    return Fail(status, {"patch", "in", "-o", "in", "--strip", edit});
  };
  EXPECT_THAT(error(2, "--remove-part=LONGER"), HasSubstr("four characters"));
  EXPECT_THAT(error(2, "--set-part=PRIV"), HasSubstr("TAG=FILE"));
  EXPECT_THAT(error(2, "--declare-min-precision=if-lined"), HasSubstr("if-linked"));
  EXPECT_THAT(error(2, "--declare-min-precision="), HasSubstr("has no value"));
  EXPECT_THAT(error(1, "--set-part=PRIV=missing"), HasSubstr("missing: cannot read"));
  EXPECT_THAT(Fail(2, {"patch", "-", "-o", "in", "--set-part=PRIV=-"}), HasSubstr("standard input"));
  EXPECT_THAT(Fail(2, {"patch", "in"}), HasSubstr("--output"));
  EXPECT_EQ(Get("in"), file);
}

TEST_F(CommandLine, DisassemblesOnlyDxbc) {
  Put("a.dxbc", AssembleDxbc(kProgram));
  Put("b.dxil", Pack({{"DXIL", "code"}}));
  Put("c.spv", Spirv());
  EXPECT_THAT(Succeed({"dis", "a.dxbc"}), AllOf(HasSubstr("// Input signature:"), HasSubstr(kProgram)));
  EXPECT_THAT(Fail(1, {"dis", "b.dxil"}), HasSubstr("DXIL"));
  EXPECT_THAT(Fail(1, {"dis", "c.spv"}), HasSubstr("SPIR-V"));
}

TEST_F(CommandLine, NamesBytecodeThatIsNoContainer) {
  Put("old", "\0\3\xFF\xFF\xFF\xFF\0\0"s);
  Put("spirv", Spirv());
  EXPECT_THAT(Fail(1, {"dis", "old"}), HasSubstr("Direct3D 9"));
  EXPECT_THAT(Fail(1, {"patch", "old", "-o", "out"}), HasSubstr("Direct3D 9"));
  EXPECT_THAT(Fail(1, {"patch", "spirv", "-o", "out"}), HasSubstr("SPIR-V"));
}

TEST_F(CommandLine, ValidatesAndLinksDxbc) {
  Put("pixel", AssembleDxbc(kProgram));
  Put("vertex", AssembleDxbc("vs_5_0; dcl_output o1.xy; ret"));
  Put("narrow", AssembleDxbc("vs_5_0; dcl_output o1.x; ret"));
  Put("illegal", AssembleDxbc("vs_5_0; break; ret"));
  EXPECT_EQ(Succeed({"validate", "narrow", "pixel"}), "");
  EXPECT_THAT(Fail(1, {"validate", "illegal"}), HasSubstr("`break`: a break must be in a loop"));
  EXPECT_EQ(Succeed({"validate", "--link", "vertex", "pixel"}), "");
  EXPECT_THAT(Fail(1, {"validate", "--link", "pixel", "vertex"}), HasSubstr("cannot follow"));
  EXPECT_THAT(Fail(1, {"validate", "--link", "narrow", "pixel"}), HasSubstr("pixel: input TEXCOORD1"));
}

TEST_F(CommandLine, DescribesDxbcWhateverItsChecksum) {
  Put("good", AssembleDxbc(kProgram));
  Put("bad", WithWrongChecksum(Get("good")));
  EXPECT_THAT(
      Succeed({"info", "good"}),
      AllOf(HasSubstr("format: DXBC\nstage: pixel\nshader model: 5.0\nchecksum: valid\n"), HasSubstr("  SHEX  "),
            HasSubstr("TEXCOORD1  float  register 1.xy"), HasSubstr("location 1  f32x2"),
            ContainsRegex("set 0, binding 38 +uniform_buffer +b1"), ContainsRegex("binding 71 +sampled_image +t2")));
  EXPECT_THAT(Succeed({"info", "--bind", "t=3:10", "bad"}),
              AllOf(HasSubstr("checksum: wrong"), ContainsRegex("set 3, binding 12 +sampled_image")));
}

TEST_F(CommandLine, DescribesDxil) {
  Put("a", Pack({{"SFI0", "\x11\0\0\0\0\0\0\0"s}, {"DXIL", "\x65\0\x0D\0"s}}));
  EXPECT_EQ(Succeed({"info", "a"}), R"(format: DXIL
stage: mesh
shader model: 6.5
checksum: valid
parts:
  SFI0  8 bytes
  DXIL  4 bytes
required features: Double-precision floating point, Minimum-precision data types
)");
}

TEST_F(CommandLine, DescribesSpirv) {
  Put("a", AsString(AsBytes(CompileGlsl("vert", R"(#version 450
layout(location = 2, component = 1) in ivec2 bones;
layout(set = 1, binding = 3) uniform sampler2D maps[4];
layout(binding = 5) buffer Weights { double weights[]; };
layout(binding = 0) uniform samplerBuffer table;
layout(push_constant) uniform Push { float scale; } push;
out gl_PerVertex { vec4 gl_Position; };
void main() { gl_Position = vec4(weights[bones.x + gl_VertexIndex] * push.scale); })",
                                        "vulkan1.0"))));
  EXPECT_EQ(Succeed({"info", "a"}), R"(format: SPIR-V 1.0
entry point: vertex "main"
inputs:
  location 2, component 1  s32x2  bones
  vertex_index             s32    gl_VertexIndex
outputs:
  position  f32x4  gl_Position
resources:
  set 0, binding 0  uniform_texel_buffer       table    sampled_image<image<f32, buffer>>
  set 0, binding 5  storage_buffer             Weights
  set 1, binding 3  combined_image_sampler[4]  maps     sampled_image<image<f32, 2d>>
                    push_constants             push
required capabilities: shader, float64, sampled_buffer
required extensions: none
)");
}

}  // namespace
}  // namespace irpass::test
