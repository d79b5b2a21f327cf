// output_digest SHADER...: prints a hash of each shader's output along each route. Builds for different platforms must
// print the same. It needs nothing but the library.
#include <irpass/cache.h>

#include <cstdio>
#include <fstream>
#include <iterator>

int main(int argc, char** argv) {
  irpass::Compiler compiler;
  for (const char* path : std::span(argv + 1, argv + argc)) {
    std::ifstream file(path, std::ios::binary);
    const std::vector<char> input(std::istreambuf_iterator<char>(file), {});
    for (const std::string_view format : irpass::kFormatNames) {
      irpass::CompileOptions options{.optimize = true};
      if (!options.Set("to", format) || !options.Set("pipeline", "force-precise(max-bias=1.5e-3)")) return 1;
      const irpass::Result<irpass::Bytes> output = compiler.Compile(std::as_bytes(std::span(input)), options);
      const irpass::CacheKey key = KeyOf(output ? *output : std::as_bytes(std::span(output.error().message)), options);
      std::printf("%s%08x%08x ", output ? "" : "refused:", key[0], key[1]);
    }
    std::printf("%s\n", path);
  }
  return 0;
}
