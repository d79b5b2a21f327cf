#include "commands.h"
#include "plugins.h"
#include "terminal.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>

namespace irpass::tool {

std::span<const Subcommand> Subcommands() {
  static constexpr std::array kAll = {
#define IRPASS_COMMAND(name, make, summary) Subcommand{name, summary, make},
#include "commands.def"
  };
  return kAll;
}

ExitStatus BadUsage(const Error& error) {
  Write(stderr, "irpass: " + Printable(error.message) + "\n");
  return ExitStatus::kBadUsage;
}

namespace {

// Only the first word after any plugins can be a subcommand, so that later ones are always files.
ExitStatus Dispatch(int argc, char** argv) {
  int first = 1;
  while (first < argc && std::string_view(argv[first]).starts_with(kPluginFlag))
    first += argv[first] == kPluginFlag ? 2 : 1;
  const std::span<const Subcommand> named = Subcommands().subspan(1);
  const auto found = std::ranges::find(named, std::string_view(first < argc ? argv[first] : ""), &Subcommand::name);
  if (found == named.end()) return ParseAndRun(Subcommands()[0], argc, argv);
  std::rotate(argv + 1, argv + first, argv + first + 1);
  return ParseAndRun(*found, argc - 1, argv + 1);
}

}  // namespace
}  // namespace irpass::tool

int main(int argc, char** argv) {
  using irpass::tool::ExitStatus;
  try {
    const ExitStatus status = irpass::tool::Dispatch(argc, argv);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return static_cast<int>(status);
    std::fputs("irpass: cannot write to standard output\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "irpass: %s\n", error.what());
  }
  return static_cast<int>(ExitStatus::kShaderFailed);
}
