#include <irpass/backends/dxbc.h>

#include <charconv>

namespace irpass {

Result<RegisterAssignment> RegisterAssignment::Parse(std::string_view text) {
  std::string_view rest = text;
  const auto take = [&](std::string_view prefix) {
    const bool found = rest.starts_with(prefix);
    if (found) rest.remove_prefix(prefix.size());
    return found;
  };
  const auto take_number = [&](uint32_t& number) {
    const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    rest.remove_prefix(static_cast<size_t>(stop - rest.data()));
    return error == std::errc();
  };

  RegisterAssignment result;
  bool is_valid = true;
  if (take("push")) {
    result.descriptor = kPushConstants;
  } else if (take("host")) {
    result.descriptor = kHostConstants;
  } else {
    is_valid = take_number(result.descriptor.set) && take(":") && take_number(result.descriptor.binding);
  }
  const std::optional<RegisterClass> register_class =
      is_valid && take("=") ? FindRegisterClass(rest.substr(0, 1)) : std::nullopt;
  if (register_class && take(NameOf(*register_class)) && take_number(result.target.index) &&
      (!take(",space") || take_number(result.target.space)) && rest.empty()) {
    result.target.register_class = *register_class;
    return result;
  }
  return Error{"'" + std::string(text) +
               "' is not SET:BINDING=REGISTER[,spaceN], such as 0:7=t3, or the same for `push` or `host`"};
}

}  // namespace irpass
