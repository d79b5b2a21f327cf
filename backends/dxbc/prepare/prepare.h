// Rewrites the IR into what instruction selection handles.
#pragma once

#include <irpass/ir/builder.h>

#include "interface.h"
#include "target.h"

namespace irpass::dxbc::backend {

// Keeps one entry point, fixes the specialization constants, inlines, and fills in the target's stage and sizes.
void PrepareEntryPoint(Target& target);

// Turns a copy of a tessellation control shader into one phase of a hull shader.
void ExtractPhase(Target& target, Shader& shader, Phase phase);

// The rest, for the shader or for each phase.
void PrepareCode(Target& target, Shader& shader, Phase phase, Resources& resources);

// The parts of those. Each returns whether it changed anything.
void ReadModes(Target& target);
bool ExpandMath(Shader& shader);
bool ExpandDoubles(Shader& shader);
bool TrackHelpers(Shader& shader);
void InitializeSharedMemory(Target& target);
void NoteDivergentBarriers(Target& target);

// Turns a variable's constant initializer, if it has one, into a store at the cursor.
void StoreInitialValue(Builder& b, Value variable);
// Adds an input to the entry point.
Value DeclareBuiltIn(Shader& shader, BuiltIn builtin, Type type);

// Folds and cleans up after a rewrite.
void Tidy(Target& target, Shader& shader);

}  // namespace irpass::dxbc::backend
