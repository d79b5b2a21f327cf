// Text pass tests: IR, with directives in its comments. A line that starts with `; ---` begins another case.
//
//   ; irpass [-O] [-p PIPELINE]   what to run; it holds for later cases too
//   ; check: TEXT                 and its kin, on the printed result: see check_lines.h
//   ; unchanged                   the result prints as the input does
//   ; error: TEXT                 reading, a pass or writing must refuse, with TEXT in the message
//   ; no-spirv: REASON            do not write the result as SPIR-V
//   ; spirv-val-since: YEAR       an older spirv-val is not asked
//
// A case must have a check, `unchanged` or `error`. Besides, each pass must leave valid IR and report progress exactly
// when the printed IR changed, and the result must parse back, and be written as SPIR-V that spirv-val accepts.
#pragma once

#include <irpass/passes/registry.h>

#include <string>
#include <string_view>
#include <vector>

namespace irpass::test {

struct PassTestReport {
  size_t passed = 0;
  std::vector<std::string> failures{};
};

PassTestReport RunPassTests(std::string_view source, const PassRegistry& registry = {});

}  // namespace irpass::test
