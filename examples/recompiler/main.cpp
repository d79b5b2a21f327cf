// pica_recompiler CODE DESCRIPTORS spirv|dxbc|ir OUTPUT: the inputs are the two tables of little-endian words that a
// game uploads to the vertex unit.
#include <irpass/compile.h>

#include <cstdio>
#include <fstream>

#include "pica.h"

namespace {

irpass::Status ReadWords(const std::string& path, std::vector<uint32_t>& words) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return irpass::Error{"cannot read " + path};
  for (uint32_t word = 0; file.read(reinterpret_cast<char*>(&word), sizeof(word));) words.push_back(word);
  return {};
}

irpass::Status Run(std::span<char*> arguments) {
  if (arguments.size() != 4) return irpass::Error{"usage: pica_recompiler CODE DESCRIPTORS spirv|dxbc|ir OUTPUT"};
  std::vector<uint32_t> code;
  std::vector<uint32_t> descriptors;
  irpass::Compiler compiler;
  irpass::CompileOptions options{.optimize = true};
  irpass::Status status = options.Set("to", arguments[2]);
  if (status) status = ReadWords(arguments[0], code);
  if (status) status = ReadWords(arguments[1], descriptors);
  if (status) status = pica::Recompile({code, descriptors}, compiler.shader());
  if (status) status = compiler.Transform(options);
  if (!status) return status;

  const irpass::Result<irpass::Bytes> output = compiler.Write(options);
  if (!output) return output.error();
  std::ofstream file(arguments[3], std::ios::binary);
  file.write(reinterpret_cast<const char*>(output->data()), static_cast<std::streamsize>(output->size()));
  return file.flush() ? irpass::Status() : irpass::Error{"cannot write the output"};
}

}  // namespace

int main(int argc, char** argv) {
  const irpass::Status status = Run({argv + 1, argv + argc});
  if (!status) std::fprintf(stderr, "%s\n", status.error().message.c_str());
  return status ? 0 : 1;
}
