// Finds which lines of two texts correspond.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace irpass::text {

// A position in each of two sequences.
struct Pairing {
  size_t before = 0;
  size_t after = 0;
};

using LineKeys = std::span<const uint64_t>;

// Without their line breaks.
std::vector<std::string_view> SplitLines(std::string_view text);

// Appends the positions of a common subsequence of the keys from `from` up to `to`, in order.
void Align(LineKeys before, LineKeys after, Pairing from, Pairing to, std::vector<Pairing>& pairs);

}  // namespace irpass::text
