#pragma once

#include <absl/strings/str_cat.h>

#include "support/spirv_tools.h"

namespace irpass::test {

// SPIR-V as glslang leaves it, with numbers of every width.
inline std::string Glsl(const std::string& stage, const std::string& source,
                        const std::string& environment = "vulkan1.1") {
  constexpr const char* kHeader =
      "#version 450\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
      "#extension GL_EXT_scalar_block_layout : require\n";
  return AsString(AsBytes(CompileGlsl(stage, kHeader + source, environment)));
}

// With `uint u[]` at 0:0 and `float f[]` at 0:1.
inline std::string Compute(int threads, const std::string& source, const std::string& environment = "vulkan1.1") {
  return Glsl("comp",
              absl::StrCat("layout(local_size_x = ", threads,
                           ") in;\nlayout(binding = 0) buffer U { uint u[]; };\n"
                           "layout(binding = 1) buffer F { float f[]; };\n",
                           source),
              environment);
}

}  // namespace irpass::test
