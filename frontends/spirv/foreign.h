// SPIR-V's long tail, which is read by the grammar into `spirv` instructions.
#pragma once

#include "annotations.h"
#include "module.h"

namespace irpass::spirv::frontend {

// The grammar does not say, so this is a reviewed list. What is not on it reads and writes everything.
Traits EffectsOf(Opcode opcode);

// The current instruction's operands from word `first`, each in the type that it was declared with.
void ReadForeignOperands(Module& module, std::string_view layout, uint32_t first, Operands& operands);

void ReadForeignInstruction(Module& module, Annotations& annotations, Traits effects);

}  // namespace irpass::spirv::frontend
