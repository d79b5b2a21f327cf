// Position may be declared as any four-component float, and every target wants it as f32.
#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

// Makes each Position a full-precision f32x4, and returns whether one was not. Backends call it on every shader: with
// nothing to do, it only looks at the global variables.
bool WidenPosition(Shader& shader);

}  // namespace irpass
