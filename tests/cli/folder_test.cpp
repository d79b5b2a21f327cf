#include "cli/fixture.h"

#include <absl/strings/str_cat.h>

#include <filesystem>

namespace irpass::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(CommandLine, ReplacesNoInputThroughALink) {
  Put("in/a.ir", kText);
  Put("in/b.ir", kText);
  Put("in/c.ir", kText);
  Put("out/c.ir", kText);
  std::filesystem::create_symlink("../in/b.ir", PathOf("out/a.ir"));
  std::filesystem::create_symlink("../out/c.ir", PathOf("in/d.ir"));
  EXPECT_THAT(Fail(1, {"-O", "in", "-o", "out"}), HasSubstr("2 succeeded, 2 failed"));
  EXPECT_EQ(Get("in/b.ir"), kText);
  EXPECT_EQ(Get("in/d.ir"), kText);
}

TEST_F(CommandLine, TellsNoMatchFromADamagedShader) {
  Put("in/a.ir", kText);
  Put("in/b.spv", "damaged");
  EXPECT_THAT(Fail(2, {"grep", "fdiv", "in"}), HasSubstr("b.spv"));
}

TEST_F(CommandLine, FindsNoDifferenceBetweenDxbcAndItsTranslation) {
  Put("a.ir", "entry compute local_size(1, 1, 1) function {}");
  Succeed({"a.ir", "-o", "a.dxbc"});
  Succeed({"a.dxbc", "-o", "a.spv"});
  EXPECT_EQ(Succeed({"diff", "a.dxbc", "a.spv"}), "");
}

TEST_F(CommandLine, TranslatesAFolderIntoTheSameTree) {
  Put("in/a.frag.ir", kText);
  Put("in/deep/ér/b.bin", Spirv());
  std::filesystem::create_directory_symlink("..", PathOf("in/deep/loop"));
  Put("in/notes.txt", "not a shader");
  const Outcome outcome = Irpass({"-O", "in/", "-o", "out", "--to", "spirv"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("2 succeeded, 0 failed, 2 skipped"));
  EXPECT_THAT(Files("out"), ElementsAre("a.frag.spv", "deep/ér/b.spv"));
  EXPECT_EQ(Get("out/a.frag.spv"), Succeed({"-O", "in/a.frag.ir", "--to", "spirv"}));
}

TEST_F(CommandLine, KeepsEachFormatInAFolderUnlessToldAnother) {
  Put("a.ir", kText);
  Put("sub/b", Spirv());
  Succeed({"a.ir", "sub/b", "-o", "both"});
  Succeed({"a.ir", "-o", "one/"});
  EXPECT_THAT(Files("both"), ElementsAre("a.ir", "b.spv"));
  EXPECT_THAT(Files("one"), ElementsAre("a.ir"));
}

TEST_F(CommandLine, PrintsSeveralShadersUnderTheirNames) {
  Put("in/a\nb.ir", kText);
  Put("in/c.spv", Spirv());
  EXPECT_THAT(Succeed({"in"}), ContainsRegex("^; in/a\\\\nb.ir\n.*fragment.*\n; in/c.spv\n.*compute"));
}

TEST_F(CommandLine, OneBadShaderDoesNotStopTheRest) {
  Put("in/a.spv", "");
  Put("in/b.ir", kText);
  EXPECT_THAT(Fail(1, {"in", "-o", "out", "-j", "1"}), AllOf(HasSubstr("in/a.spv: "), HasSubstr("1 failed")));
  EXPECT_THAT(Files("out"), ElementsAre("b.ir"));
}

TEST_F(CommandLine, AFolderWithoutShadersIsAFailure) {
  Put("in/a.glsl", "void main() {}");
  EXPECT_THAT(Fail(1, {"in", "-o", "out"}), HasSubstr("in: there are no shaders"));
}

TEST_F(CommandLine, TwoInputsNeverShareAnOutput) {
  Put("in/a.ir", kText);
  Put("in/a.spv", Spirv());
  Put("in/b.ir", kText);
  EXPECT_THAT(Fail(1, {"in", "-o", "out", "--to", "spirv"}),
              AllOf(HasSubstr("in/a.ir: its output, out/a.spv, would also be that of in/a.spv"),
                    HasSubstr("in/a.spv: its output, out/a.spv, would also be that of in/a.ir")));
  EXPECT_THAT(Files("out"), ElementsAre("b.spv"));
}

TEST_F(CommandLine, AnInputIsReplacedOnlyByItsOwnResult) {
  Put("in/a.ir", kText);
  Put("in/in/a.ir", "entry compute function {}");
  EXPECT_THAT(Fail(1, {"in", "-o", "."}), HasSubstr("in/in/a.ir: its output would replace the input in/a.ir"));
  EXPECT_EQ(Get("in/a.ir"), kText);
  Succeed({"in", "-o", "in"});
  EXPECT_EQ(Get("in/a.ir"), Get("a.ir"));
}

TEST_F(CommandLine, DoesNotReadItsOwnOutputFolder) {
  Put("in/a.ir", kText);
  Succeed({"in", "-o", "in/out"});
  Succeed({"in", "-o", "in/out"});
  EXPECT_THAT(Files("in"), ElementsAre("a.ir", "out/a.ir"));
}

TEST_F(CommandLine, SaysTheSameOnAnyNumberOfThreads) {
  for (int index = 0; index < 90; ++index) Put(absl::StrCat("in/", index, ".ir"), index % 3 == 0 ? "nonsense" : kText);
  const Outcome one = Irpass({"-O", "in", "-j", "1"});
  const Outcome many = Irpass({"-O", "in", "-j8"});
  EXPECT_THAT(one.err, HasSubstr("60 succeeded, 30 failed"));
  EXPECT_EQ(many.status, 1);
  EXPECT_EQ(many.out, one.out);
  EXPECT_EQ(many.err, one.err);
}

}  // namespace
}  // namespace irpass::test
