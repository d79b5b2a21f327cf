// What a shader runs on. It is plain data, laid out as Vulkan takes it. Fill it by hand, with SeedInputs, or both.
//
//   Inputs inputs;
//   inputs.buffers[{0, 1}] = BytesOf<uint32_t>({1, 2, 3});
//   inputs.invocations = {{{Port::Location(0), WordsOf({0.5F, 1.0F})}}};
#pragma once

#include <irpass/ir/type.h>

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <map>
#include <optional>
#include <vector>

namespace irpass {

// One descriptor.
struct ResourceSlot {
  auto operator<=>(const ResourceSlot&) const = default;

  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;  // in an array of descriptors
};

// A location or a built-in of a stage's inputs or outputs.
struct Port {
  static constexpr Port Location(uint32_t location, uint32_t vertex = 0) { return {false, location, vertex}; }
  static constexpr Port Of(BuiltIn builtin, uint32_t vertex = 0) { return {true, Raw(builtin), vertex}; }
  auto operator<=>(const Port&) const = default;

  bool is_builtin = false;
  uint32_t number = 0;
  uint32_t vertex = 0;  // where the stage sees an array of vertices
  uint32_t blend_source = 0;
};

// A word for each component of a location, or for each scalar of a built-in. A 64-bit number takes two, and a narrow
// one the low bits of one.
using PortWords = std::map<Port, std::vector<uint32_t>>;

struct ImageData {
  bool operator==(const ImageData&) const = default;
  std::array<uint32_t, 3> SizeOf(uint32_t level) const {
    return {std::max(size[0] >> level, 1U), std::max(size[1] >> level, 1U), std::max(size[2] >> level, 1U)};
  }
  // How many texels the levels below that one have.
  uint64_t TexelsBefore(uint32_t level) const;

  ImageInfo type{};     // only its format matters to the interpreter, which writes no channel that it lacks
  Type channel = kF32;  // or kI32 or kS32
  std::array<uint32_t, 3> size{1, 1, 1};
  uint32_t layers = 1;  // six for each cube
  uint32_t levels = 1;
  uint32_t samples = 1;
  // Four 32-bit channels for each texel. From the outermost: level, layer, z, y, x, sample.
  std::vector<uint32_t> texels{};
};

// The enumerations are numbered as Vulkan's are.
struct SamplerState {
  enum class Filter : uint8_t { kNearest, kLinear };
  enum class Wrap : uint8_t { kRepeat, kMirror, kClamp, kBorder };  // the border is all zeros
  enum class Test : uint8_t { kNever, kLess, kEqual, kLessOrEqual, kGreater, kNotEqual, kGreaterOrEqual, kAlways };

  bool operator==(const SamplerState&) const = default;

  Filter filter = Filter::kNearest;
  Filter level_filter = Filter::kNearest;
  Wrap wrap = Wrap::kRepeat;
  Test compare = Test::kLess;
};

struct Inputs {
  bool operator==(const Inputs&) const = default;

  std::map<ResourceSlot, std::vector<uint8_t>> buffers{};
  std::map<uint64_t, std::vector<uint8_t>> addressed_buffers{};  // for physical pointers; addresses are below 2^52
  std::vector<uint8_t> push_constants{};
  std::map<uint32_t, uint64_t> specialization{};  // bits, by id; the others keep their defaults
  // A combined image and sampler is in both.
  std::map<ResourceSlot, ImageData> images{};
  std::map<ResourceSlot, SamplerState> samplers{};

  // One for each vertex, fragment, primitive of a geometry shader, or patch of a tessellation control shader. Each four
  // fragments are a quad, in reading order. A compute shader needs none.
  std::vector<PortWords> invocations{};
  std::optional<std::array<uint32_t, 3>> workgroups{};  // one, if not given
  uint32_t subgroup_size = 8;                           // a power of two up to 128
  // Whether reading outside a buffer or an image gives zero, as in Direct3D, and not an undefined value.
  bool robust_access = false;
  uint64_t step_limit = 10'000'000;  // a step is one instruction in one invocation
};

template <class T>
std::vector<uint8_t> BytesOf(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  return {first, first + (values.size() * sizeof(T))};
}

inline std::vector<uint32_t> WordsOf(const std::vector<float>& values) {
  std::vector<uint32_t> words;
  words.reserve(values.size());
  for (const float value : values) words.push_back(std::bit_cast<uint32_t>(value));
  return words;
}

}  // namespace irpass
