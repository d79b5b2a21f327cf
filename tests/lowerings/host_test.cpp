#include <irpass/cache.h>
#include <irpass/compile.h>

#include <gmock/gmock.h>

#include "lowerings/glsl.h"
#include "support/must.h"

namespace irpass::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

std::string Compiled(const std::string& shader, const std::string& host) {
  CompileOptions options{.output = Format::kText, .optimize = true, .run = {.validate_each = true}};
  Must(options.Set("host", host));
  Compiler compiler;
  return AsString(Must(compiler.Compile(AsBytes(shader), options)));
}

TEST(Host, ParsesPresetsAndFeatures) {
  const Host host = Must(Host::Parse(" android, int64 , dynamic-lanes = false"));
  EXPECT_TRUE(host.int64 && !host.float64 && !host.dynamic_lanes);
  EXPECT_EQ(Must(Host::Parse(host.Spell())), host);
  EXPECT_THAT(ErrorOf(Host::Parse("metal")), HasSubstr("unknown preset or feature 'metal'"));
  EXPECT_THAT(ErrorOf(Host::Parse("vulkan,")), HasSubstr("unknown preset or feature ''"));
  EXPECT_THAT(ErrorOf(Host::Parse("int64=0")), HasSubstr("int64 takes true or false"));
  EXPECT_EQ(PipelineFor(Host{}, Stage::kFragment).Spell(), "");
}

TEST(Host, IsInTheCacheKey) {
  const Bytes input = AsBytes(std::string_view("shader"));
  EXPECT_NE(KeyOf(input, {.host = Host{}}), KeyOf(input, {.host = Host{.int64 = false}}));
}

TEST(Host, RunsOnAnyStage) {
  const std::string least =
      "android,dynamic-lanes=false,divergent-derivatives=false,cheap-precise=false,wide-subgroups";
  for (const char* stage :
       {"vertex", "tessellation_control", "tessellation_evaluation", "geometry", "fragment", "compute", "mesh_ext"}) {
    const std::string shader = absl::StrCat("entry ", stage, " function {\n}");
    for (const std::string_view preset : kHostPresets)
      EXPECT_THAT(Compiled(shader, std::string(preset)), HasSubstr(stage));
    EXPECT_THAT(Compiled(shader, least), HasSubstr(stage));
  }
}

TEST(Host, LeavesNothingThatTheHostLacksAfterOptimizing) {
  const std::string shader = Glsl("frag", R"(
    layout(binding = 0) uniform U { dvec2 d; int64_t big; f16vec2 h; u8vec4 bytes[2]; int i; };
    layout(binding = 1) uniform sampler2D t;
    layout(location = 0) out vec4 colour;
    void main() {
      colour = textureGatherOffset(t, vec2(d * h), ivec2(big >> 3, bytes[i][i]));
      colour[i] = 0;
    })");
  const std::string lacking = "f64|i64|f16|i8|offset]|_dynamic";
  EXPECT_THAT(Compiled(shader, "vulkan"), ContainsRegex(lacking));
  EXPECT_THAT(Compiled(shader, "android,dynamic-lanes=false"), Not(ContainsRegex(lacking)));
}

TEST(Host, MoltenVkKeepsPreciseOnlyWhereItMatters) {
  const std::string fragment = Compiled(Glsl("frag", R"(
    layout(location = 0) in float x; layout(location = 0) out vec2 colour;
    void main() { precise float square = x * x; colour = vec2(square, 1 / (x + 1e-8)); })"),
                                        "moltenvk");
  EXPECT_THAT(fragment, HasSubstr("fmul f32"));
  EXPECT_THAT(fragment, HasSubstr("fadd precise"));
  const std::string body = R"(layout(location = 0) in vec4 x; layout(location = 0) out vec4 shade;
    void main() { gl_Position = x * x; shade = x + x.wzyx; })";
  const std::string vertex = Compiled(Glsl("vert", "invariant gl_Position;\n" + body), "moltenvk");
  EXPECT_THAT(vertex, HasSubstr("fmul precise"));
  EXPECT_THAT(vertex, HasSubstr("fadd f32"));
  EXPECT_THAT(Compiled(Glsl("vert", body), "moltenvk"), Not(HasSubstr("precise")));
}

}  // namespace
}  // namespace irpass::test
