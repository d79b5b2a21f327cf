// Real shaders, which the project does not ship: set IRPASS_CORPUS to a folder with .spv files in or below it.
#include "support/files.h"
#include "support/must.h"
#include "support/spirv_tools.h"

#include <irpass/compile.h>

#include <gtest/gtest.h>

#include <cstdlib>

namespace irpass::test {
namespace {

void ForEachShader(void (*check)(Compiler& warm, Bytes input)) {
  const char* folder = std::getenv("IRPASS_CORPUS");
  if (folder == nullptr) GTEST_SKIP() << "IRPASS_CORPUS is not set";
  Compiler warm;
  size_t count = 0;
  for (const std::string& name : ListFiles(folder)) {
    if (!name.ends_with(".spv")) continue;
    SCOPED_TRACE(name);
    ++count;
    EXPECT_NO_THROW(check(warm, AsBytes(ReadFile(folder + ("/" + name)))));
  }
  EXPECT_GT(count, 0) << "there is no .spv file in " << folder;
}

TEST(Corpus, PrintsToTextThatParsesAndPrintsTheSame) {
  ForEachShader([](Compiler& warm, Bytes input) {
    for (const bool optimize : {false, true}) {
      const std::string text = AsString(Must(warm.Compile(input, {.output = Format::kText, .optimize = optimize})));
      EXPECT_EQ(AsString(Must(warm.Compile(AsBytes(text), {.output = Format::kText}))), text);
    }
  });
}

TEST(Corpus, LosesNothingInBinaryIr) {
  ForEachShader([](Compiler& warm, Bytes input) {
    const std::string stored = AsString(Must(warm.Compile(input, {.output = Format::kBinary})));
    for (const Format output : {Format::kText, Format::kSpirv}) {
      const CompileOptions options{.output = output, .optimize = output == Format::kSpirv};
      const std::string expected = AsString(Must(warm.Compile(input, options)));
      EXPECT_TRUE(AsString(Must(warm.Compile(AsBytes(stored), options))) == expected);
    }
  });
}

TEST(Corpus, OptimizesToValidSpirvThatIsTheSameWarmOrFresh) {
  ForEachShader([](Compiler& warm, Bytes input) {
    const Words output = AsWords(Must(warm.Compile(input, {.optimize = true, .run = {.validate_each = true}})));
    EXPECT_EQ(AsWords(Must(Compiler().Compile(input, {.optimize = true}))), output);
    // The input may be invalid, or too new for this spirv-val.
    const std::string complaint = SpirvValComplaint(output);
    EXPECT_TRUE(complaint.empty() || !SpirvValComplaint(AsWords(input)).empty()) << complaint;
  });
}

}  // namespace
}  // namespace irpass::test
