// For the passes, and for linking, that take one entry point.
#include <irpass/passes/builtin.h>

namespace irpass {
namespace {

PassResult KeepEntryPoint(PassContext& context) {
  std::vector<EntryPoint>& entries = context.shader().entry_points();
  const std::string& name = context.argument("name").text;
  if (std::ranges::count(entries, name, &EntryPoint::name) == 0)
    return Error{"the shader has no entry point named `" + name + "`"};
  if (std::erase_if(entries, [&](const EntryPoint& entry) { return entry.name != name; }) == 0) return false;
  const auto trimmed = context.Run(passes::kRemoveUnusedInterface);
  if (!trimmed) return trimmed.error();
  return true;
}

constexpr std::array kParameters = {
    Parameter{.key = "name", .type = ParameterType::kText, .description = "The name."},
};

constexpr std::string_view kExample = R"(
entry compute "main" function {
}
entry compute "other" function {
})";

}  // namespace

constexpr Pass passes::kKeepEntryPoint{
    .name = "keep-entry-point",
    .summary = "Removes all entry points but those of one name.",
    .details = "If there were others, it then runs `remove-unused-interface`.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "name=main", .shader = kExample},
    .run = KeepEntryPoint,
};

}  // namespace irpass
