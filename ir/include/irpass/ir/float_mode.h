#pragma once

#include <cfenv>

namespace irpass {

// Gives the thread's FPU its default mode for a scope. Conversions between floats and text need this: they use the FPU,
// and emulators change its rounding and have it flush denormals. For arithmetic, use SoftFloat.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&saved_); }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

 private:
  std::fenv_t saved_{};
};

}  // namespace irpass
