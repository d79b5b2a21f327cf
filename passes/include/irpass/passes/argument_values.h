// Arguments as values in the shader.
#pragma once

#include <irpass/passes/pass.h>

namespace irpass {

// The value of an argument at the cursor: a bool, or i32 or f32 with the parameter's lanes. A choice is its index.
//
// A literal gives a constant. For any other Source, the specialization constant, or the block and its member, is
// declared unless it is there. A new specialization constant defaults to zero, and a new member is named after the key.
Result<Value> LoadArgument(Builder& b, const PassArgument& argument);

}  // namespace irpass
