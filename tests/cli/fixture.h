// Runs the irpass program in an empty folder.
#pragma once

#include "support/files.h"
#include "support/process.h"
#include "support/spirv_tools.h"

#include <gmock/gmock.h>

namespace irpass::test {

class CommandLine : public testing::Test {
 public:
  // Its multiplication folds, and its addition is one that force-precise marks.
  static constexpr std::string_view kText = R"(%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry fragment function {
  %x = load f32 %in
  %bias = fmul f32 2.0, 1e-9
  %sum = fadd f32 %x, 1e-8
  %scale = fdiv f32 %bias, %sum
  store %out, %scale
}
)";

  static std::string Spirv() { return AsString(AsBytes(CompileGlsl("comp", "#version 450\nvoid main() {}"))); }

  Outcome Irpass(std::vector<std::string> arguments, ProcessOptions options = {}) const {
    arguments.insert(arguments.begin(), IRPASS_PROGRAM);
    options.folder = folder_.path();
    return RunProgram(std::move(arguments), options);
  }

  // Standard output, of a run that must succeed in silence.
  std::string Succeed(std::vector<std::string> arguments) const {
    const Outcome outcome = Irpass(std::move(arguments));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    return outcome.out;
  }

  // Standard error, of a run that must end with that status.
  std::string Fail(int status, std::vector<std::string> arguments) const {
    const Outcome outcome = Irpass(std::move(arguments));
    EXPECT_EQ(outcome.status, status) << outcome.err;
    return outcome.err;
  }

  std::string PathOf(std::string_view name) const { return folder_ / name; }
  void Put(std::string_view name, std::string_view contents) const { WriteFile(PathOf(name), contents); }
  std::string Get(std::string_view name) const { return ReadFile(PathOf(name)); }
  std::vector<std::string> Files(std::string_view name = "") const { return ListFiles(PathOf(name)); }

 private:
  TemporaryFolder folder_;
};

}  // namespace irpass::test
