// The registers that buffers, views and samplers get, and what the code does with them.
#pragma once

#include "layout.h"
#include "machine/code.h"
#include "target.h"

#include <llvm/ADT/DenseMap.h>

namespace irpass::dxbc::backend {

struct Resource {
  RegisterClass register_class() const { return assignment.target.register_class; }

  RegisterAssignment assignment{};
  Value variable{};
  std::string_view name{};
  Type type{};         // of one of them
  uint32_t count = 1;  // zero if there is no end to them
  uint32_t id = 0;     // among the ranges of its class

  Dimension dimension = Dimension::kUnknown;
  ReturnType returns = ReturnType::kMixed;
  uint32_t stride = 0;  // of a structured buffer
  uint32_t rows = 0;    // of a constant buffer
  bool is_coherent = false;
  bool is_for_depth = false;  // the sampler of a combined depth image

  bool is_used = false;
  bool is_indexed = false;  // its rows, at run time
  bool compares = false;
  bool filters = false;
  bool has_counter = false;
};

// Which of an array of resources or vertices: a constant, plus perhaps a temp.
struct Subscript {
  uint32_t offset = 0;
  TempId temp = 0;
  bool non_uniform = false;
};

struct SharedMemory {
  uint32_t bytes;
  uint32_t stride;  // zero if it is raw
};

// Vulkan's values that Direct3D lacks, as lanes of the host's constant buffer.
enum class HostConstant : uint8_t { kBaseVertex = 0, kBaseInstance = 1, kDrawIndex = 2, kWorkgroupCount = 4 };

class Resources {
 public:
  static constexpr uint32_t kNone = ~0U;

  // Raises the target's model to 5.1 if that is needed and none was asked for.
  Resources(Target& target, Layout& layout, uint32_t render_targets);

  std::span<Resource> all() { return all_; }
  Resource& operator[](uint32_t index) { return all_[index]; }
  // A combined image and sampler gives its image, and a counter its UAV.
  uint32_t Find(Value variable) const {
    return by_variable_.count(variable.index()) != 0 ? by_variable_.lookup(variable.index()) : kNone;
  }
  uint32_t SamplerOf(Value combined) const { return samplers_.lookup(combined.index()); }
  uint32_t host_constants() const { return static_cast<uint32_t>(all_.size()) - 1; }
  // For a constant buffer, the caller adds the row as one more index.
  Place PlaceOf(uint32_t index, Subscript subscript) const;
  // Call once the code has marked what it uses.
  void CheckLimits();

  std::vector<SharedMemory> shared;
  std::vector<uint32_t> immediate_constants;
  bool is_rasterizer_ordered = false;

 private:
  void RequireFeatures(const Resource& resource);
  void Add(Value variable);
  void DescribeImage(Resource& resource, Type image);
  void DescribeBuffer(Resource& resource, Storage storage);
  bool CanShare(const Resource& a, const Resource& b) const;
  void IndexVariables();
  void NoteIgnoredRegisters() const;
  void Assign(uint32_t render_targets);
  void KeepOriginalRegisters();
  bool NeedsRanges() const;

  Target& target_;
  Shader& shader_;
  Layout& layout_;
  ScratchVector<Resource> all_;
  llvm::SmallDenseMap<uint32_t, uint32_t, 16> by_variable_;
  llvm::SmallDenseMap<uint32_t, uint32_t, 16> samplers_;
};

}  // namespace irpass::dxbc::backend
