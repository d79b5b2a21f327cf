// What irpass refuses, so that no input can exhaust time, memory or the stack. docs/limits.md gives the reasons.
#pragma once

#include <irpass/ir/shader.h>

#include <string_view>

namespace irpass::limits {

// ---- Any input.

inline constexpr uint32_t kInputBytes = 64 << 20;
inline constexpr uint32_t kTypeDepth = kMaxTypeDepth;
// Of one type, counting those of a nested struct each time that it occurs, and an array's element once.
inline constexpr uint32_t kTypeMembers = 65'535;
// Capabilities, extensions, entry points and execution modes together, or parts of a container. Lists of these are
// searched, and each entry point may take a walk of its own.
inline constexpr uint32_t kHeaderItems = 2'048;

// ---- SPIR-V.

inline constexpr uint32_t kIdBound = 4'194'303;  // the specification's own
inline constexpr uint32_t kDecorations = 64;     // of one id or member

// ---- DXBC input. Direct3D allows 64 levels in each of 32 nested calls.

inline constexpr uint32_t kDxbcInputNesting = 256;
inline constexpr uint32_t kDxbcCallDepth = 32;

// ---- Growth, in instructions. Each four operands or case values count as one more.

inline constexpr uint32_t kInlinedInstructions = 2'000'000;
inline constexpr uint32_t kUnrolledInstructions = 500'000;  // past this, loops stay loops
inline constexpr uint32_t kFallThroughInstructions = 1'000'000;
// That one pass adds to jumps, for variables or for exits from several constructs.
inline constexpr uint32_t kJumpOperands = 8'000'000;

// ---- DXBC output, besides Direct3D's own limits.

inline constexpr uint32_t kDxbcResources = 4'096;
inline constexpr uint32_t kDxbcValueComponents = 16'384;
inline constexpr uint32_t kDxbcComponents = 24'000'000;  // that all instructions read and give
inline constexpr uint32_t kDxbcOperands = 4'000'000;
inline constexpr uint32_t kDxbcLiveComponents = 64'000'000;  // summed over all branches

// Such as "the input has more than the limit of 67,108,864 bytes", for ("the input has", kInputBytes, "bytes").
Error Exceeded(std::string_view subject, uint32_t limit, std::string_view unit);
Error TooManyHeaderItems();

// Readers call these before and after their work.
Status CheckInputSize(size_t bytes);
Status CheckHeaderItems(const Shader& shader);
Status CheckTypeSizes(Shader& shader);

}  // namespace irpass::limits
