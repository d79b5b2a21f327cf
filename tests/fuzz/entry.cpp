// libFuzzer's entry points. The environment variable IRPASS_FUZZ_TARGET names the target.
#include "targets.h"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>
#include <vector>

namespace {

std::string_view TargetName() {
  static const char* const name = std::getenv("IRPASS_FUZZ_TARGET");
  return name != nullptr ? name : "";
}

// Nearly any change of bytes spoils a format of words, so that it gets no further than the reader.
void MutateWord(std::span<uint8_t> bytes, std::minstd_rand& random) {
  std::vector<uint32_t> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), words.size() * 4);
  const size_t at = random() % words.size();
  switch (random() % 3) {
    case 0:
      words[at] += static_cast<uint32_t>(random() % 17) - 8;
      break;
    case 1:
      words[at] ^= 1U << (random() % 32);
      break;
    default:
      words[at] = words[(at + (random() % 64) - 32) % words.size()];
  }
  std::memcpy(bytes.data(), words.data(), words.size() * 4);
}

// Replaces a word by another that starts alike, or deletes or repeats a line.
std::string MutateText(std::string text, std::minstd_rand& random) {
  const bool takes_line = random() % 3 == 0;
  const auto pick = [&] {
    const char* const separators = takes_line ? "\n" : " \n,()<>[]:=";
    const size_t first = text.find_last_of(separators, random() % text.size()) + 1;
    return std::pair(first, text.substr(first, text.find_first_of(separators, first) - first));
  };
  const auto [at, old] = pick();
  std::string other = pick().second;
  if (takes_line) return random() % 2 == 0 ? text.erase(at, old.size()) : text.insert(at, other + "\n");
  for (int tries = 0; tries < 16 && (other[0] >> 4 != old[0] >> 4 || other == old); ++tries) other = pick().second;
  return text.replace(at, old.size(), other);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  if (size < 4 || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  if (TargetName() == "spirv" || TargetName() == "dxbc") {
    MutateWord({data, size}, random);
    return size;
  }
  return MutateText({data, data + size}, random).copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  irpass::fuzz::FindTarget(TargetName())(std::as_bytes(std::span(data, size)));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
