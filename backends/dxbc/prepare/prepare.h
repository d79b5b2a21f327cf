// Rewrites the IR into what instruction selection handles.
#pragma once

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
bool Specialize(Target& target);
void ReadModes(Target& target);
bool ExpandMath(Shader& shader);

// Folds and cleans up after a rewrite.
void Tidy(Target& target, Shader& shader);

}  // namespace irpass::dxbc::backend
