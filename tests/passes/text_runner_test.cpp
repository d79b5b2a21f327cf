// The text tests are only worth something if each of their checks can fail.
#include "support/check_lines.h"
#include "support/must.h"
#include "support/pass_test.h"

#include <gmock/gmock.h>

namespace irpass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string Check(std::string_view checks) {
  return ErrorOf(CheckLines(FindDirectives(checks), "alpha one\n  beta \t two\ngamma one"));
}

TEST(CheckLines, AcceptsWhatHolds) {
  for (const char* checks : {"; check: alpha\n; check: gamma", "code ; check: alpha\r\n; check-next: beta two",
                             "; check-not: gamma\n; check: beta\n; check-not: alpha", "; check-count 2: one",
                             "; check: al...ne", "%\"a;\" ; check: beta"}) {
    EXPECT_EQ(Check(checks), "") << checks;
  }
}

TEST(CheckLines, RefusesWhatDoesNot) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"; check: gamma\n; check: alpha", "line 2: check: alpha: not found"},
      {"; check: beta\n; check: beta", "not found"},
      {"; check: one...alpha", "not found"},
      {"; check: alpha\n; check-next: gamma", "not found"},
      {"; check: gamma\n; check-next: gamma", "not found"},
      {"; check-not: beta\n; check: gamma", "found on output line 2"},
      {"; check: alpha\n; check-not: gamma", "found on output line 3"},
      {"; check-count 1: one", "found 2"},
      {"; check-nxt: alpha", "not a kind of check"},
      {"; CHECK: alpha", "not a kind of check"},
      {"; check:", "has no text"},
      {"; a remark", "there is no check"},
  };
  for (const auto& [checks, message] : cases) EXPECT_THAT(Check(checks), HasSubstr(message)) << checks;
}

template <bool Changes, bool Reports>
PassResult ChangeAndReport(PassContext& context) {
  if (Changes) context.shader().entry_points()[0].name = "renamed";
  return Reports;
}

PassTestReport RunCases(const std::string& source) {
  static constexpr Pass kHonest{.name = "honest", .run = ChangeAndReport<true, true>};
  static constexpr Pass kSilent{.name = "silent", .run = ChangeAndReport<true, false>};
  static constexpr Pass kBoastful{.name = "boastful", .run = ChangeAndReport<false, true>};
  PassRegistry registry;
  for (const Pass* pass : {&kHonest, &kSilent, &kBoastful}) Must(registry.Add(*pass));
  return RunPassTests(source, registry);
}

TEST(PassTests, RunsEachCaseWithTheLatestCommand) {
  const PassTestReport report = RunCases(R"(; irpass -p honest
; --- passes
entry compute function {}  ; check: renamed
; --- fails
entry compute function {}  ; unchanged
; --- names the line in the file
nonsense                   ; error: line 7
)");
  EXPECT_EQ(report.passed, 2);
  EXPECT_THAT(report.failures, ElementsAre(HasSubstr("case at line 4: the IR changed")));
}

TEST(PassTests, FailsEachKindOfBadCase) {
  const std::vector<std::pair<std::string, const char*>> cases = {
      {"; irpass -p honest", "there is no check"},
      {"; check: entry", "no `; irpass` line"},
      {"; irpass -p silent\n; check: entry", "silent: changed the IR but reported no progress"},
      {"; irpass -p boastful\n; check: entry", "boastful: reported progress but changed nothing"},
      {"; irpass -p honest\n; error: refused", "but got none"},
      {"; irpass -p absent\n; error: refused", "but got unknown pass"},
      {"; irpass -p honest\n; check: entry\n; no-spirv", "`no-spirv:` needs text"},
      {"; irpass\n; check: entry\n%unplaced = var input f32", "spirv-val"},
  };
  for (const auto& [head, message] : cases) {
    EXPECT_THAT(RunCases(head + "\nentry vertex function {}").failures, ElementsAre(HasSubstr(message))) << head;
  }
  EXPECT_THAT(RunCases("; irpass -O\n").failures, ElementsAre("there is no case"));
}

}  // namespace
}  // namespace irpass::test
