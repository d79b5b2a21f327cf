#include <irpass/formats/dxbc/signature.h>

#include <algorithm>

namespace irpass::dxbc {
namespace {

// An element has six words. The longer layouts put a stream before them, and then a precision after.
constexpr uint32_t kPlain = 6;
constexpr uint32_t kWithStream = 7;
constexpr uint32_t kWithPrecision = 8;
constexpr uint32_t kHeaderBytes = 8;
constexpr size_t kMaxNameBytes = 1024;

struct Layout {
  Tag tag;
  SignatureKind kind;
  uint32_t words;
};

constexpr std::array<Layout, 7> kLayouts = {{
    {MakeTag("ISGN"), SignatureKind::kInput, kPlain},
    {MakeTag("OSGN"), SignatureKind::kOutput, kPlain},
    {MakeTag("PCSG"), SignatureKind::kPatchConstant, kPlain},
    {MakeTag("OSG5"), SignatureKind::kOutput, kWithStream},
    {MakeTag("ISG1"), SignatureKind::kInput, kWithPrecision},
    {MakeTag("OSG1"), SignatureKind::kOutput, kWithPrecision},
    {MakeTag("PSG1"), SignatureKind::kPatchConstant, kWithPrecision},
}};

const Layout* LayoutOf(Tag tag) {
  const auto found = std::ranges::find(kLayouts, tag, &Layout::tag);
  return found != kLayouts.end() ? &*found : nullptr;
}

}  // namespace

std::optional<SignatureKind> SignatureKindOf(Tag tag) {
  const Layout* layout = LayoutOf(tag);
  return layout != nullptr ? std::optional(layout->kind) : std::nullopt;
}

Result<Signature> Signature::Parse(const Part& part, size_t origin) {
  const auto error = [&](const char* problem) {
    return Error{"byte " + std::to_string(origin) + ": the " + NameOf(part.tag) + " signature " + problem};
  };
  const size_t bytes = part.data.size();
  if (bytes < kHeaderBytes) return error("has no header");
  Signature signature;
  signature.data_ = part.data;
  signature.size_ = Words(part.data)[0];
  signature.first_ = Words(part.data)[1];
  signature.element_words_ = LayoutOf(part.tag)->words;
  if (signature.size_ != 0 && signature.first_ + (uint64_t{signature.size_} * signature.element_words_ * 4) > bytes) {
    return error("has more elements than fit in it");
  }
  for (uint32_t index = 0; index < signature.size_; ++index) {
    const size_t name = signature.ElementWords(index)[signature.element_words_ == kPlain ? 0 : 1];
    if (name >= bytes || std::memchr(&part.data[name], 0, std::min(bytes - name, kMaxNameBytes)) == nullptr) {
      return error("has a name that does not end within it, or within 1024 bytes");
    }
  }
  return signature;
}

Result<Signature> Signature::Find(const Container& container, SignatureKind kind) {
  for (const Part& part : container.parts()) {
    if (SignatureKindOf(part.tag) == kind) return Parse(part, container.OffsetOf(part));
  }
  return Signature();
}

Words Signature::ElementWords(uint32_t index) const {
  return Words(data_.subspan(first_ + (size_t{index} * element_words_ * 4), size_t{element_words_} * 4));
}

SignatureElement Signature::operator[](uint32_t index) const {
  const Words all = ElementWords(index);
  const Words words = all.Slice(element_words_ == kPlain ? 0 : 1, all.size());
  return {.name = reinterpret_cast<const char*>(&data_[words[0]]),
          .semantic_index = words[1],
          .system_value = SystemValue{words[2]},
          .type = ComponentType{words[3]},
          .register_index = words[4],
          .mask = static_cast<uint8_t>(words[5]),
          .usage = static_cast<uint8_t>(words[5] >> 8),
          .stream = element_words_ == kPlain ? 0 : all[0],
          .precision = static_cast<MinPrecision>(element_words_ == kWithPrecision ? words[6] : 0)};
}

Tag SignatureTag(SignatureKind kind, Version version, std::span<const SignatureElement> elements) {
  uint32_t words = kPlain;
  if (kind == SignatureKind::kOutput && version.type == ProgramType::kGeometry && version.major >= 5)
    words = kWithStream;
  for (const SignatureElement& element : elements) {
    if (element.precision != MinPrecision::kDefault) words = kWithPrecision;
  }
  return std::ranges::find_if(kLayouts, [&](const Layout& it) { return it.kind == kind && it.words == words; })->tag;
}

std::vector<std::byte> WriteSignature(Tag tag, std::span<const SignatureElement> elements) {
  const uint32_t words = LayoutOf(tag)->words;
  const size_t first_name = kHeaderBytes + (elements.size() * words * 4);
  std::vector<std::byte> data;
  AppendWord(data, static_cast<uint32_t>(elements.size()));
  AppendWord(data, kHeaderBytes);
  std::string names(1, '\0');  // so that a zero precedes every name
  for (const SignatureElement& element : elements) {
    const std::string name = '\0' + std::string(element.name) + '\0';
    size_t offset = names.find(name);
    if (offset == std::string::npos) {
      offset = names.size() - 1;
      names.append(name, 1);
    }
    if (words != kPlain) AppendWord(data, element.stream);
    for (const uint32_t word :
         {static_cast<uint32_t>(first_name + offset), element.semantic_index, Raw(element.system_value),
          Raw(element.type), element.register_index, element.mask | (uint32_t{element.usage} << 8)}) {
      AppendWord(data, word);
    }
    if (words == kWithPrecision) AppendWord(data, Raw(element.precision));
  }
  for (const char letter : std::string_view(names).substr(1)) data.push_back(static_cast<std::byte>(letter));
  data.resize((data.size() + 3) & ~size_t{3}, std::byte{0xAB});
  return data;
}

}  // namespace irpass::dxbc
