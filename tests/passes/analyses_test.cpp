// What pass authors ask of a shader, and the edits that go with it.
#include <irpass/ir/declare.h>
#include <irpass/ir/sources.h>
#include <irpass/ir/text.h>
#include <irpass/ir/uses.h>
#include <irpass/ir/validate.h>
#include <irpass/passes/divergence.h>

#include <gmock/gmock.h>

#include "support/must.h"

namespace irpass::test {
namespace {

using testing::HasSubstr;
using testing::UnorderedElementsAre;

struct Analyses : testing::Test {
  void Read(std::string_view text) { Must(Parse(text, shader)); }

  Value Named(std::string_view name) const {
    for (const Value value : shader.Code()) {
      if (shader.View(shader.NameOf(value)) == name) return value;
    }
    throw std::runtime_error("no value is named " + std::string(name));
  }

  Shader shader;
};

TEST_F(Analyses, DivergenceFollowsValuesAndExits) {
  Read(R"(
%lane_id = var input i32 @builtin(local_invocation_index)
%group_id = var input i32x3 @builtin(workgroup_id)
function %twice(%n: i32) -> i32 {
  %doubled = iadd i32 %n, %n
  return %doubled
}
entry compute function {
  %lane = load i32 %lane_id
  %groups = load i32x3 %group_id
  %group = extract i32 %groups, 0
  %first = ieq bool %lane, 0
  loop (%i: i32 = 0) -> (%count: i32) {
    %done = uge bool %i, %group
    if %done { break %i }
    if %first -> (%chosen: i32) {
      %inside = iadd i32 %group, 1
      yield 1
    } else {
      yield 2
    }
    %next = iadd i32 %i, 1
    continue %next
  }
  %called = call i32 %twice(%count)
  loop (%j: i32 = 0) -> (%rounds: i32) {
    %early = iadd i32 %j, 1
    %found = ieq bool %j, %lane
    if %found { break %j }
    continue %early
  }
  %joined = iadd i32 %group, 2
  if %first { return }
  %late = iadd i32 %group, 3
})");
  const Divergence divergence(shader);
  for (const char* name : {"group", "count", "inside", "next", "called", "doubled", "late"}) {
    EXPECT_EQ(divergence.OfValue(Named(name)), Spread::kWorkgroups) << name;
  }
  for (const char* name : {"lane", "chosen", "rounds"})
    EXPECT_EQ(divergence.OfValue(Named(name)), Spread::kLanes) << name;
  for (const char* name : {"lane", "doubled", "joined"})
    EXPECT_EQ(divergence.OfFlow(Named(name)), Spread::kNone) << name;
  EXPECT_EQ(divergence.OfFlow(Named("next")), Spread::kWorkgroups);
  for (const char* name : {"inside", "early", "late"})
    EXPECT_EQ(divergence.OfFlow(Named(name)), Spread::kLanes) << name;
}

TEST_F(Analyses, AHandleIsTracedThroughMergesAndArithmetic) {
  Read(R"(
op guest.cbuf "w:" immediates 1
%in = var input i32 @location(0)
entry vertex function {
  %slot = guest.cbuf i32 [8]
  %x = load i32 %in
  %c = ieq bool %x, 0
  loop (%kept: i32 = %slot) -> (%out: i32) {
    if %c { break %kept }
    continue %kept
  }
  %handle = iand i32 %out, 0xffff
  %either = select i32 %c, %handle, 7
  %indexed = iadd i32 %handle, %x
})");
  const Sources sources(shader);
  EXPECT_THAT(sources.Trace(Named("handle")), UnorderedElementsAre(Named("slot")));
  EXPECT_THAT(sources.Trace(Named("either")), UnorderedElementsAre(Named("slot"), shader.Int(7)));
  EXPECT_THAT(sources.Trace(Named("indexed")), UnorderedElementsAre(Named("slot"), Named("x")));
  EXPECT_THAT(sources.Trace(Named("handle"), [&](Value value) { return value == Named("kept"); }),
              UnorderedElementsAre(Named("kept")));
}

TEST_F(Analyses, CodeIsAddedAtACursor) {
  Read(R"(
%in = var input f32 @location(0)
entry fragment function {
  %x = load f32 %in
  %before = fneg f32 %x
  %after = fabs f32 %x
})");
  const Value function = shader.entry_points()[0].function;
  Builder b(shader, Named("after"));
  const Value pinned = b.Opaque(Named("x"));
  ReplaceUsesAfter(shader, pinned, Named("x"), pinned);
  const Value count = RequireAtLocation(shader, function, Storage::kInput, kI32, 1);
  const Value buffer = RequireBuffer(shader, {0, 3}, Storage::kStorageBuffer, kF32);
  b.For(b.Load(count), [&](Value index) { b.Store(b.Access(buffer, std::array{shader.Int(0), index}), pinned); });
  b.Loop([&](Value loop) { b.If(b.IsNan(pinned), [&] { b.Break(loop); }); });

  EXPECT_EQ(RequireAtLocation(shader, function, Storage::kInput, kI32, 1), count);
  EXPECT_EQ(RequireBuffer(shader, {0, 3}, Storage::kStorageBuffer, kF32), buffer);
  EXPECT_NE(RequireBuffer(shader, {0, 3}, Storage::kStorageBuffer, kI32), buffer);
  EXPECT_FALSE(Validate(shader));
  EXPECT_EQ(shader.Operand(Named("before"), 0), Named("x"));
  EXPECT_EQ(shader.Operand(Named("after"), 0), pinned);
  EXPECT_THAT(Print(shader), HasSubstr("var input i32 @location(1) @flat"));
}

}  // namespace
}  // namespace irpass::test
