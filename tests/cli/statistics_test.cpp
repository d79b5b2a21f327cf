// --stats, `irpass compare` and --report.
#include "cli/fixture.h"

#include <absl/strings/str_replace.h>
#include <unistd.h>

namespace irpass::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST_F(CommandLine, WritesARowForEachShader) {
  Put("in/a.ir", kText);
  Put("in/b.spv", "");
  const Outcome outcome = Irpass({"-O", "in", "--stats", "s.csv"});
  EXPECT_EQ(outcome.out, "");
  const std::string sizes = std::to_string(kText.size()) + "," + std::to_string(Succeed({"-O", "in/a.ir"}).size());
  EXPECT_THAT(Get("s.csv"),
              testing::MatchesRegex("file,status,stage,bytes_in,[a-z_,]*\n\"./a.ir\",ok,fragment," + sizes +
                                    ",6,5,2,0,0,2,0,1,0,0,[1-9][0-9]*,\n\"./b.spv\",failed,+\"the input is empty\"\n"));
  EXPECT_THAT(Fail(2, {"--stats", "in/a.ir", "in/b.spv"}), HasSubstr("not 'in/a.ir'"));
}

TEST_F(CommandLine, NamesStayTextAndCompareRecoversThem) {
  Put("a.ir", kText);
  const std::string printed = Succeed({"a.ir"});
  for (const std::string name : {"=1+1", "007", "a,\"b\";c", "x\ny", "x\\ny", "\xFF ", "é"}) Put("in/" + name, printed);
  Succeed({"in", "--stats", "a.csv"});
  Succeed({"-O", "in", "--stats", "b.csv"});
  EXPECT_THAT(Get("a.csv"),
              AllOf(HasSubstr("\n\"./=1+1\","), HasSubstr("\n\"./007\","), HasSubstr(R"("./a,""b"";c",)")));
  EXPECT_THAT(Succeed({"compare", "a.csv", "b.csv"}),
              AllOf(HasSubstr("Better in instructions: 7"), HasSubstr(" a,\"b\";c\n"), HasSubstr(" \\xff \n"),
                    HasSubstr(" é\n")));
}

TEST_F(CommandLine, ComparesTablesThatASpreadsheetSaved) {
  Put("a.csv", "file,status,instructions\n./a,ok,2000\n./b,ok,10\n./c,ok,5\n./d,failed,\n./e,ok,1\n");
  Put("b.csv",
      "\xEF\xBB\xBFMy "
      "run;;\r\n\"Status\";File;Instructions\r\nok;./a;1.500\r\n;;\r\nok;./b;12,00\r\nfailed;./c;\r\nok;./d;1\r\n");
  EXPECT_THAT(
      Succeed({"compare", "a.csv", "b.csv"}),
      AllOf(ContainsRegex("instructions +2010 +1512 +-24.78% +-24.78% +1 +1\n"),
            ContainsRegex("-25.00% +2000 -> 1500 +a\n"),
            ContainsRegex("Worse in instructions: 1\n[^\n]*20.00% +10 -> 12 +b\n"), HasSubstr("Now failing: 1\n  c\n"),
            HasSubstr("No longer failing: 1\n  d\n"), HasSubstr("Only in a.csv: 1\n  e\n")));
  Put("b.csv", "file,status,instructions\n./a,ok,1.5E+03\n");
  EXPECT_THAT(Fail(2, {"compare", "a.csv", "b.csv"}), HasSubstr("b.csv: row 2: instructions is '1.5E+03'"));
}

TEST_F(CommandLine, TheReportEscapesNames) {
  Put("<!--/script>.ir", absl::StrReplaceAll(std::string(kText), {{"%sum", R"(%"</script><b>")"}}));
  Succeed({"-O", "<!--/script>.ir", "--report", "r.html"});
  EXPECT_THAT(Get("r.html"),
              AllOf(HasSubstr("\\u003c/script>\\u003cb>"), Not(HasSubstr("<b>")), Not(HasSubstr("<!--"))));
}

TEST_F(CommandLine, TheReportWorksInABrowser) {
  if (RunProgram({"sh", "-c", "command -v chromium"}).status != 0) GTEST_SKIP() << "chromium is not on PATH";
  for (int index = 100; index < 200; ++index) Put("in/" + std::to_string(index) + ".ir", kText);
  Put("in/z<b>.ir", std::string(kText) + "; the largest\n");
  Succeed({"-O", "in", "--report", "r.html", "--trace", "100.*"});
  Put("r.html", Get("r.html") + "<script>document.querySelector('[title=bytes_in]').click()</script>");
  std::vector<std::string> command = {"chromium",
                                      "--headless",
                                      "--disable-gpu",
                                      "--disable-quic",
                                      "--no-first-run",
                                      "--disable-background-networking",
                                      "--disable-component-update",
                                      "--disable-sync",
                                      "--user-data-dir=" + PathOf("profile"),
                                      "--dump-dom",
                                      "file://" + PathOf("r.html")};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  EXPECT_THAT(RunProgram(command).out,
              AllOf(HasSubstr(">101 of 101<"), HasSubstr(">z&lt;b&gt;.ir<"), Not(HasSubstr(">199.ir<")),
                    HasSubstr(">after simplify<"), ContainsRegex("class=\"removed\">  %bias"), HasSubstr("<rect ")));
}

}  // namespace
}  // namespace irpass::test
