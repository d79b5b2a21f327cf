// libFuzzer's entry points. The environment variable IRPASS_FUZZ_TARGET names the target.
#include "targets.h"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

namespace {

std::string_view TargetName() {
  static const char* const kName = std::getenv("IRPASS_FUZZ_TARGET");
  return kName != nullptr ? kName : "";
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

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  const bool has_words = (TargetName() == "spirv" || TargetName() == "dxbc") && size >= 4;
  if (!has_words || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  MutateWord({data, size}, random);
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  irpass::fuzz::FindTarget(TargetName())(std::as_bytes(std::span(data, size)));
  return 0;
}
// NOLINTEND(readability-identifier-naming)
