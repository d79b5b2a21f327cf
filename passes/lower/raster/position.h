#pragma once

#include <irpass/passes/pass.h>

#include <functional>

namespace irpass {

// Replaces the final Position, if there is one, by what `edit` makes of it. The arithmetic is precise, so that shaders
// which agreed on a position still do. Transform feedback goes on capturing the old one, from a new output.
PassResult EditPosition(PassContext& context, const std::function<Result<Value>(Builder& b, Value position)>& edit);

}  // namespace irpass
