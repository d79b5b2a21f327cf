// Hands a Syntax to CLI11. Only this file includes it, since it is slow to compile.
#include "commands.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <type_traits>

namespace irpass::tool {
namespace {

template <class Target>
CLI::Option* AddOption(CLI::App& app, const Flag& flag, Target target) {
  if constexpr (std::is_same_v<Target, Flag::Count>) {
    return app.add_option(flag.names, *target.number, flag.help)
        ->check(CLI::Range(target.least, target.most).description(""));
  } else if constexpr (std::is_same_v<Target, bool*>) {
    return app.add_flag(flag.names, *target, flag.help);
  } else {
    if constexpr (std::is_same_v<Target, std::optional<std::string>*>) {
      if (flag.names.ends_with('}')) return app.add_flag(flag.names, *target, flag.help);
    }
    return app.add_option(flag.names, *target, flag.help);
  }
}

void Add(CLI::App& app, const Flag& flag) {
  CLI::Option* option = std::visit([&](auto target) { return AddOption(app, flag, target); }, flag.target);
  const bool is_optional = !flag.is_positional() || std::holds_alternative<std::optional<std::string>*>(flag.target);
  option->required(flag.required || !is_optional)->option_text(flag.value.empty() ? " " : flag.value);
  if (!flag.is_positional()) option->allow_extra_args(false);
  if (!flag.group.empty()) option->group(flag.group);
}

std::string Footer(const Subcommand& subcommand, const Syntax& syntax) {
  constexpr size_t kNameWidth = 18;
  std::string text;
  if (subcommand.name.empty()) {
    text = "Subcommands, each with its own --help:\n";
    for (const Subcommand& other : Subcommands().subspan(1)) {
      std::string title = other.Title();
      title.resize(std::max(kNameWidth, title.size() + 1), ' ');
      text += "  " + title + std::string(other.summary) + "\n";
    }
    text += "\n";
  }
  text += "Examples:";
  for (const UsageExample& example : syntax.examples) text += "\n  # " + example.purpose + "\n  " + example.command;
  return text;
}

}  // namespace

ExitStatus ParseAndRun(const Subcommand& subcommand, int argc, const char* const* argv) {
  const std::unique_ptr<Command> command = subcommand.make();
  const Syntax syntax = command->Declare();
  CLI::App app(std::string(subcommand.summary) + ".", subcommand.Title());
  app.set_version_flag("--version", "irpass " IRPASS_VERSION, "Print the version and exit");
  app.footer([&] { return Footer(subcommand, syntax); });
  for (const Flag& flag : syntax.flags) Add(app, flag);
  // CLI11 would take `--name=` for `--name`, and so use a default or the next argument.
  for (const std::string_view word : std::span(argv, argc)) {
    if (word == "--") break;
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      return BadUsage({std::string(word) + " has no value; see '" + subcommand.Title() + " --help'"});
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::kSuccess;
  } catch (const CLI::ParseError& error) {
    return BadUsage({std::string(error.what()) + "; see '" + subcommand.Title() + " --help'"});
  }
  return command->Run();
}

}  // namespace irpass::tool
