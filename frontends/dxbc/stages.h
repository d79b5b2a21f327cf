#pragma once

#include "translator.h"

namespace irpass::dxbc::frontend {

// Builds the entry point's function from a whole program.
void TranslateProgram(Translator& t, Decoder program);

}  // namespace irpass::dxbc::frontend
