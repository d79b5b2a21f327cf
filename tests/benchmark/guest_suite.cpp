#include "benchmark/guest_suite.h"

#include "benchmark/suite.h"
#include "support/must.h"

namespace irpass::test {

GuestSuite::GuestSuite() {
  for (uint32_t seed = 0; seed < 8; ++seed) {
    guests_.emplace_back(seed,
                         RandomGuest::Shape{.instructions = 1000, .routines = 1, .branch_percent = 5, .reach = 20});
    guests_.back().Build(compiler_.shader());
    unoptimized_.push_back(AsWords(Must(compiler_.Write({}))));
  }
}

void GuestSuite::Register(bool (*run_peer)(const Words&)) {
  const auto add = [this](const char* name, bool to_the_end) {
    const auto run = [this, to_the_end](benchmark::State& state) {
      const CompileOptions options{.optimize = true};
      while (state.KeepRunning()) {
        for (const RandomGuest& guest : guests_) {
          guest.Build(compiler_.shader());
          if (!to_the_end) continue;
          Must(compiler_.Transform(options));
          Must(compiler_.Write(options));
        }
      }
    };
    benchmark::RegisterBenchmark(name, run)->Unit(benchmark::kMillisecond);
  };
  add("guest/build", false);
  add(kWhole, true);
  RegisterOverAll(kPeer, unoptimized_, run_peer);
}

}  // namespace irpass::test
