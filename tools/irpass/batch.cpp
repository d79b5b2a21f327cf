#include "batch.h"

#include "files.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <exception>
#include <map>
#include <mutex>
#include <thread>

namespace irpass::tool {
namespace {

struct Messages {
  std::string out;
  std::string err;
};

class OrderedPrinter {
 public:
  void Submit(size_t index, Messages messages) {
    const std::scoped_lock lock(mutex_);
    waiting_.emplace(index, std::move(messages));
    while (const auto node = waiting_.extract(next_)) {
      Print(node.mapped());
      ++next_;
    }
  }

 private:
  static void Print(const Messages& messages) {
    if (!messages.err.empty()) {
      std::fflush(stdout);  // the two streams may be one
      std::fwrite(messages.err.data(), 1, messages.err.size(), stderr);
    }
    std::fwrite(messages.out.data(), 1, messages.out.size(), stdout);
  }

  std::mutex mutex_;
  std::map<size_t, Messages> waiting_;
  size_t next_ = 0;
};

Status RunJob(const Input& input, Job job, std::vector<std::byte>& buffer,
              const std::function<Status(const Job&)>& work) try {
  if (input.fault) return *input.fault;
  if (Status status = ReadFile(input.path, buffer); !status) return status;
  job.bytes = buffer;
  return work(job);
} catch (const std::exception& error) {
  // Memory ran out, perhaps half-way through a change.
  job.compiler = {};
  return Error{error.what()};
}

void Summarize(const Inputs& inputs, size_t failed) {
  const bool several = inputs.from_folder || inputs.shaders.size() > 1;
  if (!several || failed + inputs.skipped == 0) return;
  std::fflush(stdout);
  absl::FPrintF(stderr, "irpass: %d succeeded, %d failed, %d skipped as not shaders\n", inputs.shaders.size() - failed,
                failed, inputs.skipped);
}

}  // namespace

size_t ThreadCount(const Inputs& inputs, unsigned requested) {
  if (inputs.shaders.size() <= 1) return 1;
  return std::clamp<size_t>(requested != 0 ? requested : std::thread::hardware_concurrency(), 1, inputs.shaders.size());
}

ExitStatus RunBatch(const Inputs& inputs, size_t threads, const std::function<Status(const Job&)>& work) {
  std::atomic<size_t> next = 0;
  std::atomic<size_t> failed = 0;
  OrderedPrinter printer;
  const auto serve = [&](size_t thread) {
    Compiler compiler;
    std::vector<std::byte> buffer;
    for (size_t index = next++; index < inputs.shaders.size(); index = next++) {
      const Input& input = inputs.shaders[index];
      Messages messages;
      const Job job{.index = index,
                    .thread = thread,
                    .bytes = {},
                    .compiler = compiler,
                    .out = messages.out,
                    .err = messages.err};
      if (const Status status = RunJob(input, job, buffer, work); !status) {
        const std::string name = input.path == kStandardStream ? "standard input" : input.path;
        absl::StrAppend(&messages.err, "irpass: ", name, ": ", status.error().message, "\n");
        ++failed;
      }
      printer.Submit(index, std::move(messages));
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (size_t thread = 1; thread < threads; ++thread) helpers.emplace_back(serve, thread);
    serve(0);
  }
  Summarize(inputs, failed);
  return failed == 0 ? ExitStatus::kSuccess : ExitStatus::kShaderFailed;
}

}  // namespace irpass::tool
