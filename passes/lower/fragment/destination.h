// Reading the colour that is in the target already.
#pragma once

#include "lower/fragment/colours.h"

namespace irpass {

inline constexpr auto kDestinationReads = std::to_array<std::string_view>({"attachment", "texture"});

template <size_t Count>
constexpr auto WithDestination(const std::array<Parameter, Count>& own) {
  std::array<Parameter, Count + 5> all = {
      Parameter{.key = "location",
                .type = ParameterType::kInteger,
                .description = "The target, and the index of its input attachment.",
                .default_value = "0"},
      Parameter{.key = "read",
                .type = ParameterType::kChoice,
                .description = "How the host binds the target's contents.",
                .default_value = "attachment",
                .choices = kDestinationReads},
      Parameter{.key = "set", .type = ParameterType::kInteger, .description = "Their set.", .default_value = "0"},
      Parameter{.key = "binding", .type = ParameterType::kInteger, .description = "Their binding."},
      Parameter{.key = "multisampled",
                .description = "The target has samples, and the shader runs for each.",
                .default_value = "false"},
  };
  std::ranges::copy(own, all.begin() + 5);
  return all;
}

// Outputs what `combine` makes of the two, as the only blend source. The pass's parameters must be WithDestination.
PassResult CombineWithDestination(
    PassContext& context,
    const std::function<Result<Value>(Builder& b, const Colours& colours, Value destination)>& combine);

}  // namespace irpass
