#include <irpass/formats/dxbc/patch.h>

#include <algorithm>

namespace irpass::dxbc {
namespace {

// Reflection and statistics, fxc's two forms of debug information, and DXC's debug code, name, sources and PDB data.
constexpr std::array kStripped = {kReflectionTag,  kStatisticsTag,  MakeTag("SDBG"), MakeTag("SPDB"),
                                  MakeTag("ILDB"), MakeTag("ILDN"), MakeTag("SRCI"), MakeTag("PDBI")};

// The SFI0 part, with the bit set.
Result<std::vector<std::byte>> WithMinPrecision(const Part* features) {
  std::vector<std::byte> data(sizeof(Features));
  if (features != nullptr) data.assign(features->data.begin(), features->data.end());
  if (data.empty()) return Error{"the SFI0 part is empty, so it has no bit for minimum precision"};
  data[0] |= static_cast<std::byte>(Features::kMinimumPrecision);
  return data;
}

}  // namespace

Features FeaturesOf(const Container& container) {
  const Part* part = container.Find(kFeaturesTag);
  std::array<std::byte, sizeof(Features)> bytes{};
  if (part != nullptr) std::copy_n(part->data.begin(), std::min(part->data.size(), bytes.size()), bytes.begin());
  return std::bit_cast<Features>(bytes);
}

Result<std::vector<std::byte>> Patch(Bytes container, const PatchOptions& options) {
  Result<Container> edited = Container::Parse(container);
  if (!edited) return edited.error();
  if (!options.fix_checksum) {
    if (const Status status = edited->VerifyChecksum(); !status) return status.error();
  }
  if (options.strip) {
    for (const Tag tag : kStripped) edited->Remove(tag);
  }
  for (const Tag tag : options.remove) edited->Remove(tag);
  for (const Part& part : options.set) edited->Set(part.tag, part.data);

  const bool is_linked = edited->Find(kPrivateTag) != nullptr;
  if (options.min_precision == DeclareMinPrecision::kNever ||
      (options.min_precision == DeclareMinPrecision::kIfLinked && !is_linked)) {
    return edited->Write();
  }
  const Result<std::vector<std::byte>> features = WithMinPrecision(edited->Find(kFeaturesTag));
  if (!features) return features.error();
  edited->Set(kFeaturesTag, *features);
  return edited->Write();
}

}  // namespace irpass::dxbc
