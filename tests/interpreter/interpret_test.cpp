// The interpreter on small shaders, whose results are worked out from the specifications.
#include <irpass/compile.h>
#include <irpass/interpreter/inputs_text.h>
#include <irpass/interpreter/interpret.h>
#include <irpass/ir/text.h>

#include <gmock/gmock.h>

#include <cfenv>

#include "support/files.h"
#include "support/must.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Shader Glsl(const char* stage, const std::string& source) {
  Compiler compiler;
  Must(compiler.Read(AsBytes(CompileGlsl(stage, "#version 450\n" + source))));
  return compiler.shader();
}

// The printed outputs, or the error.
std::string Outcome(const Shader& shader, std::string_view statements, const InterpretOptions& options = {}) {
  Inputs inputs;
  Must(Parse(statements, inputs));
  const Result<Outputs> outputs = Interpret(shader, SeedInputs(shader, 0, {}, inputs), options);
  return outputs ? Print(*outputs) : outputs.error().message;
}

// Four invocations, each with its index in `i`, and a buffer of four zeros `r`.
std::string Compute(const std::string& declarations, const std::string& body, const std::string& statements = "") {
  const Shader shader = Glsl("comp", declarations +
                                         "\nlayout(local_size_x = 4) in; layout(binding = 0) buffer R { uint r[]; };"
                                         "void main() { uint i = gl_LocalInvocationIndex;" +
                                         body + "}");
  const std::string text = Outcome(shader, "workgroups 1\nstep_limit 5000\nbuffer 0:0 = 0*4\n" + statements);
  constexpr std::string_view kHead = "buffer 0:0\n  0: ";
  return text.starts_with(kHead) ? text.substr(kHead.size(), text.find('\n', kHead.size()) - kHead.size()) : text;
}

TEST(Interpreter, FollowsDivergentControlFlow) {
  EXPECT_EQ(Compute("uint f(uint n) { for (uint k = 0;; ++k) { if (k == n) return 10 * k; } }",
                    "uint s = f(i); switch (i) { case 1: s += 1; case 2: s += 2; break; default: s += 7; } r[i] = s;"),
            "7 13 22 37");
}

TEST(Interpreter, SharesMemoryAcrossABarrierAndSeesARaceWithoutOne) {
  EXPECT_EQ(Compute("shared uint s[4];", "s[i] = i + 1; barrier(); r[i] = s[3 - i];"), "4 3 2 1");
  EXPECT_EQ(Compute("shared uint s[4];", "s[i] = i + 1; r[i] = s[0];"), "1 undef undef undef");
  EXPECT_EQ(Compute("", "atomicAdd(r[0], i + 1); atomicMax(r[1], i); atomicCompSwap(r[2], 0, i + 5);"), "10 3 5 0");
}

TEST(Interpreter, TracksUndefinedBits) {
  EXPECT_EQ(Compute("", "uint u; r[i] = i == 0 ? u : i == 1 ? u & 0 : i == 2 ? 1u << (30 + i) : r[9];"),
            "undef 0 undef undef");
  EXPECT_EQ(Compute("", "r[i] = r[9] + 1;", "robust_access"), "1 1 1 1");
  EXPECT_EQ(Compute("", "if (r[9] == 0) r[i] = 1;"), "inconclusive: it branches on an undefined value");
  EXPECT_EQ(Compute("", "while (r[i] == 0) {}"), "inconclusive: it ran past 5000 steps");
}

TEST(Interpreter, ObeysLayouts) {
  EXPECT_EQ(Compute("layout(binding = 1) uniform U { layout(row_major) mat2 m; } u[2];",
                    "r[i] = uint(u[1].m[i / 2][i % 2]);", "buffer 0:1:1 = 1.0 2.0 0 0 3.0 4.0 0 0"),
            "1 3 2 4");
  EXPECT_EQ(Compute("layout(constant_id = 3) const uint n = 1;", "uint a[n + 1]; a[n] = r.length(); r[i] = a[n] * n;",
                    "spec 3 = 5"),
            "20 20 20 20");
}

TEST(Interpreter, ComputesMatrices) {
  EXPECT_EQ(
      Compute("",
              "mat2 m = mat2(1 + r[i], 2, 3, 4); r[i] = floatBitsToUint((inverse(m) * transpose(m))[i / 2][i % 2]);"),
      "2.5 -0.5 2.0 0");
}

TEST(Interpreter, ReadsAndWritesImages) {
  const std::string image = "image 0:1 size 2 2 levels 2 = 1.0*4 2.0*4 3.0*4 4.0*4 9.0*4\n";
  const auto sample = [&](const std::string& expression, const char* sampler) {
    return Compute("layout(binding = 1) uniform sampler2D t;", "r[i] = floatBitsToUint(" + expression + ");",
                   image + "sampler 0:1 = " + sampler);
  };
  EXPECT_EQ(sample("textureLod(t, vec2(0.25 + i * 0.25, 0.25), 0).x", "linear"), "1.0 1.5 2.0 1.5");
  EXPECT_EQ(sample("textureLod(t, vec2(0.25 + i * 0.5, 0.75), 0).x", "nearest nearest mirror"), "3.0 4.0 4.0 3.0");
  EXPECT_EQ(sample("textureLod(t, vec2(0.25), i * 0.5).x", "nearest linear"), "1.0 5.0 9.0 9.0");
  EXPECT_EQ(sample("textureGather(t, vec2(0.5))[i]", "nearest"), "3.0 4.0 2.0 1.0");
  EXPECT_EQ(Compute("layout(binding = 1) uniform samplerCube t;",
                    "r[i] = uint(textureLod(t, vec3(i == 0, -float(i == 1), float(i == 2) - float(i == 3)), 0).x);",
                    "image 0:1 size 1 layers 6 = 1.0*4 2.0*4 3.0*4 4.0*4 5.0*4 6.0*4"),
            "1 4 5 6");
  EXPECT_EQ(Compute("layout(binding = 1, r32ui) uniform uimage1D t;",
                    "imageStore(t, int(i), uvec4(i)); r[i] = imageAtomicAdd(t, int(i), 1) + imageSize(t);",
                    "image 0:1 size 4 r32ui = 0*16"),
            "4 5 6 7");
}

TEST(Interpreter, RunsSubgroups) {
  Shader shader;
  Must(Parse(R"(%id = var input i32 @builtin(vertex_index)
%out = var output i32x2 @location(0)
entry vertex function {
  %i = load i32 %id
  %sum = spirv i32 GroupNonUniformIAdd 3, literal 1, %i [convergent]
  %other = spirv i32 GroupNonUniformShuffleXor 3, %i, 1 [convergent]
  %both = construct i32x2 %sum, %other
  store %out, %both
})",
             shader));
  EXPECT_THAT(Outcome(shader, "subgroup_size 4"), HasSubstr("invocation 6\n  location 0 = 15 7\n"));
  EXPECT_THAT(Outcome(shader, "subgroup_size 8"), HasSubstr("invocation 6\n  location 0 = 21 7\n"));
}

TEST(Interpreter, RunsQuads) {
  const Shader shader =
      Glsl("frag",
           "layout(location = 0) in float x; layout(location = 0) out vec3 o;"
           "void main() { o.xy = vec2(dFdxFine(x), dFdyFine(x)); if (x == 2) discard; o.z = dFdxFine(x); }");
  EXPECT_EQ(
      Outcome(shader,
              "input 0 location 0 = 1.0\ninput 1 location 0 = 2.0\ninput 2 location 0 = 4.0\ninput 3 location 0 = 8.0"),
      "invocation 0\n  location 0 = 1.0 3.0 undef\ninvocation 1 is discarded\n"
      "invocation 2\n  location 0 = 4.0 3.0 4.0\ninvocation 3\n  location 0 = 4.0 6.0 4.0\n");
}

TEST(Interpreter, RunsGeometryAndPatches) {
  EXPECT_EQ(Outcome(Glsl("geom",
                         "layout(lines) in; layout(points, max_vertices = 2) out; layout(location = 0) in int a[]; "
                         "layout(location = 0) out int o;"
                         "void main() { o = a[1]; EmitVertex(); EndPrimitive(); EmitVertex(); }"),
                    "input 0 location 0 vertex 1 = -5"),
            "invocation 0\n  emits to stream 0, strip 0\n    location 0 = -5\n  emits to stream 0, strip 1\n    "
            "location 0 = undef\n");
  EXPECT_EQ(
      Outcome(Glsl("tesc",
                   "layout(vertices = 2) out; layout(location = 0) out int o[]; layout(location = 1) patch out int p;"
                   "void main() { o[gl_InvocationID] = gl_InvocationID + 3; barrier(); p = o[0] * o[1]; }"),
              "input 0 primitive_id = 0"),
      "invocation 0\n  location 0 = 3\n  location 0 vertex 1 = 4\n  location 1 = 12\n");
}

TEST(Interpreter, IgnoresTheHostsRoundingMode) {
  const Shader shader =
      Glsl("frag",
           "layout(binding = 0) uniform sampler3D t; layout(location = 0) in vec4 x; layout(location = 0) out uvec3 o;"
           "void main() { o = uvec3(texture(t, x.xyz).x * 1e7, "
           "unpackDouble2x32(inversesqrt(double(x.w)))); }");
  const std::string usual = Outcome(shader, "sampler 0:0 = linear");
  std::fesetround(FE_UPWARD);
  const std::string upward = Outcome(shader, "sampler 0:0 = linear");
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_THAT(usual, StartsWith("invocation 0"));
  EXPECT_EQ(usual, upward);
}

TEST(Interpreter, AsksACallbackForCustomOps) {
  Shader shader;
  Must(Parse("%out = var output i32 @location(0)\nentry vertex function {\n  store %out, 20\n}", shader));
  const Value store = shader.Next(shader.FirstFunction());
  const CustomOp next = Must(shader.DeclareOp({.name = "guest.next", .signature = "T:I"}));
  shader.SetOperand(store, 1, Builder(shader, store).Emit(next, {shader.Int(20)}));
  EXPECT_EQ(Outcome(shader, ""), "could not be run: no callback computes the custom op `guest.next`");
  const auto increment = [](const Shader&, Value, std::span<const Datum> in) { return Datum{kI32, {in[0][0] + 1}}; };
  EXPECT_THAT(Outcome(shader, "", {.custom_op = increment}), HasSubstr("location 0 = 21\n"));
}

TEST(Compare, AcceptsOnlyWhatTheFirstRunAllows) {
  const auto compare = [](const char* before, const char* after) {
    const auto run = [](const std::string& expression) {
      Shader shader;
      Must(Parse(
          "%out = var output f32 @location(0)\nentry vertex function {\n%x = " + expression + "\nstore %out, %x\n}",
          shader));
      return Must(Interpret(shader, {.invocations = {{}}}));
    };
    return Compare(run(before), run(after)).value_or("same");
  };
  EXPECT_EQ(compare("copy f32 undef", "copy f32 1.0"), "same");
  EXPECT_EQ(compare("copy f32 1.0", "copy f32 undef"),
            "invocation 0: location 0, component 0 was 1.0, and is now undef");
  EXPECT_EQ(compare("fdiv f32 0.0, 0.0", "copy f32 nan.0x1"), "same");
  EXPECT_THAT(compare("fdiv f32 0.0, 0.0", "copy f32 inf"), HasSubstr("was nan, and is now inf"));
  EXPECT_THAT(compare("copy f32 nan.0x1", "copy f32 nan.0x2"), HasSubstr("was 0x7f800001"));
  EXPECT_THAT(compare("copy f32 0.0", "copy f32 -0.0"), HasSubstr("was 0.0, and is now -0.0"));
}

TEST(SeedInputs, DoNotDependOnOtherDeclarationsAndSurviveText) {
  const std::string used =
      "layout(binding = 2) uniform B { vec4 b; }; layout(location = 1) in vec4 x; void main() { gl_Position = b + x; }";
  const Inputs few = SeedInputs(Glsl("vert", used), 0, {7, SeedValues::kEdges});
  const Inputs many = SeedInputs(
      Glsl("vert",
           "layout(binding = 1) uniform A { vec4 a; }; layout(location = 0) in vec4 w; vec4 f() { return a + w; }" +
               used),
      0, {7, SeedValues::kEdges});
  EXPECT_EQ(few.buffers.at({0, 2}), many.buffers.at({0, 2}));
  EXPECT_EQ(few.invocations[3].at(Port::Location(1)), many.invocations[3].at(Port::Location(1)));
  Inputs parsed;
  Must(Parse(Print(many), parsed));
  EXPECT_EQ(parsed, many);
  EXPECT_EQ(ErrorOf(Parse("\r\nbuffer 0:1 = 1 x\r\n", parsed)), "line 2: expected a 32-bit integer or float, not `x`");
}

}  // namespace
}  // namespace irpass::test
