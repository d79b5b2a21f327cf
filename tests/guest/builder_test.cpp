#include <irpass/frontends/guest.h>
#include <irpass/ir/sources.h>
#include <irpass/ir/text.h>

#include <gmock/gmock.h>

#include "support/must.h"
#include "support/random_guest.h"

namespace irpass::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

struct Guest : testing::Test {
  Value In(Type type, uint32_t location = 0) { return g.Load(g.Input(location, type)); }
  void Out(Value value) { g.Store(g.Output(0, shader.TypeOf(value)), value); }
  Value Coin() { return g.INe(In(kI32, 1), shader.Int(0)); }

  std::string Finished() {
    Must(g.Finish());
    return Print(shader);
  }

  Shader shader;
  GuestBuilder g{shader, Stage::kFragment};
};

TEST_F(Guest, ALoopOverFloatsIsTypedAndKeepsItsAddresses) {
  g.At(0x10);
  g.Write(Reg{0}, g.FAdd(g.Read(Reg{0}, kF32), In(kF32)));
  g.At(0x18);
  g.Write(Reg{1}, g.Read(Reg{0}));
  g.At(0x20);
  g.GotoIf(g.FLt(g.Read(Reg{1}, kF32), shader.Float(kF32, 9)), 0x10);
  g.At(0x28);
  Out(g.Ddx(g.Read(Reg{1}, kF32)));
  const std::string text = Finished();
  EXPECT_THAT(text, AllOf(ContainsRegex("0x10: loop .%[0-9]+: f32 = 0.0"), ContainsRegex("0x20: %[0-9]+ = flt"),
                          Not(HasSubstr("bitcast"))));
  // Indented once: the lanes have met again.
  EXPECT_THAT(text, ContainsRegex("\n  0x28: %[0-9]+ = ddx"));
  Shader again;
  Must(Parse(text, again));
  EXPECT_EQ(Print(again), text);
}

TEST_F(Guest, BitsThatAreOnlyMovedAreNeverFloats) {
  g.Write(Reg{0}, In(kF32));
  g.If(Coin(), [&] { g.Write(Reg{0}, shader.Int(0x7F800001)); });
  Out(g.Read(Reg{0}));
  EXPECT_THAT(Finished(), AllOf(ContainsRegex("-> .%[0-9]+: i32"), HasSubstr("0x7f800001")));
}

TEST_F(Guest, APairHoldsADoubleWithItsLowWordFirst) {
  g.Write(Reg{4}, shader.Float(kF64, 1));
  g.Write(Reg{4}, shader.Int(2));
  Out(g.Construct(kI32.WithLanes(3), g.Read(Reg{4}), g.Read(Reg{5}), g.FToU(kI32, g.Read(Reg{4}, kF64))));
  EXPECT_THAT(Finished(), HasSubstr("(2, 0x3ff00000, 1)"));
}

TEST_F(Guest, AHintKeepsWhatFollowsOutOfTheLoop) {
  const Label top = g.NewLabel();
  const Label after = g.NewLabel();
  const Label end = g.NewLabel();
  g.ReconvergeAt(after);
  g.Bind(top);
  g.GotoIf(g.IsNan(g.Read(Reg{0}, kF32)), end);
  g.Write(Reg{0}, g.FAdd(g.Read(Reg{0}, kF32), In(kF32)));
  g.GotoIf(g.FLt(g.Read(Reg{0}, kF32), shader.Float(kF32, 9)), top);
  g.Bind(after);
  g.Write(Reg{0}, g.Ddx(g.Read(Reg{0}, kF32)));
  g.Bind(end);
  Out(g.Read(Reg{0}, kF32));
  Must(g.Finish());
  const auto first = [&](Op op, Shader::InstructionRange range) {
    for (const Value value : range) {
      if (shader.OpOf(value) == op) return value;
    }
    return Value();
  };
  EXPECT_TRUE(first(Op::kDdx, shader.Code()));
  EXPECT_FALSE(first(Op::kDdx, shader.Inside(first(Op::kLoop, shader.Code()))));
}

TEST_F(Guest, AnIndirectBranchHasOneCaseForEachTarget) {
  g.GotoIndirect(In(kI32), std::array{8U, 4U, 8U, 12U});
  for (const uint32_t address : {4, 8, 12}) {
    g.At(address);
    Out(shader.Int(address));
    g.Exit();
  }
  EXPECT_THAT(Finished(), AllOf(HasSubstr("case 4:"), HasSubstr("case 8:"), ContainsRegex("default:\n *0xc: store")));
}

TEST_F(Guest, ABranchPastAnEmptyInstructionDoesNotStopThere) {
  g.Call(4, 8);
  Out(shader.Int(1));
  g.Exit();
  g.At(4);
  g.Goto(12);
  g.At(8);
  g.At(12);
  Out(shader.Int(2));
  EXPECT_THAT(Finished(), AllOf(HasSubstr(", 2\n"), Not(HasSubstr(", 1\n"))));
}

TEST_F(Guest, ATypeErrorNamesItsAddress) {
  g.At(0x40);
  g.Write(Reg{0}, g.FAdd(g.Read(Reg{1}, kF32), g.Read(Reg{2})));
  EXPECT_THAT(ErrorOf(g.Finish()), testing::StartsWith("address 0x40: fadd: operand 2 must be f32, but is i32"));
}

std::string MistakeIn(void (*build)(GuestBuilder&)) {
  Shader shader;
  GuestBuilder g(shader, Stage::kVertex);
  g.At(4);
  build(g);
  return ErrorOf(g.Finish());
}

TEST(GuestMistakes, IncludeACallThatCannotReturnToItsPlace) {
  static constexpr auto kCallIf = [](GuestBuilder& g) { g.If(g.Read(Pred{0}), [&] { g.Call(8); }); };
  EXPECT_EQ(MistakeIn([](GuestBuilder& g) {
              g.If(g.Read(Pred{1}), [&] { kCallIf(g); });
              g.At(8);
            }),
            "");
  const auto is_refused = HasSubstr("address 0x4: a call stands in a construct");
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) {
                g.If(g.Read(Pred{1}), [&] {
                  kCallIf(g);
                  g.Write(Reg{0}, g.shader().Int(1));
                });
              }),
              is_refused);
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) { g.For(g.shader().Int(4), [&](Value) { kCallIf(g); }); }), is_refused);
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) {
                const auto zero = [&] { return g.shader().Int(0); };
                g.If(g.Read(Pred{0}), zero, [&] {
                  g.Call(8);
                  return zero();
                });
              }),
              is_refused);
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) {
                g.If(g.Read(Pred{0}), [&] {
                  g.Call(8);
                  g.Call(8);
                });
              }),
              HasSubstr("must come last"));
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) { g.Call(4, 0x99); }), HasSubstr("stops at address 0x99"));
}

TEST(GuestMistakes, IncludeWrongTypes) {
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) {
                g.Input(2, kF32);
                g.Input(2, kI32);
              }),
              HasSubstr("input 2 is used with two types"));
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) { g.Load(g.Read(Reg{0})); }), HasSubstr("pointer"));
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) { g.Access(g.Read(Reg{0}), g.shader().Int(0)); }), HasSubstr("pointer"));
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) { g.GotoIndirect(g.Read(Reg{0}, kI64), std::array{4U}); }),
              HasSubstr("address 0x4: an indirect branch goes by an i32"));
}

TEST(GuestMistakes, AreNamed) {
  EXPECT_EQ(MistakeIn([](GuestBuilder& g) { g.Goto(0x99); }),
            "address 0x4: a branch goes to address 0x99, where there is no code");
  EXPECT_EQ(MistakeIn([](GuestBuilder& g) { g.Call(4); }), "address 0x4: the call of address 0x4 is recursive");
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) { g.Write(Reg{0}, g.shader().Bool(true)); }), HasSubstr("registers hold"));
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) { g.Read(Reg{65535}, kF64); }), HasSubstr("below 65536"));
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) { g.If(g.Read(Pred{0}), [&] { g.At(8); }); }),
              HasSubstr("inside a construct"));
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) {
                g.At(4);
                g.Goto(4);
              }),
              HasSubstr("address 0x4 is bound twice"));
  EXPECT_THAT(MistakeIn([](GuestBuilder& g) {
                for (uint32_t address = 5; address < 60; ++address) {
                  g.Call(address);
                  g.Call(address);
                  g.ReturnFromCall();
                  g.At(address);
                }
                g.ReturnFromCall();
              }),
              HasSubstr("inlining the calls would add more than the limit"));
}

// Without loops and hints, a parameter that gets one value on all paths would be a merge that the guest does not have.
TEST(GuestGraphs, GetNoMergeValuesOfOurs) {
  uint32_t params = 0;
  for (uint32_t seed = 0; seed < 100; ++seed) {
    Shader shader;
    RandomGuest(seed, {.loops = false, .hints = false}).Build(shader);
    const Sources sources(shader);
    for (const Value value : shader.Code()) {
      if (shader.OpOf(value) != Op::kParam) continue;
      ++params;
      const std::span<const Value> incoming = sources.Incoming(value);
      EXPECT_NE(std::ranges::count(incoming, incoming[0]), incoming.size()) << "seed " << seed;
    }
  }
  EXPECT_GT(params, 100);
}

}  // namespace
}  // namespace irpass::test
