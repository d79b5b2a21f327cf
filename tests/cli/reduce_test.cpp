#include "cli/fixture.h"

#include <csignal>

namespace irpass::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kSource = R"(#version 450
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 0) out vec4 result;
float f(float x) { return x > 1.0 ? sqrt(x) : cos(x); }
void main() {
  result = b;
  for (int i = 0; i < int(b.x); ++i) {
    if (a.y > 0.0) result.x += f(a.x); else result.y = exp2(b.z);
  }
})";

TEST_F(CommandLine, ReducesToWhatTheFailureNeeds) {
  Put("a $(b).spv", AsString(AsBytes(CompileGlsl("frag", kSource))));
  // Each candidate is judged by spirv-val too.
  Fail(0, {"reduce", "a $(b).spv", "--test",
           "spirv-val --target-env vulkan1.1 {} || touch invalid; ! spirv-dis '{}' | grep -q Sqrt"});
  EXPECT_THAT(Files(), ElementsAre("a $(b).reduced.spv", "a $(b).spv"));
  EXPECT_THAT(Succeed({"a $(b).reduced.spv"}), AllOf(HasSubstr("sqrt"), Not(HasSubstr("loop")), Not(HasSubstr("if ")),
                                                     Not(HasSubstr("call")), Not(HasSubstr("var "))));
}

TEST_F(CommandLine, ReducingKeepsTheSameFailure) {
  Put("a.ir", kText);
  Fail(0, {"reduce", "a.ir", "-o", "b.ir", "--test", "grep -q fdiv {} && exit 3; exit 4"});
  EXPECT_THAT(Get("b.ir"), AllOf(HasSubstr("fdiv"), Not(HasSubstr("fadd"))));
  Fail(0, {"reduce", "a.ir", "-o", "b.ir", "--match", "fadd", "--test", "! cat"});
  EXPECT_THAT(Get("b.ir"), AllOf(HasSubstr("fadd"), Not(HasSubstr("fdiv"))));
}

TEST_F(CommandLine, ReducingReachesAShellInsideTheTest) {
  Put("a.ir", kText);
  Fail(0, {"reduce", "a.ir", "-o", "b.ir", "--test", "sh -c 'cat {} && ! grep -q fdiv {}'"});
  EXPECT_THAT(Get("b.ir"), AllOf(HasSubstr("fdiv"), Not(HasSubstr("fadd"))));
}

TEST_F(CommandLine, ReducingKeepsLessCodeInMoreBytes) {
  Put("a.ir", "%o=var output f32@location(0)\nentry vertex function{\n%a=sqrt f32 2.0\n%b=sin f32 %a\nstore %o,%b\n}");
  Fail(0, {"reduce", "a.ir", "-o", "b.ir", "--test", "! grep -q store {}"});
  EXPECT_THAT(Get("b.ir"), AllOf(HasSubstr("store"), Not(HasSubstr("sqrt"))));
}

TEST_F(CommandLine, ReducingNeedsAFailure) {
  Put("a.ir", kText);
  EXPECT_THAT(Fail(1, {"reduce", "a.ir", "--test", "true"}), HasSubstr("the test succeeds"));
  EXPECT_THAT(Fail(1, {"reduce", "a.ir", "--test", "./absent"}), HasSubstr("cannot be run"));
  EXPECT_THAT(Fail(2, {"reduce", "a.ir", "--test", "false", "-o", "a.ir"}), HasSubstr("replace the input"));
  EXPECT_THAT(Fail(2, {"reduce", "a.ir", "--test", "false", "-o", "b.spv"}), HasSubstr("keeps its format"));
  EXPECT_THAT(Files(), ElementsAre("a.ir"));
}

TEST_F(CommandLine, AnInterruptedReductionKeepsItsBest) {
  Put("a.ir", kText);
  Succeed({"a.ir", "-o", "a.ir"});
  Fail(128 + SIGTERM, {"reduce", "a.ir", "--test", "grep -q store {} || grep -q fdiv {} || kill $PPID; false"});
  EXPECT_THAT(Succeed({"a.reduced.ir"}), AllOf(HasSubstr("fdiv"), Not(HasSubstr("store"))));
}

}  // namespace
}  // namespace irpass::test
