// name = (("r" | "g" | "b" | "a") width)+ "_" reading ["_" swap]
#include "lower/vertex/vertex_format.h"

#include <algorithm>
#include <charconv>

#include "manager/suggest.h"

namespace irpass {
namespace {

using enum VertexFormat::Reading;

constexpr auto kReadings = std::to_array<std::string_view>(
    {"_unorm", "_snorm", "_snorm_nozero", "_uscaled", "_sscaled", "_uint", "_sint", "_ufloat", "_sfloat"});
constexpr auto kSwaps = std::to_array<std::string_view>({"", "_swap16", "_swap32", "_swap_halves"});

size_t IndexIn(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) - names.begin();
}

bool ParseChannels(std::string_view text, VertexFormat& format) {
  for (const char *at = text.data(), *end = at + text.size(); at != end; ++format.channels) {
    const size_t channel = std::string_view("rgba").find(*at);
    uint32_t width = 0;
    at = std::from_chars(at + 1, end, width).ptr;
    if (channel >= kMaxLanes || format.fields[channel].width != 0 || width == 0 || width > 32) return false;
    format.fields[channel] = {format.bits, width};
    format.bits += width;
  }
  const std::span fields = std::span(format.fields).first(format.channels);
  if (fields.empty() || std::ranges::count(fields, 0U, &VertexFormat::Field::width) != 0) return false;
  const auto is_whole = [](uint32_t bits) { return bits == 8 || bits == 16 || bits == 32; };
  std::ranges::fill(std::span(format.fields).subspan(format.channels), fields[0]);
  format.is_packed = !is_whole(fields[0].width) ||
                     std::ranges::count(format.fields, fields[0].width, &VertexFormat::Field::width) != 4;
  return !format.is_packed || is_whole(format.bits);
}

bool CanRead(VertexFormat::Reading reading, uint32_t width) {
  if (reading == kUfloat) return width == 10 || width == 11;
  if (reading == kSfloat) return width == 16 || width == 32;
  return reading > kSnormNoZero || (width <= 16 && (reading != kSnorm || width >= 2));
}

}  // namespace

Result<VertexFormat> VertexFormat::Parse(std::string_view name) {
  VertexFormat format;
  const size_t reading_at = std::min(name.find('_'), name.size());
  const size_t swap_at = std::min(name.find("_swap", reading_at), name.size());
  if (!ParseChannels(name.substr(0, reading_at), format)) {
    return Error{"channels such as r16g16, b8g8r8a8 or r11g11b10, which are alike or fill 8, 16 or 32 bits"};
  }
  const size_t reading = IndexIn(kReadings, name.substr(reading_at, swap_at - reading_at));
  if (reading == kReadings.size()) {
    std::array<std::string, kReadings.size()> names;
    for (size_t at = 0; at < names.size(); ++at)
      names[at].append(name, 0, reading_at).append(kReadings[at]).append(name, swap_at);
    return Error{"a known format" + Suggest(name, std::vector<std::string_view>(names.begin(), names.end()))};
  }
  const size_t swap = IndexIn(kSwaps, name.substr(swap_at));
  if (swap == kSwaps.size()) return Error{"_swap16, _swap32 or _swap_halves at its end"};
  format.reading = static_cast<Reading>(reading);
  format.swap = static_cast<Swap>(swap);
  if (std::ranges::all_of(format.fields, [&](Field field) { return CanRead(format.reading, field.width); }))
    return format;
  return Error{"channels of 2 to 16 bits to normalize, of 10 or 11 for ufloat, or of 16 or 32 for sfloat"};
}

}  // namespace irpass
