// The final colours of a fragment shader, however it declares them.
#pragma once

#include <irpass/passes/entry_code.h>

namespace irpass {

inline constexpr Type kFloatColour = kF32.WithLanes(4);
inline constexpr Type kIntegerColour = kI32.WithLanes(4);

struct Colours {
  Value function;
  uint32_t location = 0;
  ScalarKind kind = ScalarKind::kFloat;
  // By blend source: four lanes of 32 bits, with (0, 0, 0, 1) for those that are not declared; or none.
  std::array<Value, 2> sources{};
};

// For each chosen location that the shader writes, outputs what `edit` makes of its colours.
PassResult RewriteColours(PassContext& context, const std::function<bool(uint32_t location)>& chooses,
                          const std::function<Status(Builder& b, Colours& colours)>& edit);
// The same for the locations that have a numbered argument, and for both sources alike.
PassResult EditColours(
    PassContext& context,
    const std::function<Result<Value>(Builder& b, Value colour, ScalarKind& kind, const PassArgument& argument)>& edit);

// Builds code on the final alpha of location 0, as an f32, if that is a float which the shader writes.
PassResult AtFinalAlpha(PassContext& context,
                        const std::function<Status(Builder& b, Value function, Value alpha)>& build);

// The integer coordinates of the fragment's pixel.
Value LoadPixel(Builder& b, Value function);

inline Value Saturate(Builder& b, Value value, double least = 0) {
  const Type type = b.shader().TypeOf(value);
  const Value bound = b.shader().Float(type, least);
  return b.NClamp(value, bound, b.shader().Float(type, 1));
}

}  // namespace irpass
