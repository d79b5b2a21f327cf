#include "reduce/test_runner.h"

#include <absl/strings/str_replace.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

namespace irpass::tool {
namespace {

// The path is never part of the script. As a variable of the environment, it reaches a shell inside the command too.
std::string ScriptOf(const std::string& command) {
  constexpr const char* kPath = "\"$IRPASS_CANDIDATE\"";
  const std::string start = "export IRPASS_CANDIDATE=\"$1\"\n";
  if (command.find("{}") == std::string::npos && command.find("$1") == std::string::npos)
    return start + command + " " + kPath;
  return start + absl::StrReplaceAll(command, {{"'{}'", kPath}, {"\"{}\"", kPath}, {"{}", kPath}});
}

// In a process group of its own.
pid_t StartShell(std::string script, std::string argument, const std::string& log) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::string shell = "sh";
  std::string flag = "-c";
  const std::array<char*, 6> words = {shell.data(), flag.data(), script.data(), shell.data(), argument.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run the test");
  return child;
}

}  // namespace

TestRunner::TestRunner(const std::string& command, std::string_view extension)
    : script_(ScriptOf(command)), folder_(std::filesystem::temp_directory_path() / "irpass-reduce-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), "cannot make " + folder_);
  candidate_ = folder_ + "/candidate" + std::string(extension);
}

TestRunner::~TestRunner() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

TestOutcome TestRunner::Run(Bytes candidate, std::chrono::duration<double> limit) const {
  using Seconds = std::chrono::duration<double>;
  if (const Status status = WriteFile(candidate_, candidate); !status) throw std::runtime_error(status.error().message);
  const std::string log = folder_ + "/output";
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = StartShell(script_, candidate_, log);

  TestOutcome outcome;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    outcome.time = std::chrono::steady_clock::now() - start;
    if (outcome.time > limit || InterruptDelay::IsSignalWaiting()) {
      kill(-child, SIGKILL);
      waitpid(child, &status, 0);
      return outcome;
    }
    std::this_thread::sleep_for(std::clamp(outcome.time / 16, Seconds(1e-4), Seconds(0.02)));
  }
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (std::vector<std::byte> output; ReadFile(log, output)) outcome.output = AsText(output);
  return outcome;
}

}  // namespace irpass::tool
