#include "benchmark/host_suite.h"

#include <irpass/cache.h>
#include <irpass/irpass.h>

#include <memory>

#include "benchmark/suite.h"
#include "support/must.h"

namespace irpass::test {
namespace {

struct Host {
  Compiler compiler;
  std::vector<Shader> translated;
  std::vector<std::string> stored;
  std::vector<std::string> copied;  // as many bytes as each shader has in its records
  std::unique_ptr<irpass_compiler, void (*)(irpass_compiler*)> c_compiler{irpass_compiler_create(),
                                                                          irpass_compiler_destroy};
  std::unique_ptr<irpass_options, void (*)(irpass_options*)> c_options{irpass_options_create(), irpass_options_destroy};
};

}  // namespace

void RegisterHostCalls(const std::vector<Words>& shaders) {
  constexpr size_t kRecordSize = 32;
  const auto host = std::make_shared<Host>();
  irpass_options_set(host->c_options.get(), "optimize", "true");
  for (const Words& shader : shaders) {
    host->stored.push_back(AsString(Must(host->compiler.Compile(AsBytes(shader), {.output = Format::kBinary}))));
    host->translated.push_back(host->compiler.shader());
    host->copied.emplace_back(kRecordSize * host->translated.back().value_count(), 'x');
  }
  const auto index_of = [&shaders](const Words& shader) { return static_cast<size_t>(&shader - shaders.data()); };

  RegisterOverAll("host/whole-through-c", shaders, [host](const Words& shader) {
    irpass_bytes output{};
    const irpass_error error =
        irpass_compile(host->c_compiler.get(), {shader.data(), AsBytes(shader).size()}, host->c_options.get(), &output);
    if (error != nullptr) throw std::runtime_error(error);
  });
  RegisterOverAll("host/reflect", shaders,
                  [=](const Words& shader) { benchmark::DoNotOptimize(Reflect(host->translated[index_of(shader)])); });
  RegisterOverAll("host/cache-key", shaders,
                  [](const Words& shader) { benchmark::DoNotOptimize(KeyOf(AsBytes(shader), {})); });
  RegisterOverAll("host/read-binary-ir", shaders,
                  [=](const Words& shader) { Must(host->compiler.Read(AsBytes(host->stored[index_of(shader)]))); });
  RegisterOverAll("host/copy", shaders,
                  [=](const Words& shader) { host->compiler.shader() = host->translated[index_of(shader)]; });
  RegisterOverAll(
      "host/memcpy-of-the-records", shaders,
      [=, buffer = std::make_shared<std::string>()](const Words& shader) { *buffer = host->copied[index_of(shader)]; });
}

}  // namespace irpass::test
