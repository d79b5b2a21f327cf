#pragma once

#include <irpass/ir/shader.h>

#include <string>

namespace irpass::text {

// One instruction for a message, with values named as Print names them.
std::string PrintInstruction(const Shader& shader, Value value);

}  // namespace irpass::text
