// DXBC to IR. docs/dxbc.md says how registers, signatures and system values are mapped.
#pragma once

#include <irpass/formats/dxbc/tokens.h>
#include <irpass/ir/result.h>
#include <irpass/ir/shader.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace irpass {

// Puts a register, or else all of its class in its space, somewhere other than the default.
struct BindingOverride {
  // From such text as "t3=0:7", "u0,space2=1:0" or "s=0:16".
  static Result<BindingOverride> Parse(std::string_view text);

  RegisterClass register_class{};
  std::optional<uint32_t> index{};  // without it, each register's number is added to the binding
  uint32_t space = 0;
  Descriptor descriptor{};
};

struct DxbcReadOptions {
  std::vector<BindingOverride> bindings{};  // of those that match, the last counts
  // Has the device flush 32-bit denormals, as Direct3D does. It needs shaderDenormFlushToZeroFloat32.
  bool flush_denormals = false;
};

// Where a register of a stage goes. None if its number is too large for that.
std::optional<Descriptor> DescriptorOf(const Register& source, dxbc::ProgramType stage, const DxbcReadOptions& options);

// Whether it starts with the version token of a Direct3D 9 shader, which ReadDxbc refuses by name.
bool IsDirect3D9(std::span<const std::byte> bytes);

// Clears `shader` and fills it with valid IR. An error names the byte offset.
Status ReadDxbc(std::span<const std::byte> bytes, const DxbcReadOptions& options, Shader& shader);

}  // namespace irpass
