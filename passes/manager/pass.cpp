#include <irpass/passes/pass.h>

#include <algorithm>

namespace irpass {

const PassArgument& PassContext::argument(std::string_view key) const {
  const std::span<const PassArgument> all = arguments();
  return *std::ranges::find(all, key, &PassArgument::key);
}

}  // namespace irpass
