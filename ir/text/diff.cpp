#include <irpass/ir/diff.h>

#include <algorithm>
#include <unordered_map>

#include "concat.h"
#include "text/align.h"
#include "text/renumber.h"

namespace irpass {
namespace {

using Lines = std::vector<std::string_view>;
using text::Pairing;

// The lines that stay, and then the ends of both texts.
std::vector<Pairing> CommonLines(const Lines& before, const Lines& after, bool ignore_indentation) {
  std::unordered_map<std::string_view, uint64_t> keys;
  const auto keys_of = [&](const Lines& lines) {
    std::vector<uint64_t> result;
    result.reserve(lines.size());
    for (std::string_view line : lines) {
      if (ignore_indentation) line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
      result.push_back(keys.try_emplace(line, keys.size()).first->second);
    }
    return result;
  };
  const Pairing end{before.size(), after.size()};
  std::vector<Pairing> pairs;
  text::Align(keys_of(before), keys_of(after), {}, end, pairs);
  pairs.push_back(end);
  return pairs;
}

std::vector<Hunk> DiffLines(const Lines& before, const Lines& after, const DiffOptions& options) {
  using enum DiffLine::Kind;
  const size_t context = std::min(options.context, before.size());
  std::vector<Hunk> hunks;
  const auto add = [&](DiffLine::Kind kind, const Lines& lines, size_t from, size_t to) {
    for (; from < to; ++from) hunks.back().lines.push_back({kind, std::string(lines[from])});
  };
  size_t shown = 0;  // the line of `before` that follows the latest change
  Pairing at;
  for (const Pairing same : CommonLines(before, after, options.ignore_indentation)) {
    if (same.before != at.before || same.after != at.after) {
      if (hunks.empty() || at.before - shown > 2 * context) {
        if (!hunks.empty()) add(kSame, before, shown, shown + context);
        const size_t lead = std::min(context, at.before);
        shown = at.before - lead;
        hunks.push_back({.before_start = shown, .after_start = at.after - lead});
      }
      add(kSame, before, shown, at.before);
      add(kRemoved, before, at.before, same.before);
      add(kAdded, after, at.after, same.after);
      shown = same.before;
    }
    at = {same.before + 1, same.after + 1};
  }
  if (!hunks.empty()) add(kSame, before, shown, std::min(shown + context, before.size()));
  return hunks;
}

// An empty range is known by the line before it.
std::string SpellRange(const Hunk& hunk, size_t start, DiffLine::Kind absent) {
  const size_t count = hunk.lines.size() - std::ranges::count(hunk.lines, absent, &DiffLine::kind);
  return Concat(count == 0 ? start : start + 1, ",", count);
}

}  // namespace

std::vector<Hunk> Diff(std::string_view before, std::string_view after, const DiffOptions& options) {
  if (before == after) return {};
  const std::string renumbered = options.ignore_numbering ? text::RenumberLike(before, after) : "";
  return DiffLines(text::SplitLines(before), text::SplitLines(options.ignore_numbering ? renumbered : after), options);
}

std::vector<Hunk> Diff(const Shader& before, const Shader& after, const DiffOptions& options) {
  return Diff(PrintStable(before), PrintStable(after), options);
}

std::string Render(std::span<const Hunk> hunks) {
  std::string text;
  for (const Hunk& hunk : hunks) {
    Append(text, "@@ -", SpellRange(hunk, hunk.before_start, DiffLine::Kind::kAdded), " +",
           SpellRange(hunk, hunk.after_start, DiffLine::Kind::kRemoved), " @@\n");
    for (const DiffLine& line : hunk.lines) Append(text += Raw(line.kind), line.text, "\n");
  }
  return text;
}

}  // namespace irpass
