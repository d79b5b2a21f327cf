#include "support/must.h"

#include <irpass/passes/pipeline.h>

#include <gmock/gmock.h>

#include <array>

namespace irpass::test {
namespace {

using testing::HasSubstr;

PassResult DoNothing(PassContext& /*context*/) { return false; }

constexpr std::array<std::string_view, 2> kModes = {"nearest", "toward_zero"};
constexpr std::array kTunedParameters = {
    Parameter{.key = "fast", .type = ParameterType::kBool, .default_value = "false"},
    Parameter{.key = "limit", .type = ParameterType::kInteger, .default_value = "8"},
    Parameter{.key = "scale", .type = ParameterType::kFloat, .default_value = "0.5"},
    Parameter{.key = "mode", .type = ParameterType::kChoice, .default_value = "nearest", .choices = kModes},
    Parameter{.key = Parameter::kNumbered, .type = ParameterType::kChoice, .choices = kModes},
};
constexpr std::array kNeedyParameters = {Parameter{.key = "count", .type = ParameterType::kInteger}};

constexpr Pass kPlain{.name = "plain-pass", .run = DoNothing};
constexpr Pass kTuned{.name = "tuned", .parameters = kTunedParameters, .run = DoNothing};
constexpr Pass kNeedy{.name = "needy", .parameters = kNeedyParameters, .run = DoNothing};

Result<Pipeline> Parse(std::string_view text) {
  PassRegistry registry;
  for (const Pass* pass : {&kPlain, &kTuned, &kNeedy}) Must(registry.Add(*pass));
  return Pipeline::Parse(text, registry);
}

TEST(Pipeline, ReadsEachTypeOfArgument) {
  const Pipeline pipeline = Must(Parse("plain-pass,tuned(fast,limit=-3,scale=1e-8,mode=toward_zero,7=toward_zero)"));
  ASSERT_EQ(pipeline.steps().size(), 2);
  EXPECT_EQ(pipeline.steps()[0].pass, &kPlain);
  const std::vector<PassArgument>& given = pipeline.steps()[1].given;
  ASSERT_EQ(given.size(), 5);
  EXPECT_EQ(given[0].integer(), 1);
  EXPECT_EQ(given[1].integer(), -3);
  EXPECT_EQ(given[2].real(), 1e-8);
  EXPECT_EQ(given[3].integer(), 1);
  EXPECT_EQ(given[4].key(), Parameter::kNumbered);
  EXPECT_EQ(given[4].number, 7);
  EXPECT_EQ(given[4].integer(), 1);
}

TEST(Pipeline, IgnoresWhiteSpaceAndAByteOrderMark) {
  const Pipeline pipeline = Must(Parse("\xEF\xBB\xBF plain-pass ( ) ,\r\n\ttuned ( limit = 2 , fast = false )\r\n"));
  ASSERT_EQ(pipeline.steps().size(), 2);
  ASSERT_EQ(pipeline.steps()[1].given.size(), 2);
  EXPECT_EQ(pipeline.steps()[1].given[0].integer(), 2);
  EXPECT_TRUE(Must(Parse(" \n")).steps().empty());
}

TEST(Pipeline, DoesNotReferToItsText) {
  std::string text = "tuned(limit=2)";
  const Pipeline pipeline = Must(Parse(text));
  text.assign(text.size(), '?');
  EXPECT_EQ(pipeline.steps()[0].given[0].key(), "limit");
}

TEST(Pipeline, SaysWhatIsWrong) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"plian-pass", "unknown pass 'plian-pass'; did you mean 'plain-pass'?"},
      {"PLAIN_PASS", "did you mean 'plain-pass'?"},
      {"zzzzzz", "plain-pass, tuned, needy"},
      {"tuned(limt=1)", "tuned: unknown argument 'limt'; did you mean 'limit'?"},
      {"tuned(N=nearest)", "unknown argument 'N'"},
      {"tuned(4294967296=nearest)", "unknown argument '4294967296'"},
      {"plain-pass(x=1)", "unknown argument 'x'; there are none"},
      {"tuned(mode=towards_zero)", "unknown value 'towards_zero' for 'mode'; did you mean 'toward_zero'?"},
      {"tuned(3=up)", "unknown value 'up' for '3'; choose from nearest, toward_zero"},
      {"tuned(fast=yes)", "choose from false, true"},
      {"tuned(limit=1.5)", "'limit' needs a whole number, not '1.5'"},
      {"tuned(limit=99999999999999999999)", "needs a whole number"},
      {"tuned(scale=nan)", "'scale' needs a finite number, not 'nan'"},
      {"tuned(limit)", "'limit' needs a value"},
      {"tuned(limit=)", "expected a value for 'limit' before ')'"},
      {"tuned(limit=1,limit=2)", "'limit' is given twice"},
      {"tuned(1=nearest,01=nearest)", "'01' is given twice"},
      {"needy", "needy: the argument 'count' must be given"},
      {"tuned(limit=1", "expected ',' or ')' at the end"},
      {"tuned(,)", "expected an argument before ',)'"},
      {"tuned plain-pass", "expected ',' before 'plain-pass'"},
      {"tuned,", "expected the name of a pass at the end"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(ErrorOf(Parse(text)), HasSubstr(message)) << text;
}

TEST(PassRegistry, AddingToOneLeavesOthersAlone) {
  PassRegistry registry;
  Must(registry.Add(kPlain));
  EXPECT_EQ(Must(registry.Find("plain-pass")), &kPlain);
  EXPECT_FALSE(PassRegistry().Find("plain-pass"));
}

TEST(PassRegistry, RefusesBadDefinitions) {
  static constexpr std::array kBadDefault = {
      Parameter{.key = "n", .type = ParameterType::kInteger, .default_value = "many"}};
  PassRegistry registry;
  Must(registry.Add(kPlain));
  EXPECT_THAT(ErrorOf(registry.Add(kPlain)), HasSubstr("'plain-pass': its name is taken"));
  EXPECT_THAT(ErrorOf(registry.Add({.name = "two words", .run = DoNothing})), HasSubstr("cannot spell its name"));
  EXPECT_THAT(ErrorOf(registry.Add({.name = "idle"})), HasSubstr("no function"));
  EXPECT_THAT(ErrorOf(registry.Add({.name = "odd", .parameters = kBadDefault, .run = DoNothing})),
              HasSubstr("bad default: 'n' needs a whole number"));
}

TEST(PassRegistry, BuiltInPassesAreSoundAndDocumented) {
  const PassRegistry built_in;
  for (const Pass* pass : built_in.passes()) {
    SCOPED_TRACE(pass->name);
    EXPECT_EQ(Must(built_in.Find(pass->name)), pass);
    EXPECT_TRUE(pass->summary.ends_with('.'));
    for (const Parameter& parameter : pass->parameters) EXPECT_FALSE(parameter.description.empty());
    Pass copy = *pass;
    copy.name = "copy";
    EXPECT_EQ(ErrorOf(PassRegistry().Add(copy)), "");
  }
}

}  // namespace
}  // namespace irpass::test
