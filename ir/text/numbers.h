// Scalar constants as text, exactly, whatever the locale and the host's float mode.
#pragma once

#include <irpass/ir/type.h>

#include <optional>
#include <string>
#include <string_view>

namespace irpass::text {

std::string SpellScalar(Type type, uint64_t bits);

// The type of a scalar where nothing implies one: bool, i32 or f32. Void if the word is no scalar.
Type DefaultTypeOf(std::string_view word);

// None if the word is not a value of that type, or is out of its range.
std::optional<uint64_t> ReadScalar(Type type, std::string_view word);

}  // namespace irpass::text
