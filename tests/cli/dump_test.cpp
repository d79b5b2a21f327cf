// Folders as emulators leave them, and what a user sees while working through one.
#include "cli/fixture.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <filesystem>

namespace irpass::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST_F(CommandLine, ReadsADumpAsItIs) {
  std::string swapped = Spirv();
  for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
  Put("a.ir", kText);
  const std::string dxbc = Succeed({"a.ir", "--to", "dxbc"});
  Put("in/1.FRAG.BIN", swapped);
  Put("in/2.vs", Spirv() + std::string(61, '\0'));
  Put("in/2.ps", dxbc + std::string(61, '\0'));
  Put("in/影/3", dxbc);
  Put("in/4.txt", Succeed({"a.ir"}));
  Put("in/movie.bin", std::string(100000, 'x'));
  EXPECT_THAT(Fail(0, {"in", "-o", "out"}), HasSubstr("5 succeeded, 0 failed, 1 skipped"));
  EXPECT_THAT(Files("out"), ElementsAre("1.FRAG.spv", "2.ps.dxbc", "2.vs.spv", "4.txt.ir", "影/3.dxbc"));
  EXPECT_EQ(Get("out/1.FRAG.spv"), Get("out/2.vs.spv"));
}

TEST_F(CommandLine, TwoFoldersNeverShareAnOutput) {
  Put("a/x.ir", kText);
  Put("b/x.IR", kText);
  Put("b/x", "not a shader");
  EXPECT_THAT(Fail(1, {"a", "b", "-o", "out"}), HasSubstr("0 succeeded, 2 failed, 1 skipped"));
}

TEST_F(CommandLine, KeepsTheOrderOfAListTooLongForMemory) {
  std::vector<std::string> names;
  Put("empty", "");
  Put("in/notes", "");
  for (int index = 0; index < 4200; ++index) {
    const std::string name = absl::StrCat("in/a-long-name-", index, index % 100 == 0 ? ".ir" : "");
    std::filesystem::create_hard_link(PathOf("empty"), PathOf(name));
    if (index % 100 == 0) names.push_back(absl::StrCat("irpass: ", name, ": the input is empty"));
  }
  std::ranges::sort(names);
  std::vector<std::string> lines = absl::StrSplit(Fail(1, {"in", "-o", "out"}), '\n');
  EXPECT_THAT(lines.at(names.size()), HasSubstr("42 failed, 4159 skipped"));
  lines.resize(names.size());
  EXPECT_EQ(lines, names);
}

TEST_F(CommandLine, GroupsFailuresByCause) {
  Put("in/a.ir", "nonsense");
  Put("in/b.ir", "\n\nnonsense");
  Put("in/c\x1B[2J.ir", "");
  EXPECT_THAT(Fail(1, {"in"}), AllOf(ContainsRegex("\n +2  [^\n]*first: in/a.ir[^\n]*\n +1  the input is empty"),
                                     Not(HasSubstr("\x1B"))));
}

TEST_F(CommandLine, ASignalWhileWritingLeavesNoPartialFile) {
  Put("a.ir", kText);
  const Outcome outcome = RunProgram(
      {"sh", "-c", R"(ulimit -c 0; ulimit -f 0; exec "$0" a.ir -o b.spv)", IRPASS_PROGRAM}, {.folder = PathOf("")});
  EXPECT_GT(outcome.status, 128);
  EXPECT_THAT(Files(), ElementsAre("a.ir"));
}

TEST_F(CommandLine, ColourFollowsTheTerminalAndNoColor) {
  Put("a.ir", kText);
  const auto on_terminal = [&](const std::string& variable) {
    return RunProgram({"env", "TERM=xterm", variable, absl::StrCat("IRPASS=", IRPASS_PROGRAM), "script", "-qc",
                       R"("$IRPASS" -O --print-changed a.ir)", "/dev/null"},
                      {.folder = PathOf("")})
        .out;
  };
  EXPECT_THAT(on_terminal("NO_COLOR="), HasSubstr("\x1B[31m-"));
  EXPECT_THAT(on_terminal("NO_COLOR=1"), AllOf(HasSubstr("after simplify"), Not(HasSubstr("\x1B"))));
}

TEST_F(CommandLine, ReadsTextAsWindowsSavesIt) {
  Put("a.ir", kText);
  Put("b.ir", "\xEF\xBB\xBF" + absl::StrReplaceAll(std::string(kText), {{"\n", "\r\n"}, {" ", "\t"}}));
  Put("passes", "\xEF\xBB\xBF# Mine\r\n\tforce-precise(\r\n\tmax-bias=0.5\r\n)\r\n\r\noptimize\t# last\r\n");
  EXPECT_EQ(Succeed({"b.ir", "-p", "@passes"}), Succeed({"a.ir", "-p", "force-precise(max-bias=0.5),optimize"}));
  Put("passes", "optimise\n");
  EXPECT_THAT(Fail(2, {"a.ir", "-p", "@passes"}), HasSubstr("irpass: passes: "));
}

TEST_F(CommandLine, PrintsChosenPassesAndChanges) {
  Put("a.ir", kText);
  EXPECT_THAT(Fail(0, {"-O", "a.ir", "--print-after", "simplify"}),
              AllOf(HasSubstr("after simplify\nirpass 1"), Not(HasSubstr("after optimize"))));
  EXPECT_THAT(Fail(0, {"-O", "a.ir", "--print-changed"}),
              AllOf(ContainsRegex("\n-  %bias#[0-9]+ = fmul"), ContainsRegex("\n   %sum#[0-9]+ = fadd"),
                    Not(HasSubstr("after optimize"))));
  EXPECT_THAT(Fail(2, {"a.ir", "--print-after", "simplfy"}), HasSubstr("did you mean"));
}

TEST_F(CommandLine, DiffsShadersOfAnyFormat) {
  Put("a.ir", kText);
  Succeed({"a.ir", "-o", "a.spv"});
  Put("b.ir", Succeed({"a.spv"}));
  EXPECT_EQ(Succeed({"diff", "a.spv", "b.ir"}), "");
  Put("b.ir", absl::StrReplaceAll(Get("b.ir"), {{"fadd", "fsub"}}));
  const Outcome outcome = Irpass({"diff", "a.spv", "b.ir", "-U", "0"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              testing::MatchesRegex("--- a.spv\n... b.ir\n@@[^\n]*\n-[^\n]*fadd[^\n]*\n.[^\n]*fsub[^\n]*\n"));
  EXPECT_THAT(Fail(2, {"diff", "a.spv", "absent"}), HasSubstr("absent: cannot read"));
}

TEST_F(CommandLine, GrepsForOpsExpressionsAndResources) {
  Put("in/a.ir", kText);
  Put("in/b.spv", AsString(AsBytes(CompileGlsl("frag", R"(#version 450
layout(set = 1, binding = 2) uniform Light { float range; };
layout(location = 0) out float result;
void main() { float biased = 1e-6 + gl_FragCoord.x; result = range / biased; })"))));
  Succeed({"in/b.spv", "-o", "c.dxbc", "--register", "1:2=b3"});
  EXPECT_EQ(Succeed({"grep", "-l", "fdiv(_, fadd(x, #bias))", "in"}), "in/a.ir\nin/b.spv\n");
  EXPECT_THAT(Succeed({"grep", "fmul", "in"}), testing::StartsWith("in/a.ir: %bias = fmul f32 2.0"));
  for (const char* query : {"name:Li*", "name:range", "binding:1:2", "builtin:frag_coord"}) {
    EXPECT_EQ(Succeed({"grep", "-c", query, "in"}), "in/b.spv: 1\n");
  }
  EXPECT_EQ(Succeed({"grep", "-Z", "register:cb3", "in", "c.dxbc"}), std::string("c.dxbc") + '\0');
  EXPECT_EQ(Fail(1, {"grep", "kill", "in"}), "");
  for (const char* query : {"fdiv(", "fdvi", "builtin:x", "binding:1", "register:3", "what:x"})
    Fail(2, {"grep", query, "in"});
}

TEST_F(CommandLine, DescribesShadersAsJson) {
  Put("a\"\xFF.ir", kText);
  EXPECT_THAT(Irpass({"info", "--json", "a\"\xFF.ir", "absent"}).out,
              AllOf(HasSubstr(R"({"file":"a\"\\xff.ir","format":"ir",)"),
                    HasSubstr(R"("inputs":[{"name":"in","type":"f32","location":0,)"),
                    HasSubstr("}\n{\"file\":\"absent\",\"error\":\"cannot read it")));
}

TEST_F(CommandLine, EverySubcommandIsInTheManualAndHasExamples) {
  for (const std::string name : {"info", "grep", "diff", "compare", "reduce", "dis", "patch", "passes", "validate"}) {
    EXPECT_THAT(Succeed({name, "--help"}), ContainsRegex("Examples:\n.*\n  irpass " + name));
  }
  for (const char* kind : {"man", "bash", "zsh", "fish"}) {
    EXPECT_THAT(Succeed({"manual", kind}), AllOf(HasSubstr("reduce"), HasSubstr("timeout")));
  }
  const std::string ask =
      R"(COMP_WORDS=(irpass reduce --ti) COMP_CWORD=2; _irpass irpass --ti reduce; echo "${COMPREPLY[@]}")";
  EXPECT_EQ(RunProgram({"bash", "-c", Succeed({"manual", "bash"}) + ask}).out, "--timeout\n");
}

}  // namespace
}  // namespace irpass::test
