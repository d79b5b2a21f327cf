#include <gtest/gtest.h>

#include "lowerings/glsl.h"
#include "support/pass_run.h"

namespace irpass::test {
namespace {

TEST(CheckBounds, ReadsZeroAndDropsWrites) {
  ExpectRun({Compute(1, R"(
    layout(binding = 2) buffer B { uint fixed_size[2]; uint guard; uint rest[]; };
    void Set(out uint x) { x = 77; }
    void main() {
      uint past = u[0], negative = u[1], own[2] = uint[](5, 6);
      uvec2 v = uvec2(7, 8);
      own[past] = 1; v[past] = 1; Set(fixed_size[past]); rest[negative] = 1;
      u[0] = own[past] + v[past] + (v + 1)[negative]; u[1] = own[past - 1] + v.x + v.y;
      u[2] = fixed_size[past] + rest[past] + rest[9] + atomicAdd(rest[past], 1); u[3] = rest[past - 1];
    })"),
             "check-bounds", "buffer 0:0 = 2 -1 9 9 \n buffer 0:1 = 0 \n buffer 0:2 = 1 2 3 4 5",
             "buffer 0:0 = 0 21 0 5 \n buffer 0:2 = 1 2 3 4 5"});
}

TEST(ZeroVariables, CoversEachKindOfMemory) {
  ExpectRun({Compute(2, R"(
    shared uint cells[5]; shared uvec2 pair; uint global;
    void main() {
      uint i = gl_LocalInvocationIndex, own[3], sum = global + cells[4 - i] + pair.y;
      for (uint round = 0; round < 2; ++round) { uint local; if (i == 9) local = 1; sum += local + own[i + round]; }
      u[i] = sum + 1;
    })"),
             "zero-variables(shared)", "buffer 0:0 = 9 9 \n buffer 0:1 = 0", "buffer 0:0 = 1 1"});
  ExpectRun({Glsl("vert", "layout(location = 0) out vec2 v; void main() { v.y = 1; }"), "zero-variables",
             "input 0 vertex_index = 0", "output 0 location 0 = 0.0 1.0"});
}

TEST(CapLoops, EndsEndlessLoopsAndLeavesOthers) {
  const std::string shader = Compute(1, R"(
    uint Forever() { for (;;) { if (u[0] == 5) return 1; u[3]++; } }
    void main() {
      uint n = 0, m = 0;
      while (u[0] == 0) { if (++n % 2 == 0) continue; }
      for (uint i = 0; i < u[1]; ++i) m += 2;
      Forever();
      u[1] = m; u[2] = n;
    })");
  const std::string inputs = "buffer 0:0 = 0 10 0 0 \n buffer 0:1 = 0 \n push = 10";
  ExpectRun({shader, "cap-loops(rounds=10)", inputs, "buffer 0:0 = 0 20 10 10"});
  ExpectRun({shader, "optimize,cap-loops(rounds=push:0)", inputs, "buffer 0:0 = 0 20 10 10"});
  ExpectRun({Compute(1, "void main() { for (;;) u[1]++; }"), "cap-loops(rounds=3)", inputs, "buffer 0:0 = 0 14"});
}

}  // namespace
}  // namespace irpass::test
