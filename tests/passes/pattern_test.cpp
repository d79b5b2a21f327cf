#include <irpass/ir/text.h>
#include <irpass/passes/pattern.h>
#include <irpass/passes/simplify.h>

#include <gmock/gmock.h>

#include "support/must.h"

namespace irpass::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kShader = R"(
op guest.rcp "T:F"
op guest.uniform "x:w" immediates 1
%in = var input f32 @location(0)
function %f(%a: i32, %b: i32) -> f32 {
  %product = imul i32 %a, %b
  %total = iadd i32 %b, %product
  %x = load f32 %in
  %sum = fadd f32 0.5, %x
  %inverse = guest.rcp f32 %sum
  %scale = guest.uniform f32 %total [3]
  %result = fmul f32 %inverse, %scale
  return %result
}
)";

// The name of each instruction that matches, and in brackets that of what `name` stands for.
std::string Find(std::string_view text, std::string_view name = "") {
  Shader shader;
  Must(Parse(kShader, shader));
  const Pattern pattern = Must(Pattern::Parse(std::string(text)));
  std::string found;
  for (const Value value : shader.Code()) {
    const std::optional<Bindings> bindings = pattern.Match(shader, value);
    if (!bindings) continue;
    found += shader.View(shader.NameOf(value));
    if (const Value bound = (*bindings)[name]) found += "[" + std::string(shader.View(shader.NameOf(bound))) + "]";
  }
  return found;
}

TEST(Pattern, TriesEveryOrderOfCommutativeOperands) {
  EXPECT_EQ(Find("fadd(x, #bias)", "x"), "sum[x]");
  EXPECT_EQ(Find("iadd(imul(x, y), x)", "y"), "total[a]");
  EXPECT_EQ(Find("iadd(imul(x, x), _)"), "");
}

TEST(Pattern, MatchesAnyOpAndNamesWhatIsInside) {
  EXPECT_EQ(Find("load"), "x");
  EXPECT_EQ(Find("fadd(load(variable), 0.5)", "variable"), "sum[in]");
  EXPECT_EQ(Find("fadd(_, 0.25)"), "");
  EXPECT_EQ(Find("guest.rcp(inner@fadd)", "inner"), "inverse[sum]");
  EXPECT_EQ(Find("fmul(guest.uniform(iadd, ...), ...)"), "result");
  EXPECT_EQ(Find("guest.uniform(_, 3)"), "scale");
  EXPECT_EQ(Find("guest.uniform(_, 4)"), "");
}

TEST(Pattern, NamesItsMistakes) {
  EXPECT_THAT(ErrorOf(Pattern::Parse("fad(x, y)")), HasSubstr("`fad` is not an op"));
  EXPECT_THAT(ErrorOf(Pattern::Parse("fad")), HasSubstr("must start with an op"));
  EXPECT_THAT(ErrorOf(Pattern::Parse("fadd(x)")), HasSubstr("wrong number of operands"));
  EXPECT_THAT(ErrorOf(Pattern::Parse("fadd(x, y")), HasSubstr("expected `)`"));
  EXPECT_THAT(ErrorOf(Pattern::Parse("fadd(x, y) z")), HasSubstr("unexpected text"));
}

TEST(Pattern, LetsRulesReplaceCustomOps) {
  Shader shader;
  Must(Parse(kShader, shader));
  const std::array rules = {Rule("guest.rcp(x) => fdiv(1.0, x)"), Rule("guest.uniform(_, 3) => 1.5")};
  const RuleSet set = Must(RuleSet::Parse(rules));
  EXPECT_TRUE(Simplify(shader, &set));
  EXPECT_THAT(Print(shader),
              testing::AllOf(HasSubstr("fdiv f32 1.0, %sum"), HasSubstr(", 1.5"), testing::Not(HasSubstr("= guest."))));
}

}  // namespace
}  // namespace irpass::test
