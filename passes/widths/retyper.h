// The last step of LowerWidth: mapping types through everything, and having the lowering rewrite what computes.
#pragma once

#include <irpass/passes/widths.h>

namespace irpass::widths {

PassResult Retype(Shader& shader, const WidthLowering& lowering);

}  // namespace irpass::widths
