// --verify.
#pragma once

#include "batch.h"
#include "observed_compile.h"

#include <atomic>

namespace irpass::tool {

// `unverified` is set if the shader compiles but cannot be checked.
std::unique_ptr<CompileObserver> MakeVerifyObserver(const Job& job, std::atomic<bool>& unverified);

}  // namespace irpass::tool
