// The built-in passes. `irpass passes NAME` and docs/passes.md describe each.
#pragma once

#include <irpass/passes/pass.h>

namespace irpass::passes {

#define IRPASS_PASS(name) extern const Pass name;
#include <irpass/passes/builtin.def>

}  // namespace irpass::passes
