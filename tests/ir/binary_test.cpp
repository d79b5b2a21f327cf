#include <irpass/ir/binary.h>
#include <irpass/ir/text.h>

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>

#include "../../ir/binary/format.h"
#include "ir/samples.h"
#include "support/files.h"
#include "support/must.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

using testing::HasSubstr;

std::vector<std::byte> Stored(std::string_view text) {
  Shader shader;
  Must(Parse(text, shader));
  std::vector<std::byte> bytes;
  WriteBinaryIr(shader, bytes);
  return bytes;
}

std::string Loaded(std::span<const std::byte> bytes) {
  Shader shader;
  const Status status = ReadBinaryIr(bytes, shader);
  return status ? Print(shader) : status.error().message;
}

TEST(BinaryIr, LosesNothing) {
  for (const std::string_view text : kSamples) EXPECT_EQ(Loaded(Stored(text)), text);
}

// These files are what users have stored. They are never written again: a new format gets new ones beside them.
TEST(BinaryIr, AndTextOfFormat1StillOpen) {
  size_t count = 0;
  for (const std::string& name : ListFiles(SourcePath("tests/ir/stored"))) {
    if (!name.ends_with(".hex")) continue;
    ++count;
    const std::string path = SourcePath("tests/ir/stored/" + name);
    const std::string text = ReadFile(path.substr(0, path.size() - 4) + ".ir");
    Shader shader;
    Must(Parse(text, shader));
    EXPECT_EQ(Loaded(AsBytes(absl::HexStringToBytes(absl::StrReplaceAll(ReadFile(path), {{"\n", ""}})))), Print(shader))
        << name;
  }
  EXPECT_GT(count, 0);
}

TEST(BinaryIr, KeepsTheNumbersOfItsOps) {
  std::string names;
  for (const Op op : binary::kOps) names.append(InfoOf(op).name).append("\n");
  EXPECT_THAT(names, testing::StartsWith(ReadFile(SourcePath("tests/ir/stored/ops.txt"))));
}

TEST(BinaryIr, NamesWhatIsWrongWithIt) {
  const std::vector<std::byte> good = Stored(kControlSample);
  EXPECT_THAT(Loaded(AsBytes(std::string("DXBC"))), HasSubstr("magic number"));
  EXPECT_THAT(Loaded(std::span(good).first(10)), HasSubstr("ends inside its header"));
  EXPECT_THAT(Loaded(std::span(good).first(100)), HasSubstr("bytes, but has 100"));
  for (size_t at = 4; at < good.size(); ++at) {
    std::vector<std::byte> bad = good;
    bad[at] ^= std::byte{1} << (at % 8);
    EXPECT_THAT(Loaded(bad), HasSubstr(at < 8 ? "reads only format 1" : "is damaged")) << at;
  }
}

TEST(BinaryIr, IsValidatedEvenIfItsChecksumIsRight) {
  size_t refused = 0;
  size_t tried = 0;
  for (const std::string_view text : kSamples) {
    const std::vector<std::byte> good = Stored(text);
    for (size_t at = binary::kHeaderSize; at < good.size(); at += 3, ++tried) {
      std::vector<std::byte> bad = good;
      bad[at] ^= std::byte{1} << (at % 8);
      binary::FillHeader(bad);
      refused += Loaded(bad).starts_with("irpass 1") ? 0 : 1;
    }
  }
  EXPECT_GT(refused, tried / 2);
}

}  // namespace
}  // namespace irpass::test
