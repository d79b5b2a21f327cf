// The fuzz targets on a seed and seeded mutations of it, and on what fuzzing has found.
#include "targets.h"

#include <irpass/compile.h>

#include <gtest/gtest.h>

#include <random>

#include "support/files.h"
#include "support/must.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

std::string Seed(Format format) {
  const Words spirv = CompileGlsl("vert", ReadFile(SourcePath("examples/lit.vert")));
  Compiler compiler;
  return AsString(Must(compiler.Compile(AsBytes(spirv), {.output = format})));
}

void Replay(std::string_view name, const std::string& seed) {
  const fuzz::Target target = fuzz::FindTarget(name);
  EXPECT_TRUE(target(AsBytes(seed)));
  EXPECT_FALSE(target(AsBytes(std::string_view("(?"))));
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    std::string mutated = seed;
    char& byte = mutated[random() % mutated.size()];
    byte = static_cast<char>(byte ^ (1 << (random() % 8)));
    target(AsBytes(mutated));
  }
}

TEST(Fuzz, Spirv) { Replay("spirv", Seed(Format::kSpirv)); }
TEST(Fuzz, Dxbc) { Replay("dxbc", Seed(Format::kDxbc)); }
TEST(Fuzz, Text) { Replay("text", Seed(Format::kText)); }
TEST(Fuzz, Pipeline) { Replay("pipeline", "force-precise(max-bias=1e-7),inline,simplify"); }

}  // namespace
}  // namespace irpass::test
