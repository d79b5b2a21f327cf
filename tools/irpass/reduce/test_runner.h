// Runs the user's command on candidates.
#pragma once

#include "files.h"
#include "interrupts.h"

#include <chrono>
#include <optional>
#include <string>

namespace irpass::tool {

struct TestOutcome {
  std::optional<int> status{};  // as a shell gives it; none if the command was stopped
  std::string output{};         // both streams
  std::chrono::duration<double> time{};
};

// A signal ends the program only once this is gone, and its temporary folder with it.
class TestRunner {
 public:
  // In the command, `{}` stands for the candidate. Without one, the candidate is the last argument.
  TestRunner(const std::string& command, std::string_view extension);
  ~TestRunner();
  TestRunner(const TestRunner&) = delete;
  TestRunner& operator=(const TestRunner&) = delete;

  // The command is stopped, with all that it started, at the limit or at a signal. Throws if it cannot be started.
  TestOutcome Run(Bytes candidate, std::chrono::duration<double> limit) const;

 private:
  InterruptDelay delay_;
  std::string script_;
  std::string folder_;
  std::string candidate_;
};

}  // namespace irpass::tool
