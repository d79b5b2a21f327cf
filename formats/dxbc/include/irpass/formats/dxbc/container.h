// The container that holds both DXBC and DXIL: a checksum and a list of tagged parts.
//
//   Result<Container> container = Container::Parse(bytes);
//   container->Remove(kStatisticsTag);
//   const Result<std::vector<std::byte>> smaller = container->Write();
#pragma once

#include <irpass/formats/dxbc/words.h>
#include <irpass/ir/result.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace irpass::dxbc {

// Four characters, the first in the lowest byte.
enum class Tag : uint32_t {};

// `name` has four characters.
constexpr Tag MakeTag(std::string_view name) {
  uint32_t word = 0;
  for (uint32_t at = 0; at < 4; ++at) word |= uint32_t{static_cast<uint8_t>(name[at])} << (8 * at);
  return Tag{word};
}

// With `?` for each byte that is not printable.
std::string NameOf(Tag tag);

inline constexpr Tag kModel4CodeTag = MakeTag("SHDR");
inline constexpr Tag kModel5CodeTag = MakeTag("SHEX");
inline constexpr Tag kDxilTag = MakeTag("DXIL");
inline constexpr Tag kFeaturesTag = MakeTag("SFI0");
inline constexpr Tag kReflectionTag = MakeTag("RDEF");
inline constexpr Tag kStatisticsTag = MakeTag("STAT");
inline constexpr Tag kPrivateTag = MakeTag("PRIV");

using Checksum = std::array<uint32_t, 4>;

// MD5 with Microsoft's ending, of all that follows the checksum field. `container` has at least 20 bytes.
Checksum ComputeChecksum(Bytes container);

// Whether it starts with the container's magic number.
bool IsContainer(Bytes bytes);

struct Part {
  Tag tag{};
  Bytes data{};
  Bytes padding{};  // up to the next part; only tools other than Microsoft's leave any
};

// A view: the parsed bytes, and those given to Set, must outlive it.
class Container {
 public:
  // Checks the layout, but neither the checksum nor what the parts hold. An error names the byte offset.
  static Result<Container> Parse(Bytes bytes);

  // Of the parsed bytes, whatever has been edited since.
  bool HasValidChecksum() const;
  // The same, as a refusal that says what to do.
  Status VerifyChecksum() const;

  std::span<const Part> parts() const { return parts_; }
  // The first part with that tag, or null.
  const Part* Find(Tag tag) const;
  // The SHEX or SHDR part, or null.
  const Part* FindCode() const;
  // Where the data of an unedited part starts in the parsed bytes.
  size_t OffsetOf(const Part& part) const { return static_cast<size_t>(part.data.data() - source_.data()); }

  // Replaces the first part with that tag, or else appends one.
  void Set(Tag tag, Bytes data);
  // Removes every part with that tag, and returns whether there was one.
  bool Remove(Tag tag);

  // With a fresh checksum. Unedited, a container whose checksum was right gives the bytes that it was parsed from.
  // It fails only past 4 GiB.
  Result<std::vector<std::byte>> Write() const;

 private:
  Bytes source_;    // as far as its size field says
  Bytes padding_;   // between the offsets and the first part
  Bytes trailing_;  // what followed the container in its file
  uint32_t version_ = 1;
  std::vector<Part> parts_;
};

}  // namespace irpass::dxbc
