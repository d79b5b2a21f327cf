#include <irpass/compile.h>

#include <gmock/gmock.h>

#include "lowerings/glsl.h"
#include "support/must.h"
#include "support/pass_run.h"

namespace irpass::test {
namespace {

// Each texel's red is x + 10 * y + 100 * level.
std::string Texture(const std::string& slot) {
  std::string text = absl::StrCat("image ", slot, " size 4 4 levels 2 =");
  for (int level = 0; level < 2; ++level) {
    const int size = 4 >> level;
    for (int at = 0; at < size * size; ++at)
      absl::StrAppend(&text, " ", (at % size) + (10 * (at / size)) + (100 * level), ".0 0*3");
  }
  return absl::StrCat(text, "\nsampler ", slot, " = nearest nearest clamp\n");
}

std::string Fragment(const std::string& source) {
  return Glsl("frag",
              "layout(binding = 0) uniform sampler2D t; layout(binding = 1) uniform sampler2D other;\n"
              "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;\n" +
                  source);
}

// A quad whose first pixel is at (u, v).
std::string Quad(double u, double v, double step = 0) {
  std::string text = Texture("0:0") + Texture("0:1");
  for (int lane = 0; lane < 4; ++lane) {
    absl::StrAppend(&text, "input ", lane, " location 0 = ", std::to_string(u + (step * (lane & 1))), " ",
                    std::to_string(v + (step * (lane >> 1))), "\n");
  }
  return text;
}

TEST(NormalizeCoordinates, ChangesOnlyTheChosenTexturesAlsoThroughCalls) {
  ExpectRun({Fragment(R"(
    float Get(sampler2D s) { return texture(s, uv).r; }
    void main() {
      colour = vec4(Get(t), Get(other), textureGrad(t, uv, vec2(2, 0), vec2(0, 2)).r, textureProj(t, vec3(uv * 2, 2)).r);
    })"),
             "normalize-coordinates(textures=3:3+0:0)", Quad(2.5, 1.5), "output 0 location 0 = 12.0 33.0 101.0 12.0"});
  EXPECT_THAT(ErrorOf(Pipeline::Parse("normalize-coordinates(textures=0:1+)")), testing::HasSubstr("a list such as"));
}

TEST(LowerTextureOffsets, MovesByTexelsOfTheLevelThatIsRead) {
  // The offset differs within the quad, and must not change the level.
  ExpectRun({R"(irpass 1
    %texture = var uniform_constant sampled_image<image<f32, 2d>> @set(0) @binding(0)
    %in = var input f32x2 @location(0)
    %out = var output f32x4 @location(0)
    entry fragment function {
      %t = load sampled_image<image<f32, 2d>> %texture
      %uv = load f32x2 %in
      %is_first = flt boolx2 %uv, 0.2
      %offset = select i32x2 %is_first, i32x2 (1, 1), i32x2 (-9, -9)
      %a = sample f32x4 %t, %uv, %offset [offset]
      %b = sample_lod f32x4 %t, %uv, 7.0, %offset [lod, offset]
      %c = sample f32x4 %t, %uv, 1.0, %offset [bias, offset]
      %image = image_of image<f32, 2d> %t
      %d = fetch f32x4 %image, i32x2 (2, 1), 0, %offset [lod, offset]
      %ab = shuffle f32x2 %a, %b [0, 4]
      %cd = shuffle f32x2 %c, %d [0, 4]
      %all = construct f32x4 %ab, %cd
      store %out, %all
    })",
             "lower-texture-offsets", Quad(0.125, 0.125, 0.25), "output 0 location 0 = 11.0 111.0 111.0 23.0"});
}

TEST(SplitGathers, TakesOneTexelForEachOffset) {
  const std::string shader = Fragment(
      "void main() { colour = textureGatherOffsets(t, uv, ivec2[](ivec2(0), ivec2(-1, 0), ivec2(2, 1), ivec2(0, 2))); "
      "}");
  for (const char* pipeline : {"", "split-gathers", "split-gathers,lower-texture-offsets(constants)"})
    ExpectRun({shader, pipeline, Quad(0.5, 0.5), "output 0 location 0 = 11.0 10.0 23.0 31.0"});
}

TEST(NudgeTexelEdges, CrossesAnEdgeThatWasJustMissed) {
  const std::string shader =
      Fragment("void main() { colour = vec4(textureGather(t, uv + 0.125).w, textureLod(t, uv, 0).r, 0, 0); }");
  const std::string inputs = Quad(0.2499, 0.2499);
  ExpectRun({shader, "nudge-texel-edges", inputs, "output 0 location 0 = 11.0 0.0"});
  ExpectRun({shader, "nudge-texel-edges(texels=0.0001)", inputs, "output 0 location 0 = 0.0 0.0"});
  ExpectRun(
      {shader, "nudge-texel-edges(texels=push:0,samples)", inputs + "push = 0.01", "output 0 location 0 = 11.0 11.0"});
}

TEST(SplitCombinedSamplers, ReadsTheSamplerFromItsNewBinding) {
  const std::string shader = Fragment(R"(
    layout(binding = 2) uniform sampler2D many[2];
    float Get(sampler2D s) { return textureLod(s, uv, 0).r; }
    void main() { colour = vec4(Get(t), Get(many[1]), textureSize(t, 0)); })");
  ExpectRun({.shader = shader,
             .pipeline = "split-combined-samplers(set=1,offset=4)",
             .inputs = Quad(1.3, 0.1) + Texture("0:2:1") +
                       "sampler 1:4 = nearest nearest repeat \n sampler 1:6:1 = nearest nearest mirror",
             .expected = "output 0 location 0 = 1.0 2.0 4.0 4.0",
             .dxbc = false});  // that route does not bind arrays
  Compiler compiler;
  EXPECT_THAT(ErrorOf(compiler.Compile(AsBytes(shader),
                                       {.pipeline = Must(Pipeline::Parse("split-combined-samplers(offset=1)"))})),
              testing::HasSubstr("binding 0:1 is taken"));
}

TEST(HoistDerivatives, DefinesThemInABranchAndAfterADiscard) {
  ExpectRun({Fragment(R"(void main() {
      colour = vec4(0);
      if (uv.x < 0.2) {
        colour.x = dFdx(uv.x * 8);
        if (uv.y < 0.2) colour.yz = vec2(texture(t, uv * 2).r, texture(t, uv, 1).r);
      }
      if (uv.x > 0.2) discard;
      colour.w = fwidth(uv.x + uv.y);
    })"),
             "hoist-derivatives", Quad(0.125, 0.125, 0.25),
             "output 0 location 0 = 2.0 100.0 100.0 0.5 \n discarded 1 \n discarded 3"});
}

}  // namespace
}  // namespace irpass::test
