#include <irpass/compile.h>
#include <irpass/interpreter/interpret.h>
#include <irpass/ir/text.h>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>

#include "lowerings/glsl.h"
#include "support/must.h"
#include "support/pass_run.h"
#include "support/random_program.h"

namespace irpass::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kIntegerPasses = "lower-i64,lower-small-integers";

Shader Lowered(Shader shader, const std::string& pipeline) {
  Must(RunPipeline(Must(Pipeline::Parse(pipeline)), shader, {.validate_each = true}));
  return shader;
}

Shader Read(const std::string& input) {
  Compiler compiler;
  Must(compiler.Read(AsBytes(input)));
  return compiler.shader();
}

std::string Difference(const Shader& before, const Shader& after, const Inputs& inputs) {
  return Compare(Must(Interpret(before, inputs)), Must(Interpret(after, inputs))).value_or("");
}

// Each line of `code` defines %r from %x, %y and %n, which is below the width. It runs on all pairs of `values`.
void ExpectSameOnAllPairs(const std::string& type, int bits, const std::vector<uint64_t>& values,
                          const std::string& code, const std::string& pipeline) {
  const std::vector<std::string> lines = absl::StrSplit(code, '\n', absl::SkipWhitespace());
  std::string text = absl::StrCat(R"(
    struct $In @block { all: array<T @array_stride(8)> @offset(0) }
    struct $Halves { low: T 
 high: T }
    struct $Out @block { all: array<T @array_stride(8)> @offset(0) }
    %in = var storage_buffer $In @set(0) @binding(0)
    %out = var storage_buffer $Out @set(0) @binding(1)
    %index = var input i32 @builtin(local_invocation_index)
    entry compute local_size()",
                                  values.size() * values.size(), R"(, 1, 1) function {
      %id = load i32 %index
      %i = udiv i32 %id, )",
                                  values.size(), "\n%j = umod i32 %id, ", values.size(), R"(
      %px = access ptr<storage_buffer, T> %in, 0, %i
      %py = access ptr<storage_buffer, T> %in, 0, %j
      %x = load T %px
      %y = load T %py
      %n = umod i32 %id, )",
                                  bits, "\n%first = imul i32 %id, ", lines.size(), "\n");
  for (size_t at = 0; at < lines.size(); ++at) {
    absl::StrAppend(&text, "block {\n", absl::StrReplaceAll(lines[at], {{"|", "\n"}}), "\n%k = iadd i32 %first, ", at,
                    "\n%p = access ptr<storage_buffer, T> %out, 0, %k\nstore %p, %r\n}\n");
  }
  const Shader before = Read(absl::StrReplaceAll(text + "}", {{"T", type}}));
  Inputs inputs;
  inputs.buffers[{0, 0}] = BytesOf(values);
  inputs.buffers[{0, 1}].resize(8 * values.size() * values.size() * lines.size());
  const Shader after = Lowered(before, pipeline);
  EXPECT_THAT(Print(after), Not(HasSubstr(" " + type)));
  EXPECT_EQ(Difference(before, after, inputs), "");
  EXPECT_EQ(Difference(before, Lowered(after, "optimize"), inputs), "");
}

class IntegerWidth : public testing::TestWithParam<int> {};

TEST_P(IntegerWidth, KeepsEachOpOnEdgeValues) {
  std::string code;
  for (const char* op :
       {"iadd", "isub", "imul", "udiv", "sdiv", "umod", "srem", "smod", "umin", "smin", "umax", "smax", "ixor"})
    absl::StrAppend(&code, "%r = ", op, " T %x, %y\n");
  for (const char* op :
       {"ineg", "sabs", "ssign", "inot", "bit_reverse", "bit_count", "find_lsb", "find_umsb", "find_smsb"})
    absl::StrAppend(&code, "%r = ", op, " T %x\n");
  for (const char* op : {"ieq", "ine", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"})
    absl::StrAppend(&code, "%c = ", op, " bool %x, %y | %r = select T %c, T 1, T 2\n");
  for (const char* op : {"shl", "ushr", "sshr"}) absl::StrAppend(&code, "%r = ", op, " T %x, %n\n");
  code += R"(%r = sclamp T %x, -3, 100
    %r = ubitfield T %x, %n, %j
    %r = sbitfield T %x, %n, %j
    %r = bitfield_insert T %x, %y, %n, %j
    %w = sconvert i32 %x | %v = sshr i32 %w, 4 | %r = sconvert T %v
    %f = stof f32 %x | %w = bitcast i32 %f | %v = ushr i32 %w, %j | %r = uconvert T %v
    %f = utof f32 %x | %r = ftou T %f
    %f = stof f64 %x | %r = ftos T %f
    %v = construct Tx3 %x, %y, %x | %s = shuffle Tx2 %v, %v [1, 5] | %d = isub Tx2 %s, (1, 2) | %r = extract_dynamic T %d, %j
    switch %x -> (%r: T) { | case 1, -1: | fallthrough | case 3: | break %y | default: | break %x | })";
  const int bits = GetParam();
  for (const char* op : {"IAddCarry", "ISubBorrow", "UMulExtended", "SMulExtended"}) {
    if (bits < 32) absl::StrAppend(&code, "\n%both = spirv $Halves ", op, " %x, %y | %r = extract T %both, 1");
  }
  const uint64_t top = uint64_t{1} << (bits - 1);
  ExpectSameOnAllPairs(absl::StrCat("i", bits), bits,
                       {0, 1, 3, ~uint64_t{0}, top, top - 1, 0xFFFFFFFF, 0x8000008000000081, 0x123456789ABCDEF5}, code,
                       kIntegerPasses);
}

INSTANTIATE_TEST_SUITE_P(Each, IntegerWidth, testing::Values(8, 16, 64));

TEST(Widths, RoundsHalvesAsTheyWouldBe) {
  // Zeros, denormals, a tie, the largest, infinity and NaN.
  ExpectSameOnAllPairs("f16", 16,
                       {0, 0x8000, 1, 0x83FF, 0x1000, 0x3800, 0x3C00, 0x3C01, 0x4C00, 0x7BFF, 0xFC00, 0x7E00}, R"(
    %r = fadd T %x, %y
    %m = fmul T %x, %y | %r = fsub T %m, %x
    %r = fdiv T %x, %y
    %r = sqrt T %x
    %r = fract T %x
    %w = imul i32 %id, 1023 | %f = utof T %w | %r = fneg T %f)",
                       "lower-f16");
}

TEST(Widths, KeepsTheResultsOfRandomPrograms) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    Shader shader;
    const Inputs inputs = MakeRandomProgram(seed, Repertoire::kFull, shader);
    for (const char* pipeline : {kIntegerPasses, "scalarize,select-dynamic-lanes,check-bounds,zero-variables"})
      EXPECT_EQ(Difference(shader, Lowered(shader, pipeline), inputs), "") << pipeline << ", seed " << seed;
  }
}

constexpr const char* kMixedBuffers = R"(
  struct Item { uint8_t tag; int16_t delta; u8vec3 colour; float16_t weight; int64_t big; };
  layout(local_size_x = 4) in;
  layout(binding = 0, scalar) buffer Items { uint counter; i16vec3 odd; Item items[4]; uint8_t bytes[]; };
  layout(binding = 1, std140) uniform Constants { f16vec2 pairs[4]; layout(row_major) f16mat2x3 m; u64vec3 wide; };
  layout(push_constant) uniform Push { layout(offset = 18) int16_t pushed; };
  int16_t Twice(inout Item item) { item.tag++; return item.delta * 2s; }
  void main() {
    uint i = gl_LocalInvocationIndex;
    Item item = items[i];
    item.delta = Twice(item) + pushed;
    item.colour = item.colour.zxy;
    item.weight = pairs[i].y + m[i & 1][2];
    item.big += int64_t(wide[i % 3]) + pack64(i16vec4(item.delta, -1s, 2s, 3s));
    items[i] = item;
    if (i < 3) odd[i] = int16_t(atomicAdd(counter, 1) * 0) - 2s;
    bytes[i] = uint8_t(bytes.length());
  })";

TEST(Widths, LeavesEachByteOfABufferWhereItWas) {
  const std::string spirv = Glsl("comp", kMixedBuffers);
  const Shader before = Read(spirv);
  const std::string all = "lower-i64,lower-f16,lower-small-integers";
  Inputs given;
  for (uint32_t at = 0; at < 256; ++at) {
    given.buffers[{0, 0}].push_back((at * 37) % 101);
    given.buffers[{0, 1}].push_back((at * 29) % 61);
  }
  given.push_constants.assign(20, 0xF3);
  for (const std::string& pipeline :
       {all, std::string("lower-small-integers,lower-f16,lower-i64"), std::string("lower-f16")})
    EXPECT_EQ(Difference(before, Lowered(before, pipeline), given), "") << pipeline;

  Compiler compiler;
  const Words words = AsWords(Must(compiler.Compile(Lowered(before, all), {})));
  EXPECT_EQ(SpirvValComplaint(words), "");
  EXPECT_THAT(DisassembleSpirv(words),
              Not(ContainsRegex("Op(Capability|Extension|Type(Int|Float)) [\"A-Za-z_]*(8|16|64)")));
}

TEST(Widths, TheDxbcBackendLowersThemByItself) {
  ExpectRun({.shader = Glsl("comp", R"(
    layout(local_size_x = 2) in;
    layout(binding = 0) buffer B { uint64_t big[2]; uint8_t bytes[4]; float16_t halves[2]; int wide[2]; };
    void main() {
      uint i = gl_LocalInvocationIndex;
      big[i] = big[i] * 3ul / 2ul;
      wide[i] = int8_t(bytes[i]);
      bytes[i] += uint8_t(0x90);
      halves[i] += 1.0hf;
    })"),
             .inputs = "buffer 0:0 = 0xFFFFFFFE 0 0 2 0x44338011 0x68003C00 0 0",
             .expected = "buffer 0:0 = 0x7FFFFFFD 1 0 3 0x443310A1 0x68004000 17 -128"});
}

TEST(Widths, ExtendsInputsAndOutputsByTheirSign) {
  ExpectRun({.shader = Glsl("vert", R"(
    layout(location = 0) in int16_t x; layout(location = 1) in uint16_t y; layout(location = 2) in float16_t h;
    layout(location = 0) out int16_t a; layout(location = 1) out uint b; layout(location = 2) out float c;
    void main() { a = x - 1s; b = uint(y) + uint16_t(x); c = h; })"),
             .pipeline = "lower-small-integers,lower-f16",
             .inputs = "input 0 location 0 = -2 \n input 0 location 1 = 0x10001 \n input 0 location 2 = 2049.0",
             .expected = "output 0 location 0 = -3 \n output 0 location 1 = 0xFFFF \n output 0 location 2 = 2048.0"});
}

TEST(Widths, ConvertsTheBitsOfDoubles) {
  // 1 + 2^-24 is a tie, and the next double is not. Then -2.5, 1e300, 1e-300 and a NaN in its low word alone.
  ExpectRun({.shader = Compute(6, R"(
    layout(binding = 2) buffer D { double d[]; };
    void main() { uint i = gl_LocalInvocationIndex; double x = d[i]; u[i] = uint(isnan(x)); if (i < 5) d[i] = x * 2; })"),
             .pipeline = "lower-f64",
             .inputs = R"(buffer 0:0 = 9*6
               buffer 0:1 = 0
               buffer 0:2 = 0x10000000 0x3FF00000 0x10000001 0x3FF00000 0 0xC0040000 0 0x7E37E43C 0 0x81A56E1F 1 0x7FF00000)",
             .expected = R"(buffer 0:0 = 0*5 1
               buffer 0:2 = 0 0x40000000 0x20000000 0x40000000 0 0xC0140000 0 0x7FF00000 0 0x80000000)"});
}

TEST(Widths, RefusesWhatItCannotKeep) {
  const auto refusal = [](const std::string& text) {
    Shader shader = Read(text + "\nentry vertex function {\n}");
    return ErrorOf(RunPipeline(Must(Pipeline::Parse(kIntegerPasses)), shader));
  };
  EXPECT_THAT(refusal("%n = spec i16 1 @spec_id(0)"), HasSubstr("i16 as a specialization constant"));
  EXPECT_THAT(refusal("%v = var output i64x2 @location(0)"), HasSubstr("its locations would move"));
  EXPECT_THAT(refusal("%v = var workgroup i64\nfunction %f() {\n%old = atomic_iadd i64 %v, 2, 0, 1\n}"),
              HasSubstr("in `atomic_iadd`"));
}

}  // namespace
}  // namespace irpass::test
