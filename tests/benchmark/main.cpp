// irpass_benchmark [--benchmark_...] FOLDER: times irpass beside spirv-opt's and vkd3d's libraries, on the shaders in
// and below a folder. One iteration is every shader once, on one thread, from memory to memory.
#include "benchmark/dxbc_suite.h"
#include "benchmark/guest_suite.h"
#include "benchmark/host_suite.h"
#include "benchmark/suite.h"
#include "support/files.h"
#include "support/must.h"
#include "support/spirv_tools.h"

#include <irpass/compile.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/example.h>

#include <absl/strings/str_format.h>
#include <benchmark/benchmark.h>
#include <spirv-tools/optimizer.hpp>

#include <chrono>
#include <functional>
#include <map>
#include <set>

namespace irpass::test {
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* kWhole = "irpass/whole";
constexpr const char* kPeer = "spirv-opt/whole";
constexpr const char* kToDxbc = "irpass/to-dxbc";
constexpr const char* kPeerOfToDxbc = "spirv-opt/those-that-fit-dxbc";
constexpr const char* kShareOfOptimize = "of-O";

// An Optimizer gives up its passes when it runs, so each shader needs a new one.
bool RunSpirvOpt(const Words& input) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
  optimizer.SetMessageConsumer([](auto&&... /*message*/) {});
  optimizer.RegisterPerformancePasses();
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words output;
  return optimizer.Run(input.data(), input.size(), &output, options);
}

// Times one pass, and notes which others ran.
class PassTimer final : public PassObserver {
 public:
  explicit PassTimer(const Pass* timed) : timed_(timed) {}

  void BeforePass(const Pass& pass, const Shader& /*shader*/) override {
    if (timed_ == nullptr) seen_.insert(&pass);
    if (&pass == timed_) start_ = Clock::now();
  }
  Status AfterPass(const Pass& pass, const Shader& /*shader*/, bool /*changed*/) override {
    if (&pass == timed_) elapsed_ += Clock::now() - start_;
    return {};
  }

  bool Saw(const Pass* pass) const { return seen_.contains(pass); }
  Clock::duration elapsed() const { return elapsed_; }

 private:
  const Pass* timed_;
  std::set<const Pass*> seen_;
  Clock::time_point start_;
  Clock::duration elapsed_{};
};

class SpirvSuite {
 public:
  // Keeps the shaders that both programs can compile.
  explicit SpirvSuite(const std::string& folder) {
    size_t left_out = 0;
    size_t total = 0;
    for (const std::string& name : ListFiles(folder)) {
      if (!name.ends_with(".spv")) continue;
      const std::string bytes = ReadFile(absl::StrFormat("%s/%s", folder, name));
      if (compiler_.Compile(AsBytes(bytes), {.optimize = true, .run = {.observer = &in_optimize_}}) &&
          RunSpirvOpt(AsWords(AsBytes(bytes)))) {
        shaders_.push_back(AsWords(AsBytes(bytes)));
        if (compiler_.Compile(AsBytes(bytes), to_dxbc_)) fit_dxbc_.push_back(shaders_.back());
        total += bytes.size();
      } else {
        ++left_out;
      }
    }
    if (shaders_.empty()) return;
    benchmark::AddCustomContext("shaders", absl::StrFormat("%d (%d bytes); %d left out, which one of the two refuses",
                                                           shaders_.size(), total, left_out));
    benchmark::AddCustomContext("fit DXBC", std::to_string(fit_dxbc_.size()));
    benchmark::AddCustomContext("spirv-opt", spvSoftwareVersionString());
  }

  bool empty() const { return shaders_.empty(); }

  void Register() {
    RegisterOverAll("irpass/read", shaders_, [this](const Words& shader) { Must(compiler_.Read(AsBytes(shader))); });
    const PassRegistry registry;
    for (const Pass* pass : registry.passes()) AddPass(*pass);
    AddPart("irpass/write", [this](benchmark::State& /*state*/) {
      Clock::duration elapsed{};
      for (const Words& shader : shaders_) elapsed += TimeWrite(shader);
      return elapsed;
    });
    RegisterOverAll(kWhole, shaders_,
                    [this](const Words& shader) { Must(compiler_.Compile(AsBytes(shader), optimize_)); });
    RegisterOverAll(kPeer, shaders_, RunSpirvOpt);
    RegisterHostCalls(shaders_);
    if (fit_dxbc_.empty()) return;
    RegisterOverAll(kToDxbc, fit_dxbc_,
                    [this](const Words& shader) { Must(compiler_.Compile(AsBytes(shader), to_dxbc_)); });
    RegisterOverAll(kPeerOfToDxbc, fit_dxbc_, RunSpirvOpt);
  }

 private:
  // Without its prerequisites. None if the pipeline refuses the shader.
  std::optional<Clock::duration> Time(const Pass& pass, const Pipeline& pipeline, const Words& shader) {
    Must(compiler_.Read(AsBytes(shader)));
    PassTimer timer(&pass);
    if (!RunPipeline(pipeline, compiler_.shader(), {.observer = &timer})) return std::nullopt;
    return timer.elapsed();
  }

  // A part of -O is timed where -O runs it. Any other pass has its example's arguments, runs on the shader as read, and
  // is compared with -O on the shaders that it accepts.
  void AddPass(const Pass& pass) {
    const bool is_part = in_optimize_.Saw(&pass);
    const Pipeline optimize = Must(Pipeline::Parse(passes::kOptimize.name));
    const Pipeline pipeline = is_part ? optimize : Must(Pipeline::Parse(ExamplePipeline(pass)));
    AddPart("irpass/pass/" + std::string(pass.name), [=, this, &pass](benchmark::State& state) {
      Clock::duration elapsed{};
      std::chrono::duration<double> optimizing{};
      for (const Words& shader : shaders_) {
        const std::optional<Clock::duration> time = Time(pass, pipeline, shader);
        elapsed += time.value_or(Clock::duration());
        if (time && !is_part) optimizing += Time(passes::kOptimize, optimize, shader).value_or(Clock::duration());
      }
      if (optimizing.count() == 0) return elapsed;
      double& best = state.counters.try_emplace(kShareOfOptimize, elapsed / optimizing).first->second.value;
      best = std::min(best, elapsed / optimizing);
      return elapsed;
    });
  }

  Clock::duration TimeWrite(const Words& shader) {
    Must(compiler_.Read(AsBytes(shader)));
    Must(compiler_.Transform(optimize_));
    const Clock::time_point start = Clock::now();
    Must(compiler_.Write(optimize_));
    return Clock::now() - start;
  }

  // For work that times a part of itself. The iterations are fixed, or a part that takes no time would never end.
  static void AddPart(const std::string& name, const std::function<Clock::duration(benchmark::State&)>& work) {
    const auto run = [work](benchmark::State& state) {
      while (state.KeepRunning()) state.SetIterationTime(std::chrono::duration<double>(work(state)).count());
    };
    benchmark::RegisterBenchmark(name.c_str(), run)->Unit(benchmark::kMillisecond)->UseManualTime()->Iterations(5);
  }

  const CompileOptions optimize_{.optimize = true};
  const CompileOptions to_dxbc_{.output = Format::kDxbc, .optimize = true};
  Compiler compiler_;
  PassTimer in_optimize_{nullptr};
  std::vector<Words> shaders_;
  std::vector<Words> fit_dxbc_;
};

// Ends the table with the ratios of the programs' best CPU times.
class RatioReporter final : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      double& best = best_.try_emplace(run.benchmark_name(), run.GetAdjustedCPUTime()).first->second;
      best = std::min(best, run.GetAdjustedCPUTime());
      const auto share = run.counters.find(kShareOfOptimize);
      if (share != run.counters.end())
        costliest_ = std::max(costliest_, {share->second.value, run.run_name.function_name});
    }
  }

  void Finalize() override {
    if (!costliest_.second.empty()) {
      GetOutputStream() << absl::StrFormat("\nThe costliest pass outside -O, %s, takes %.2f of the time of -O\n",
                                           costliest_.second, costliest_.first);
    }
    PrintRatio(kWhole, kPeer, "spirv-opt -O");
    PrintRatio(kToDxbc, kPeerOfToDxbc, "spirv-opt -O, while it also translates to DXBC");
    PrintRatio(GuestSuite::kWhole, GuestSuite::kPeer, "spirv-opt -O, while it also builds a guest's shader");
    PrintRatio(DxbcSuite::kWhole, DxbcSuite::kPeer, "vkd3d, which does not optimize");
  }

 private:
  void PrintRatio(const std::string& ours, const std::string& theirs, const std::string& peer) {
    if (!best_.contains(ours) || !best_.contains(theirs)) return;
    GetOutputStream() << absl::StrFormat("\nirpass -O is %.2f times as fast as %s\n", best_[theirs] / best_[ours],
                                         peer);
  }

  std::map<std::string, double> best_;
  std::pair<double, std::string> costliest_;
};

}  // namespace
}  // namespace irpass::test

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    absl::FPrintF(stderr, "Usage: irpass_benchmark [--benchmark_filter=REGEX] [--benchmark_repetitions=N] FOLDER\n");
    return 2;
  }
  irpass::test::DxbcSuite dxbc(argv[1]);
  irpass::test::SpirvSuite spirv(argv[1]);
  if (spirv.empty() && dxbc.empty())
    throw std::runtime_error("the folder has no shader that irpass and a peer compile");
  if (!spirv.empty()) spirv.Register();
  if (!dxbc.empty()) dxbc.Register();
  irpass::test::GuestSuite guest;
  guest.Register(irpass::test::RunSpirvOpt);
  irpass::test::RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  absl::FPrintF(stderr, "irpass_benchmark: %s\n", error.what());
  return 1;
}
