#include "step_times.h"

#include <absl/strings/str_format.h>

#include <algorithm>
#include <functional>

namespace irpass::tool {

void StepTimes::Enter(std::string_view name) {
  ChargeInnermost();
  open_.push_back(IndexOf(name));
  ++steps_[open_.back()].runs;
}

void StepTimes::Leave() {
  ChargeInnermost();
  open_.pop_back();
}

void StepTimes::LeaveAll() {
  ChargeInnermost();
  open_.clear();
}

std::chrono::nanoseconds StepTimes::Total() const {
  std::chrono::nanoseconds total{};
  for (const Step& step : steps_) total += step.time;
  return total;
}

size_t StepTimes::IndexOf(std::string_view name) {
  const auto index = static_cast<size_t>(std::ranges::find(steps_, name, &Step::name) - steps_.begin());
  if (index == steps_.size()) steps_.push_back({.name = name});
  return index;
}

void StepTimes::ChargeInnermost() {
  const Clock::time_point now = Clock::now();
  if (!open_.empty()) steps_[open_.back()].time += now - charged_until_;
  charged_until_ = now;
}

std::string StepTimes::Report(std::span<const StepTimes> threads) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  StepTimes all;
  Milliseconds total{};
  for (const StepTimes& thread : threads) {
    for (const Step& step : thread.steps_) {
      Step& sum = all.steps_[all.IndexOf(step.name)];
      sum.runs += step.runs;
      sum.time += step.time;
      total += step.time;
    }
  }
  std::ranges::sort(all.steps_, std::greater(), &Step::time);

  std::string report = absl::StrFormat("%12s %6s %9s  %s\n", "ms", "share", "runs", "step");
  for (const Step& step : all.steps_) {
    absl::StrAppendFormat(&report, "%12.3f %5.1f%% %9d  %s\n", Milliseconds(step.time).count(), 100 * step.time / total,
                          step.runs, std::string(step.name));
  }
  return report + absl::StrFormat("%12.3f %18s%s\n", total.count(), "", "total");
}

}  // namespace irpass::tool
