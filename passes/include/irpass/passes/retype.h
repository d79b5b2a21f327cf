// Changing what a variable holds, or where.
#pragma once

#include <irpass/ir/builder.h>

namespace irpass {

// Converts between types of the same shape whose scalars differ in width. A signed `type` is extended by its sign.
// A constant gives a constant.
Value ConvertWidth(Builder& b, Value value, Type type);

// `bitcast`, unless the value has that type, was cast from it, or is a scalar constant.
Value Reinterpret(Builder& b, Value value, Type type);

// Call this after SetType on variables that keep their shape. Pointers into them follow, and loads and stores convert,
// so the rest of the code sees the types that it saw. No such pointer may be passed to a function.
void FollowRetypedVariables(Shader& shader);

}  // namespace irpass
