// run_pass_tests FILE.ir...: runs text pass tests. support/pass_test.h describes them.
#include "support/files.h"
#include "support/pass_test.h"

#include <absl/strings/str_format.h>

#include <exception>
#include <span>

int main(int argc, char** argv) try {
  size_t passed = 0;
  size_t failed = 0;
  for (const char* path : std::span(argv + 1, argv + argc)) {
    const irpass::test::PassTestReport report = irpass::test::RunPassTests(irpass::test::ReadFile(path));
    for (const std::string& failure : report.failures) absl::PrintF("%s: %s\n", path, failure);
    passed += report.passed;
    failed += report.failures.size();
  }
  absl::PrintF("%d passed, %d failed\n", passed, failed);
  return failed == 0 && passed > 0 ? 0 : 1;
} catch (const std::exception& error) {
  absl::PrintF("%s\n", error.what());
  return 1;
}
