// The binary form, for caches. It holds all that the text form does, and later versions of irpass go on reading it.
#pragma once

#include <irpass/ir/result.h>
#include <irpass/ir/shader.h>

#include <cstddef>
#include <span>
#include <vector>

namespace irpass {

// By its magic number.
bool IsBinaryIr(std::span<const std::byte> bytes);

// Replaces `bytes`. The shader must be valid.
void WriteBinaryIr(const Shader& shader, std::vector<std::byte>& bytes);

// Clears `shader` and fills it. What is read is also validated.
Status ReadBinaryIr(std::span<const std::byte> bytes, Shader& shader);

}  // namespace irpass
