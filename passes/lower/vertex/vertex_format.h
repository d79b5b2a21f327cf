// The vertex formats that a shader can decode for its host.
#pragma once

#include <irpass/ir/builder.h>

#include <array>
#include <string_view>

namespace irpass {

struct VertexFormat {
  enum class Reading : uint8_t { kUnorm, kSnorm, kSnormNoZero, kUscaled, kSscaled, kUint, kSint, kUfloat, kSfloat };
  enum class Swap : uint8_t { kNone, kBytesIn16, kBytesIn32, kHalvesIn32 };
  struct Field {
    uint32_t offset = 0;
    uint32_t width = 0;
  };

  // From such a name as `b8g8r8a8_unorm` or `r16g16_snorm_swap16`. The error says what was needed.
  static Result<VertexFormat> Parse(std::string_view name);

  bool is_signed() const;
  // What the shader must declare to read it.
  ScalarKind shader_kind() const;
  uint32_t word_count() const { return (bits + 31) / 32; }

  // The type of the input that the host fills, for a shader that reads the first `lanes` channels.
  Type FetchedType(uint32_t lanes) const;
  // The first `lanes` channels, 32 bits each: from a value of the FetchedType, or from the words in memory.
  Value Decode(Builder& b, Value fetched, uint32_t lanes) const;
  Value DecodeWords(Builder& b, Value words, uint32_t lanes) const;

  std::array<Field, kMaxLanes> fields{};  // red first; channels that it lacks repeat red's
  uint32_t channels = 0;
  uint32_t bits = 0;
  bool is_packed = false;  // or else each channel is 8, 16 or 32 bits, and all are alike
  Reading reading{};
  Swap swap{};
};

}  // namespace irpass
