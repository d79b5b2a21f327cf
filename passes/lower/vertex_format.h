// The vertex formats that a shader can decode for its host.
#pragma once

#include <irpass/ir/builder.h>

#include <array>
#include <string_view>

namespace irpass {

struct VertexFormat {
  enum class Layout : uint8_t {
    kChannels,  // the host fetches each channel as an integer
    kRgb10A2,   // the host fetches one word, with red in its lowest bits
    kBgr10A2,
  };
  enum class Reading : uint8_t { kNormalized, kScaled, kInteger };

  // What the shader must declare to read it.
  ScalarKind shader_kind() const { return reading == Reading::kInteger ? integer_kind() : ScalarKind::kFloat; }
  ScalarKind integer_kind() const { return is_signed ? ScalarKind::kSignedInt : ScalarKind::kInt; }
  // The type of the input that the host fills, for a shader that reads the first `lanes` channels.
  Type FetchedType(uint32_t lanes) const {
    return layout == Layout::kChannels ? Type(integer_kind(), 32, lanes) : kI32;
  }
  // The first `lanes` channels, 32 bits each, from a value of the FetchedType.
  Value Decode(Builder& b, Value fetched, uint32_t lanes) const;

  std::string_view name;
  Layout layout;
  uint32_t channels;
  Reading reading;
  bool is_signed;
};

inline constexpr auto kVertexFormats = [] {
  using enum VertexFormat::Layout;
  using enum VertexFormat::Reading;
  return std::to_array<VertexFormat>({
      {"r10g10b10a2_unorm", kRgb10A2, 4, kNormalized, false}, {"r10g10b10a2_snorm", kRgb10A2, 4, kNormalized, true},
      {"r10g10b10a2_uscaled", kRgb10A2, 4, kScaled, false},   {"r10g10b10a2_sscaled", kRgb10A2, 4, kScaled, true},
      {"r10g10b10a2_uint", kRgb10A2, 4, kInteger, false},     {"r10g10b10a2_sint", kRgb10A2, 4, kInteger, true},
      {"b10g10r10a2_unorm", kBgr10A2, 4, kNormalized, false}, {"b10g10r10a2_snorm", kBgr10A2, 4, kNormalized, true},
      {"b10g10r10a2_uscaled", kBgr10A2, 4, kScaled, false},   {"b10g10r10a2_sscaled", kBgr10A2, 4, kScaled, true},
      {"b10g10r10a2_uint", kBgr10A2, 4, kInteger, false},     {"b10g10r10a2_sint", kBgr10A2, 4, kInteger, true},
      {"r8_uscaled", kChannels, 1, kScaled, false},           {"r8_sscaled", kChannels, 1, kScaled, true},
      {"r8g8_uscaled", kChannels, 2, kScaled, false},         {"r8g8_sscaled", kChannels, 2, kScaled, true},
      {"r8g8b8_uscaled", kChannels, 3, kScaled, false},       {"r8g8b8_sscaled", kChannels, 3, kScaled, true},
      {"r8g8b8_uint", kChannels, 3, kInteger, false},         {"r8g8b8_sint", kChannels, 3, kInteger, true},
      {"r8g8b8a8_uscaled", kChannels, 4, kScaled, false},     {"r8g8b8a8_sscaled", kChannels, 4, kScaled, true},
      {"r16_uscaled", kChannels, 1, kScaled, false},          {"r16_sscaled", kChannels, 1, kScaled, true},
      {"r16g16_uscaled", kChannels, 2, kScaled, false},       {"r16g16_sscaled", kChannels, 2, kScaled, true},
      {"r16g16b16_uscaled", kChannels, 3, kScaled, false},    {"r16g16b16_sscaled", kChannels, 3, kScaled, true},
      {"r16g16b16_uint", kChannels, 3, kInteger, false},      {"r16g16b16_sint", kChannels, 3, kInteger, true},
      {"r16g16b16a16_uscaled", kChannels, 4, kScaled, false}, {"r16g16b16a16_sscaled", kChannels, 4, kScaled, true},
  });
}();

}  // namespace irpass
