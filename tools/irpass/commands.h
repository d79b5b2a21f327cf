// To add a subcommand: derive from Command in a file of its own, and give it a line in commands.def.
#pragma once

#include "syntax.h"

#include <irpass/ir/result.h>

#include <memory>
#include <span>
#include <string_view>

namespace irpass::tool {

enum class ExitStatus : uint8_t { kSuccess = 0, kShaderFailed = 1, kBadUsage = 2, kNotVerified = 3 };

// Says what is wrong on standard error.
ExitStatus BadUsage(const Error& error);

class Command {
 public:
  virtual ~Command() = default;

  // The flags point into this command.
  virtual Syntax Declare() = 0;
  virtual ExitStatus Run() const = 0;
};

#define IRPASS_COMMAND(name, make, summary) std::unique_ptr<Command> make();
#include "commands.def"

struct Subcommand {
  // Such as "irpass info".
  std::string Title() const { return name.empty() ? "irpass" : "irpass " + std::string(name); }

  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Command> (*make)();
};

// The first has no name, and runs when no other is named.
std::span<const Subcommand> Subcommands();

// `argv` starts with the subcommand's name, or the program's.
ExitStatus ParseAndRun(const Subcommand& subcommand, int argc, const char* const* argv);

}  // namespace irpass::tool
