// Rules that signatures obey whatever the code does.
#include "rules.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace irpass::dxbc::validate {
namespace {

void CheckLayout(Check& check, const Elements& elements, bool is_pixel_output) {
  std::array<uint8_t, 128> taken{};
  std::array<uint8_t, 128> system_lanes{};
  std::array<uint8_t, 128> data_lanes{};
  std::array<uint32_t, 4> distances{};
  std::array<uint32_t, 4> distance_registers{};
  const SignatureElement* previous = nullptr;
  for (const SignatureElement& element : elements) {
    if (element.register_index == SignatureElement::kNoRegister) continue;
    if (!check.That(element.register_index < (is_pixel_output ? 8 : 32) && element.stream < 4,
                    "a signature has 32 registers, or 8 targets, in up to 4 streams"))
      return;
    check.That(previous == nullptr || std::pair(previous->stream, previous->register_index) <=
                                          std::pair(element.stream, element.register_index),
               "a signature's streams and registers must never decrease");
    previous = &element;
    const uint32_t mask = element.mask & 0xFU;
    check.That(mask != 0 && std::has_single_bit((mask >> std::countr_zero(mask)) + 1),
               "a signature element's mask must be contiguous");
    const uint32_t at = (32 * element.stream) + element.register_index;
    check.That((taken[at] & mask) == 0, "signature elements must not overlap");
    taken[at] |= mask;
    const bool is_distance =
        element.system_value == SystemValue::kClipDistance || element.system_value == SystemValue::kCullDistance;
    if (element.system_value >= SystemValue::kVertexId && element.system_value <= SystemValue::kSampleIndex) {
      check.That(std::has_single_bit(mask), "a generated value is one lane wide");
    }
    if (element.system_value == SystemValue::kNone) data_lanes[at] |= mask;
    // fxc puts tessellation factors on the left.
    if (element.system_value != SystemValue::kNone && element.system_value <= SystemValue::kSampleIndex)
      system_lanes[at] |= mask;
    check.That((data_lanes[at] >> std::countr_zero(system_lanes[at])) == 0,
               "system values go to the right of ordinary data");
    if (!is_distance) continue;
    distances[element.stream] += std::popcount(mask);
    distance_registers[element.stream] |= 1U << element.register_index;
    check.That(distances[element.stream] <= 8 && std::popcount(distance_registers[element.stream]) <= 2,
               "clip and cull distances are at most 8 scalars in 2 registers");
  }
}

void CheckPixelOutput(Check& check, const SignatureElement& element) {
  const bool is_target = element.system_value == SystemValue::kTarget || SameName(element.name, "SV_Target");
  check.That(!is_target || element.register_index == element.semantic_index, "a target's register is its index");
  for (const std::string_view name :
       {"SV_Depth", "SV_DepthGreaterEqual", "SV_DepthLessEqual", "SV_Coverage", "SV_StencilRef"}) {
    check.That(!SameName(element.name, name) || element.register_index == SignatureElement::kNoRegister,
               "depth, coverage and the stencil reference have no register");
  }
}

void CheckFactors(Check& check, const Elements& elements) {
  using enum SystemValue;
  // By group, the lane and the register of its first factor.
  std::array<std::optional<std::pair<uint8_t, uint32_t>>, Raw(kLineDetailFactor) + 1> starts{};
  for (const SignatureElement& element : elements) {
    if (element.system_value < kQuadEdgeFactor || element.system_value > kLineDensityFactor) continue;
    const SystemValue group = std::min(element.system_value, kLineDetailFactor);
    uint32_t place = element.semantic_index;
    if (group == kLineDetailFactor) place = element.system_value == kLineDensityFactor ? 0 : 1;
    const std::pair start(element.mask, element.register_index - place);
    check.That(std::has_single_bit(element.mask) && std::exchange(starts[Raw(group)], start).value_or(start) == start,
               "a group of tessellation factors takes one lane of consecutive registers, in order");
  }
}

}  // namespace

bool SameName(std::string_view a, std::string_view b) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

void CheckSignatures(Check& check, const Signatures& signatures, ProgramType stage) {
  CheckLayout(check, signatures.inputs, false);
  CheckLayout(check, signatures.outputs, stage == ProgramType::kPixel);
  CheckLayout(check, signatures.patch_constants, false);
  CheckFactors(check, signatures.patch_constants);
  for (const SignatureElement& input : signatures.inputs)
    check.That((input.usage & ~input.mask) == 0, "the lanes that an input always reads must be in its mask");
  if (stage != ProgramType::kPixel) return;
  for (const SignatureElement& output : signatures.outputs) CheckPixelOutput(check, output);
}

}  // namespace irpass::dxbc::validate
