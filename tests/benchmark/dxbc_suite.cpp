#include "benchmark/dxbc_suite.h"

#include "benchmark/suite.h"
#include "support/files.h"
#include "support/must.h"
#include "support/vkd3d.h"

#include <irpass/formats/dxbc/disassemble.h>
#include <irpass/formats/dxbc/patch.h>

#include <absl/strings/str_format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

namespace irpass::test {
namespace {

Words RunVkd3d(const std::string& shader) { return TranslateWithVkd3d(AsBytes(shader), Vkd3dBindings::kItsOwn); }

// In a process of its own, since it may crash.
bool Vkd3dTranslates(const std::string& shader) {
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core_file{};
    setrlimit(RLIMIT_CORE, &no_core_file);
    close(STDERR_FILENO);
    _exit(RunVkd3d(shader).empty() ? 1 : 0);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) throw std::runtime_error("cannot start a process for vkd3d");
  return status == 0;
}

}  // namespace

DxbcSuite::DxbcSuite(const std::string& folder) {
  setenv("VKD3D_SHADER_DEBUG", "none", 1);  // or it would be timed printing
  size_t left_out = 0;
  size_t bytes = 0;
  for (const std::string& name : ListFiles(folder)) {
    if (!name.ends_with(".dxbc") && !name.ends_with(".cso")) continue;
    std::string shader = ReadFile(absl::StrFormat("%s/%s", folder, name));
    if (compiler_.Compile(AsBytes(shader), {.optimize = true}) && Vkd3dTranslates(shader)) {
      bytes += shader.size();
      shaders_.push_back(std::move(shader));
    } else {
      ++left_out;
    }
  }
  if (empty()) return;
  benchmark::AddCustomContext("containers", absl::StrFormat("%d (%d bytes); %d left out, on which one of the two fails",
                                                            shaders_.size(), bytes, left_out));
  benchmark::AddCustomContext("vkd3d", Vkd3dVersion());
}

void DxbcSuite::Register() {
  RegisterOverAll("dxbc/read", shaders_, [this](const std::string& shader) { Must(compiler_.Read(AsBytes(shader))); });
  RegisterOverAll(kWhole, shaders_,
                  [this](const std::string& shader) { Must(compiler_.Compile(AsBytes(shader), {.optimize = true})); });
  RegisterOverAll(kPeer, shaders_, RunVkd3d);
  RegisterOverAll("dxbc/patch", shaders_, [](const std::string& shader) {
    Must(dxbc::Patch(AsBytes(shader), {.min_precision = dxbc::DeclareMinPrecision::kAlways}));
  });
  RegisterOverAll("dxbc/disassemble", shaders_,
                  [](const std::string& shader) { Must(Disassemble(Must(dxbc::Container::Parse(AsBytes(shader))))); });
}

}  // namespace irpass::test
