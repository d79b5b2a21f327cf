#include "progress.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

namespace irpass::tool {
namespace {

constexpr double kSecondsBetweenDrawings = 0.1;
constexpr std::string_view kClearLine = "\r\x1B[K";
constexpr size_t kMostCauses = 200;
constexpr size_t kCausesShown = 12;

size_t TerminalWidth() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

// A message without what is particular to one file: its place, numbers, values and paths.
std::string CauseOf(const std::string& message) {
  std::vector<std::string> words;
  for (const absl::string_view word : absl::StrSplit(message, ' ', absl::SkipEmpty())) {
    const size_t end = word.find_last_not_of(",:;)") + 1;
    const bool is_number = absl::ascii_isdigit(word[0]) && !absl::StrContains(word, '-');
    const bool is_particular = is_number || absl::StrContains(word, '/') || absl::StrContains(word, '%');
    words.push_back(is_particular ? absl::StrCat(is_number ? "N" : "...", word.substr(end)) : std::string(word));
    if (words.size() == 2 && words[1] == "N:") words.clear();
  }
  return absl::StrJoin(words, " ");
}

}  // namespace

ProgressBar::ProgressBar(size_t total)
    : total_(total), enabled_(total > 1 && IsInteractive(stderr)), next_drawing_(kSecondsBetweenDrawings) {}

void ProgressBar::Show(size_t done, size_t failed) {
  constexpr size_t kBarWidth = 30;
  if (!enabled_ || Seconds() < next_drawing_) return;
  next_drawing_ = Seconds() + kSecondsBetweenDrawings;
  const size_t filled = kBarWidth * done / total_;
  const double left = Seconds() * static_cast<double>(total_ - done) / static_cast<double>(done);
  std::string line =
      absl::StrFormat("[%s%s] %d of %d, %s%.0f s left", std::string(filled, '#'), std::string(kBarWidth - filled, '.'),
                      done, total_, failed != 0 ? absl::StrCat(failed, " failed, ") : "", left);
  line.resize(std::min(line.size(), TerminalWidth() - 1));
  Write(stderr, std::string(kClearLine) + line);
  visible_ = true;
}

void ProgressBar::Hide() {
  if (std::exchange(visible_, false)) Write(stderr, kClearLine);
}

void Summary::AddFailure(const std::string& name, const Error& error) {
  ++failed_;
  const std::string text = CauseOf(error.message);
  if (causes_.size() == kMostCauses && !causes_.contains(text)) return;
  Cause& cause = causes_[text];
  if (cause.count++ == 0) cause.first_file = name;
}

std::string Summary::Text(const Painter& paint, const std::string& ending) const {
  const std::string failures = absl::StrCat(failed_, " failed");
  std::string text =
      absl::StrCat("irpass: ", paint(Colour::kGreen, absl::StrCat(succeeded_, " succeeded")), ", ",
                   failed_ != 0 ? paint(Colour::kRed, failures) : failures, ", ", skipped_, " skipped as not shaders");
  for (const auto& [remark, count] : remarks_) text += ", " + paint(Colour::kYellow, absl::StrCat(count, " ", remark));
  text += ending + "\n";
  if (failed_ < 2) return text;

  std::vector<std::pair<std::string, Cause>> causes(causes_.begin(), causes_.end());
  std::ranges::sort(causes, [](const auto& a, const auto& b) {
    return std::tie(b.second.count, a.first) < std::tie(a.second.count, b.first);
  });
  causes.resize(std::min(causes.size(), kCausesShown));
  size_t others = failed_;
  for (const auto& [message, cause] : causes) {
    absl::StrAppendFormat(
        &text, "%7d  %s  %s\n", cause.count, Printable(message),
        paint(Colour::kFaint, absl::StrCat(cause.count > 1 ? "(first: " : "(", cause.first_file, ")")));
    others -= cause.count;
  }
  if (others != 0) absl::StrAppendFormat(&text, "%7d  for other causes\n", others);
  return text;
}

}  // namespace irpass::tool
