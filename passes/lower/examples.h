// Shaders that serve as the example of several passes.
#pragma once

#include <string_view>

namespace irpass {

inline constexpr std::string_view kPositionExample = R"(
%in = var input f32x4 @location(0)
%position = var output f32x4 @builtin(position)
entry vertex function {
  %x = load f32x4 %in
  store %position, %x
})";

inline constexpr std::string_view kColourExample = R"(
%in = var input f32x4 @location(0)
%colour = var output f32x4 @location(0)
entry fragment function {
  %x = load f32x4 %in
  store %colour, %x
})";

}  // namespace irpass
