#pragma once

namespace irpass::tool {

// While any of these lives, a signal such as Ctrl-C's waits to end the program, so that temporary files can be put
// away. Once a signal waits, a thread that holds none and asks for one goes no further.
class InterruptDelay {
 public:
  InterruptDelay();
  ~InterruptDelay();
  InterruptDelay(const InterruptDelay&) = delete;
  InterruptDelay& operator=(const InterruptDelay&) = delete;

  static bool IsSignalWaiting();
};

}  // namespace irpass::tool
