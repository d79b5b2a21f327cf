#include "support/must.h"

#include <irpass/ir/text.h>
#include <irpass/passes/run.h>

#include <gmock/gmock.h>

#include <array>

namespace irpass::test {
namespace {

using testing::StartsWith;

// These passes use the shader's version as a counter that is easy to change and to see.
uint32_t& Counter(PassContext& context) { return context.shader().info().spirv_minor_version; }

struct Snapshot {
  explicit Snapshot(const Shader& shader) : counter(shader.info().spirv_minor_version) {}
  uint32_t counter;
};

PassResult Expect(bool condition) { return condition ? PassResult(false) : Error{"not as expected"}; }

constexpr Pass kIdle{.name = "idle", .run = [](PassContext& /*context*/) -> PassResult { return false; }};
constexpr Pass kBump{.name = "bump", .run = [](PassContext& context) -> PassResult { return ++Counter(context) > 0; }};
constexpr Pass kRefuse{.name = "refuse", .run = [](PassContext& /*context*/) -> PassResult { return Error{"no"}; }};

constexpr std::array kNeedsBump = {&kBump};
constexpr Pass kFirst{.name = "first", .prerequisites = kNeedsBump, .run = kIdle.run};
constexpr Pass kSecond{.name = "second", .prerequisites = kNeedsBump, .run = kIdle.run};

constexpr std::array kAddParameters = {
    Parameter{.key = "by", .type = ParameterType::kInteger, .default_value = "0"},
    Parameter{.key = "times", .type = ParameterType::kInteger, .default_value = "2"},
};
constexpr Pass kAdd{.name = "add", .parameters = kAddParameters, .run = [](PassContext& context) -> PassResult {
                      const int64_t amount = context.argument("by").integer() * context.argument("times").integer();
                      Counter(context) += static_cast<uint32_t>(amount);
                      return amount != 0;
                    }};

class Runner : public testing::Test, public PassObserver {
 public:
  // The passes that ran: "name(" before each, and after it ")", or "!)" if it reported a change.
  std::string Trace(std::string_view text, PassResult (*custom)(PassContext&) = kIdle.run) {
    const Pass custom_pass{.name = "custom", .run = custom};
    PassRegistry registry;
    for (const Pass* pass : {&kIdle, &kBump, &kRefuse, &kFirst, &kSecond, &kAdd, &custom_pass})
      Must(registry.Add(*pass));
    Must(Parse("entry compute function {}", shader_));
    trace_.clear();
    const PassResult result =
        RunPipeline(Must(Pipeline::Parse(text, registry)), shader_, {.validate_each = true, .observer = this});
    return result ? trace_ + (*result ? " changed" : "") : result.error().message;
  }

  uint32_t counter() const { return shader_.info().spirv_minor_version; }

  void BeforePass(const Pass& pass, const Shader& /*shader*/) override { trace_.append(pass.name).append("("); }
  Status AfterPass(const Pass& /*pass*/, const Shader& /*shader*/, bool changed) override {
    trace_ += changed ? "!)" : ")";
    return {};
  }

 private:
  Shader shader_;
  std::string trace_;
};

TEST_F(Runner, SkipsAnIdlePassUntilSomethingChanges) {
  EXPECT_EQ(Trace("idle,idle"), "idle()");
  EXPECT_EQ(Trace("idle,bump,idle,idle"), "idle()bump(!)idle() changed");
  EXPECT_EQ(Trace("bump,bump"), "bump(!)bump(!) changed");
}

TEST_F(Runner, GivesArgumentsAndDefaultsAndDoesNotSkipOtherArguments) {
  EXPECT_EQ(Trace("add,add(by=2)"), "add()add(!) changed");
  EXPECT_EQ(counter(), 4);
  EXPECT_EQ(Trace("add(times=0),add"), "add()add()");
}

TEST_F(Runner, RunsPrerequisitesUnlessTheyJustRan) {
  EXPECT_EQ(Trace("first,second"), "bump(!)first()second() changed");
  EXPECT_EQ(Trace("bump,first"), "bump(!)first() changed");
  EXPECT_EQ(Trace("first,add(by=1),second"), "bump(!)first()add(!)bump(!)second() changed");
}

TEST_F(Runner, NestsAndCountsInnerChanges) {
  const auto sequence = [](PassContext& context) -> PassResult {
    for (const Pass* pass : {&kBump, &kIdle, &kIdle}) Must(context.Run(*pass));
    return false;
  };
  EXPECT_EQ(Trace("custom,idle", sequence), "custom(bump(!)idle()!) changed");
}

TEST_F(Runner, SkipsNothingAfterAPassMayHaveEdited) {
  const auto edit_between = [](PassContext& context) -> PassResult {
    Must(context.Run(kIdle));
    ++Counter(context);
    Must(context.Run(kIdle));
    return true;
  };
  EXPECT_EQ(Trace("custom,idle", edit_between), "custom(idle()idle()!)idle() changed");
}

TEST_F(Runner, KeepsAnAnalysisUntilAChangeAndAliveUntilThePassEnds) {
  const auto inspect = [](PassContext& context) -> PassResult {
    const auto& old = context.Get<Snapshot>();
    Must(context.Run(kIdle));
    const bool kept = &context.Get<Snapshot>() == &old;
    Must(context.Run(kBump));
    return Expect(kept && context.Get<Snapshot>().counter == 1 && old.counter == 0);
  };
  EXPECT_EQ(Trace("custom", inspect), "custom(idle()bump(!)!) changed");
}

TEST_F(Runner, RecomputesAnAnalysisForALaterPass) {
  const auto compare = [](PassContext& context) { return Expect(context.Get<Snapshot>().counter == Counter(context)); };
  EXPECT_EQ(Trace("custom,bump,custom", compare), "custom()bump(!)custom() changed");
}

TEST_F(Runner, StopsAtAnErrorAndNamesItsPass) {
  EXPECT_EQ(Trace("refuse,bump"), "refuse: no");
  EXPECT_EQ(counter(), 0);
  EXPECT_EQ(Trace("custom", [](PassContext& context) { return context.Run(kRefuse); }), "custom: refuse: no");
}

TEST_F(Runner, BlamesThePassThatLeftInvalidCode) {
  const auto damage = [](PassContext& context) -> PassResult {
    Shader& shader = context.shader();
    shader.Remove(shader.Previous(shader.EndOf(shader.FirstFunction())));
    return true;
  };
  EXPECT_THAT(Trace("idle,custom,idle", damage), StartsWith("custom: left invalid IR: "));
}

TEST(RunPass, NeedsNoRegistry) {
  Shader shader;
  EXPECT_TRUE(Must(RunPass(kFirst, shader)));
  EXPECT_EQ(shader.info().spirv_minor_version, 1);
  EXPECT_FALSE(Must(RunPass(kAdd, shader)));
}

}  // namespace
}  // namespace irpass::test
