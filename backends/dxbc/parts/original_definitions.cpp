// The code of DXBC input says nothing of names or of the layout of constants, so its own reflection is carried over.
#include <irpass/formats/dxbc/words.h>

#include "reflection.h"

namespace irpass::dxbc::backend {
namespace {

// The words of the header, and of a binding.
constexpr size_t kBindingCount = 2;
constexpr size_t kBindingOffset = 3;
constexpr size_t kInputType = 1;
constexpr size_t kRegister = 5;
constexpr size_t kCount = 6;
constexpr size_t kSpace = 8;
constexpr size_t kId = 9;

// From a D3D_SHADER_INPUT_TYPE.
RegisterClass ClassOf(uint32_t input_type) {
  if (input_type == 0) return RegisterClass::kConstantBuffer;
  if (input_type == 3) return RegisterClass::kSampler;
  const bool is_read_only = input_type < 3 || input_type == 5 || input_type == 7;
  return is_read_only ? RegisterClass::kResource : RegisterClass::kUav;
}

class Rebinder {
 public:
  Rebinder(const DxbcOrigin& origin, Bytes original)
      : origin_(origin), original_(original), result_(original.begin(), original.end()) {}

  // Empty if it cannot describe them.
  std::vector<std::byte> Run(std::span<const Resource> resources) {
    const Words header(original_);
    if (header.size() <= kBindingOffset || header[kBindingCount] > limits::kDxbcResources ||
        header[kBindingOffset] + (uint64_t{header[kBindingCount]} * RecordBytes()) > original_.size())
      return {};
    for (const Resource& resource : resources) {
      const auto bound =
          std::ranges::find(origin_.bindings, resource.assignment.descriptor, &RegisterBinding::descriptor);
      const bool is_described = bound != origin_.bindings.end() && Rebind(bound->source, resource);
      if (resource.is_used && !is_described) return {};
    }
    return std::move(result_);
  }

 private:
  bool HasSpaces() const { return origin_.major == 5 && origin_.minor == 1; }
  size_t RecordBytes() const { return HasSpaces() ? 40 : 32; }

  bool Rebind(const Register& source, const Resource& resource) {
    const Register& target = resource.assignment.target;
    const Words header(original_);
    for (uint32_t index = 0; index < header[kBindingCount]; ++index) {
      const size_t at = header[kBindingOffset] + (index * RecordBytes());
      const Words record(original_.subspan(at, RecordBytes()));
      const Register first{ClassOf(record[kInputType]), record[kRegister], HasSpaces() ? record[kSpace] : 0};
      // Before model 5.1, each register of an array is a resource of its own, which cannot move alone.
      if (first != source || (!HasSpaces() && record[kCount] != 1)) continue;
      const auto set = [&](size_t word, uint32_t value) { std::memcpy(&result_[at + (4 * word)], &value, 4); };
      set(kRegister, target.index);
      if (HasSpaces()) set(kSpace, target.space);
      if (HasSpaces()) set(kId, resource.id);
      return true;
    }
    return target == source;
  }

  const DxbcOrigin& origin_;
  Bytes original_;
  std::vector<std::byte> result_;
};

}  // namespace

std::vector<std::byte> KeepResourceDefinitions(const Target& target, Resources& resources) {
  if (!target.FromDxbc()) return {};
  const DxbcOrigin& origin = *target.shader.info().dxbc;
  const auto part = std::ranges::find(origin.parts, "RDEF", &DxbcOrigin::Part::tag);
  if (part == origin.parts.end()) return {};
  std::vector<std::byte> kept;
  if (origin.major == target.version.major && origin.minor == target.version.minor)
    kept = Rebinder(origin, std::as_bytes(std::span(part->data))).Run(resources.all());
  if (kept.empty()) target.Notice("the original reflection does not fit the new shader, so its names are left out");
  return kept;
}

}  // namespace irpass::dxbc::backend
