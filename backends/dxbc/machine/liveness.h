// Where each temp holds a value that is still needed.
#pragma once

#include "code.h"

namespace irpass::dxbc::backend {

// Operation n reads at 2n and writes at 2n + 1, so a result may take the place of a source that dies there.
struct Range {
  uint32_t first;
  uint32_t last;
};

// Disjoint, and rising.
using Ranges = llvm::SmallVector<Range, 1>;

// By temp. Those that do not occur have none. It fails if too much is live.
Result<ScratchVector<Ranges>> FindLiveRanges(Code& code);

}  // namespace irpass::dxbc::backend
