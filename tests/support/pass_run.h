// Execution tests of passes, on the interpreter.
//
//   ExpectRun({.shader = kText,
//              .pipeline = "alpha-test(func=greater,ref=0.5)",
//              .inputs = "input 0 location 0 = 0.0*3 0.75 \n input 1 location 0 = 0.0*4",
//              .expected = "output 0 location 0 = 0.0*3 0.75 \n discarded 1"});
#pragma once

#include <irpass/interpreter/outputs.h>

#include <string>
#include <vector>

namespace irpass::test {

struct PassRun {
  std::string shader{};  // in any format
  std::string pipeline{};
  std::string inputs{};  // as docs/interpreter.md spells them; nothing is seeded
  // Lines of `buffer` and `image` as for the inputs; of `output`, which is spelled as `input` is, and whose `vertex`
  // may be one that was emitted; and `discarded N` for each invocation that is. Words past the end of a list are not
  // checked.
  std::string expected{};
  double tolerance = 0;  // for floats in outputs, as a share of the expected value or of 1, whichever is more
  bool dxbc = true;      // false for what DXBC cannot hold
  size_t entry = 0;
};

struct RouteOutputs {
  std::string route;
  Outputs outputs;
};

// Interprets the shader after the pipeline: as IR, after -O, and written by each backend, validated and read back.
// Results from DXBC are put back at the shader's own locations and bindings. Throws if any step fails.
std::vector<RouteOutputs> RunOnEachRoute(const PassRun& run);

// Fails the test unless each route gives what is expected, with every bit defined. A NaN matches any NaN.
void ExpectRun(const PassRun& run);

}  // namespace irpass::test
