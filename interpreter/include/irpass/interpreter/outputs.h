// What a run leaves behind. Each bit is either defined or not.
#pragma once

#include <irpass/interpreter/inputs.h>

#include <optional>
#include <string>

namespace irpass {

// A NaN that arithmetic made has an undefined sign and payload.
struct Scalar {
  bool operator==(const Scalar&) const = default;
  bool defined() const { return undefined == 0; }
  double AsFloat() const;  // of any width

  Type type{};  // void for a component that no variable has
  uint64_t bits = 0;
  uint64_t undefined = ~uint64_t{0};  // a mask
};

// By component, as in PortWords. A 64-bit number is whole in the first of its two.
using PortValues = std::map<Port, std::vector<Scalar>>;

struct EmittedVertex {
  bool operator==(const EmittedVertex&) const = default;

  uint32_t stream = 0;
  uint32_t strip = 0;  // how many strips of its stream have ended before it
  PortValues values{};
};

struct InvocationOutputs {
  bool operator==(const InvocationOutputs&) const = default;

  bool discarded = false;  // or a helper from the start; it then has no values
  PortValues values{};
  std::vector<EmittedVertex> vertices{};
};

// The bytes of a buffer, or the texels of an image.
struct Contents {
  bool operator==(const Contents&) const = default;
  // Undefined where it is past the end.
  Scalar At(size_t offset, Type scalar = kI32) const;
  std::vector<uint32_t> Words() const;

  std::vector<uint8_t> bytes{};
  std::vector<uint8_t> undefined{};  // a mask for each byte
  bool written = false;
};

struct Outputs {
  bool operator==(const Outputs&) const = default;

  // One for each of Inputs::invocations.
  std::vector<InvocationOutputs> invocations{};
  // All those of the Inputs.
  std::map<ResourceSlot, Contents> buffers{};
  std::map<uint64_t, Contents> addressed_buffers{};
  std::map<ResourceSlot, Contents> images{};
};

// The first difference, in words. What is undefined in `before` matches anything, and a NaN that arithmetic made
// matches any NaN. What is defined there must be defined in `after`.
std::optional<std::string> Compare(const Outputs& before, const Outputs& after);

// Leaves out the buffers and images that were not written.
std::string Print(const Outputs& outputs);

}  // namespace irpass
