// What all parts of the DXBC writer share: the profile, what the code has turned out to need, and the first error.
#pragma once

#include <irpass/backends/dxbc.h>
#include <irpass/ir/limits.h>

#include <algorithm>

namespace irpass::dxbc::backend {

struct Target {
  bool Is(ProgramType type) const { return version.type == type; }
  bool FromDxbc() const { return shader.info().dxbc.has_value(); }
  const EntryPoint& entry() const { return shader.entry_points()[0]; }
  bool HasMode(ExecutionMode mode) const { return entry().FindMode(mode) != nullptr; }

  void Fail(std::string message) {
    if (!error) error = Error{std::move(message)};
  }
  void Notice(std::string message) const {
    constexpr size_t kMaxNotices = 64;
    if (output.notices.size() < kMaxNotices && std::ranges::count(output.notices, message) == 0)
      output.notices.push_back(std::move(message));
  }
  void Limit(uint64_t amount, uint64_t limit, std::string_view what) {
    if (amount <= limit) return;
    Fail("the shader needs " + std::to_string(amount) + " " + std::string(what) + ", and Direct3D's limit is " +
         std::to_string(limit));
  }
  // For irpass's own limits.
  void OwnLimit(uint64_t amount, uint32_t limit, std::string_view unit) {
    if (amount > limit && !error) error = limits::Exceeded("as DXBC, the shader needs", limit, unit);
  }
  void NeedModel(ShaderModel model, std::string_view what) {
    if (version.AtLeast(model.major, model.minor)) return;
    Fail(std::string(what) + " needs shader model " + std::to_string(model.major) + "." + std::to_string(model.minor));
  }

  Shader& shader;
  const DxbcOptions& options;
  DxbcOutput& output;
  Version version{};
  Features features = Features::kNone;
  std::optional<Error> error{};
  bool is_invariant = false;  // another shader must get the same bits for some output

  std::array<uint32_t, 3> group_size = {1, 1, 1};
  uint32_t geometry_instances = 1;
  Topology topology{};
  uint32_t max_output_vertices = 0;
  TessDomain domain{};
  TessPartitioning partitioning{};
  TessOutput tessellator_output{};
  uint32_t input_vertices = 0;  // of a primitive or a patch
  uint32_t output_control_points = 0;
  // DXBC input may declare none, which in the IR is one that is not used.
  bool has_input_points = true;
  bool has_output_points = true;
};

}  // namespace irpass::dxbc::backend
