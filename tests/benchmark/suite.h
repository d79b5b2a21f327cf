// What the benchmark's parts share.
#pragma once

#include <benchmark/benchmark.h>

#include <span>
#include <string>
#include <vector>

namespace irpass::test {

// Registers a benchmark whose every iteration calls `work` on each shader. They must outlive it.
template <class Input, class Work>
void RegisterOverAll(const std::string& name, const std::vector<Input>& shaders, const Work& work) {
  const auto run = [&shaders, work](benchmark::State& state) {
    while (state.KeepRunning()) {
      for (const Input& shader : shaders) work(shader);
    }
    size_t bytes = 0;
    for (const Input& shader : shaders) bytes += std::span(shader).size_bytes();
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(bytes));
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->Unit(benchmark::kMillisecond);
}

}  // namespace irpass::test
