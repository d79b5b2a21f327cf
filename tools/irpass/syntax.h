// A command's flags, as data. Parsing, --help, the man page and shell completion are all made from it.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace irpass::tool {

struct Flag {
  // A whole number in a range.
  struct Count {
    unsigned* number = nullptr;
    unsigned least = 1;
    unsigned most = std::numeric_limits<int>::max();
  };
  // A flag with a vector may be repeated.
  using Target = std::variant<bool*, Count, uint64_t*, double*, std::string*, std::optional<std::string>*,
                              std::vector<std::string>*>;

  bool is_positional() const { return !names.starts_with('-'); }

  // "-o,--output"; "--flag{value}" where `=value` is optional; or "INPUT", which is required unless its target is
  // optional.
  std::string names{};
  std::string value{};  // what help calls the argument; empty if it takes none
  Target target{};
  std::string help{};
  std::vector<std::string> suggestions{};  // for completion, in place of file names
  std::string group{};                     // a heading in the help
  bool required = false;
};

struct UsageExample {
  std::string command{};
  std::string purpose{};
};

struct Syntax {
  std::vector<Flag> flags{};
  std::vector<UsageExample> examples{};
};

}  // namespace irpass::tool
