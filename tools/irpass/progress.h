// What a batch tells the user besides each shader's own messages: a progress bar, and then a summary.
#pragma once

#include "terminal.h"

#include <irpass/ir/result.h>

#include <chrono>
#include <map>

namespace irpass::tool {

// On standard error, if that is interactive and the work is not over in a moment.
class ProgressBar {
 public:
  explicit ProgressBar(size_t total);

  void Show(size_t done, size_t failed);
  // Makes room for other output.
  void Hide();
  double Seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;

  size_t total_;
  bool enabled_;
  bool visible_ = false;
  Clock::time_point start_ = Clock::now();
  double next_drawing_;
};

class Summary {
 public:
  void AddSuccess() { ++succeeded_; }
  void AddFailure(const std::string& name, const Error& error);
  void AddSkipped(size_t count) { skipped_ += count; }
  void AddRemark(const std::string& remark) { ++remarks_[remark]; }

  size_t failed() const { return failed_; }
  bool IsUneventful() const { return failed_ + skipped_ + remarks_.size() == 0; }
  // The counts, and the causes of failure with the commonest first.
  std::string Text(const Painter& paint, const std::string& ending) const;

 private:
  struct Cause {
    size_t count = 0;
    std::string first_file{};
  };

  size_t succeeded_ = 0;
  size_t failed_ = 0;
  size_t skipped_ = 0;
  std::map<std::string, size_t> remarks_;
  std::map<std::string, Cause> causes_;
};

}  // namespace irpass::tool
