// What a host calls besides Compile: reflection, copies, cache keys and the C API.
#include <gmock/gmock.h>
#include <irpass/cache.h>
#include <irpass/irpass.h>

#include <memory>
#include <set>
#include <thread>

#include "support/must.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

const Words& Fragment() {
  static const Words words = CompileGlsl("frag", R"(#version 450
    layout(constant_id = 4) const int bias = -2;
    layout(binding = 0) uniform Unused { vec4 x; } unused;
    layout(binding = 1) buffer Counter { uint n; } counter;
    layout(binding = 2) uniform texture2D picture;
    layout(binding = 3) uniform sampler smooth_sampler;
    layout(binding = 4, r32f) uniform image2D target;
    layout(binding = 5) uniform sampler2D measured;
    layout(push_constant) uniform Push { float a; layout(offset = 8) float b; } push;
    layout(location = 0) in vec4 uv;
    layout(location = 1) in vec4 dead;
    layout(location = 2) in mat2 turn;
    layout(location = 1) out vec4 colour;
    layout(location = 2) out vec4 silent;
    void main() {
      if (false) colour = dead + unused.x;
      if (uv.w < push.b) discard;
      colour.yz = texture(sampler2D(picture, smooth_sampler), turn * uv.xx).xy;
      imageStore(target, textureSize(measured, 0), vec4(atomicAdd(counter.n, bias)));
      gl_FragDepth = dFdxFine(uv.x);
    })");
  return words;
}

TEST(Reflection, ListsWhatIsUsedAfterOptimization) {
  Compiler compiler;
  Must(compiler.Compile(AsBytes(Fragment()), {.optimize = true, .reflect = true}));
  const Reflection& reflection = compiler.reflection();
  std::vector<Access> accesses(reflection.resources.size());
  std::ranges::transform(reflection.resources, accesses.begin(), &Reflection::Resource::access);
  using enum Access;
  EXPECT_THAT(accesses, ElementsAre(kNone, kRead | kWrite | kAtomic, kRead, kRead, kWrite, kQuery, kRead));
  EXPECT_EQ(reflection.resources.back().fields.at(1).offset, 8);

  const Reflection::Entry& entry = reflection.entry_points.at(0);
  EXPECT_EQ(entry.input_mask, 0b1101);
  EXPECT_EQ(entry.output_mask, 0b10);
  EXPECT_EQ(entry.inputs.at(0).used_lanes, 0b1001);
  EXPECT_EQ(entry.outputs.at(0).used_lanes, 0b0110);
  EXPECT_TRUE(entry.discards && entry.writes_depth);
  EXPECT_EQ(reflection.specializations.at(0).default_bits, 0xFFFFFFFE);
  EXPECT_THAT(reflection.features, Contains("derivative_control"));

  Must(compiler.Compile(AsBytes(Fragment()), {.reflect = true}));
  EXPECT_EQ(reflection.resources[0].access, kRead);
}

TEST(Reflection, OfDxbcHasRegistersAndTheHostsConstants) {
  Compiler compiler;
  const Words vertex = CompileGlsl("vert", "#version 450\nvoid main() { gl_Position = vec4(gl_InstanceIndex); }");
  Must(compiler.Compile(AsBytes(vertex), {.output = Format::kDxbc, .reflect = true}));
  EXPECT_EQ(compiler.reflection().resources.at(0).kind, ResourceKind::kHostConstants);
  EXPECT_EQ(compiler.reflection().resources[0].registers.size(), 1);
  EXPECT_FALSE(compiler.reflection().entry_points[0].discards || compiler.reflection().entry_points[0].writes_depth);
}

TEST(Compiler, ThreadsSpecializeCopiesOfOneShader) {
  Compiler first;
  Must(first.Read(AsBytes(Fragment())));
  std::array<std::string, 4> outputs;
  const auto options_for = [](size_t state) {
    return CompileOptions{
        .output = Format::kDxbc, .optimize = true, .dxbc = {.specialization = {{4, static_cast<double>(state)}}}};
  };
  std::vector<std::thread> threads;
  threads.reserve(outputs.size());
  for (size_t state = 0; state < outputs.size(); ++state) {
    threads.emplace_back(
        [&, state] { outputs[state] = AsString(Must(Compiler().Compile(first.shader(), options_for(state)))); });
  }
  for (std::thread& thread : threads) thread.join();
  for (size_t state = 0; state < outputs.size(); ++state) {
    EXPECT_EQ(outputs[state], AsString(Must(first.Compile(AsBytes(Fragment()), options_for(state)))));
  }
  EXPECT_NE(outputs[1], outputs[2]);
}

CacheKey KeyWith(std::string_view name, std::string_view value, const std::string& input = "abc") {
  CompileOptions options;
  Must(options.Set(name, value));
  return KeyOf(AsBytes(input), options);
}

TEST(CacheKey, DependsOnWhatCanChangeTheOutput) {
  const std::vector<std::pair<std::string, std::string>> settings = {{"to", "spirv"},
                                                                     {"to", "dxbc"},
                                                                     {"optimize", "true"},
                                                                     {"pipeline", "force-precise"},
                                                                     {"pipeline", "force-precise(max-bias=0.5)"},
                                                                     {"spirv-version", "1.0"},
                                                                     {"bind", "t3=0:7"},
                                                                     {"bind", "t=0:7"},
                                                                     {"flush-denormals", "true"},
                                                                     {"shader-model", "5.0"},
                                                                     {"entry", "a"},
                                                                     {"register", "0:7=t3"},
                                                                     {"specialize", "1=0"},
                                                                     {"specialize", "1=0.5"},
                                                                     {"tessellation", "quad"},
                                                                     {"tessellation", "3"},
                                                                     {"zero-bases", "true"},
                                                                     {"min-precision", "true"}};
  std::set<CacheKey> keys = {KeyWith("to", "spirv", "abd")};
  for (const auto& [name, value] : settings)
    EXPECT_TRUE(keys.insert(KeyWith(name, value)).second) << name << " " << value;
  EXPECT_EQ(KeyWith("pipeline", " force-precise( max-bias = 5e-1 )"),
            KeyWith("pipeline", "force-precise(max-bias=0.5)"));
  EXPECT_EQ(KeyWith("reflect", "true"), KeyWith("validate-each", "true"));
}

struct CApi : testing::Test {
  static irpass_bytes View(Bytes bytes) { return {bytes.data(), bytes.size()}; }
  std::string Output() const { return {static_cast<const char*>(output.data), output.size}; }

  std::unique_ptr<irpass_compiler, void (*)(irpass_compiler*)> compiler{irpass_compiler_create(),
                                                                        irpass_compiler_destroy};
  std::unique_ptr<irpass_options, void (*)(irpass_options*)> options{irpass_options_create(), irpass_options_destroy};
  irpass_bytes output{};
};

TEST_F(CApi, CompilesAndReflects) {
  for (const char* name : {"optimize", "reflect"}) ASSERT_EQ(irpass_options_set(options.get(), name, "true"), nullptr);
  ASSERT_EQ(irpass_compile(compiler.get(), View(AsBytes(Fragment())), options.get(), &output), nullptr);
  const std::string expected = AsString(Must(Compiler().Compile(AsBytes(Fragment()), {.optimize = true})));
  const irpass_reflection& reflection = *irpass_reflect(compiler.get());
  EXPECT_EQ(Output(), expected);
  ASSERT_EQ(reflection.resource_count, 7);
  EXPECT_STREQ(reflection.resources[4].kind, "storage_image");
  EXPECT_EQ(reflection.resources[4].access, IRPASS_ACCESS_WRITE);
  EXPECT_STREQ(reflection.resources[6].fields[1].name, "b");
  EXPECT_STREQ(reflection.entry_points->inputs[2].type, "matrix<f32x2, 2>");
  EXPECT_EQ(reflection.entry_points->inputs[2].builtin, IRPASS_NONE);

  irpass_shader* shader = nullptr;
  ASSERT_EQ(irpass_translate(compiler.get(), View(AsBytes(Fragment())), options.get(), &shader), nullptr);
  EXPECT_EQ(irpass_compile_shader(compiler.get(), shader, nullptr, &output), nullptr);
  irpass_shader_destroy(shader);
  EXPECT_EQ(Output(), expected);
  EXPECT_EQ(irpass_reflect(compiler.get()), nullptr);
}

TEST_F(CApi, ReturnsErrors) {
  EXPECT_THAT(irpass_options_set(options.get(), "pipeline", "force-precis"), HasSubstr("force-precise"));
  EXPECT_THAT(irpass_options_set(options.get(), "optimise", "true"), HasSubstr("unknown option 'optimise'"));
  EXPECT_THAT(irpass_options_set(options.get(), "to", nullptr), HasSubstr("to takes spirv"));
  EXPECT_THAT(irpass_compile(compiler.get(), {}, nullptr, &output), HasSubstr("empty"));
  EXPECT_EQ(output.data, nullptr);
  EXPECT_NE(irpass_patch(compiler.get(), View(AsBytes(Fragment())), 0, nullptr, 0, &output), nullptr);
}

TEST_F(CApi, PatchesAContainer) {
  const std::string container = AsString(Must(
      Compiler().Compile(AsBytes(CompileGlsl("vert", "#version 450\nvoid main() {}")), {.output = Format::kDxbc})));
  const std::array parts = {irpass_part{"PRIV", {"link", 4}}, irpass_part{"STAT", {}}};
  ASSERT_EQ(irpass_patch(compiler.get(), View(AsBytes(container)), IRPASS_PATCH_DECLARE_MIN_PRECISION_IF_LINKED,
                         parts.data(), parts.size(), &output),
            nullptr);
  EXPECT_THAT(Output(), testing::AllOf(HasSubstr("link"), HasSubstr("SFI0"), testing::Not(HasSubstr("STAT"))));
}

}  // namespace
}  // namespace irpass::test
