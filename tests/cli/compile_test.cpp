#include "cli/fixture.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace irpass::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST_F(CommandLine, KnowsTheInputByContentAndPrintsIrByDefault) {
  Put("text.spv", kText);
  Put("binary.ir", Spirv());
  EXPECT_THAT(Succeed({"text.spv"}), HasSubstr("entry fragment"));
  EXPECT_THAT(Succeed({"binary.ir"}), HasSubstr("entry compute"));
}

TEST_F(CommandLine, TakesTheOutputFormatFromToOrElseTheExtension) {
  Put("a.ir", kText);
  EXPECT_EQ(Succeed({"a.ir", "-o", "new/b.SPV"}), "");
  EXPECT_EQ(SpirvValComplaint(AsWords(AsBytes(Get("new/b.SPV")))), "");
  Succeed({"a.ir", "-o", "c.ir"});
  EXPECT_EQ(Get("c.ir"), Succeed({"a.ir"}));
  Succeed({"a.ir", "-o", "d.ir", "--to", "spirv"});
  EXPECT_EQ(Get("d.ir"), Get("new/b.SPV"));
}

TEST_F(CommandLine, ReadsAndWritesStandardStreams) {
  Put("a.ir", kText);
  Succeed({"a.ir", "-o", "a.spv"});
  EXPECT_EQ(Irpass({"-", "--to", "spirv"}, {.input = kText}).out, Get("a.spv"));
  EXPECT_EQ(Irpass({"-", "-o", "-"}, {.input = Get("a.spv")}).out, Succeed({"a.spv"}));
}

TEST_F(CommandLine, OptimizesTheResultOfThePipeline) {
  Put("a.ir", kText);
  EXPECT_THAT(Succeed({"a.ir"}), AllOf(HasSubstr("fmul"), Not(HasSubstr("precise"))));
  const Outcome both = Irpass({"-O", "-p", "force-precise", "a.ir", "--print-after-all"});
  EXPECT_THAT(both.out, AllOf(HasSubstr("fadd precise"), Not(HasSubstr("fmul"))));
  EXPECT_THAT(both.err, ContainsRegex("a.ir after reading.*a.ir after force-precise.*a.ir after optimize"));
}

TEST_F(CommandLine, JoinsRepeatedPipelines) {
  Put("a.ir", kText);
  EXPECT_THAT(Succeed({"-p", "allow-contraction", "-p", "mark-precise", "a.ir"}), HasSubstr("fmul precise"));
  EXPECT_THAT(Succeed({"-p", "mark-precise", "-p", "allow-contraction", "a.ir"}), Not(HasSubstr("precise")));
}

TEST_F(CommandLine, RepeatsEachWholeCompile) {
  Put("a.ir", kText);
  const Outcome outcome = Irpass({"-O", "a.ir", "--repeat", "7", "--time-passes", "--validate-each"});
  EXPECT_EQ(outcome.out, Succeed({"-O", "a.ir"}));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr(" 7  (read)"), HasSubstr(" 7  optimize"), HasSubstr(" 7  (write)")));
}

TEST_F(CommandLine, KeepsTheSpirvVersionUnlessToldAnother) {
  Put("a.spv", Spirv());
  EXPECT_EQ(AsWords(AsBytes(Succeed({"a.spv", "--to", "spirv"}))).at(1), 0x10300);
  EXPECT_EQ(AsWords(AsBytes(Succeed({"a.spv", "--to", "spirv", "--spirv-version", "1.5"}))).at(1), 0x10500);
}

TEST_F(CommandLine, ErrorsNameTheFileThePlaceAndTheCause) {
  Put("bad.ir", "entry compute function {\n  %x = fadd f32 %missing, 1.0\n}\n");
  Put("cut.spv", Spirv().substr(0, 48));
  EXPECT_THAT(Fail(1, {"bad.ir"}), AllOf(StartsWith("irpass: bad.ir: line 2"), HasSubstr("missing")));
  EXPECT_THAT(Fail(1, {"cut.spv"}), StartsWith("irpass: cut.spv: word "));
  EXPECT_THAT(Fail(1, {"absent.spv"}), StartsWith("irpass: absent.spv: cannot read it: No such file"));
}

TEST_F(CommandLine, BadUsageIsStatusTwoAndWritesNothing) {
  Put("a.ir", kText);
  const std::vector<std::pair<std::vector<std::string>, const char*>> cases = {
      {{}, "INPUT is required"},
      {{"a.ir", "--frobnicate"}, "--frobnicate"},
      {{"a.ir", "-j", "0"}, "--jobs"},
      {{"a.ir", "--repeat", "-1"}, "--repeat"},
      {{"a.ir", "--to", "glsl"}, "not 'glsl'"},
      {{"a.ir", "-o", "b.bin"}, "use --to"},
      {{"a.ir", "-o", ""}, "empty"},
      {{"a.ir", "a.ir", "-o", "b.spv"}, "need a folder"},
      {{"a.ir", "a.ir", "--to", "spirv"}, "cannot share standard output"},
      {{"a.ir", "--spirv-version", "1.7"}, "1.0 to 1.6"},
      {{"a.ir", "-p", "force-precize", "-o", "b.spv"}, "did you mean 'force-precise'?"},
      {{"a.ir", "-p", "lower-vertex-formats(0=r10g10b10a2_snrom)"}, "did you mean 'r10g10b10a2_snorm'?"},
  };
  for (const auto& [arguments, message] : cases) EXPECT_THAT(Fail(2, arguments), HasSubstr(message));
  EXPECT_THAT(Files(), ElementsAre("a.ir"));
}

TEST_F(CommandLine, AFailedCompileLeavesTheOutputAsItWas) {
  Put("bad.ir", "nonsense");
  Put("old.spv", "precious");
  Fail(1, {"bad.ir", "-o", "old.spv"});
  Fail(1, {"bad.ir", "-o", "new.spv"});
  EXPECT_THAT(Files(), ElementsAre("bad.ir", "old.spv"));
  EXPECT_EQ(Get("old.spv"), "precious");
}

TEST_F(CommandLine, AFailedWriteLeavesTheOutputAsItWas) {
  Put("a.ir", kText);
  Put("old.spv", "precious");
  // No file may grow, as on a full disk.
  const Outcome outcome = RunProgram(
      {"sh", "-c", R"(trap "" XFSZ; ulimit -f 0; exec "$0" a.ir -o old.spv)", IRPASS_PROGRAM}, {.folder = PathOf("")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(Files(), ElementsAre("a.ir", "old.spv"));
  EXPECT_EQ(Get("old.spv"), "precious");
}

TEST_F(CommandLine, ReportsAFullDevice) {
  Put("a.ir", kText);
  EXPECT_EQ(Irpass({"a.ir"}, {.output_device = "/dev/full"}).status, 1);
}

TEST_F(CommandLine, ReplacesAFileThroughItsLinkAndKeepsItsPermissions) {
  Put("a.ir", kText);
  fs::permissions(PathOf("a.ir"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("a.ir", PathOf("link.ir"));
  const std::string optimized = Succeed({"-O", "a.ir"});
  Succeed({"-O", "a.ir", "-o", "link.ir"});
  EXPECT_EQ(Get("a.ir"), optimized);
  EXPECT_TRUE(fs::is_symlink(PathOf("link.ir")));
  EXPECT_EQ(fs::status(PathOf("a.ir")).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(CommandLine, NeverWritesABinaryToATerminal) {
  Put("a.ir", kText);
  const int controller = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(controller >= 0 && grantpt(controller) == 0 && unlockpt(controller) == 0);
  const std::string terminal = ptsname(controller);
  EXPECT_THAT(Irpass({"a.ir", "--to", "spirv"}, {.output_device = terminal}).err, HasSubstr("terminal"));
  EXPECT_THAT(Fail(2, {"a.ir", "--to", "spirv", "-o", terminal}), HasSubstr("terminal"));
  EXPECT_EQ(Irpass({"a.ir"}, {.output_device = terminal}).status, 0);
  close(controller);
}

}  // namespace
}  // namespace irpass::test
