// Rewrites of the ops that only move data. Each returns a simpler value, built at the cursor, or none.
#pragma once

#include <irpass/ir/builder.h>

namespace irpass {

// For `construct`, `insert`, `shuffle` and `extract`.
Value SimplifyVector(Builder& b, Value value);
Value SimplifyAggregate(Builder& b, Value value);

// For the other ops that need more than a one-line rule.
Value SimplifyMove(Builder& b, Value value);

}  // namespace irpass
