// From Direct3D's registers to Vulkan's sets and bindings.
#include <irpass/frontends/dxbc.h>

#include <charconv>

namespace irpass {
namespace {

// Register numbers have no upper limit, so the classes and stages take turns instead of having a range each.
constexpr uint64_t kBindingsPerRegister = 32;
constexpr uint32_t kBindingsPerStage = 6;

uint32_t StageNumber(dxbc::ProgramType stage) {
  if (stage == dxbc::ProgramType::kVertex || stage == dxbc::ProgramType::kCompute) return 0;
  return stage == dxbc::ProgramType::kPixel ? 1 : Raw(stage);
}

bool Take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool TakeNumber(std::string_view& text, uint32_t& number) {
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return false;
  text.remove_prefix(static_cast<size_t>(stop - text.data()));
  return true;
}

}  // namespace

Result<BindingOverride> BindingOverride::Parse(std::string_view text) {
  const std::string_view name = text.substr(0, text.find_first_of("0123456789,="));
  std::string_view rest = text.substr(name.size());
  const std::optional<RegisterClass> register_class = FindRegisterClass(name == "cb" ? "b" : name);
  BindingOverride result{.register_class = register_class.value_or(RegisterClass{})};
  if (uint32_t index = 0; TakeNumber(rest, index)) result.index = index;
  if (register_class && (!Take(rest, ",space") || TakeNumber(rest, result.space)) && Take(rest, "=") &&
      TakeNumber(rest, result.descriptor.set) && Take(rest, ":") && TakeNumber(rest, result.descriptor.binding) &&
      rest.empty()) {
    return result;
  }
  return Error{"'" + std::string(text) +
               "' is not CLASS[N][,spaceN]=SET:BINDING, with a class of b, t, s, u, counter or host"};
}

std::optional<Descriptor> DescriptorOf(const Register& source, dxbc::ProgramType stage,
                                       const DxbcReadOptions& options) {
  uint32_t set = source.space;
  uint64_t binding =
      (kBindingsPerRegister * source.index) + (kBindingsPerStage * StageNumber(stage) + Raw(source.register_class));
  for (const BindingOverride& given : options.bindings) {
    if (given.register_class != source.register_class || given.space != source.space) continue;
    if (given.index && *given.index != source.index) continue;
    set = given.descriptor.set;
    binding = uint64_t{given.descriptor.binding} + (given.index ? 0 : source.index);
  }
  if (binding > UINT32_MAX) return std::nullopt;
  return Descriptor{set, static_cast<uint32_t>(binding)};
}

}  // namespace irpass
