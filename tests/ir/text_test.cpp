#include <irpass/ir/builder.h>
#include <irpass/ir/text.h>

#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include <cfenv>
#include <random>

#include "ir/samples.h"
#include "support/must.h"

namespace irpass::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string Reprint(std::string_view text) {
  Shader shader;
  Must(Parse(text, shader));
  return Print(shader);
}

std::string ParseError(std::string_view text) {
  Shader shader;
  return ErrorOf(Parse(text, shader));
}

std::string Repeat(std::string_view piece, int times) {
  std::string text;
  for (int time = 0; time < times; ++time) text += piece;
  return text;
}

TEST(Text, PrintsWhatItParsed) {
  for (const std::string_view sample : kSamples) EXPECT_EQ(Reprint(sample), sample);
}

TEST(Text, FillsInWhatHandWrittenTextLeavesOut) {
  EXPECT_EQ(Reprint(R"(%in = var input f32   ; a comment
                       %own = var private f32
                       const #one = f32 1
                       entry fragment function { if true { store %own, #one }
                                                 else { loop { } } }
                       entry compute "c" function %c { %7 = fadd f32 1, -2 })"),
            R"(irpass 1

%in = var input f32
%own = var private f32

entry fragment "main" %0 (%in) origin_upper_left
entry compute "c" %c (%in) local_size(1, 1, 1)

function %0() {
  if true {
    store %own, 1.0
  } else {
    loop {
      continue
    }
  }
  return
}

function %c() {
  %1 = fadd f32 1.0, -2.0
  return
}
)");
}

TEST(Text, ReadsFilesHoweverTheyWereSaved) {
  for (const std::string_view view : kSamples) {
    const std::string sample(view);
    EXPECT_EQ(Reprint(absl::StrReplaceAll(sample, {{"\n", "\r\n"}})), sample);
    EXPECT_EQ(Reprint(absl::StrReplaceAll(sample, {{"\n", "\r"}})), sample);
    EXPECT_EQ(Reprint(absl::StrReplaceAll(sample, {{"  ", "\t"}, {"\n", " \n\n"}})), sample);
    EXPECT_EQ(Reprint("\xEF\xBB\xBF" + sample.substr(0, sample.size() - 1)), sample);
  }
  EXPECT_THAT(ParseError(std::string("\xFF\xFEi\0r\0", 6)), HasSubstr("UTF-16"));
  EXPECT_THAT(ParseError(std::string("i\0r\0", 4)), HasSubstr("UTF-16"));
}

TEST(Text, KeepsNamesExactly) {
  const std::vector<std::string> names = {"x", "x", "x#2", "", "0", "a.b", "f(vf4;", std::string("\0\xFF\"\\\n", 5)};
  Shader shader;
  for (const std::string& name : names) {
    shader.SetName(Builder(shader).Variable(Storage::kPrivate, kF32), shader.AddText(name));
  }
  Must(Parse(Print(shader), shader));
  std::vector<std::string> parsed;
  for (const Value global : shader.Globals()) parsed.emplace_back(shader.View(shader.NameOf(global)));
  EXPECT_EQ(parsed, names);
}

void ExpectBitsSurvive(Type type, const std::vector<uint64_t>& patterns) {
  Shader shader;
  for (const uint64_t bits : patterns) Builder(shader).Variable(Storage::kPrivate, type, shader.Constant(type, bits));
  Must(Parse(Print(shader), shader));
  std::vector<uint64_t> parsed;
  for (const Value global : shader.Globals()) parsed.push_back(shader.BitsOf(shader.Operand(global, 0)));
  EXPECT_EQ(parsed, patterns) << PrintType(shader, type);
}

TEST(Text, KeepsEveryF16) {
  std::vector<uint64_t> patterns;
  for (uint64_t bits = 0; bits <= 0xFFFF; ++bits) patterns.push_back(bits);
  ExpectBitsSurvive(kF16, patterns);
}

TEST(Text, KeepsTheBitsOfNumbers) {
  std::mt19937_64 random(1);
  for (const Type type : {kF32, kF64, kI8, kI16, kI32, kI64, kS32, kI64.Signed()}) {
    std::vector<uint64_t> patterns = {0, 1, type.bit_mask(), type.bit_mask() / 2, (type.bit_mask() / 2) + 1};
    for (int count = 0; count < 2000; ++count) patterns.push_back((random() & type.bit_mask()) >> (count % 3 * 4));
    ExpectBitsSurvive(type, patterns);
  }
}

TEST(Text, IgnoresTheHostsRoundingMode) {
  const std::string text =
      "irpass 1\n\n%0 = var private f32x3 = (0.1, 0.7, 1e-45)\n%1 = var private f64x2 = (0.1, 0.3)\n";
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const std::string printed = Reprint(text);
    EXPECT_EQ(std::fegetround(), mode);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(printed, text);
  }
}

TEST(Text, StaysSmallWhenConstantsAndTypesShareParts) {
  Shader shader;
  Value constant = shader.Int(1);
  constexpr SpirvOpcode kCooperativeMatrix{4456};
  Type foreign = kF32;
  for (int level = 0; level < 100; ++level) {
    constant = shader.Composite(shader.ArrayType(shader.TypeOf(constant), 2), std::array{constant, constant});
    const Value operand = shader.TypeOperand(foreign);
    foreign = shader.ForeignType(kCooperativeMatrix, std::array{operand, operand});
  }
  Builder(shader).Variable(Storage::kPrivate, shader.TypeOf(constant), constant);
  Builder(shader).Variable(Storage::kPrivate, foreign);
  const std::string text = Print(shader);
  EXPECT_LT(text.size(), 30000);
  EXPECT_EQ(Reprint(text), text);
}

TEST(Text, NestsConstructsWithoutLimit) {
  constexpr int kDepth = 30000;
  const std::string text =
      Reprint("function { ^a: loop {" + Repeat("if true {", kDepth) + "break" + Repeat("}", kDepth + 2));
  EXPECT_LT(text.size(), 200 * kDepth);
  EXPECT_THAT(text, HasSubstr(" break\n"));
}

TEST(Text, RefusesDeepTypes) {
  const auto nested = [](int depth) {
    return "%v = var private " + Repeat("array<", depth) + "f32" + Repeat(", 1>", depth);
  };
  EXPECT_EQ(ParseError(nested(kMaxTypeDepth)), "");
  EXPECT_THAT(ParseError(nested(kMaxTypeDepth + 1)), HasSubstr("at most 255 deep"));
  EXPECT_THAT(ParseError(nested(100000)), HasSubstr("at most 255 deep"));
  EXPECT_THAT(ParseError("const #c = " + Repeat("f32x2 (", 100000)), HasSubstr("at most 255 deep"));
}

struct BadText {
  std::string_view text;
  std::string_view message;
};

constexpr auto kBadTexts = std::to_array<BadText>({
    {"; only a comment\n", "line 2: the text is empty"},
    {"irpass 2", "line 1: the text has format 2, but this irpass reads only format 1"},
    {"\r\n\r\nhello", "line 3: expected a declaration, but found `hello`"},
    {"spirv_version 1.7", "line 1: expected a version from 1.0 to 1.6, but found `1.7`"},
    {"capability flying", "line 1: expected a capability, but found `flying`"},
    {"extension \"a\nb\"", "line 1: the string is not closed"},
    {R"(extension "\n")", "line 1: a string's escapes are"},
    {"%a = var private f32 !", "line 1: unexpected character \"!\""},
    {"%a =\xC2\xA0var", R"(line 1: unexpected character "\xc2": only strings and comments may hold more than ASCII)"},
    {"% a", "line 1: expected a name after `%`"},
    {"%a = var private float", "line 1: expected a type, but found `float`"},
    {"%a = var private f32 @place(0)", "line 1: there is no attribute @place"},
    {"%a = var input f32 @location", "line 1: expected `(`, but found the end of the text"},
    {"%a = var input f32 @location(-1)", "line 1: expected a whole number of at most 32 bits, but found `-1`"},
    {"%a = var private f32\n%a = var private f32", "line 2: %a is already defined, on line 1"},
    {"%a = var private array<f32, 0>", "line 1: an array cannot be empty"},
    {"%a = var private i8 = 256", "line 1: `256` is not a value of type i8"},
    {"%a = var private i8 = -129", "line 1: `-129` is not a value of type i8"},
    {"%a = var private i32 = 1.5", "line 1: `1.5` is not a value of type i32"},
    {"%a = var private f16 = 70000", "line 1: `70000` is not a value of type f16"},
    {"%a = var private f32 = 1e-50", "line 1: `1e-50` is not a value of type f32"},
    {"%a = var private f32 = 0x3f800000", "line 1: `0x3f800000` is not a value of type f32"},
    {"%a = flt bool undef, 1.0", "line 1: nothing implies this constant's type, so write it before `undef`"},
    {"struct $S { $S }", "line 1: $S is not defined; only a `physical_storage_buffer` pointer may point ahead"},
    {"struct $S {\n ptr<physical_storage_buffer, $T> }", "line 2: $T is not defined"},
    {"struct $S {}\ntype $S = f32", "line 2: $S is already defined"},
    {"struct $S { f32 f32 }", "line 1: expected the end of the member, but found `f32`"},
    {"%a = var private f32\nconst #a = %a", "line 2: `const` names only constants"},
    {"entry vertex %main", "line 1: %main is not defined"},
    {"function {\n if true {\n", "line 2: this `{` is never closed"},
    {"function {\n %a = fadd f32 %b, 1.0 }", "line 2: %b is not defined"},
    {"function {\n %a = fplus f32 1.0, 1.0 }", "line 2: expected an instruction, but found `fplus`"},
    {"function {\n %a = fadd f32 1.0 1.0 }", "line 2: expected the end of the line, but found `1.0`"},
    {"function {\n %a = extract f32 f32x2 0.0 }", "line 2: expected a comma, and at last the index, but found `}`"},
    {"function(%v: f32x2) {\n shuffle f32x2 %v, %v [0] }", "line 2: the result has 2 lanes, but the list has 1"},
    {"function(%p: ptr<input, f32>) {\n load f32 %p [aligned(3)] }", "line 2: an alignment must be a power of two"},
    {"function {\n if true [often] {} }", "line 2: expected one of always, never, loop_body, but found `often`"},
    {"function {\n if true { break } }", "line 2: `break` needs a loop, a switch or a label; `yield` leaves an `if`"},
    {"function {\n loop { yield } }", "line 2: `yield` needs an `if` or a `block` directly around it"},
    {"function {\n ^a: block { continue ^a } }", "line 2: `continue` needs a loop"},
    {"function {\n ^a: block { }\n break ^a }", "line 3: ^a labels no enclosing construct"},
    {"function { ^a: block {\n ^a: block {} } }", "line 2: ^a already labels an enclosing construct"},
    {"function {\n case 1: }", "line 2: a case must stand directly in a switch"},
    {"function { switch 0 {\n case 1:\n default: break } }", "line 2: this case must end in `break`, `fallthrough`"},
    {"function { switch 0 { default:\n fallthrough } }", "line 2: there is no next case to fall into"},
});

TEST(Text, SaysWhereAndWhyItIsWrong) {
  for (const BadText& bad : kBadTexts) EXPECT_THAT(ParseError(bad.text), StartsWith(std::string(bad.message)));
}

// Swaps, drops and repeats words and lines, which often still parses, or damages a byte, which rarely does.
std::string Mutate(const std::string& text, std::mt19937& random) {
  const uint32_t how = random() % 7;
  std::string mutant = text;
  if (how == 0) mutant[random() % text.size()] = static_cast<char>(random());
  if (how == 1) mutant.resize(1 + (random() % text.size()));
  if (how < 2) return mutant;
  const auto pick = [&](std::string_view separators) {
    const size_t first = text.find_last_of(separators, random() % text.size()) + 1;
    return std::pair(first, std::min(text.find_first_of(separators, first), text.size()) - first);
  };
  const std::string_view separators = how < 4 ? "\n" : " \n,()<>[]";
  const auto [at, size] = pick(separators);
  const auto [from, from_size] = pick(separators);
  return mutant.replace(at, size, how == 2 || how == 4 ? " " : text.substr(from, from_size) + " ");
}

TEST(Text, RefusesOrRoundTripsAnyMutation) {
  std::mt19937 random(1);
  Shader shader;
  int accepted = 0;
  for (size_t round = 0; round < 9000; ++round) {
    const std::string mutant = Mutate(std::string(kSamples[round % kSamples.size()]), random);
    const Status status = Parse(mutant, shader);
    if (!status) {
      ASSERT_THAT(status.error().message, StartsWith("line ")) << mutant;
      continue;
    }
    ++accepted;
    const std::string printed = Print(shader);
    ASSERT_EQ(ErrorOf(Parse(printed, shader)), "") << printed;
    ASSERT_EQ(Print(shader), printed);
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace irpass::test
