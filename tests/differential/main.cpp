// irpass_differential FOLDER [STEP [FIRST]]: runs the folder's shaders, or each STEPth, along every route on lavapipe.
// It exits with 1 if any differs, crashes or is disputed. docs/testing.md says how to read the report.
#include <irpass/compile.h>

#include <absl/strings/str_format.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "differential/routes.h"
#include "support/files.h"

namespace irpass::test {
namespace {

// For one shader on one route.
constexpr int kCpuSeconds = 15;
constexpr int kWallSeconds = 120;

struct Tally {
  std::array<uint32_t, kVerdictNames.size()> verdicts{};
  uint32_t depend_on_input = 0;
  uint32_t by_our_reader = 0;
  uint32_t disputed = 0;
};

// In memory that the workers share with their parent.
struct Progress {
  size_t file = 0;
  std::optional<Route> route;
  std::array<Tally, kRouteNames.size()> tallies{};
};

void Record(Progress& progress, const std::string& file, const Finding& finding) {
  Tally& tally = progress.tallies[Raw(finding.route)];
  ++tally.verdicts[Raw(finding.verdict)];
  tally.depend_on_input += finding.depends_on_input ? 1 : 0;
  tally.by_our_reader += finding.by_our_reader ? 1 : 0;
  tally.disputed += finding.disputed ? 1 : 0;
  if (finding.detail.empty()) return;
  absl::PrintF("%s\t%s\t%s\t%s\n", file, std::string(kRouteNames[Raw(finding.route)]),
               std::string(kVerdictNames[Raw(finding.verdict)]), finding.detail);
  std::fflush(stdout);
}

[[noreturn]] void Work(const std::string& folder, const std::vector<std::string>& files, Progress& progress) {
  const Device device;
  const auto starting = [&](Route route) {
    progress.route = route;
    const itimerval limit{{}, {kCpuSeconds, 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    alarm(kWallSeconds);
  };
  for (; progress.file < files.size(); ++progress.file) {
    const std::string& file = files[progress.file];
    progress.route.reset();
    try {
      const std::string input = ReadFile(absl::StrFormat("%s/%s", folder, file));
      if (DetectFormat(AsBytes(input)) > Format::kDxbc) continue;
      CheckRoutes(device, AsBytes(input), {starting, [&](const Finding& finding) { Record(progress, file, finding); }});
    } catch (const std::runtime_error& error) {
      absl::PrintF("%s\tnot read\t%s\n", file, error.what());
    }
  }
  std::fflush(stdout);
  _exit(0);
}

// A worker keeps its device until the driver crashes or hangs. The next goes on with the next file.
void Supervise(const std::string& folder, const std::vector<std::string>& files, Progress& progress) {
  while (progress.file < files.size()) {
    progress.route.reset();
    const pid_t worker = fork();
    if (worker == 0) Work(folder, files, progress);
    int status = 0;
    if (worker < 0 || waitpid(worker, &status, 0) < 0) throw std::system_error(errno, std::generic_category());
    if (progress.file == files.size()) return;
    const std::string& file = files[progress.file++];
    if (!progress.route) throw std::runtime_error("the worker failed before it ran " + file);
    const Route route = *progress.route;
    const bool is_late = WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM);
    Record(progress, file,
           {.route = route,
            .verdict = Verdict::kCrashed,
            .detail = is_late ? "timed out" : absl::StrFormat("wait status %d", status)});
    for (uint32_t rest = Raw(route) + 1; rest % 3 != 0; ++rest)
      Record(progress, file, {static_cast<Route>(rest), Verdict::kNotRun});
  }
}

// False if anything is wrong, or nothing ran.
bool Report(const Progress& progress) {
  absl::PrintF("\n%-18s %8s %6s %10s", "", "shaders", "ran", "dependent");
  for (const std::string_view name : kVerdictNames) absl::PrintF(" %10s", std::string(name));
  absl::PrintF(" %11s %9s\n", "our reader", "disputed");
  uint32_t all_ran = 0;
  uint32_t faults = 0;
  for (size_t route = 0; route < kRouteNames.size(); ++route) {
    const Tally& tally = progress.tallies[route];
    const auto [same, tolerated, differs, refused, not_run, crashed] = tally.verdicts;
    const uint32_t ran = same + tolerated + differs;
    absl::PrintF("%-18s %8d %6d %10d", std::string(kRouteNames[route]), ran + refused + not_run + crashed, ran,
                 tally.depend_on_input);
    for (const uint32_t count : tally.verdicts) absl::PrintF(" %10d", count);
    absl::PrintF(" %11d %9d\n", tally.by_our_reader, tally.disputed);
    all_ran += ran;
    faults += differs + crashed + tally.disputed;
  }
  return all_ran != 0 && faults == 0;
}

int Main(const std::vector<std::string>& arguments) {
  if (arguments.empty()) throw std::runtime_error("usage: irpass_differential FOLDER [STEP [FIRST]]");
  const size_t step = std::max(arguments.size() > 1 ? std::stoul(arguments[1]) : 1, 1UL);
  const std::vector<std::string> all = ListFiles(arguments[0]);
  std::vector<std::string> files;
  for (size_t at = arguments.size() > 2 ? std::stoul(arguments[2]) : 0; at < all.size(); at += step)
    files.push_back(all[at]);
  void* shared = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::system_error(errno, std::generic_category());
  Progress& progress = *new (shared) Progress;
  Supervise(arguments[0], files, progress);
  return Report(progress) ? 0 : 1;
}

}  // namespace
}  // namespace irpass::test

int main(int argc, char** argv) try {
  return irpass::test::Main({argv + 1, argv + argc});
} catch (const std::exception& error) {
  absl::FPrintF(stderr, "%s\n", error.what());
  return 2;
}
