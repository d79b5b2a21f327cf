#include <irpass/ir/dxbc_origin.h>

#include <algorithm>
#include <array>

namespace irpass {
namespace {

constexpr std::array<std::string_view, 6> kClassNames = {"b", "t", "s", "u", "counter", "host"};

}  // namespace

std::string_view NameOf(RegisterClass register_class) { return kClassNames[static_cast<size_t>(register_class)]; }

std::optional<RegisterClass> FindRegisterClass(std::string_view name) {
  const auto found = std::ranges::find(kClassNames, name);
  if (found == kClassNames.end()) return std::nullopt;
  return static_cast<RegisterClass>(found - kClassNames.begin());
}

std::string NameOf(const Register& source) {
  std::string name(NameOf(source.register_class));
  name += std::to_string(source.index);
  if (source.space != 0) name += "_space" + std::to_string(source.space);
  return name;
}

}  // namespace irpass
