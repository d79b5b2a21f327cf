#include <irpass/passes/builtin.h>

namespace irpass {

constexpr Pass passes::kOptimize{
    .name = "optimize",
    .summary = "What -O runs. It has no steps yet.",
    .run = [](PassContext& /*context*/) -> PassResult { return false; },
};

}  // namespace irpass
