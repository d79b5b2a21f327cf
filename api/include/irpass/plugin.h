// Passes for `irpass --load-plugin`. A plugin is a shared library that links irpass, and says once:
//
//   IRPASS_PLUGIN(&kMyPass, &kMyOtherPass)
#pragma once

#include <irpass/cache.h>
#include <irpass/passes/pass.h>

#include <array>

namespace irpass {

// Its layout never changes. The passes may be used only by the library that has that code version.
struct Plugin {
  static constexpr const char* kSymbol = "IrpassPlugin";

  uint64_t code_version;
  const Pass* const* passes;
  size_t pass_count;
};

}  // namespace irpass

#ifdef _WIN32
#define IRPASS_PLUGIN_EXPORT __declspec(dllexport)
#else
#define IRPASS_PLUGIN_EXPORT __attribute__((visibility("default")))
#endif

#define IRPASS_PLUGIN(...)                                                        \
  extern "C" IRPASS_PLUGIN_EXPORT void IrpassPlugin(irpass::Plugin* plugin) {     \
    static const auto passes = std::to_array<const irpass::Pass*>({__VA_ARGS__}); \
    *plugin = {irpass::CodeVersion(), passes.data(), passes.size()};              \
  }
