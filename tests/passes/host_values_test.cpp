// What the host passes compute, as IR and through each backend.
#include <gtest/gtest.h>

#include "support/pass_run.h"

namespace irpass::test {
namespace {

// Copies four floats from an input to an output.
std::string Copy(const std::string& stage, const std::string& out, const std::string& in = "location(0)") {
  return "%in = var input f32x4 @" + in + "\n%out = var output f32x4 @" + out + "\nentry " + stage +
         " function {\n%x = load f32x4 %in\nstore %out, %x\n}";
}

void Vertex(const std::string& pipeline, const std::string& in, const std::string& out, const std::string& more = "") {
  ExpectRun({Copy("vertex", "builtin(position)"), pipeline, "input 0 " + in + "\n" + more, "output 0 " + out, 1e-7});
}

void Colour(const std::string& pipeline, const std::string& in, const std::string& out, const std::string& more = "") {
  ExpectRun({Copy("fragment", "location(0)"), pipeline,
             "input 0 frag_coord = 0.5 0.5 0.0 1.0\ninput 0 location 0 = " + in + "\n" + more,
             out.empty() ? "discarded 0" : "output 0 " + out, 1e-5});
}

TEST(HostPasses, BeforeTheRasterizer) {
  const std::string in = "location 0 = 1.0 2.0 -4.0 4.0";
  Vertex("convert-depth-range,flip-y", in, "position = 1.0 -2.0 0.0 4.0");
  Vertex("convert-depth-range(to=minus_one_to_one)", in, "position = 1.0 2.0 -12.0 4.0");
  Vertex("viewport-transform(scale=push:0,offset=-1:1:0)", in, "position = -2.0 10.0 -2.0 4.0", "push = 2.0 3.0 0.5");
  Vertex("clip-planes(0=1:0:0:0.5),clip-planes(0=0:-1:0:0)", in, "clip_distance = 3.0 -2.0");
  Vertex("point-size(size=99,max=64),builtins-to-varyings(point-size=1)", in, "location 1 = 64.0");
}

TEST(HostPasses, VertexFormats) {
  Vertex("lower-vertex-formats(0=r11g11b10_ufloat)", "location 0 = 0x702003c0", "position = 1.0 2.0 0.5 1.0");
  Vertex("lower-vertex-formats(0=b8g8r8a8_unorm)", "location 0 = 0 51 255 0", "position = 1.0 0.2 0.0 0.0");
  Vertex("lower-vertex-formats(0=r8g8b8_snorm_nozero)", "location 0 = -128 127 25 9", "position = -1.0 1.0 0.2 1.0");
  Vertex("lower-vertex-formats(0=r16g16_sfloat_swap16)", "location 0 = 0x00c0003c", "position = 1.0 -2.0 0.0 1.0");
  Vertex("fetch-vertices(0=r8g8b8a8_uscaled@2,binding=1,stride=3)", "vertex_index = 1", "position = 5.0 6.0 7.0 0.0",
         "buffer 0:1 = 0x03020100 0x07060504");
}

TEST(HostPasses, AlphaTestHasEightFunctions) {
  const std::vector<std::string> names = {"never",   "less",      "equal",         "less_equal",
                                          "greater", "not_equal", "greater_equal", "always"};
  for (size_t func = 0; func < names.size(); ++func) {
    for (const auto& [alpha, needed] :
         {std::pair<std::string, size_t>("0.25", 1), {"0.5", 2}, {"0.75", 4}, {"nan", 0}}) {
      const bool passes = needed != 0 ? (func & needed) != 0 : func == 5 || func == 7;
      for (const std::string& spelling : {names[func], std::string("push:0")}) {
        Colour("alpha-test(func=" + spelling + ",ref=0.5)", "1.0*3 " + alpha, passes ? "location 0 = 1.0" : "",
               "push = " + std::to_string(func));
      }
    }
  }
}

TEST(HostPasses, Colours) {
  Colour("swizzle-outputs(0=bgra)", "1.0 2.0 3.0 4.0", "location 0 = 3.0 2.0 1.0 4.0");
  Colour("retype-outputs(0=sint,numeric),swizzle-outputs(0=rg01)", "-2.5 3e9 7.0 7.0",
         "location 0 = -2 0x7fffffff 0 1");
  Colour("convert-outputs(0=to_srgb)", "0.001 0.5 nan 0.5", "location 0 = 0.01292 0.735357 0.0 0.5");
  Colour("convert-outputs(0=from_srgb)", "0.01292 0.735357 2.0 0.5", "location 0 = 0.001 0.5 1.0 0.5");
  Colour("alpha-to-coverage(samples=4)", "0.5*4", "sample_mask = 3");
  Colour("alpha-to-coverage(samples=4),convert-discard(to=deferred)", "0.1*4", "");
  const std::string target = "image 0:1 size 1 1 = 0.2 0.4 1.0 0.5";
  Colour("blend(binding=1,src=src_alpha,dst=one_minus_src_alpha,dst-alpha=one,alpha-op=reverse_subtract)",
         "2.0 0.0 0.0 0.25", "location 0 = 0.4 0.3 0.75 0.25", target);
  Colour("logic-op(binding=1,read=texture,op=push:0)", "1.0 0.4 0.0 0.0", "location 0 = 0.8 0.0 1.0",
         target + "\npush = 6");
  ExpectRun({Copy("fragment", "location(0)", "builtin(frag_coord)"), "scale-resolution(target=2:4)",
             "input 0 frag_coord = 3.0 2.0 0.5 1.0", "output 0 location 0 = 1.5 0.5 0.5 1.0"});
}

TEST(HostPasses, GeneratedStages) {
  Vertex("generate-point-quads(viewport=8:4,size=2)", "position vertex 0 = 1.0 1.0 0.0 2.0",
         "position vertex 3 = 1.5 2.0 0.0 2.0");
  Vertex("generate-rectangles", "position vertex 0 = 2.0 0.0 0.0 1.0", "position vertex 3 = 2.0 1.0 0.0 1.0",
         "input 0 position vertex 1 = 0.0*3 1.0\ninput 0 position vertex 2 = 0.0 1.0 0.0 1.0");
  Vertex("generate-geometry(primitive=lines)", "position vertex 0 = 1.0*4", "position vertex 1 = 2.0*4",
         "input 0 position vertex 1 = 2.0*4");
}

}  // namespace
}  // namespace irpass::test
