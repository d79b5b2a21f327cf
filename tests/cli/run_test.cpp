// irpass run and --verify.
#include "fixture.h"

namespace irpass::test {
namespace {

using testing::HasSubstr;

TEST_F(CommandLine, RunsOnGivenAndOnSeededInputs) {
  Put("a.ir", kText);
  EXPECT_THAT(Succeed({"run", "--set", "input 0 location 0 = 2.0", "a.ir"}),
              testing::StartsWith("invocation 0\n  location 0 = 1e-09\n"));
  Put("in.txt", Succeed({"run", "--seed", "5", "--print-inputs", "a.ir"}));
  EXPECT_EQ(Succeed({"run", "--inputs", "in.txt", "a.ir"}), Succeed({"run", "--seed", "5", "-O", "a.ir"}));
  EXPECT_NE(Succeed({"run", "a.ir"}), Succeed({"run", "--seed", "5", "a.ir"}));
  EXPECT_THAT(Fail(2, {"run", "--set", "buffer 1", "a.ir"}), HasSubstr("expected SET:BINDING"));
}

TEST_F(CommandLine, SaysWhenItCannotVerify) {
  Put("a.ir", kText);
  Put("b.ir", "entry miss_khr function {\n}\n");
  Succeed({"-O", "--verify", "a.ir"});
  EXPECT_THAT(
      Fail(3, {"-O", "--verify", "a.ir", "b.ir"}),
      testing::AllOf(HasSubstr("b.ir: not verified: it could not be run"), HasSubstr("1 not verified, 1 verified")));
}

}  // namespace
}  // namespace irpass::test
