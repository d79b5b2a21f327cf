#include "support/check_lines.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>

namespace irpass::test {
namespace {

// Debian's Abseil has a string_view of its own.
std::vector<std::string> Split(std::string_view text, const char* separator) {
  return absl::StrSplit(std::string(text), separator);
}

std::string Tidy(std::string text) {
  std::ranges::replace(text, '\t', ' ');
  absl::RemoveExtraAsciiWhitespace(&text);
  return text;
}

bool Matches(const std::string& line, const std::string& pattern) {
  size_t at = 0;
  for (const std::string& part : Split(pattern, "...")) {
    at = line.find(part, at);
    if (at == std::string::npos) return false;
    at += part.size();
  }
  return true;
}

size_t StartOfComment(const std::string& line) {
  bool quoted = false;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == ';' && !quoted) return at;
    if (line[at] == '"') quoted = !quoted;
    if (line[at] == '\\') ++at;
  }
  return std::string::npos;
}

Error Failed(const Directive& check, const std::string& why) {
  return {absl::StrCat("line ", check.line, ": ", check.name, ": ", check.text, ": ", why)};
}

class Checker {
 public:
  explicit Checker(std::string_view output) : lines_(Split(output, "\n")) {
    std::ranges::transform(lines_, lines_.begin(), Tidy);
  }

  Status Apply(const Directive& check) {
    if (check.text.empty()) return Failed(check, "has no text");
    if (check.name == "check") return Find(check, lines_.size());
    if (check.name == "check-next") return Find(check, std::min(next_ + 1, lines_.size()));
    if (check.name == "check-not") {
      forbidden_.push_back(&check);
      return {};
    }
    absl::string_view rest = check.name;
    int64_t expected = 0;
    if (!absl::ConsumePrefix(&rest, "check-count") || !absl::SimpleAtoi(rest, &expected)) {
      return Failed(check, "is not a kind of check");
    }
    const auto count =
        std::ranges::count_if(lines_, [&](const std::string& line) { return Matches(line, check.text); });
    return count == expected ? Status() : Failed(check, absl::StrCat("found ", count));
  }

  Status Finish() { return CheckForbidden(lines_.size()); }

 private:
  size_t FirstMatch(const Directive& check, size_t stop) const {
    size_t line = next_;
    while (line < stop && !Matches(lines_[line], check.text)) ++line;
    return line;
  }

  Status Find(const Directive& check, size_t stop) {
    const size_t line = FirstMatch(check, stop);
    if (line == stop) return Failed(check, absl::StrCat("not found after output line ", next_));
    Status status = CheckForbidden(line);
    next_ = line + 1;
    return status;
  }

  Status CheckForbidden(size_t stop) {
    for (const Directive* check : std::exchange(forbidden_, {})) {
      const size_t line = FirstMatch(*check, stop);
      if (line != stop) return Failed(*check, absl::StrCat("found on output line ", line + 1));
    }
    return {};
  }

  std::vector<std::string> lines_;
  size_t next_ = 0;
  std::vector<const Directive*> forbidden_;
};

}  // namespace

std::vector<Directive> FindDirectives(std::string_view source) {
  std::vector<Directive> directives;
  size_t number = 0;
  for (const std::string& line : Split(source, "\n")) {
    ++number;
    const size_t comment = StartOfComment(line);
    if (comment == std::string::npos) continue;
    const std::pair<std::string, std::string> parts = absl::StrSplit(line.substr(comment + 1), absl::MaxSplits(':', 1));
    directives.push_back({.line = number, .name = Tidy(parts.first), .text = Tidy(parts.second)});
  }
  return directives;
}

bool IsCheck(const Directive& directive) {
  const std::string name = absl::AsciiStrToLower(directive.name);
  return name == "check" || name.starts_with("check-") || name.starts_with("check_") ||
         directive.name.starts_with("check ");
}

Status CheckLines(std::span<const Directive> directives, std::string_view output) {
  if (std::ranges::none_of(directives, IsCheck)) return Error{"there is no check"};
  Checker checker(output);
  for (const Directive& directive : directives) {
    if (!IsCheck(directive)) continue;
    if (Status status = checker.Apply(directive); !status) return status;
  }
  return checker.Finish();
}

}  // namespace irpass::test
