// What a shader remembers of the DXBC that it was read from, so that it can be described, or written back, in
// Direct3D's terms. No pass depends on it.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irpass {

// The last two are buffers that Vulkan needs and Direct3D does not: a UAV's counter, and values that the host supplies.
enum class RegisterClass : uint8_t { kConstantBuffer, kResource, kSampler, kUav, kCounter, kHost };

// "b", "t", "s", "u", "counter" and "host".
std::string_view NameOf(RegisterClass register_class);
std::optional<RegisterClass> FindRegisterClass(std::string_view name);

// For a range of registers, its first.
struct Register {
  auto operator<=>(const Register&) const = default;

  RegisterClass register_class{};
  uint32_t index = 0;
  uint32_t space = 0;
};

// Such as "t3" or "u0_space2".
std::string NameOf(const Register& source);

struct Descriptor {
  auto operator<=>(const Descriptor&) const = default;

  uint32_t set = 0;
  uint32_t binding = 0;
};

struct RegisterBinding {
  Register source{};
  Descriptor descriptor{};
};

struct DxbcOrigin {
  struct Part {
    std::string tag;
    std::string data;
  };

  uint32_t major = 5;  // the shader model
  uint32_t minor = 0;
  std::vector<RegisterBinding> bindings{};
  std::vector<Part> parts{};  // those that stay true whatever becomes of the code: signatures and the root signature
};

}  // namespace irpass
