// MD5 (RFC 1321), except that the length stands first in the last block, and again, mangled, at its end.
#include <irpass/formats/dxbc/container.h>

#include <algorithm>
#include <utility>

namespace irpass::dxbc {
namespace {

constexpr size_t kBlockBytes = 64;
constexpr size_t kFirstHashedByte = 20;

// floor(2^32 * |sin(step + 1)|)
constexpr std::array<uint32_t, 64> kSines = {
    0xD76AA478, 0xE8C7B756, 0x242070DB, 0xC1BDCEEE, 0xF57C0FAF, 0x4787C62A, 0xA8304613, 0xFD469501,
    0x698098D8, 0x8B44F7AF, 0xFFFF5BB1, 0x895CD7BE, 0x6B901122, 0xFD987193, 0xA679438E, 0x49B40821,
    0xF61E2562, 0xC040B340, 0x265E5A51, 0xE9B6C7AA, 0xD62F105D, 0x02441453, 0xD8A1E681, 0xE7D3FBC8,
    0x21E1CDE6, 0xC33707D6, 0xF4D50D87, 0x455A14ED, 0xA9E3E905, 0xFCEFA3F8, 0x676F02D9, 0x8D2A4C8A,
    0xFFFA3942, 0x8771F681, 0x6D9D6122, 0xFDE5380C, 0xA4BEEA44, 0x4BDECFA9, 0xF6BB4B60, 0xBEBFBC70,
    0x289B7EC6, 0xEAA127FA, 0xD4EF3085, 0x04881D05, 0xD9D4D039, 0xE6DB99E5, 0x1FA27CF8, 0xC4AC5665,
    0xF4292244, 0x432AFF97, 0xAB9423A7, 0xFC93A039, 0x655B59C3, 0x8F0CCC92, 0xFFEFF47D, 0x85845DD1,
    0x6FA87E4F, 0xFE2CE6E0, 0xA3014314, 0x4E0811A1, 0xF7537E82, 0xBD3AF235, 0x2AD7D2BB, 0xEB86D391};
constexpr std::array<int, 16> kRotations = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};

// Each step waits for `b` from the one before, so whatever does not depend on `b` is added first.
template <size_t kStep>
void Step(Checksum& state, Words block) {
  uint32_t& a = state[(64 - kStep) % 4];
  const uint32_t b = state[(65 - kStep) % 4];
  const uint32_t c = state[(66 - kStep) % 4];
  const uint32_t d = state[(67 - kStep) % 4];
  constexpr size_t kRound = kStep / 16;
  constexpr size_t kWord = std::array{kStep, (5 * kStep) + 1, (3 * kStep) + 5, 7 * kStep}[kRound] % 16;
  a += block[kWord] + kSines[kStep];
  if constexpr (kRound == 0) a += d ^ (b & (c ^ d));
  if constexpr (kRound == 1) a = (a + (c & ~d)) + (b & d);
  if constexpr (kRound == 2) a += b ^ (c ^ d);
  if constexpr (kRound == 3) a += c ^ (b | ~d);
  a = b + std::rotl(a, kRotations[(4 * kRound) + (kStep % 4)]);
}

template <size_t... kSteps>
[[gnu::flatten]] void HashBlock(Checksum& state, Words block, std::index_sequence<kSteps...> /*steps*/) {
  Checksum mixed = state;
  (Step<kSteps>(mixed, block), ...);
  for (size_t at = 0; at < state.size(); ++at) state[at] += mixed[at];
}

// Returns what is left after the whole blocks.
Bytes HashBlocks(Checksum& state, Bytes bytes) {
  for (; bytes.size() >= kBlockBytes; bytes = bytes.subspan(kBlockBytes)) {
    HashBlock(state, Words(bytes), std::make_index_sequence<kSines.size()>());
  }
  return bytes;
}

}  // namespace

Checksum ComputeChecksum(Bytes container) {
  const Bytes hashed = container.subspan(kFirstHashedByte);
  Checksum state = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
  const Bytes rest = HashBlocks(state, hashed);

  std::array<uint32_t, 32> ending{};
  const bool fits = rest.size() < kBlockBytes - 8;
  const std::span<std::byte> tail = std::as_writable_bytes(std::span(ending).subspan(fits ? 1 : 0));
  std::ranges::copy(rest, tail.begin());
  tail[rest.size()] = std::byte{0x80};
  const size_t last_block = fits ? 0 : 16;
  ending[last_block] = static_cast<uint32_t>(hashed.size() * 8);
  ending[last_block + 15] = static_cast<uint32_t>(hashed.size() * 2) | 1;
  HashBlocks(state, std::as_bytes(std::span(ending).first(last_block + 16)));
  return state;
}

}  // namespace irpass::dxbc
