#include "support/must.h"
#include "support/spirv_tools.h"

#include <irpass/formats/dxbc/signature.h>

#include <gmock/gmock.h>

namespace irpass::dxbc {
namespace {

using test::AsBytes;
using test::AsString;
using test::ErrorOf;
using test::Must;
using testing::HasSubstr;

std::vector<std::byte> TwoParts() {
  Container container;
  container.Set(MakeTag("ODD!"), AsBytes("three"));
  container.Set(kPrivateTag, AsBytes("four"));
  return Must(container.Write());
}

void SetWord(std::vector<std::byte>& bytes, size_t offset, uint32_t word) { std::memcpy(&bytes[offset], &word, 4); }

// The sums are from another implementation. Sizes of 12 to 19 modulo 64 end in two blocks.
TEST(DxbcChecksum, IsRightOnBothSidesOfTheTwoBlockEnding) {
  const std::vector<std::pair<size_t, Checksum>> cases = {
      {20, {0xF6600D14, 0xBAE275B7, 0xD4BE4A4E, 0xA1E9B201}},   {75, {0x77160009, 0x9F7547D2, 0xF2B9BCD5, 0x02F3B2AC}},
      {76, {0x8697F74B, 0x8707C454, 0x1BAC1940, 0xAC0CD7E2}},   {80, {0x01905A9C, 0x5C5599C8, 0xF55F8C88, 0x813050A1}},
      {83, {0xFE974382, 0x2A3015AB, 0xDBB5C5DB, 0xBA34E52E}},   {84, {0xF60396A3, 0xFC5983DB, 0x876937B0, 0x29B9113A}},
      {140, {0xE4ED2B93, 0x399B4202, 0xD827FF19, 0x6B44F08B}},  {144, {0xA471E6FF, 0x0D0ADEC9, 0xF0F70982, 0xCB2F7F5B}},
      {1000, {0x4C4AD92F, 0x1CEFF63B, 0xE2C5A22B, 0x699B772D}},
  };
  for (const auto& [size, expected] : cases) {
    std::vector<std::byte> bytes(size);
    for (size_t at = 0; at < size; ++at) bytes[at] = static_cast<std::byte>(at * 7);
    EXPECT_EQ(ComputeChecksum(bytes), expected) << size;
  }
}

TEST(DxbcContainer, KeepsPartsOfOddLengthThroughEdits) {
  const std::vector<std::byte> bytes = TwoParts();
  EXPECT_EQ(bytes.size(), 32 + (2 * 12) + 5 + 4);
  Container container = Must(Container::Parse(bytes));
  EXPECT_TRUE(container.HasValidChecksum());
  EXPECT_EQ(Must(container.Write()), bytes);

  container.Set(kFeaturesTag, AsBytes("12345678"));
  EXPECT_TRUE(container.Remove(kPrivateTag));
  EXPECT_FALSE(container.Remove(kPrivateTag));
  const std::vector<std::byte> edited = Must(container.Write());
  const Container again = Must(Container::Parse(edited));
  ASSERT_EQ(again.parts().size(), 2);
  EXPECT_EQ(AsString(again.parts()[0].data), "three");
  EXPECT_EQ(again.parts()[1].tag, kFeaturesTag);
  EXPECT_TRUE(again.HasValidChecksum());
}

TEST(DxbcContainer, KeepsPaddingAndTrailingBytes) {
  std::vector<std::byte> bytes = TwoParts();
  SetWord(bytes, 44, 2);  // leaves "ree" between the parts
  bytes.push_back(std::byte{9});
  const Container container = Must(Container::Parse(bytes));
  EXPECT_THAT(ErrorOf(container.VerifyChecksum()), HasSubstr("--fix-checksum"));
  const std::vector<std::byte> fixed = Must(container.Write());
  EXPECT_EQ(AsString(fixed).substr(20), AsString(bytes).substr(20));
  EXPECT_TRUE(Must(Container::Parse(fixed)).HasValidChecksum());
}

TEST(DxbcContainer, RefusesBrokenLayouts) {
  const auto error_with = [](size_t offset, uint32_t word) {
    std::vector<std::byte> bytes = TwoParts();
    SetWord(bytes, offset, word);
    return ErrorOf(Container::Parse(bytes));
  };
  EXPECT_EQ(error_with(24, 66), "byte 24: the container claims 66 bytes, but the input has 65");
  EXPECT_EQ(error_with(28, 0xFFFFFFFF), "byte 28: 4294967295 parts do not fit in the container");
  EXPECT_EQ(error_with(36, 40), "byte 36: a part starts before the end of what precedes it");
  EXPECT_EQ(error_with(36, 60), "byte 36: a part starts past the end of the container");
  EXPECT_EQ(error_with(44, 0xFFFFFFFF), "byte 40: the ODD! part runs past the end of the container");
  EXPECT_THAT(ErrorOf(Container::Parse(AsBytes("DXBC1234"))), HasSubstr("ends inside"));
}

TEST(DxbcSignature, ReadsWhatItWritesInEachLayout) {
  for (const std::string_view name : {"ISGN", "OSGN", "PCSG", "OSG5", "ISG1", "OSG1", "PSG1"}) {
    std::vector<SignatureElement> elements = {
        {.name = "SV_Position", .system_value = SystemValue::kPosition, .mask = 0xF, .usage = 3},
        {.name = "UV", .semantic_index = 1, .type = ComponentType::kSint, .register_index = 1, .mask = 3},
        {.name = "UV", .semantic_index = 2, .register_index = 2, .mask = 0xC}};
    if (name[3] == '5' || name[3] == '1') elements[2].stream = 3;
    if (name[3] == '1') elements[2].precision = MinPrecision::kFloat16;
    const std::vector<std::byte> data = WriteSignature(MakeTag(name), elements);
    const Signature signature = Must(Signature::Parse({MakeTag(name), data}));
    ASSERT_EQ(signature.size(), elements.size());
    for (uint32_t at = 0; at < signature.size(); ++at) EXPECT_EQ(signature[at], elements[at]) << name;

    EXPECT_THAT(ErrorOf(Signature::Parse({MakeTag(name), Bytes(data).first(data.size() - 3)})), HasSubstr("a name"));
    EXPECT_THAT(ErrorOf(Signature::Parse({MakeTag(name), Bytes(data).first(40)})), HasSubstr("more elements"));
  }
}

}  // namespace
}  // namespace irpass::dxbc
