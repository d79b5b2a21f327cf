// Types and constants.
#pragma once

#include "annotations.h"
#include "module.h"

namespace irpass::spirv::frontend {

// Each reads the current instruction and returns true if it is of that class.
bool ReadType(Module& module, Annotations& annotations);
bool ReadConstant(Module& module, Annotations& annotations);

// A pointer that is declared ahead names a struct that is declared later still. This gives that struct and the pointer
// their types early. The current instruction is the first OpTypeForwardPointer, and all are dealt with.
void DeclareForwardPointers(Module& module, Annotations& annotations);

}  // namespace irpass::spirv::frontend
