#include "support/spirv_tools.h"

#include "support/files.h"
#include "support/process.h"

#include <algorithm>
#include <stdexcept>

namespace irpass::test {
namespace {

std::string OutputOf(const std::vector<std::string>& command, std::string_view input = {}) {
  Outcome outcome = RunProgram(command, {.input = input});
  if (outcome.status != 0) throw std::runtime_error(command[0] + " failed:\n" + outcome.out + outcome.err);
  return std::move(outcome.out);
}

Words ModuleFrom(std::vector<std::string> command, std::string_view source) {
  const TemporaryFolder folder;
  command.insert(command.end(), {"-o", folder / "out.spv"});
  OutputOf(command, source);
  return AsWords(AsBytes(ReadFile(folder / "out.spv")));
}

Outcome RunOn(std::span<const uint32_t> words, std::vector<std::string> command) {
  return RunProgram(std::move(command), {.input = AsString(AsBytes(words))});
}

}  // namespace

Words AssembleSpirv(std::string_view text, const std::string& environment) {
  return ModuleFrom({"spirv-as", "--preserve-numeric-ids", "--target-env", environment, "-"}, text);
}

Words CompileGlsl(const std::string& stage, std::string_view source, const std::string& environment,
                  const std::vector<std::string>& flags) {
  std::vector<std::string> command = {"glslangValidator", "--stdin", "-S", stage, "-V", "--target-env", environment};
  command.insert(command.end(), flags.begin(), flags.end());
  return ModuleFrom(std::move(command), source);
}

std::string SpirvValComplaint(std::span<const uint32_t> words, const std::string& environment) {
  const Outcome outcome = RunOn(words, {"spirv-val", "--target-env", environment, "-"});
  if (outcome.status == 0) return "";
  return "spirv-val: " + outcome.err + RunOn(words, {"spirv-dis", "-"}).out;
}

std::string DisassembleSpirv(std::span<const uint32_t> words) {
  return OutputOf({"spirv-dis", "--no-header", "--no-indent", "-"}, AsString(AsBytes(words)));
}

int SpirvToolsYear() {
  const std::string version = OutputOf({"spirv-val", "--version"});  // "SPIRV-Tools v2023.1 ...", or without the v
  return std::stoi(version.substr(version.find_first_of("0123456789")));
}

Words AsWords(std::span<const std::byte> bytes) {
  if (bytes.size() % sizeof(uint32_t) != 0) throw std::runtime_error("not a whole number of words");
  Words words(bytes.size() / sizeof(uint32_t));
  std::ranges::copy(bytes, std::as_writable_bytes(std::span(words)).begin());
  return words;
}

}  // namespace irpass::test
