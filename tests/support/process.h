// Running other programs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irpass::test {

struct Outcome {
  int status = 0;  // the exit status, or 128 plus the signal that ended it
  std::string out{};
  std::string err{};
};

struct ProcessOptions {
  std::string_view input{};
  std::string folder = ".";
  std::string output_device{};  // takes standard output in place of Outcome::out
};

// The program is looked up on PATH, and no shell sees the arguments.
Outcome RunProgram(std::vector<std::string> command, const ProcessOptions& options = {});

}  // namespace irpass::test
