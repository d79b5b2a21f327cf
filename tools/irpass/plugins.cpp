#include "plugins.h"

#include <irpass/plugin.h>

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

namespace irpass::tool {
namespace {

Status Load(const std::string& path, PassRegistry& registry) {
  // A bare name would be looked for among the system's libraries.
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return Error{dlerror()};  // NOLINT(concurrency-mt-unsafe): no thread has started
  const auto describe = reinterpret_cast<void (*)(Plugin*)>(dlsym(library, Plugin::kSymbol));
  if (describe == nullptr) return Error{"it has no IRPASS_PLUGIN line"};
  Plugin plugin{};
  describe(&plugin);
  if (plugin.code_version != CodeVersion())
    return Error{"it was built with another version of irpass; build it again with this one"};
  for (const Pass* pass : std::span(plugin.passes, plugin.pass_count)) {
    if (std::ranges::count(registry.passes(), pass) != 0) continue;
    if (Status status = registry.Add(*pass); !status) return status;
  }
  return {};
}

}  // namespace

Flag PluginFlag(std::vector<std::string>& paths) {
  return {std::string(kPluginFlag), "FILE", &paths, "Add the passes of a plugin"};
}

Result<PassRegistry> LoadPlugins(std::span<const std::string> paths) {
  PassRegistry registry;
  for (const std::string& path : paths) {
    if (const Status status = Load(path, registry); !status)
      return Error{"cannot load the plugin " + path + ": " + status.error().message};
  }
  return registry;
}

}  // namespace irpass::tool
