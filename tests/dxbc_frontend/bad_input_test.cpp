#include "dxbc_frontend/programs.h"
#include "support/dxbc_assembler.h"
#include "support/files.h"
#include "support/must.h"
#include "support/spirv_tools.h"

#include <irpass/compile.h>
#include <irpass/formats/dxbc/container.h>
#include <irpass/ir/validate.h>

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>
#include <random>

namespace irpass::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string ReadError(Bytes bytes) { return ErrorOf(Compiler().Read(bytes)); }
std::string ComputeError(const std::string& code) {
  return ReadError(AsBytes(AssembleDxbc("cs_5_0; dcl_temps 1; dcl_thread_group 1, 1, 1\n" + code)));
}

TEST(DxbcInput, NamesOtherBytecode) {
  dxbc::Container dxil;
  dxil.Set(dxbc::kDxilTag, AsBytes("code"));
  EXPECT_THAT(ReadError(Must(dxil.Write())), HasSubstr("holds DXIL"));
  EXPECT_THAT(ReadError(AsBytes(Words{0xFFFF0300, 0xFFFF})), HasSubstr("Direct3D 9"));
  EXPECT_THAT(ReadError(AsBytes(Words{0xFFFE0101, 0xFFFF})), HasSubstr("Direct3D 9"));
  EXPECT_THAT(ReadError(Must(dxbc::Container().Write())), HasSubstr("no shader code"));
}

TEST(DxbcInput, NeedsItsChecksum) {
  std::string container = AssembleDxbc(kComputeProgram);
  container[4] ^= 1;
  EXPECT_THAT(ReadError(AsBytes(container)), HasSubstr("irpass patch --fix-checksum"));
}

TEST(DxbcInput, MayHaveNoInstructionsOrUnknownData) {
  for (const Words& program : {Words{0x40}, Words{0x40, 2}, Words{0x40, 6, 0x7F835, 3, 0, 0x0100003E}}) {
    dxbc::Container container;
    container.Set(dxbc::kModel4CodeTag, AsBytes(program));
    EXPECT_EQ(SpirvValComplaint(AsWords(Must(Compiler().Compile(Must(container.Write()), {})))), "");
  }
}

TEST(DxbcInput, GetsAnOffsetAndACause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"if_nz r0.x; ret", "never closed"},
      {"loop; endif", "`endif` is not directly in `if`"},
      {"break", "no loop or switch"},
      {"switch r0.x; case l(1); break; case l(1); break; endswitch", "the same case twice"},
      {"call l0; ret; label l0; call l0; ret", "calls itself"},
      {"call l7", "does not exist"},
      {"ld_raw r0.x, l(0), t0.xxxx", "not a declared"},
      {"dcl_resource_raw t0; store_raw t0.x, l(0), l(0)", "can be written"},
      {"discard_nz r0.x", "not allowed in this stage"},
      {"dadd r0.x, r0, r0", "xy, zw or xyzw"},
      {"mov r4096.x, l(0)", "below 4096"},
  };
  for (const auto& [code, cause] : cases) {
    EXPECT_THAT(ComputeError(code), testing::AllOf(StartsWith("byte "), HasSubstr(cause))) << code;
  }
}

TEST(DxbcInput, CannotAskForExponentialWork) {
  std::string code = "call l0; ret\n";
  for (int label = 0; label < 30; ++label) {
    absl::StrAppend(&code, "label l", label, "; call l", label + 1, "; call l", label + 1, "; ret\n");
  }
  EXPECT_THAT(ComputeError(code + "label l30; ret"), HasSubstr("too large"));
}

// Changes bits and words past the header, and then mends the checksum so that translation is reached.
void CheckMutations(const std::string& original, uint32_t count, Compiler& compiler, std::mt19937& random) {
  constexpr size_t kHeaderWords = 8;
  const Words words = AsWords(AsBytes(original).first(original.size() & ~size_t{3}));
  const auto any_word = [&] { return kHeaderWords + (random() % (words.size() - kHeaderWords)); };
  for (uint32_t round = 0; round < count; ++round) {
    Words mutated = words;
    for (uint32_t changes = 1 + (random() % 3); changes > 0; --changes) {
      uint32_t& word = mutated[any_word()];
      const uint32_t way = random() % 4;
      if (way == 0) word = words[any_word()];
      if (way == 1) word = (word & ~0xFFU) | (random() & 0xFF);
      if (way >= 2) word ^= 1U << (random() % 32);
    }
    std::ranges::copy(dxbc::ComputeChecksum(AsBytes(mutated)), mutated.begin() + 1);
    if (!compiler.Read(AsBytes(mutated))) continue;
    const std::optional<Violation> violation = Validate(compiler.shader());
    ASSERT_FALSE(violation) << "round " << round << ": " << violation->message;
    ASSERT_EQ(ErrorOf(compiler.Transform({.optimize = true})), "") << "round " << round;
    ASSERT_EQ(ErrorOf(compiler.Write({})), "") << "round " << round;
  }
}

TEST(DxbcInput, GivesValidIrOrAnErrorWhenMutated) {
  Compiler compiler;
  std::mt19937 random(1);
  for (const std::string_view program : kPrograms) CheckMutations(AssembleDxbc(program), 4000, compiler, random);
}

// Real shaders, which the project does not ship: set IRPASS_CORPUS to a folder with .dxbc files in or below it.
TEST(DxbcCorpus, TranslatesAndSurvivesMutation) {
  const char* folder = std::getenv("IRPASS_CORPUS");
  if (folder == nullptr) GTEST_SKIP() << "IRPASS_CORPUS is not set";
  Compiler warm;
  std::mt19937 random(1);
  for (const std::string& name : ListFiles(folder)) {
    if (!name.ends_with(".dxbc")) continue;
    SCOPED_TRACE(name);
    const std::string file = ReadFile(folder + ("/" + name));
    if (Must(dxbc::Container::Parse(AsBytes(file))).Find(dxbc::kDxilTag) != nullptr) continue;
    const std::string text = AsString(Must(warm.Compile(AsBytes(file), {.output = Format::kText})));
    EXPECT_TRUE(AsString(Must(warm.Compile(AsBytes(text), {.output = Format::kText}))) == text);
    const Words spirv = AsWords(Must(warm.Compile(AsBytes(file), {.optimize = true, .run = {.validate_each = true}})));
    EXPECT_EQ(AsWords(Must(Compiler().Compile(AsBytes(file), {.optimize = true}))), spirv);
    CheckMutations(file, 100, warm, random);
  }
}

}  // namespace
}  // namespace irpass::test
