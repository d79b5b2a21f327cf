// Stages, built-ins, decorations, storage classes and the like. The IR borrows Khronos's names and numbers for them,
// whatever format a shader came from, so that one specification defines them.
#pragma once

#include <irpass/ir/handles.h>
#include <irpass/ir/vocabulary_generated.h>

#include <algorithm>
#include <span>
#include <string_view>

namespace irpass {

// The opcode of a foreign instruction or type.
enum class SpirvOpcode : uint32_t {};

// What the arguments of a decoration or an execution mode are.
enum class Argument : uint8_t { kNone, kNumber, kBuiltIn, kString, kValue };

struct Term {
  uint32_t number;
  std::string_view name;  // as the text form spells it
  Argument argument;
  uint8_t argument_count;
};

// All terms of one of the enumerations above, by rising number.
template <class Enum>
std::span<const Term> Terms();

// Looks in a table of the grammar, whose rows have distinct, rising numbers. Null if there is no such row.
template <class Row>
const Row* FindNumbered(std::span<const Row> rows, uint32_t number) {
  // The common numbers are small and have few gaps, so their rows lie at or a little before that index.
  constexpr size_t kNear = 4;
  size_t stop = std::min(size_t{number} + 1, rows.size());
  for (size_t step = 0; step < kNear && stop > 0; ++step, --stop) {
    if (rows[stop - 1].number <= number) return rows[stop - 1].number == number ? &rows[stop - 1] : nullptr;
  }
  const Row* found =
      std::partition_point(rows.data(), rows.data() + stop, [=](const Row& row) { return row.number < number; });
  return found != rows.data() + stop && found->number == number ? found : nullptr;
}

const Term* FindTerm(std::span<const Term> terms, std::string_view name);

// Null for a number that the grammar does not know.
template <class Enum>
const Term* TermOf(Enum value) {
  return FindNumbered(Terms<Enum>(), Raw(value));
}

template <class Enum>
std::string_view NameOf(Enum value) {
  const Term* term = TermOf(value);
  return term != nullptr ? term->name : "unknown";
}

}  // namespace irpass
