#include "differential/results.h"

#include <irpass/ir/vocabulary.h>

#include <absl/strings/str_cat.h>

#include <cstring>

namespace irpass::test {
namespace {

template <class T>
Words Copied(std::span<const T> bytes) {
  Words words(bytes.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  return words;
}

void AddInvocation(size_t index, const InvocationOutputs& outputs, Results& results) {
  const auto mask = outputs.values.find(Port::Of(BuiltIn::kSampleMask));
  const Scalar covered = mask != outputs.values.end() ? mask->second.at(0) : Scalar{kI32, 1, 0};
  const bool is_gone = outputs.discarded || (covered.bits & 1) == 0;
  results[DiscardName(index)].Set(0, is_gone ? 1 : 0, covered.undefined & 1);
  if (is_gone || (covered.undefined & 1) != 0) return;
  for (const auto& [port, scalars] : outputs.values) {
    for (size_t at = 0; port.blend_source == 0 && at < scalars.size(); ++at) {
      auto bits = static_cast<uint32_t>(scalars[at].bits);
      auto undefined = static_cast<uint32_t>(scalars[at].undefined);
      if (port == Port::Of(BuiltIn::kFragDepth)) {
        bits = std::bit_cast<uint32_t>(std::clamp(std::bit_cast<float>(bits), 0.0F, 1.0F) + 0.0F);
        undefined = undefined != 0 ? ~0U : 0;
      }
      results[ResultName(index, port)].Set(at, bits, undefined);
    }
  }
}

}  // namespace

void MaskedWords::Set(size_t index, uint32_t word, uint32_t undefined_bits) {
  bits.resize(std::max(bits.size(), index + 1));
  undefined.resize(bits.size(), ~0U);
  bits[index] = word;
  undefined[index] = undefined_bits;
}

std::string ResultName(size_t invocation, Port port) {
  if (!port.is_builtin) return absl::StrCat("invocation ", invocation, ", location ", port.number);
  return absl::StrCat("invocation ", invocation, ", ", std::string(NameOf(static_cast<BuiltIn>(port.number))));
}

std::string DiscardName(size_t invocation) { return absl::StrCat("discard of invocation ", invocation); }

std::string ResultName(std::string_view kind, ResourceSlot slot) {
  return absl::StrCat(std::string(kind), " ", slot.set, ":", slot.binding, ":", slot.element);
}

MaskedWords Defined(std::span<const std::byte> bytes) {
  return {Copied(bytes), Words(bytes.size() / sizeof(uint32_t))};
}

Results Untouched(const Inputs& inputs) {
  Results results;
  for (const auto& [slot, bytes] : inputs.buffers)
    results[ResultName("buffer", slot)] = Defined(std::as_bytes(std::span(bytes)));
  for (const auto& [slot, image] : inputs.images) results[ResultName("image", slot)] = Defined(AsBytes(image.texels));
  return results;
}

Results ResultsOf(const Outputs& outputs) {
  Results results;
  for (size_t index = 0; index < outputs.invocations.size(); ++index)
    AddInvocation(index, outputs.invocations[index], results);
  const auto add = [&](const char* kind, const std::map<ResourceSlot, Contents>& all) {
    for (const auto& [slot, contents] : all)
      results[ResultName(kind, slot)] = {Copied(std::span(contents.bytes)), Copied(std::span(contents.undefined))};
  };
  add("buffer", outputs.buffers);
  add("image", outputs.images);
  return results;
}

}  // namespace irpass::test
