#pragma once

#include "syntax.h"

#include <irpass/passes/registry.h>

namespace irpass::tool {

inline constexpr std::string_view kPluginFlag = "--load-plugin";

Flag PluginFlag(std::vector<std::string>& paths);

// The built-in passes, and those of the plugins, which stay loaded.
Result<PassRegistry> LoadPlugins(std::span<const std::string> paths);

}  // namespace irpass::tool
