// Keys for a host's cache of compiled shaders.
#pragma once

#include <irpass/compile.h>

#include <array>

namespace irpass {

// Such as "0.1.0".
std::string_view Version();

// A digest of the library's source, so it changes whenever any output can. Discard a cache that has another.
uint64_t CodeVersion();

// 128 bits that depend on the input and on every option that can change the output, and not on the run or the platform.
// Passes count by name and arguments, so a host with passes of its own needs a version of its own as well.
using CacheKey = std::array<uint32_t, 4>;
CacheKey KeyOf(Bytes input, const CompileOptions& options);

}  // namespace irpass
