#include <irpass/compile.h>

#include <gmock/gmock.h>

#include "lowerings/glsl.h"
#include "support/must.h"
#include "support/pass_run.h"

namespace irpass::test {
namespace {

using testing::ContainsRegex;
using testing::Not;

std::string Optimized(const std::string& shader, const std::string& pipeline) {
  Compiler compiler;
  return AsString(Must(compiler.Compile(
      AsBytes(shader), {.output = Format::kText, .pipeline = Must(Pipeline::Parse(pipeline)), .optimize = true})));
}

TEST(ZeroWinsMultiply, GivesPlusZeroAndStillAdds) {
  const std::string shader = Compute(1, R"(void main() {
    float zero = f[0], minus = f[1], inf = f[2], nan = f[3], tiny = f[4], two = f[5];
    vec2 scaled = vec2(inf, two) * minus, turned = mat2(inf, nan, two, 3) * vec2(zero, two);
    f[0] = tiny * inf; f[1] = minus * two; f[2] = nan * zero; f[3] = fma(zero, inf, minus);
    f[4] = dot(vec2(zero, two), vec2(inf, two)); f[5] = mix(two, inf, zero); f[6] = mix(nan, two, two - 1);
    f[7] = scaled.x; f[8] = scaled.y; f[9] = turned.x; f[10] = turned.y; f[11] = two * inf;
  })");
  const std::string inputs = "buffer 0:0 = 0 \n buffer 0:1 = 0.0 0x80000000 inf 0x7FC00000 1 2.0 9*6";
  const std::string rest = " 0 0 0 4.0 2.0 2.0 0 0 4.0 6.0 inf";
  ExpectRun({shader, "zero-wins-multiply", inputs, "buffer 0:1 = inf" + rest});
  ExpectRun({shader, "zero-wins-multiply(denormals)", inputs, "buffer 0:1 = 0" + rest});
}

TEST(RelaxedToF16, NarrowsOnlyWhatIsMarkedAndFits) {
  ExpectRun({.shader = R"(irpass 1
    %in = var input f32x2 @location(0)
    %out = var output f32x4 @location(0)
    entry vertex function {
      %v = load f32x2 %in
      %x = extract f32 %v, 0
      %big = extract f32 %v, 1
      %rounded = fadd relaxed f32 %x, 1.0
      %one = fsub relaxed f32 %rounded, 2047.0
      %full = fsub f32 %big, %one
      %guard = fmin relaxed f32 %big, 1e9
      %pinned = fadd precise relaxed f32 %x, 1.0
      %all = construct f32x4 %rounded, %full, %guard, %pinned
      store %out, %all
    })",
             .pipeline = "relaxed-to-f16",
             .inputs = "input 0 location 0 = 2048.0 100000.0",
             .expected = "output 0 location 0 = 2048.0 99999.0 100000.0 2049.0"});
}

TEST(Scalarize, KeepsValuesAndHoldsAfterOptimizing) {
  const std::string shader = Compute(1, R"(void main() {
    vec3 v = vec3(f[0], f[1], f[2]), w = mix(v * 2 + v.zxy, -v, lessThan(v, vec3(0)));
    f[0] = w.x; f[1] = w.y; f[2] = w.z;
  })");
  ExpectRun({shader, "scalarize", "buffer 0:0 = 0 \n buffer 0:1 = 1.0 -2.0 3.0", "buffer 0:1 = 5.0 2.0 4.0"});
  EXPECT_THAT(Optimized(shader, "scalarize"), Not(ContainsRegex("(fadd|fmul|fscale|select) f32x")));
}

TEST(SelectDynamicLanes, CoversValuesAndMemoryAndHoldsAfterOptimizing) {
  const std::string shader = Compute(4, R"(
    layout(binding = 2) buffer V { uvec4 shared_by_all; };
    void main() {
      uint i = gl_LocalInvocationIndex;
      uvec4 v = uvec4(u[i], 20, 30, 40);
      v[3 - i] += 5;
      shared_by_all[i] = v[i] + (v * 100)[3 - i];
    })");
  ExpectRun({shader, "select-dynamic-lanes", "buffer 0:0 = 1 2 3 4 \n buffer 0:1 = 0 \n buffer 0:2 = 0*4",
             "buffer 0:2 = 4501 3520 2530 940"});
  EXPECT_THAT(Optimized(shader, "select-dynamic-lanes"), Not(ContainsRegex("_dynamic|var function")));
}

}  // namespace
}  // namespace irpass::test
