// What --stats and --report measure.
#pragma once

#include <irpass/ir/shader.h>

#include <array>
#include <string>
#include <string_view>

namespace irpass::tool {

enum class Metric : uint8_t {
  kBytesIn,
  kBytesOut,
  kInstructionsIn,
  kInstructions,
  // The classes, which add up to kInstructions.
  kFloat,
  kInteger,
  kMove,
  kMemory,
  kImage,
  kControl,
  kOther,

  kLoops,
  kMicroseconds,
};

inline constexpr auto kMetricNames =
    std::to_array<std::string_view>({"bytes_in", "bytes_out", "instructions_in", "instructions", "float", "integer",
                                     "move", "memory", "image", "control", "other", "loops", "microseconds"});
static_assert(kMetricNames.size() == Raw(Metric::kMicroseconds) + 1);

struct Metrics {
  uint64_t& operator[](Metric metric) { return numbers[Raw(metric)]; }
  uint64_t operator[](Metric metric) const { return numbers[Raw(metric)]; }

  std::array<uint64_t, kMetricNames.size()> numbers{};
};

// None for what only gives code its shape: markers, parameters, variables, and a jump to what comes next.
std::optional<Metric> ClassOf(const Shader& shader, Value value);

// The instructions, their classes and the loops.
Metrics CountInstructions(const Shader& shader);

}  // namespace irpass::tool
