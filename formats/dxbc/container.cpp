#include <irpass/formats/dxbc/container.h>

#include <algorithm>

namespace irpass::dxbc {
namespace {

constexpr Tag kMagic = MakeTag("DXBC");
constexpr size_t kHeaderBytes = 32;
constexpr size_t kPartHeaderBytes = 8;

// The header's words.
constexpr size_t kChecksumWord = 1;
constexpr size_t kVersionWord = 5;
constexpr size_t kSizeWord = 6;
constexpr size_t kCountWord = 7;
constexpr size_t kOffsetsWord = 8;

Error ErrorAt(size_t offset, const std::string& message) { return {"byte " + std::to_string(offset) + ": " + message}; }

void Append(std::vector<std::byte>& bytes, Bytes more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

}  // namespace

std::string NameOf(Tag tag) {
  std::string name;
  for (uint32_t at = 0; at < 4; ++at) {
    const uint32_t letter = Field(static_cast<uint32_t>(tag), 8 * at, 8);
    name += letter >= ' ' && letter <= '~' ? static_cast<char>(letter) : '?';
  }
  return name;
}

bool IsContainer(Bytes bytes) { return bytes.size() >= 4 && Tag{Words(bytes)[0]} == kMagic; }

Result<Container> Container::Parse(Bytes bytes) {
  if (!IsContainer(bytes)) return ErrorAt(0, "the input does not start with \"DXBC\"");
  if (bytes.size() < kHeaderBytes) return ErrorAt(bytes.size(), "the input ends inside the container's header");
  const Words header(bytes);
  const size_t size = header[kSizeWord];
  if (size > bytes.size() || size < kHeaderBytes) {
    return ErrorAt(4 * kSizeWord, "the container claims " + std::to_string(size) + " bytes, but the input has " +
                                      std::to_string(bytes.size()));
  }
  const size_t count = header[kCountWord];
  if (count > (size - kHeaderBytes) / (4 + kPartHeaderBytes)) {
    return ErrorAt(4 * kCountWord, std::to_string(count) + " parts do not fit in the container");
  }

  Container container;
  container.source_ = bytes.first(size);
  container.trailing_ = bytes.subspan(size);
  container.version_ = header[kVersionWord];
  container.parts_.reserve(count);
  size_t end = kHeaderBytes + (4 * count);
  Bytes* padding = &container.padding_;
  for (size_t word = kOffsetsWord; word < kOffsetsWord + count; ++word) {
    const size_t offset = header[word];
    if (offset < end) return ErrorAt(4 * word, "a part starts before the end of what precedes it");
    if (offset > size - kPartHeaderBytes) return ErrorAt(4 * word, "a part starts past the end of the container");
    const Words part(bytes.subspan(offset));
    const size_t first = offset + kPartHeaderBytes;
    if (part[1] > size - first) {
      return ErrorAt(offset, "the " + NameOf(Tag{part[0]}) + " part runs past the end of the container");
    }
    *padding = bytes.subspan(end, offset - end);
    padding = &container.parts_.emplace_back(Part{Tag{part[0]}, bytes.subspan(first, part[1])}).padding;
    end = first + part[1];
  }
  *padding = container.source_.subspan(end);
  return container;
}

bool Container::HasValidChecksum() const {
  if (source_.empty()) return false;
  const Checksum computed = ComputeChecksum(source_);
  return std::memcmp(computed.data(), &source_[4 * kChecksumWord], sizeof(computed)) == 0;
}

Status Container::VerifyChecksum() const {
  if (HasValidChecksum()) return {};
  return ErrorAt(4 * kChecksumWord,
                 "the checksum is wrong; if the container was edited on purpose, run `irpass patch --fix-checksum`");
}

const Part* Container::Find(Tag tag) const {
  const auto found = std::ranges::find(parts_, tag, &Part::tag);
  return found != parts_.end() ? &*found : nullptr;
}

const Part* Container::FindCode() const {
  const Part* code = Find(kModel5CodeTag);
  return code != nullptr ? code : Find(kModel4CodeTag);
}

void Container::Set(Tag tag, Bytes data) {
  const auto found = std::ranges::find(parts_, tag, &Part::tag);
  if (found == parts_.end()) {
    parts_.push_back({tag, data});
    return;
  }
  if (data.size() != found->data.size()) found->padding = {};
  found->data = data;
}

bool Container::Remove(Tag tag) {
  return std::erase_if(parts_, [tag](const Part& part) { return part.tag == tag; }) != 0;
}

Result<std::vector<std::byte>> Container::Write() const {
  const auto size_of = [](const Part& part) { return kPartHeaderBytes + part.data.size() + part.padding.size(); };
  uint64_t offset = kHeaderBytes + (4 * parts_.size()) + padding_.size();
  uint64_t size = offset;
  for (const Part& part : parts_) size += size_of(part);
  if (size > UINT32_MAX) return Error{"the container would be larger than its limit of 4 GiB"};

  std::vector<std::byte> bytes;
  bytes.reserve(size + trailing_.size());
  AppendWord(bytes, static_cast<uint32_t>(kMagic));
  bytes.resize(4 * kVersionWord);
  AppendWord(bytes, version_);
  AppendWord(bytes, static_cast<uint32_t>(size));
  AppendWord(bytes, static_cast<uint32_t>(parts_.size()));
  for (const Part& part : parts_) {
    AppendWord(bytes, static_cast<uint32_t>(offset));
    offset += size_of(part);
  }
  Append(bytes, padding_);
  for (const Part& part : parts_) {
    AppendWord(bytes, static_cast<uint32_t>(part.tag));
    AppendWord(bytes, static_cast<uint32_t>(part.data.size()));
    Append(bytes, part.data);
    Append(bytes, part.padding);
  }
  const Checksum checksum = ComputeChecksum(bytes);
  std::memcpy(&bytes[4 * kChecksumWord], checksum.data(), sizeof(checksum));
  Append(bytes, trailing_);
  return bytes;
}

}  // namespace irpass::dxbc
