// Code for stages whose invocations run in groups.
#pragma once

#include <irpass/ir/builder.h>

namespace irpass {

// How many invocations a workgroup has, however the size is declared.
Value ThreadCount(Builder& b, const EntryPoint& entry);

// Waits for the invocations in that scope, and for what they have done to workgroup memory.
void WorkgroupBarrier(Builder& b, Scope scope = Scope::kWorkgroup);

}  // namespace irpass
