// Checking a pass's arguments against its parameters.
#pragma once

#include <irpass/passes/pass.h>

#include <llvm/ADT/SmallVector.h>

#include <string_view>

namespace irpass {

// What separates the words of a pipeline, and so cannot be part of a name.
inline constexpr std::string_view kPipelineSpace = " \t\r\n";
inline constexpr std::string_view kPipelineSeparators = " \t\r\n,()=";

using ArgumentList = llvm::SmallVector<PassArgument, 4>;

// `key` and `value` are as the user wrote them.
Result<PassArgument> ParseArgument(const Pass& pass, std::string_view key, std::string_view value);

// As `key=value`.
std::string SpellArgument(const PassArgument& argument);

// Appends the default of each parameter that `arguments` lacks.
Status AddDefaults(const Pass& pass, ArgumentList& arguments);

}  // namespace irpass
