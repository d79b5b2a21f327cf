#pragma once

#include <string>
#include <string_view>

namespace irpass::text {

// `text` with its numbered names, such as %7 and %sum#2, spelled as their counterparts in `model` are. No two names
// become one.
std::string RenumberLike(std::string_view model, std::string_view text);

}  // namespace irpass::text
