// What `irpass grep` looks for: a Pattern, or a declaration.
#pragma once

#include <irpass/ir/shader.h>

#include <functional>

namespace irpass::tool {

using Query = std::function<bool(const Shader&, Value)>;

// Reads `name:GLOB`, `binding:SET:BINDING`, `register:t3`, `builtin:frag_coord` or a pattern.
Result<Query> ParseQuery(const std::string& text);

}  // namespace irpass::tool
