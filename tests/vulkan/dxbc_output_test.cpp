// Shaders give the same results as SPIR-V and as our DXBC, which vkd3d translates back for lavapipe.
#include "vulkan/dxbc_output.h"

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "support/vkd3d.h"
#include "vulkan/execute.h"
#include "vulkan/translate.h"

namespace irpass::test {
namespace {

Words Glsl(const std::string& stage, const std::string& source) {
  return source.empty() ? Words()
                        : CompileGlsl(stage, "#version 450\n#extension GL_EXT_scalar_block_layout : enable\n" + source);
}

// In each, `v` and `w` are vectors between 0.1 and 0.9, `m` is a matrix, and `n` is from 0 to 7.
constexpr std::array kExpressions = {
    "tan(v)",
    "asin(v - w)",
    "acos(v - w)",
    "atan(v * 9 - 4)",
    "atan(v - 0.5, w - 0.5)",
    "sinh(v) + cosh(w)",
    "tanh(v - w)",
    "asinh(v - w) + acosh(v + 1) + atanh(w)",
    "pow(v, w) + exp(v) + log(w)",
    "radians(v) + degrees(w)",
    "mod(v * 9 - 4, w + 1) + sign(v - w)",
    "mix(v, w, v.x) + step(v, w) + smoothstep(0.2, 0.7, v)",
    "normalize(v) + length(v) + distance(v, w) + length(v.x) + normalize(v.y - 0.5)",
    "vec4(cross(v.xyz, w.xyz), 0)",
    "reflect(v, w) + faceforward(v, v - 0.5, w - 0.5)",
    "refract(normalize(v - 0.5), normalize(w), 1.3)",
    "m * v + w * m",
    "(m * transpose(m))[2] + outerProduct(v, w)[1] + (m * 3.0)[0]",
    "(mat2x4(v, w) * mat3x2(m))[2]",
    "vec4(determinant(m), determinant(mat3(m)), determinant(mat2(m)), 0)",
    "inverse(m) * v + (inverse(mat3(m)) * w.xyz).xyzx",
    "ldexp(v, ivec4(n, -n, 3, 0))",
    "Frexp(v * n)",
    "Modf(v * 9 - 4)",
    "vec4(findMSB(n + 1), findMSB(-n - 2), findLSB(n), findMSB(uint(n + 1) << 9))",
    "unpackUnorm4x8(packUnorm4x8(v)) + unpackSnorm4x8(packSnorm4x8(v - w))",
    "vec4(unpackUnorm2x16(packUnorm2x16(v.xy)), unpackSnorm2x16(packSnorm2x16(v.xy - w.xy)))",
    "vec4(unpackHalf2x16(packHalf2x16(vec2(n, -0.25 * n))), v[n % 4], m[n % 4][n / 2])",
    "vec4(ivec4(n - 9, 9 - n, n - 9, 77) / ivec4(n + 1, -2, -3, n + 1))",
    // Lanes that are not aligned to rows, matrices of both orders, and indices at run time.
    "vec4(tight[n], triples[n % 2]) + rows[n % 2].xyzx + (columns * v.xy).xyyx + (v.xyz * rows).xyxy",
};

TEST(DxbcOutput, ComputesWhatSpirvDoes) {
  std::string source = absl::StrCat(R"(
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Results { vec4 results[][8]; };
    layout(binding = )",
                                    kConstantsBinding, R"(, scalar) uniform Constants {
      float tight[9]; vec3 triples[2]; layout(row_major) mat2x3 rows; mat2 columns;
    };
    vec4 Frexp(vec4 x) { ivec4 e; vec4 f = frexp(x, e); return f + 4 * vec4(e); }
    vec4 Modf(vec4 x) { vec4 i; vec4 f = modf(x, i); return f + 4 * i; }
    void main() {
      int n = int(gl_LocalInvocationIndex);
      vec4 v = 0.1 + 0.8 * fract(vec4(0.13, 0.37, 0.59, 0.71) * (n + 1)), w = 0.1 + 0.8 * fract(v.wzxy * 7.1);
      mat4 m = mat4(v, w, v.yzwx, w.zwyx) + mat4(2);
  )");
  for (size_t row = 0; row < kExpressions.size(); ++row)
    absl::StrAppend(&source, "results[", row, "][n] = ", kExpressions[row], ";\n");
  Dispatch dispatch{
      .shader = Glsl("comp", source + "}"), .buffers = {Words(kExpressions.size() * 32)}, .constants = {}};
  for (int word = 0; word < 28; ++word)
    dispatch.constants.push_back(std::bit_cast<uint32_t>(static_cast<float>(word * word)));
  const Device device;
  const Words expected = Execute(device, dispatch)[0];
  dispatch.shader = RunnableByVkd3d(ToDxbc(AsBytes(dispatch.shader), "optimize"));
  const Words actual = Execute(device, dispatch)[0];
  for (size_t at = 0; at < expected.size(); ++at) {
    const auto wanted = std::bit_cast<float>(expected[at]);
    EXPECT_NEAR(std::bit_cast<float>(actual[at]), wanted, 5e-4 * std::max(1.0F, std::abs(wanted)))
        << kExpressions[at / 32];
  }
}

struct Stages {
  std::string vertex{};
  std::string control{};
  std::string evaluation{};
  std::string geometry{};
  std::string fragment{};
  std::string vertex_passes = "optimize";
  std::string fragment_passes = "optimize";
  bool vkd3d_is_right = true;
};

// Its triangle covers every pixel, with w = 2.
std::string Covering(const std::string& declarations, const std::string& code) {
  return absl::StrCat(
      declarations,
      "\nvoid main() { int i = gl_VertexIndex; gl_Position = vec4(i == 1 ? 6 : -2, i == 2 ? 6 : -2, 1, 2);\n", code,
      "}");
}

// Each stage is compiled by itself, so this shows that they link.
void ExpectSameDrawing(const Stages& stages, Draw draw = {.size = {4, 4}}) {
  const DxbcOptions options{.tessellation = {.domain = dxbc::TessDomain::kTriangle, .input_control_points = 3},
                            .zero_bases = true};
  const Device device;
  enum class Route : uint8_t { kDirect, kOurFrontend, kVkd3d };
  const auto pixels_by = [&](Route route) {
    const auto compile = [&](const char* stage, const std::string& source, const std::string& pipeline) {
      if (source.empty()) return Words();
      const std::string input = source.starts_with("irpass") ? source : AsString(AsBytes(Glsl(stage, source)));
      if (route == Route::kDirect) return Translate(AsBytes(input), pipeline);
      const std::string container = ToDxbc(AsBytes(input), pipeline, options);
      return route == Route::kVkd3d ? RunnableByVkd3d(container) : Translate(AsBytes(container), "");
    };
    draw.vertex = compile("vert", stages.vertex, stages.vertex_passes);
    draw.tessellation_control = compile("tesc", stages.control, "optimize");
    draw.tessellation_evaluation = compile("tese", stages.evaluation, "optimize");
    draw.geometry = compile("geom", stages.geometry, "optimize");
    draw.fragment = compile("frag", stages.fragment, stages.fragment_passes);
    return Execute(device, draw).targets[0];
  };
  const std::vector<Colour> expected = pixels_by(Route::kDirect);
  EXPECT_NE(std::ranges::count(expected, draw.clear), std::ssize(expected)) << "nothing was drawn";
  for (const Route route : {Route::kOurFrontend, Route::kVkd3d}) {
    if (route == Route::kVkd3d && !stages.vkd3d_is_right) continue;
    const std::vector<Colour> pixels = pixels_by(route);
    for (size_t at = 0; at < pixels.size(); ++at) {
      EXPECT_THAT(pixels[at], testing::Pointwise(testing::FloatNear(1e-4), expected[at]))
          << "route " << int{Raw(route)} << ", pixel " << at;
    }
  }
}

constexpr const char* kShowing =
    "layout(location = 2) in vec4 shade; layout(location = 0) out vec4 colour; void main() { colour = shade; }";

TEST(DxbcOutput, PassesVaryingsOfEveryShape) {
  const std::string varyings = R"(
    layout(location = 0) DIRECTION vec4 unread;
    layout(location = 1, component = 0) DIRECTION vec2 low; layout(location = 1, component = 2) DIRECTION float high;
    layout(location = 2) flat DIRECTION ivec2 whole; layout(location = 3) noperspective DIRECTION float list[3];
    layout(location = 6) DIRECTION mat2 matrix;)";
  ExpectSameDrawing({.vertex = Covering("#define DIRECTION out\n" + varyings, R"(
        unread = vec4(9); low = vec2(i, 1); high = 3 * i; whole = ivec2(-7, 2); matrix = mat2(1, 2, 3, i);
        for (int k = 0; k < 3; ++k) list[(k + i) % 3] = k;
        low.y += list[0]; gl_ClipDistance[0] = 1.3 - 2 * (i & 1);)"),
                     .fragment = "#define DIRECTION in\n" + varyings + R"(
        layout(location = 0) out vec4 colour;
        void main() {
          if (gl_FragCoord.y > 3) discard;
          colour = vec4(matrix * low, high + list[int(gl_FragCoord.x) % 3], whole.x);
          colour.x += dFdx(gl_FragCoord.x * low.x) + (gl_FrontFacing ? 10 : 20) + gl_FragCoord.w;
        })"});
}

TEST(DxbcOutput, RunsAGeometryShader) {
  ExpectSameDrawing({.vertex = Covering("layout(location = 1) out float given;", "given = 1 + i;"),
                     .geometry = R"(
    layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    layout(location = 1) in float given[]; layout(location = 2) out vec4 shade;
    void main() {
      for (int i = 0; i < int(given[2]); ++i) { gl_Position = gl_in[i].gl_Position; shade = vec4(given[i], given[2 - i], gl_PrimitiveIDIn, 1); EmitVertex(); }
    })",
                     .fragment = kShowing});
}

TEST(DxbcOutput, SplitsTessellationControlIntoPhases) {
  ExpectSameDrawing({.vertex = Covering("layout(location = 0) out vec2 given;", "given = vec2(i, 1);"),
                     .control = R"(
    layout(vertices = 3) out;
    layout(location = 0) in vec2 given[]; layout(location = 0) out vec2 point[]; layout(location = 1) patch out vec2 total;
    layout(location = 2) patch out float each[3];
    void main() {
      gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
      point[gl_InvocationID] = given[2 - gl_InvocationID] * 3;
      each[gl_InvocationID] = 5 + gl_InvocationID;
      gl_TessLevelOuter[gl_InvocationID] = 2;
      barrier();
      if (gl_InvocationID == 0) { gl_TessLevelInner[0] = 3; total = point[0] + point[1] * point[2]; }
    })",
                     .evaluation = R"(
    layout(triangles, equal_spacing, cw) in;
    layout(location = 0) in vec2 point[]; layout(location = 1) patch in vec2 total; layout(location = 2) patch in float each[3];
    layout(location = 2) out vec4 shade;
    void main() {
      gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
      shade = vec4(point[1] * gl_TessCoord.x * gl_TessCoord.x + total, each[0] + 10 * each[2], gl_TessLevelInner[0]);
    })",
                     .fragment = kShowing,
                     .vkd3d_is_right = false});  // version 1.2 misreads factors in a domain shader
}

TEST(DxbcOutput, Tessellates) {
  ExpectSameDrawing({.vertex = Covering("layout(location = 0) out vec4 given;", "given = vec4(i, 1, 2, 3);"),
                     .control = R"(
    layout(vertices = 3) out;
    layout(location = 0) in vec4 given[]; layout(location = 0) out vec4 point[];
    void main() {
      gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
      point[gl_InvocationID] = given[gl_InvocationID] * 3;
      gl_TessLevelOuter[gl_InvocationID] = 2; gl_TessLevelInner[0] = 4;
    })",
                     .evaluation = R"(
    layout(triangles, equal_spacing, cw) in;
    layout(location = 0) in vec4 point[]; layout(location = 2) out vec4 shade;
    void main() {
      gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
      shade = point[1] * gl_TessCoord.x * gl_TessCoord.x + point[2];
    })",
                     .fragment = kShowing});
}

TEST(DxbcOutput, CarriesTheLowerings) {
  ExpectSameDrawing(
      {.vertex =
           Covering("layout(location = 3) in vec4 packed; layout(location = 2) out vec4 shade;", "shade = packed;"),
       .fragment = R"(
    layout(location = 2) in vec4 shade; layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;
    void main() { first = 1 / (shade * shade + 0.01); second = shade.wzyx; })",
       .vertex_passes = "lower-vertex-formats(3=r10g10b10a2_snorm),optimize",
       .fragment_passes = "force-precise,optimize"},
      {.attributes = {{3, VK_FORMAT_R32_UINT, 4, {0x80000200, 0x1FF7FC00, 0x40123456}}}, .size = {2, 2}, .targets = 2});
  ExpectSameDrawing({.vertex = R"(irpass 1
    %index = var input i32 @builtin(vertex_index)
    %position = var output f16x4 @builtin(position)
    %shade = var output f32x4 @location(2)
    entry vertex function {
      %i = load i32 %index
      %both = construct i32x2 %i, %i
      %far = ieq boolx2 %both, (1, 2)
      %xy = select f32x2 %far, 3.0, -1.0
      %whole = construct f32x4 %xy, 0.5, 1.0
      %half = fconvert f16x4 %whole
      store %position, %half
      store %shade, %whole
    })",
                     .fragment = kShowing});
}

}  // namespace
}  // namespace irpass::test
