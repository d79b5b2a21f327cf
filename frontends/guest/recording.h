// What a GuestBuilder notes besides the instructions.
//
// Until Finish, the entry point's function holds the guest's code in the guest's order, with two kinds of stand-ins:
// an `unreachable` whose immediate numbers a branch, and a `load` or `store` whose immediate names a register.
#pragma once

#include <irpass/frontends/guest.h>

#include <vector>

namespace irpass::guest {

// Registers and predicates in one numbering.
struct Cell {
  static constexpr uint32_t kMark = 1U << 31;  // no MemoryAccess has it

  static constexpr Cell Of(Reg reg) { return {2 * reg.number}; }
  static constexpr Cell Of(Pred pred) { return {(2 * pred.number) + 1}; }
  constexpr bool is_predicate() const { return number % 2 != 0; }
  constexpr Reg reg() const { return {number / 2}; }
  constexpr uint32_t immediate() const { return kMark | number; }

  uint32_t number;
};

struct Branch {
  enum class Kind : uint8_t { kGoto, kCall, kReturn, kFallThrough };

  Kind kind;
  Label target = 0;
  std::optional<Label> stop{};
};

struct Place {
  Label label;
  Value after;  // the instruction that precedes it
};

struct Recording {
  // The immediate of its stand-in.
  uint32_t Add(const Branch& branch) {
    branches.push_back(branch);
    return static_cast<uint32_t>(branches.size());
  }

  std::vector<Branch> branches;
  std::vector<Place> places;
  std::vector<Place> hints;
  std::vector<RegRange> ranges;
  uint32_t own_labels = 0;
  std::optional<uint32_t> address;
  Status status;
};

}  // namespace irpass::guest
