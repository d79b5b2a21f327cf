// embed SHADER: translates a shader once, and then compiles a copy of it for each of two pipeline states.
#include <irpass/compile.h>

#include <cstdio>
#include <fstream>
#include <iterator>

namespace {

irpass::Result<irpass::Shader> Translate(irpass::Compiler& compiler, irpass::Bytes input) {
  irpass::Status status = compiler.Read(input);
  if (status) status = compiler.Transform({.optimize = true});
  if (!status) return status.error();
  return compiler.shader();
}

irpass::Status CompileFor(irpass::Compiler& compiler, const irpass::Shader& translated, const char* passes) {
  irpass::CompileOptions options{.output = irpass::Format::kDxbc, .optimize = true, .reflect = true};
  if (irpass::Status status = options.Set("pipeline", passes); !status) return status;
  const irpass::Result<irpass::Bytes> output = compiler.Compile(translated, options);
  if (!output) return output.error();

  std::printf("%zu bytes of DXBC\n", output->size());
  for (const irpass::Reflection::Resource& resource : compiler.reflection().resources) {
    const char* use = Has(resource.access, irpass::Access::kWrite) ? "written" : "read";
    std::printf("  %s: set %u, binding %u, %s\n", resource.name.c_str(), resource.set, resource.binding,
                resource.access == irpass::Access::kNone ? "unused" : use);
  }
  return {};
}

irpass::Status Run(const char* path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return irpass::Error{"cannot read the file"};
  const std::vector<char> input(std::istreambuf_iterator<char>(file), {});

  irpass::Compiler compiler;
  const irpass::Result<irpass::Shader> translated = Translate(compiler, std::as_bytes(std::span(input)));
  if (!translated) return translated.error();
  int state = 0;
  for (const char* passes : {"", "allow-contraction,force-precise"}) {
    std::printf("state %d: ", state++);
    if (irpass::Status status = CompileFor(compiler, *translated, passes); !status) return status;
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const irpass::Status status = argc == 2 ? Run(argv[1]) : irpass::Error{"usage: embed SHADER"};
  if (!status) std::fprintf(stderr, "%s\n", status.error().message.c_str());
  return status ? 0 : 1;
}
