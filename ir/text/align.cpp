// Patience alignment: keys that occur once on each side split the work, until a part is small enough to solve exactly.
#include "text/align.h"

#include <algorithm>
#include <unordered_map>

namespace irpass::text {
namespace {

constexpr size_t kLargestTable = size_t{1} << 16;
// Each level of splitting takes n log n at most, so this bounds the whole.
constexpr int kDeepestSplit = 12;

// `pairs` is ordered by `after`. Returns the most of them that are also ordered by `before`.
std::vector<Pairing> LongestOrderedRun(const std::vector<Pairing>& pairs) {
  std::vector<size_t> tails;
  std::vector<size_t> previous(pairs.size());
  for (size_t index = 0; index < pairs.size(); ++index) {
    const auto place =
        std::ranges::lower_bound(tails, pairs[index].before, {}, [&](size_t tail) { return pairs[tail].before; });
    if (place != tails.begin()) previous[index] = *(place - 1);
    (place == tails.end() ? tails.emplace_back() : *place) = index;
  }
  std::vector<Pairing> run(tails.size());
  for (size_t left = run.size(), index = tails.empty() ? 0 : tails.back(); left > 0; index = previous[index]) {
    run[--left] = pairs[index];
  }
  return run;
}

class Aligner {
 public:
  Aligner(LineKeys before, LineKeys after, std::vector<Pairing>& pairs)
      : before_(before), after_(after), pairs_(&pairs) {}

  void Align(Pairing from, Pairing to, int depth) {
    const auto both_have_lines = [&] { return from.before < to.before && from.after < to.after; };
    while (both_have_lines() && before_[from.before] == after_[from.after]) {
      pairs_->push_back({from.before++, from.after++});
    }
    const size_t end = to.before;
    while (both_have_lines() && before_[to.before - 1] == after_[to.after - 1]) to = {to.before - 1, to.after - 1};
    if (both_have_lines()) AlignMiddle(from, to, depth);
    while (to.before < end) pairs_->push_back({to.before++, to.after++});
  }

 private:
  void AlignMiddle(Pairing from, Pairing to, int depth) {
    if (to.before - from.before <= kLargestTable / (to.after - from.after)) return AlignExactly(from, to);
    const std::vector<Pairing> anchors = depth < kDeepestSplit ? Anchors(from, to) : std::vector<Pairing>();
    if (anchors.empty()) return;
    for (const Pairing anchor : anchors) {
      Align(from, anchor, depth + 1);
      pairs_->push_back(anchor);
      from = {anchor.before + 1, anchor.after + 1};
    }
    Align(from, to, depth + 1);
  }

  // Without unique keys, each key's nth occurrences are paired.
  std::vector<Pairing> Anchors(Pairing from, Pairing to) const {
    struct Occurrences {
      std::vector<size_t> before;
      size_t after = 0;
    };
    std::unordered_map<uint64_t, Occurrences> keys;
    for (size_t at = from.before; at < to.before; ++at) keys[before_[at]].before.push_back(at);
    std::vector<Pairing> all;
    for (size_t at = from.after; at < to.after; ++at) {
      Occurrences& key = keys[after_[at]];
      if (key.after < key.before.size()) all.push_back({key.before[key.after], at});
      ++key.after;
    }
    std::vector<Pairing> unique;
    for (const Pairing pair : all) {
      const Occurrences& key = keys[after_[pair.after]];
      if (key.before.size() == 1 && key.after == 1) unique.push_back(pair);
    }
    return LongestOrderedRun(unique.empty() ? all : unique);
  }

  void AlignExactly(Pairing from, Pairing to) {
    const size_t rows = to.before - from.before;
    const size_t columns = to.after - from.after;
    std::vector<uint16_t> table((rows + 1) * (columns + 1));
    const auto common = [&](size_t row, size_t column) -> uint16_t& { return table[(row * (columns + 1)) + column]; };
    const auto same = [&](size_t row, size_t column) {
      return before_[from.before + row] == after_[from.after + column];
    };
    for (size_t row = rows; row-- > 0;) {
      for (size_t column = columns; column-- > 0;) {
        common(row, column) = same(row, column) ? static_cast<uint16_t>(common(row + 1, column + 1) + 1)
                                                : std::max(common(row + 1, column), common(row, column + 1));
      }
    }
    for (size_t row = 0, column = 0; row < rows && column < columns;) {
      if (same(row, column)) {
        pairs_->push_back({from.before + row++, from.after + column++});
      } else {
        ++(common(row + 1, column) >= common(row, column + 1) ? row : column);
      }
    }
  }

  LineKeys before_;
  LineKeys after_;
  std::vector<Pairing>* pairs_;
};

}  // namespace

std::vector<std::string_view> SplitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

void Align(LineKeys before, LineKeys after, Pairing from, Pairing to, std::vector<Pairing>& pairs) {
  Aligner(before, after, pairs).Align(from, to, 0);
}

}  // namespace irpass::text
