#include "cli/fixture.h"

namespace irpass::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST_F(CommandLine, ListsAndDescribesPasses) {
  EXPECT_THAT(Succeed({"passes"}), AllOf(HasSubstr("optimize  "), HasSubstr("force-precise  ")));
  EXPECT_THAT(Succeed({"passes", "lower-vertex-formats"}), AllOf(HasSubstr("`N="), HasSubstr("r8g8b8_sint")));
  EXPECT_THAT(Fail(2, {"passes", "optimise"}), HasSubstr("did you mean 'optimize'?"));
}

TEST_F(CommandLine, ThePassReferenceIsCurrent) {
  EXPECT_EQ(ReadFile(SourcePath("docs/passes.md")), Succeed({"passes", "--markdown"}))
      << "Rewrite it with: build/irpass passes --markdown > docs/passes.md";
}

TEST_F(CommandLine, Validates) {
  Put("good.ir", kText);
  Put("good.spv", Spirv());
  Put("bad.ir", "entry compute function {\n  %x = fadd f32 1.0, true\n}\n");
  EXPECT_EQ(Succeed({"validate", "good.ir", "good.spv"}), "");
  EXPECT_THAT(Fail(1, {"validate", "."}), AllOf(HasSubstr("bad.ir: line 2"), Not(HasSubstr("good"))));
  Fail(2, {"validate"});
}

TEST_F(CommandLine, OnlyTheFirstWordIsASubcommand) {
  Put("validate", kText);
  EXPECT_THAT(Succeed({"-O", "validate"}), HasSubstr("entry fragment"));
}

TEST_F(CommandLine, HasHelpAndAVersion) {
  EXPECT_THAT(Succeed({"--help"}), AllOf(HasSubstr("--repeat"), HasSubstr("irpass validate")));
  EXPECT_THAT(Succeed({"passes", "--help"}), HasSubstr("--markdown"));
  EXPECT_THAT(Succeed({"--version"}), StartsWith("irpass "));
}

}  // namespace
}  // namespace irpass::test
