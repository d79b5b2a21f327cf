// Microsoft's rules for DXBC. Translation layers accept much that Direct3D and its drivers may not, so this is the
// check to run where no Windows is at hand. docs/dxbc-output.md says what it leaves out.
#pragma once

#include <irpass/formats/dxbc/container.h>

namespace irpass::dxbc {

// Gives the first rule that is broken.
Status Validate(Bytes container);

// Whether a stage's outputs supply the next stage's inputs.
Status ValidateLink(Bytes producer, Bytes consumer);

}  // namespace irpass::dxbc
