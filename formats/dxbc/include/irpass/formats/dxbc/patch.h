// Editing a DXBC or DXIL container without translating it. Parts that are not edited stay byte for byte.
//
//   const Result<std::vector<std::byte>> patched = Patch(bytes, {.min_precision = DeclareMinPrecision::kAlways});
#pragma once

#include <irpass/formats/dxbc/container.h>
#include <irpass/formats/dxbc/tokens.h>

namespace irpass::dxbc {

enum class DeclareMinPrecision : uint8_t {
  kNever,
  kAlways,
  kIfLinked,  // only if the result has a PRIV part, which holds a Direct2D effect's export function
};

// The edits apply in the order of the fields.
struct PatchOptions {
  bool strip = false;         // removes reflection, statistics and debug information
  std::vector<Tag> remove{};  // a tag that is absent is no error
  std::vector<Part> set{};    // each replaces the part with its tag, or is appended
  DeclareMinPrecision min_precision = DeclareMinPrecision::kNever;
  bool fix_checksum = false;  // without it, a wrong checksum is refused
};

// The result has a fresh checksum. If no edit applies and the checksum was right, it equals the input.
Result<std::vector<std::byte>> Patch(Bytes container, const PatchOptions& options);

// What the SFI0 part says, if there is one.
Features FeaturesOf(const Container& container);

}  // namespace irpass::dxbc
