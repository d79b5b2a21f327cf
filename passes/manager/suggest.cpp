#include "manager/suggest.h"

#include <llvm/ADT/edit_distance.h>

#include <algorithm>

namespace irpass {
namespace {

// Case, and the choice between `-` and `_`, are the commonest slips, so they cost nothing.
std::string Folded(std::string_view word) {
  std::string folded(word);
  for (char& letter : folded) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    if (letter == '_') letter = '-';
  }
  return folded;
}

size_t Distance(std::string_view a, std::string_view b) {
  if (b.empty()) return a.size();  // LLVM 14 would read an entry that it never wrote
  return llvm::ComputeEditDistance(llvm::ArrayRef<char>(a.data(), a.size()), llvm::ArrayRef<char>(b.data(), b.size()));
}

}  // namespace

std::string Suggest(std::string_view word, std::span<const std::string_view> known) {
  const std::string folded = Folded(word);
  const auto distance = [&](std::string_view name) { return Distance(folded, Folded(name)); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end()) return "; there are none";
  if (distance(*nearest) <= (word.size() + 2) / 3) return "; did you mean " + Quoted(*nearest) + "?";

  std::string list;
  for (const std::string_view name : known) list.append(list.empty() ? "; choose from " : ", ").append(name);
  return list;
}

std::string Quoted(std::string_view word) { return std::string("'").append(word).append("'"); }

}  // namespace irpass
