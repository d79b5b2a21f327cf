#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

// Rewrites the ops that have Direct3D's results in terms of those that SPIR-V has. Returns whether there were any.
bool ExpandDirect3DOps(Shader& shader);

}  // namespace irpass
