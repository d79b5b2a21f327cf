// Checks on printed text, written in `;` comments:
//
//   ; check: TEXT           TEXT is on a later line than the previous match
//   ; check-next: TEXT      TEXT is on the line after the previous match
//   ; check-not: TEXT       TEXT is on no line between the previous match and the next, or the end
//   ; check-count N: TEXT   TEXT is on exactly N lines of the whole output
//
// In TEXT, `...` stands for anything within the line. Runs of white space are alike.
#pragma once

#include <irpass/ir/result.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irpass::test {

// A comment of the form `; NAME: TEXT`, or `; NAME` alone.
struct Directive {
  size_t line = 0;
  std::string name{};
  std::string text{};
};

std::vector<Directive> FindDirectives(std::string_view source);

// Whether it is meant as a check, even if misspelt.
bool IsCheck(const Directive& directive);

// Applies the checks among `directives`, and fails if there are none.
Status CheckLines(std::span<const Directive> directives, std::string_view output);

}  // namespace irpass::test
