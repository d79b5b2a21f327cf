#include <irpass/verify.h>

#include <irpass/ir/text.h>
#include <irpass/passes/builtin.h>

#include <gmock/gmock.h>

#include "support/must.h"

namespace irpass::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kShader = R"(%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %dead = fmul f32 %x, %x
  %sum = fadd f32 %x, 1.0
  store %out, %sum
})";

// It also fails to report its change.
PassResult Subtract(PassContext& context) {
  return ForEachInstruction(context.shader(), [](Builder& b, Value value) {
    if (b.shader().OpOf(value) == Op::kFAdd) b.shader().SetOp(value, Op::kFSub);
    return false;
  });
}

constexpr Pass kFaulty{.name = "faulty", .run = Subtract};
constexpr Pass kDeliberate{.name = "deliberate", .changes_results = true, .run = Subtract};

template <const Pass& inner>
constexpr Pass kOuter{.name = "outer", .run = [](PassContext& context) {
                        const PassResult result = context.Run(passes::kOptimize);
                        return result ? context.Run(inner) : result;
                      }};

std::string Verify(const Pass& pass, std::string_view text = kShader) {
  Shader shader;
  Must(Parse(text, shader));
  Verifier verifier({.given = {.step_limit = 1000}});
  const PassResult result = RunPass(pass, shader, {.observer = &verifier});
  return result ? ErrorOf(verifier.Verdict()) : result.error().message;
}

TEST(Verifier, NamesTheInnermostGuiltyPassWithItsEvidence) {
  EXPECT_THAT(Verify(kOuter<kFaulty>),
              AllOf(StartsWith("outer: faulty: changed a result: invocation 0: location 0"),
                    HasSubstr("input 0 location 0 = "), HasSubstr("= fsub f32"), testing::Not(HasSubstr("%dead"))));
}

TEST(Verifier, LeavesOutDeliberateChanges) {
  EXPECT_EQ(Verify(kOuter<kDeliberate>), "");
  EXPECT_EQ(Verify(kDeliberate), "no pass ran that should keep results");
}

TEST(Verifier, NeverPassesWhatItCannotRun) {
  EXPECT_THAT(Verify(passes::kOptimize, "entry vertex function {\n loop {\n }\n}"),
              HasSubstr("could not be run: on the seeds tried, it ran past"));
  EXPECT_THAT(Verify(passes::kOptimize, "%o = var output f32 @location(0)\nentry vertex function {\n}"),
              HasSubstr("all of its results are undefined"));
  EXPECT_THAT(Verify(passes::kOptimize, R"(struct $D @block { i32 @offset(0) }
%d = var storage_buffer $D @set(0) @binding(0)
entry compute local_size(1, 1, 1) function {
  %p = access ptr<storage_buffer, i32> %d, 0
  %n = load i32 %p
  %is_rare = ieq bool %n, 123456
  if %is_rare { store %p, 1 }
})"),
              HasSubstr("it wrote no result"));
}

}  // namespace
}  // namespace irpass::test
