// The flags of each subcommand. Only this file includes CLI11, which is slow to compile.
#include "commands.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cstdio>
#include <exception>
#include <limits>
#include <string_view>

namespace irpass::tool {
namespace {

constexpr unsigned kMaxThreads = 1024;

void DeclareInputs(CLI::App& app, std::vector<std::string>& inputs, unsigned& threads) {
  app.add_option("INPUT", inputs, "Shaders or folders of them; - is standard input")->type_name("")->required();
  app.add_option("-j,--jobs", threads, "Use N threads (default: all cores)")
      ->type_name("N")
      ->check(CLI::Range(1U, kMaxThreads).description(""));
}

void DeclareBindings(CLI::App& app, std::vector<std::string>& bindings) {
  app.add_option("--bind", bindings, "Place a DXBC register, or its class: t3=0:7, s=1:0")
      ->type_name("REG=SET:BINDING")
      ->allow_extra_args(false);
}

void Declare(CLI::Option_group& group, DxbcFlags& flags) {
  group.add_option("--shader-model", flags.model, "4.0, 4.1, 5.0 or 5.1 (default: 5.0, or 5.1 if needed)")
      ->type_name("N.N");
  group.add_option("--entry", flags.entry_point, "The entry point, if there are several")->type_name("NAME");
  group.add_option("--register", flags.registers, "Place a resource: 0:7=t3, 1:0=u0,space2, push=b1, host=b2")
      ->type_name("SET:BINDING=REG")
      ->allow_extra_args(false);
  group.add_option("--specialize", flags.specialization, "Set a specialization constant: 3=-1, 4=0.5, 5=true")
      ->type_name("ID=VALUE")
      ->allow_extra_args(false);
  group
      .add_option("--tessellation", flags.tessellation,
                  "What the shader leaves open, such as quad,fractional_odd,cw,16")
      ->type_name("SETTINGS");
  group.add_flag("--zero-bases", flags.zero_bases, "Promise that draws start at vertex and instance 0");
  group.add_flag("--min-precision", flags.min_precision, "Write relaxed floats as min16float");
}

void Declare(CLI::App& app, CompileCommand& command) {
  app.description("Reads shaders, runs passes on them and writes them.");
  app.footer(R"(Subcommands, each with its own --help:
  irpass info INPUT...        Show stages, interfaces, resources and required features
  irpass dis INPUT...         Print DXBC as assembly
  irpass patch INPUT -o OUT   Edit a DXBC or DXIL container
  irpass passes [NAME]        List the passes, or describe one
  irpass validate INPUT...    Check shaders and write nothing

Examples:
  irpass -O shader.spv                       Print the optimized IR
  irpass -O -p force-precise in.spv -o out.spv
  irpass -O dump/ -o optimized/              Translate a whole tree)");
  app.set_version_flag("--version", "irpass " IRPASS_VERSION);
  app.add_flag("-O,--optimize", command.optimize, "Optimize, after any pipeline");
  app.add_option("-p,--pipeline", command.pipelines, "Run passes: a,b(key=value,key=value)")
      ->type_name("PIPELINE")
      ->allow_extra_args(false);
  app.add_option("-o,--output", command.output, "Write this file or folder (default: print)")->type_name("OUTPUT");
  app.add_option("--to", command.to, "Write spirv, dxbc or ir (default: by OUTPUT's extension)")->type_name("FORMAT");
  app.add_option("--spirv-version", command.spirv_version, "Write SPIR-V 1.0 to 1.6 (default: as the input)")
      ->type_name("1.N");
  DeclareBindings(app, command.bindings);
  app.add_flag("--flush-denormals", command.flush_denormals, "For DXBC, ask the device to flush 32-bit denormals");
  DeclareInputs(app, command.inputs, command.threads);
  app.add_option("--repeat", command.repeat, "Do each compile N times, for profiling")
      ->type_name("N")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
  app.add_flag("--validate-each", command.validate_each, "Validate the IR after reading and after each pass");
  app.add_flag("--print-after-all", command.print_after_all, "Print the IR after each pass, on standard error");
  app.add_flag("--time-passes", command.time_passes, "Report the time of each step, on standard error");
  Declare(*app.add_option_group("DXBC output"), command.dxbc);
}

void Declare(CLI::App& app, InfoCommand& command) {
  app.description("Shows each shader's stage, version, interface, resources and required features.");
  app.footer("Example:\n  irpass info shader.dxbc");
  DeclareBindings(app, command.bindings);
  DeclareInputs(app, command.inputs, command.threads);
}

void Declare(CLI::App& app, DisCommand& command) {
  app.description("Prints DXBC in fxc's assembly syntax.");
  app.footer("Example:\n  irpass dis shader.dxbc");
  DeclareInputs(app, command.inputs, command.threads);
}

void Declare(CLI::App& app, PatchCommand& command) {
  app.description("Edits a DXBC or DXIL container, and leaves its other parts as they are.");
  app.footer(R"(Examples:
  irpass patch effect.cso -o effect.cso --declare-min-precision=if-linked
  irpass patch edited.dxbc -o fixed.dxbc --fix-checksum)");
  app.add_option("INPUT", command.input, "A container; - is standard input")->type_name("")->required();
  app.add_option("-o,--output", command.output, "Write this file, which may be INPUT")->type_name("OUTPUT")->required();
  app.add_flag("--strip", command.strip, "Remove reflection, statistics and debug information");
  app.add_option("--remove-part", command.remove_parts, "Remove the part with this tag")
      ->type_name("TAG")
      ->allow_extra_args(false);
  app.add_option("--set-part", command.set_parts, "Replace or append a part, with the bytes of FILE")
      ->type_name("TAG=FILE")
      ->allow_extra_args(false);
  app.add_flag("--declare-min-precision{always}", command.min_precision,
               "Declare minimum precision; with =if-linked, only if there is a PRIV part");
  app.add_flag("--fix-checksum", command.fix_checksum, "Accept a wrong checksum, and write the right one");
}

void Declare(CLI::App& app, PassesCommand& command) {
  app.description("Lists the passes, or describes one and its arguments.");
  app.footer("Example:\n  irpass passes lower-vertex-formats");
  app.add_option("NAME", command.name, "A pass")->type_name("");
  app.add_flag("--markdown", command.markdown, "Print the whole reference as Markdown")->excludes("NAME");
}

void Declare(CLI::App& app, ValidateCommand& command) {
  app.description("Checks DXBC against Microsoft's rules, and other shaders against those of the IR.");
  app.footer("Examples:\n  irpass validate dump/\n  irpass validate --link vertex.dxbc pixel.dxbc");
  app.add_flag("--link", command.link, "Also check that each DXBC stage supplies the inputs of the next");
  DeclareInputs(app, command.inputs, command.threads);
}

template <class Command>
ExitStatus ParseAndRun(const std::string& name, int argc, const char* const* argv) {
  Command command;
  CLI::App app("", name);
  Declare(app, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::kSuccess;
  } catch (const CLI::ParseError& error) {
    return BadUsage({std::string(error.what()) + "; see '" + name + " --help'"});
  }
  return command.Run();
}

// Only the first word can be a subcommand, so that later ones are always files.
ExitStatus Dispatch(int argc, const char* const* argv) {
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "info") return ParseAndRun<InfoCommand>("irpass info", argc - 1, argv + 1);
  if (first == "dis") return ParseAndRun<DisCommand>("irpass dis", argc - 1, argv + 1);
  if (first == "patch") return ParseAndRun<PatchCommand>("irpass patch", argc - 1, argv + 1);
  if (first == "passes") return ParseAndRun<PassesCommand>("irpass passes", argc - 1, argv + 1);
  if (first == "validate") return ParseAndRun<ValidateCommand>("irpass validate", argc - 1, argv + 1);
  return ParseAndRun<CompileCommand>("irpass", argc, argv);
}

}  // namespace

ExitStatus BadUsage(const Error& error) {
  std::fprintf(stderr, "irpass: %s\n", error.message.c_str());
  return ExitStatus::kBadUsage;
}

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
