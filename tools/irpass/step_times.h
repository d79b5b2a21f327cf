// For --time-passes: where one thread's time went.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irpass::tool {

class StepTimes {
 public:
  // Steps nest, and the time of an inner one does not count for the outer. `name` must stay alive.
  void Enter(std::string_view name);
  void Leave();
  // Ends the steps that a failure left open.
  void LeaveAll();
  // The time since the latest call counts for no step.
  void Skip() { charged_until_ = Clock::now(); }
  // Of all steps so far.
  std::chrono::nanoseconds Total() const;

  // A table of all threads' steps, slowest first.
  static std::string Report(std::span<const StepTimes> threads);

 private:
  using Clock = std::chrono::steady_clock;

  struct Step {
    std::string_view name{};
    size_t runs = 0;
    Clock::duration time{};
  };

  size_t IndexOf(std::string_view name);
  void ChargeInnermost();

  std::vector<Step> steps_;
  std::vector<size_t> open_;
  Clock::time_point charged_until_;
};

}  // namespace irpass::tool
