// IR to DXBC, for Direct3D 10 to 12. docs/dxbc-output.md gives the rules for registers and signatures.
#pragma once

#include <irpass/formats/dxbc/tokens.h>
#include <irpass/ir/result.h>
#include <irpass/ir/shader.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace irpass {

struct ShaderModel {
  auto operator<=>(const ShaderModel&) const = default;

  uint32_t major = 5;
  uint32_t minor = 0;
};

// What a descriptor becomes. A combined image and sampler has one of each.
struct RegisterAssignment {
  // From such text as "0:7=t3" or "1:0=u0,space2", or "push=b1" and "host=b2" for those two constant buffers.
  static Result<RegisterAssignment> Parse(std::string_view text);

  static constexpr Descriptor kPushConstants{~0U, 0};
  static constexpr Descriptor kHostConstants{~0U, 1};

  Descriptor descriptor{};
  Register target{};
};

struct SpecializationValue {
  uint32_t id = 0;
  double number = 0;  // converted to the constant's type; for an integer or a bool, it must fit exactly
};

// Vulkan lets either stage declare these, or leaves them to the pipeline. They count only where the shader is silent.
struct TessellationOptions {
  std::optional<dxbc::TessDomain> domain{};
  std::optional<dxbc::TessPartitioning> partitioning{};
  std::optional<dxbc::TessOutput> output{};
  std::optional<uint32_t> input_control_points{};
};

struct DxbcOptions {
  // By default 5.0, or 5.1 if the shader needs it. DXBC input keeps its own.
  std::optional<ShaderModel> model{};
  std::string entry_point{};  // needed only if there are several
  std::vector<RegisterAssignment> registers{};
  std::vector<SpecializationValue> specialization{};
  TessellationOptions tessellation{};
  bool zero_bases = false;     // every draw has a first vertex and first instance of zero
  bool min_precision = false;  // relaxed float arithmetic becomes min16float
};

struct DxbcOutput {
  std::vector<std::byte> container;
  std::vector<RegisterAssignment> registers;  // of the resources that the code uses
  std::vector<std::string> notices;           // what was assumed or left out
};

// Lowers `shader` in place, so it is of no further use.
Status WriteDxbc(Shader& shader, const DxbcOptions& options, DxbcOutput& output);

}  // namespace irpass
