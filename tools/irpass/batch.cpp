#include "batch.h"

#include "progress.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

namespace irpass::tool {
namespace {

// How far each thread may get ahead of a slow shader. This bounds the memory of messages that wait to be printed.
constexpr size_t kLeadOfEachThread = 256;

struct Turn {
  Input input{};
  bool done = false;
  bool is_shader = true;
  Status status{};
  std::string out{};
  std::string err{};
  std::vector<std::string> remarks{};
  std::any result{};
};

class BatchRun {
 public:
  BatchRun(const Batch& batch, const Inputs& inputs)
      : batch_(&batch),
        inputs_(&inputs),
        threads_(ThreadCount(inputs, batch.threads)),
        reader_(inputs),
        bar_(inputs.size()),
        has_shaders_(inputs.arguments().size()) {}

  ExitStatus Run() {
    {
      std::vector<std::jthread> helpers;
      for (size_t thread = 1; thread < threads_; ++thread) helpers.emplace_back([this, thread] { Serve(thread); });
      Serve(0);
    }
    bar_.Hide();
    if (fatal_) std::rethrow_exception(fatal_);
    for (size_t argument = 0; argument < has_shaders_.size(); ++argument) {
      if (!has_shaders_[argument])
        Fail({.path = inputs_->arguments()[argument]}, {"there are no shaders in this folder"});
    }
    summary_.AddSkipped(inputs_->skipped());
    const bool interactive = IsInteractive(stderr);
    if (inputs_->several() && (interactive || !summary_.IsUneventful())) {
      Write(stderr, summary_.Text(paint_, interactive ? absl::StrFormat(", in %.2f s", bar_.Seconds()) : ""));
    }
    return summary_.failed() == 0 ? ExitStatus::kSuccess : ExitStatus::kShaderFailed;
  }

 private:
  void Serve(size_t thread) try {
    Compiler compiler;
    std::vector<std::byte> buffer;
    for (Turn* turn = Exchange(nullptr); turn != nullptr; turn = Exchange(turn)) {
      turn->status = Work(*turn, thread, compiler, buffer);
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    fatal_ = std::current_exception();
    has_room_.notify_all();
  }

  Status Work(Turn& turn, size_t thread, Compiler& compiler, std::vector<std::byte>& buffer) const try {
    const Input& input = turn.input;
    if (input.fault) return *input.fault;
    Status status = ReadFile(input.path, buffer, [&](Bytes start) { return input.IsShader(start); });
    turn.is_shader = !status || input.IsShader(buffer);
    if (!status || !turn.is_shader) return status;
    return batch_->work({input, thread, buffer, compiler, turn.out, turn.err, turn.remarks, turn.result});
  } catch (const std::exception& error) {
    // Memory ran out, perhaps half-way through a change.
    compiler = {};
    return Error{error.what()};
  }

  // Hands in a turn, and gets the next.
  Turn* Exchange(Turn* finished) {
    std::unique_lock lock(mutex_);
    if (finished != nullptr) finished->done = true;
    for (; !turns_.empty() && turns_.front().done; turns_.pop_front()) {
      Report(turns_.front());
      has_room_.notify_all();
    }
    has_room_.wait(lock, [&] { return fatal_ || turns_.size() < threads_ * kLeadOfEachThread; });
    std::optional<Input> input = fatal_ ? std::nullopt : reader_.Next();
    return input ? &turns_.emplace_back(Turn{.input = std::move(*input)}) : nullptr;
  }

  void Report(Turn& turn) {
    if (turn.is_shader) {
      has_shaders_[turn.input.argument] = true;
      if (!turn.err.empty() || !turn.out.empty() || !turn.status) bar_.Hide();
      Write(stderr, turn.err);
      Write(stdout, turn.out);
      turn.status ? summary_.AddSuccess() : Fail(turn.input, turn.status.error());
      for (const std::string& remark : turn.remarks) summary_.AddRemark(remark);
      if (batch_->finish) batch_->finish(turn.input, turn.status, turn.result);
    } else {
      summary_.AddSkipped(1);
    }
    bar_.Show(++reported_, summary_.failed());
  }

  void Fail(const Input& input, const Error& error) {
    Write(stderr, absl::StrCat("irpass: ", paint_(Colour::kRed, input.Name()), ": ", Printable(error.message), "\n"));
    summary_.AddFailure(input.Name(), error);
  }

  const Batch* batch_;
  const Inputs* inputs_;
  size_t threads_;
  Painter paint_{stderr};

  std::mutex mutex_;  // for all that follows
  std::condition_variable has_room_;
  Inputs::Reader reader_;
  std::deque<Turn> turns_;  // begun, and not yet reported
  size_t reported_ = 0;
  ProgressBar bar_;
  Summary summary_;
  std::vector<bool> has_shaders_;  // by argument
  std::exception_ptr fatal_;
};

}  // namespace

size_t ThreadCount(const Inputs& inputs, unsigned requested) {
  if (inputs.size() <= 1) return 1;
  return std::clamp<size_t>(requested != 0 ? requested : std::thread::hardware_concurrency(), 1, inputs.size());
}

ExitStatus Batch::Run(const Inputs& inputs) const { return BatchRun(*this, inputs).Run(); }

}  // namespace irpass::tool
