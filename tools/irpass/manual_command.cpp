// irpass manual man|bash|zsh|fish: the man page and shell completion, from each subcommand's Syntax.
#include "commands.h"
#include "terminal.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace irpass::tool {
namespace {

using absl::StrAppend;
using absl::StrCat;
using Words = std::vector<std::string>;

struct Page {
  std::string name;
  std::string title;
  std::string summary;
  Words positionals;
  std::vector<Flag> flags;  // their targets are gone
  std::vector<UsageExample> examples;
};

bool Repeats(const Flag& flag) { return std::holds_alternative<std::vector<std::string>*>(flag.target); }
Words NamesOf(const Flag& flag) { return absl::StrSplit(flag.names.substr(0, flag.names.find('{')), ','); }

std::vector<Page> Pages() {
  std::vector<Page> pages;
  for (const Subcommand& subcommand : Subcommands()) {
    const std::unique_ptr<Command> command = subcommand.make();
    Syntax syntax = command->Declare();
    syntax.flags.push_back({.names = "-h,--help", .help = "Print help and exit"});
    if (subcommand.name.empty()) syntax.flags.push_back({.names = "--version", .help = "Print the version and exit"});
    Words positionals;
    for (const Flag& flag : syntax.flags) {
      const bool is_optional = std::holds_alternative<std::optional<std::string>*>(flag.target);
      const std::string word = StrCat(flag.names, Repeats(flag) ? "..." : "");
      if (flag.is_positional()) positionals.push_back(is_optional ? StrCat("[", word, "]") : word);
    }
    pages.push_back({std::string(subcommand.name), subcommand.Title(), std::string(subcommand.summary),
                     std::move(positionals), std::move(syntax.flags), std::move(syntax.examples)});
  }
  return pages;
}

std::string Roff(const std::string& text) {
  return "\\&" + absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}});
}

std::string Quoted(const std::string& text) { return StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'"); }

std::string ManPage(const std::vector<Page>& pages) {
  std::string text =
      ".TH IRPASS 1 \"\" \"irpass " IRPASS_VERSION
      "\" \"User Commands\"\n.SH NAME\nirpass \\- optimize, translate and inspect SPIR-V and DXBC shaders\n"
      ".SH SYNOPSIS\n.nf\n";
  for (const Page& page : pages) {
    StrAppend(&text, "\\fB", page.title, "\\fR [OPTIONS] ", Roff(absl::StrJoin(page.positionals, " ")), "\n");
  }
  text +=
      ".fi\n.SH DESCRIPTION\nA shader's format is known by its content. Folders are read recursively, and files in "
      "them that are not shaders are skipped. Only the first word can be a subcommand.\n";
  for (const Page& page : pages) {
    StrAppend(&text, ".SS ", page.title, "\n", Roff(page.summary), ".\n");
    for (const Flag& flag : page.flags) {
      StrAppend(&text, ".TP\n\\fB", Roff(absl::StrJoin(NamesOf(flag), ", ")), "\\fR \\fI", Roff(flag.value), "\\fR\n",
                Roff(flag.help), ".\n");
    }
    for (const UsageExample& example : page.examples) {
      StrAppend(&text, ".PP\n", Roff(example.purpose), ":\n.RS\n.EX\n", Roff(example.command), "\n.EE\n.RE\n");
    }
  }
  return text +
         ".SH EXIT STATUS\n0 for success, 1 if a shader failed, 2 for bad usage, and 3 if a shader could not be "
         "verified. For \\fBdiff\\fR, 1 means "
         "that the shaders differ, and for \\fBgrep\\fR it also means that nothing matched.\n"
         ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf it is set, nothing is coloured.\n"
         ".SH SEE ALSO\nThe manual, in \\fIshare/doc/irpass\\fR under the installation's prefix.\n";
}

// The cases of a shell's `case`, with the nameless command last.
template <class Body>
std::string Cases(const std::vector<Page>& pages, Body body) {
  std::string text;
  for (const Page& page : std::span(pages).subspan(1)) StrAppend(&text, "  ", page.name, ")\n", body(page), "    ;;\n");
  return StrCat(text, "  *)\n", body(pages[0]), "    ;;\n  esac\n");
}

std::string Bash(const std::vector<Page>& pages) {
  Words subcommands;
  for (const Page& page : std::span(pages).subspan(1)) subcommands.push_back(page.name);
  const auto body = [](const Page& page) {
    Words all;
    std::string text = "    case $3 in\n";
    for (const Flag& flag : page.flags) {
      if (flag.is_positional()) continue;
      const Words names = NamesOf(flag);
      all.insert(all.end(), names.begin(), names.end());
      if (flag.suggestions.empty()) continue;
      StrAppend(&text, "    ", absl::StrJoin(names, " | "), ") words=", Quoted(absl::StrJoin(flag.suggestions, " ")),
                " ;;\n");
    }
    return StrCat(text, "    esac\n    [[ $2 == -* ]] && words=", Quoted(absl::StrJoin(all, " ")), "\n");
  };
  return StrCat(
      "_irpass() {\n  local words=\n  ((COMP_CWORD == 1)) && words=", Quoted(absl::StrJoin(subcommands, " ")),
      "\n  case ${COMP_WORDS[1]} in\n", Cases(pages, body),
      "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\ncomplete -o default -F _irpass irpass\n");
}

std::string Zsh(const std::vector<Page>& pages) {
  const auto body = [](const Page& page) {
    std::string text =
        page.name.empty() ? "    _arguments -S" : "    shift words\n    ((CURRENT--))\n    _arguments -S";
    for (const Flag& flag : page.flags) {
      if (flag.is_positional()) continue;
      const std::string action =
          flag.suggestions.empty() ? "_files" : StrCat("(", absl::StrJoin(flag.suggestions, " "), ")");
      const std::string help = absl::StrReplaceAll(flag.help, {{"[", "\\["}, {"]", "\\]"}});
      const std::string argument =
          flag.value.empty() ? "" : StrCat(":", absl::StrReplaceAll(flag.value, {{":", "\\:"}}), ":", action);
      for (const std::string& name : NamesOf(flag)) {
        StrAppend(&text, " \\\n      ", Quoted(StrCat(Repeats(flag) ? "*" : "", name, "[", help, "]", argument)));
      }
    }
    return text + " \\\n      '*:file:_files'\n";
  };
  std::string text = "#compdef irpass\n\nlocal -a subcommands=(\n";
  for (const Page& page : std::span(pages).subspan(1))
    StrAppend(&text, "  ", Quoted(StrCat(page.name, ":", page.summary)), "\n");
  return StrCat(text, ")\n((CURRENT == 2)) && _describe subcommand subcommands\ncase $words[2] in\n",
                Cases(pages, body));
}

std::string Fish(const std::vector<Page>& pages) {
  Words subcommands;
  std::string text;
  for (const Page& page : std::span(pages).subspan(1)) {
    subcommands.push_back(page.name);
    StrAppend(&text, "complete -c irpass -n __fish_is_first_arg -a ", page.name, " -d ", Quoted(page.summary), "\n");
  }
  for (const Page& page : pages) {
    const std::string when = page.name.empty() ? "not __fish_seen_subcommand_from " + absl::StrJoin(subcommands, " ")
                                               : "__fish_seen_subcommand_from " + page.name;
    for (const Flag& flag : page.flags) {
      if (flag.is_positional()) continue;
      StrAppend(&text, "complete -c irpass -n ", Quoted(when));
      for (const std::string& name : NamesOf(flag))
        text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (!flag.value.empty())
        text += flag.suggestions.empty() ? " -r" : " -x -a " + Quoted(absl::StrJoin(flag.suggestions, " "));
      StrAppend(&text, " -d ", Quoted(flag.help), "\n");
    }
  }
  return text;
}

class ManualCommand final : public Command {
 public:
  Syntax Declare() override {
    return {{{"KIND", "", &kind_, "man, bash, zsh or fish"}},
            {{"irpass manual man | man -l -", "Read the man page without installing it"},
             {"source <(irpass manual bash)", "Have this shell complete irpass's flags"}}};
  }

  ExitStatus Run() const override {
    using Writer = std::pair<std::string_view, std::string (*)(const std::vector<Page>&)>;
    for (const auto& [kind, write] :
         {Writer("man", ManPage), Writer("bash", Bash), Writer("zsh", Zsh), Writer("fish", Fish)}) {
      if (kind != kind_) continue;
      Write(stdout, write(Pages()));
      return ExitStatus::kSuccess;
    }
    return BadUsage({"manual takes man, bash, zsh or fish, not '" + kind_ + "'"});
  }

 private:
  std::string kind_;
};

}  // namespace

std::unique_ptr<Command> MakeManualCommand() { return std::make_unique<ManualCommand>(); }

}  // namespace irpass::tool
