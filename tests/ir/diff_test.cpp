#include <irpass/ir/diff.h>
#include <irpass/ir/text.h>

#include <gmock/gmock.h>

#include <random>

namespace irpass {
namespace {

Shader WithBody(const std::string& body) {
  Shader shader;
  const Status status = Parse("function %f(%0: f32, %1: f32) -> f32 {\n" + body + "\n}\n", shader);
  EXPECT_TRUE(status) << status.error().message;
  return shader;
}

std::string Changes(const std::vector<Hunk>& hunks) {
  std::string signs;
  for (const Hunk& hunk : hunks) {
    for (const DiffLine& line : hunk.lines)
      signs += line.kind == DiffLine::Kind::kSame ? "" : Raw(line.kind) + line.text + "\n";
  }
  return signs;
}

TEST(Diff, RendersTheUnifiedFormat) {
  EXPECT_EQ(Render(Diff("a\nb\nc\nd\ne\nf\n", "x\na\nb\nc\nd\nf\n", {.context = 1})),
            "@@ -1,1 +1,2 @@\n+x\n a\n@@ -4,3 +5,2 @@\n d\n-e\n f\n");
  EXPECT_EQ(Render(Diff("", "a\n")), "@@ -0,0 +1,1 @@\n+a\n");
  EXPECT_TRUE(Diff("a\n", "a\n").empty());
  EXPECT_EQ(Changes(Diff("a\n", "{\n  a\n}\n", {.ignore_indentation = true})), "+{\n+}\n");
}

TEST(Diff, ApplyingItGivesTheSecondText) {
  std::mt19937 random(1);
  for (const unsigned kinds : {2U, 30U, 100000U}) {
    std::vector<std::string> lines;
    std::string before;
    std::string after;
    for (int line = 0; line < 1500; ++line) {
      before += lines.emplace_back(std::to_string(random() % kinds) + "\n");
      if (random() % 10 != 0) after += lines.back();
      if (random() % 10 == 0) after += std::to_string(random() % kinds) + "\n";
    }
    std::string patched;
    size_t at = 0;
    for (const Hunk& hunk : Diff(before, after)) {
      while (at < hunk.before_start) patched += lines.at(at++);
      for (const DiffLine& line : hunk.lines) {
        if (line.kind != DiffLine::Kind::kAdded) {
          ASSERT_EQ(lines.at(at++), line.text + "\n");
        }
        if (line.kind != DiffLine::Kind::kRemoved) patched += line.text + "\n";
      }
    }
    while (at < lines.size()) patched += lines[at++];
    EXPECT_EQ(patched, after);
  }
}

TEST(Diff, StableNamesSurviveTheRemovalOfOtherValues) {
  const Shader before =
      WithBody("%x = fneg f32 %0\n%2 = fabs f32 %0\n%x#2 = fadd f32 %0, %1\n%3 = sqrt f32 %x#2\nreturn %3");
  Shader after = before;
  for (const Value value : after.Code()) {
    if (after.OpOf(value) == Op::kFNeg || after.OpOf(value) == Op::kFAbs) after.Remove(value);
  }
  EXPECT_THAT(Changes(Diff(before, after)), testing::MatchesRegex("-[^\n]*fneg[^\n]*\n-[^\n]*fabs[^\n]*\n"));
  Shader parsed;
  ASSERT_TRUE(Parse(PrintStable(before), parsed));
  EXPECT_EQ(Print(parsed), Print(before));
}

TEST(Diff, IgnoresNumberingButNotWhichValueIsUsed) {
  const Shader shader = WithBody("%2 = fsub f32 %0, %1\n%3 = sqrt f32 %2\nreturn %3");
  const auto against = [&](const std::string& body) {
    return Changes(Diff(shader, WithBody(body), {.ignore_numbering = true}));
  };
  EXPECT_THAT(against("%9 = fneg f32 7.0\n%2 = fsub f32 %0, %1\n%3 = sqrt f32 %2\nreturn %3"),
              testing::MatchesRegex("\\+[^\n]*fneg[^\n]*\n"));
  EXPECT_THAT(against("%2 = fsub f32 %1, %0\n%3 = sqrt f32 %2\nreturn %3"),
              testing::MatchesRegex("-[^\n]*fsub[^\n]*\n\\+[^\n]*fsub[^\n]*\n"));
  EXPECT_THAT(against("%2 = fadd f32 %0, %1\n%3 = sqrt f32 %2\nreturn %3"),
              testing::MatchesRegex("-[^\n]*fsub[^\n]*\n\\+[^\n]*fadd[^\n]*\n"));
  EXPECT_FALSE(Diff("extension \"%1\"\n", "extension \"%2\"\n", {.ignore_numbering = true}).empty());
}

}  // namespace
}  // namespace irpass
