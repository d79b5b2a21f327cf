// Random programs must compute the same after -O, and after each backend and its frontend.
// IRPASS_SEEDS=FIRST:STOP chooses others than the quick set.
#include <irpass/compile.h>
#include <irpass/formats/dxbc/validate.h>
#include <irpass/interpreter/interpret.h>
#include <irpass/ir/text.h>
#include <irpass/ir/validate.h>

#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include "support/must.h"
#include "support/random_program.h"

namespace irpass::test {
namespace {

class Routes {
 public:
  // Throws at the first fault. Backends get the optimized shader for half of the seeds, and the raw one otherwise.
  void Check(uint64_t seed) {
    const bool portable = seed % 2 == 0;
    step_ = "as made";
    inputs_ = MakeRandomProgram(seed, portable ? Repertoire::kPortable : Repertoire::kFull, raw_);
    MustBeValid(raw_);
    Execution run = Execute(raw_, inputs_, {.exact_only = portable});
    if (run.ending != Ending::kFinished) throw std::runtime_error(run.reason);
    if (run.undefined_results != 0) throw std::runtime_error("it stores an undefined value");
    expected_ = std::move(run.outputs);
    steps_ += run.steps;

    step_ = "after -O";
    writer_.shader() = raw_;
    Must(writer_.Transform({.optimize = true}));
    MustBeValid(writer_.shader());
    MustMatch(writer_.shader());

    const Shader source = seed % 4 < 2 ? writer_.shader() : raw_;
    step_ = "through SPIR-V";
    writer_.shader() = source;
    Must(reader_.Read(Must(writer_.Write({}))));
    MustMatch(reader_.shader());
    if (portable) CheckDxbc(source);
  }

  const char* step() const { return step_; }
  const Shader& raw() const { return raw_; }
  uint64_t steps() const { return steps_; }

 private:
  static void MustBeValid(const Shader& shader) {
    if (const std::optional<Violation> violation = Validate(shader)) throw std::runtime_error(violation->message);
  }

  void MustMatch(const Shader& shader) const {
    if (const auto difference = Compare(expected_, Must(Interpret(shader, inputs_))))
      throw std::runtime_error(*difference);
  }

  void CheckDxbc(const Shader& source) {
    step_ = "through DXBC";
    writer_.shader() = source;
    const Bytes container = Must(writer_.Write({.output = Format::kDxbc}));
    Must(dxbc::Validate(container));
    DxbcReadOptions options;
    for (const auto& [descriptor, target] : writer_.dxbc_output().registers) {
      options.bindings.push_back({target.register_class, target.index, target.space, descriptor});
    }
    Must(reader_.Read(container, options));
    MustMatch(reader_.shader());
  }

  Shader raw_;
  Compiler writer_;
  Compiler reader_;
  Inputs inputs_;
  Outputs expected_;
  const char* step_ = "";
  uint64_t steps_ = 0;
};

TEST(RandomPrograms, KeepTheirResultsOnEveryRoute) {
  constexpr int kMaxFailures = 20;
  const char* chosen = std::getenv("IRPASS_SEEDS");
  const std::pair<std::string, std::string> range = absl::StrSplit(chosen != nullptr ? chosen : "0:200", ':');
  const uint64_t first = std::stoull(range.first);
  const uint64_t stop = std::stoull(range.second);
  Routes routes;
  int failures = 0;
  for (uint64_t seed = first; seed < stop && failures < kMaxFailures; ++seed) {
    try {
      routes.Check(seed);
    } catch (const std::runtime_error& error) {
      ++failures;
      ADD_FAILURE() << "seed " << seed << ", " << routes.step() << ": " << error.what() << "\n"
                    << (stop == first + 1 ? Print(routes.raw()) : "");
    }
  }
  RecordProperty("steps", std::to_string(routes.steps()));
  EXPECT_GT(routes.steps(), stop == first + 1 ? 0 : 100 * (stop - first));
}

TEST(RandomPrograms, ShowWhenTheirArithmeticIsWrong) {
  int noticed = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Shader shader;
    const Inputs inputs = MakeRandomProgram(seed, Repertoire::kPortable, shader);
    const Outputs right = Must(Interpret(shader, inputs));
    for (const Value value : shader.Code()) {
      if (shader.OpOf(value) == Op::kISub) shader.SetOp(value, Op::kIAdd);
    }
    const Result<Outputs> wrong = Interpret(shader, inputs);
    noticed += !wrong || Compare(right, *wrong) ? 1 : 0;
  }
  EXPECT_GT(noticed, 0);
}

}  // namespace
}  // namespace irpass::test
