// Turning specialization constants, and the expressions of them, into plain constants.
#pragma once

#include <irpass/ir/shader.h>

#include <functional>

namespace irpass {

// The value for an id, if there is one. It is converted to the constant's type, and must fit an integer or a bool.
using GivenValue = std::function<std::optional<double>(uint32_t id)>;

enum class OtherConstants : uint8_t { kTakeDefaults, kStay };

// Returns whether anything changed. A WorkgroupSize that becomes a constant replaces the modes that give a size.
Result<bool> Specialize(Shader& shader, const GivenValue& given, OtherConstants others);

}  // namespace irpass
