// What a host can do, and the passes that follow from it. See docs/hosts.md.
#pragma once

#include <irpass/passes/pipeline.h>

namespace irpass {

inline constexpr auto kHostPresets =
    std::to_array<std::string_view>({"vulkan", "android", "moltenvk", "d3d11", "d3d12"});

// By default it can do everything, and so needs no pass.
struct Host {
  // Reads `PRESET,feature=false,feature`. Features are spelled as below, with dashes. The preset may be left out.
  static Result<Host> Parse(std::string_view text);
  // Every feature and its value. It parses back.
  std::string Spell() const;

  bool operator==(const Host&) const = default;

  // Numbers, in arithmetic and in buffers alike.
  bool float64 = true;
  bool int64 = true;
  bool float16 = true;
  bool small_integers = true;  // both 8 and 16 bits

  bool shared_memory_layout = true;   // workgroup blocks that alias, and 8- and 16-bit workgroup memory
  bool robust_buffers = true;         // reading past a buffer gives zero, and writing there does nothing
  bool gather_offsets = true;         // a gather may have an offset that is not a constant, or four
  bool sample_offsets = true;         // a sample or fetch may have an offset that is not a constant
  bool dynamic_lanes = true;          // a vector may be indexed at run time
  bool divergent_derivatives = true;  // they are usable where a quad's lanes have parted
  bool cheap_precise = true;          // precise arithmetic is fast, and the rest is not rearranged much

  // Whether subgroups may have more than 32 lanes, and shaders expect 32. No preset knows the second.
  bool wide_subgroups = false;
};

// The passes for a shader of one stage, in order, supposing that any position of its is invariant.
Pipeline PipelineFor(const Host& host, Stage stage);
// For all of a shader's entry points.
Pipeline PipelineFor(const Host& host, const Shader& shader);

}  // namespace irpass
