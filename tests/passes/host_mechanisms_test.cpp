// AtFinalOutputs and LoadArgument, through a pass that uses both.
#include <irpass/ir/declare.h>
#include <irpass/passes/argument_values.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/pipeline.h>

#include <gmock/gmock.h>

#include "support/must.h"
#include "support/pass_test.h"

namespace irpass::test {
namespace {

PassResult ScalePosition(PassContext& context) {
  return AtFinalOutputs(context, kVertexStages, [&](Builder& b, const EntryPoint& entry) -> Status {
    const Result<Value> scale = LoadArgument(b, context.argument("by"));
    if (!scale) return scale.error();
    const Value position = RequireBuiltIn(b, entry.function, Storage::kOutput, BuiltIn::kPosition, kF32.WithLanes(4));
    b.Store(position, b.FMul(b.Load(position), *scale));
    return {};
  });
}

constexpr std::array kParameters = {Parameter{.key = "by", .type = ParameterType::kFloat, .lanes = 4, .dynamic = true}};
constexpr Pass kScale{.name = "scale", .parameters = kParameters, .run = ScalePosition};

void ExpectPasses(std::string_view text, int cases) {
  PassRegistry registry;
  Must(registry.Add(kScale));
  const PassTestReport report = RunPassTests(std::string(text), registry);
  EXPECT_THAT(report.failures, testing::IsEmpty());
  EXPECT_EQ(report.passed, cases);
}

TEST(AtFinalOutputs, ComposesInOrderAndNeverConvertsTwice) {
  ExpectPasses(R"(
; irpass -O -p scale(by=2),scale(by=1:-1:3:5)
; check: store ... (2.0, -4.0, 18.0, 40.0)
; check-next: emit_vertex
; check: store ... (2.0, -4.0, 18.0, 40.0)
; check-next: emit_vertex
struct $Vertex @block {
  position: f32x4 @builtin(position)
  size: f32 @builtin(point_size)
}
%out = var output $Vertex
entry geometry input_points invocations(1) output_points output_vertices(2) function {
  %position = access ptr<output, f32x4> %out, 0
  store %position, f32x4 (1.0, 2.0, 3.0, 4.0)
  emit_vertex
  emit_vertex
}

; --- Every return.
; irpass -p scale(by=2)
; check-count 2: fmul f32x4
%in = var input f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %c = flt bool %x, 0.0
  if %c { return }
}

; --- Another stage.
; error: needs a vertex, tessellation_evaluation or geometry shader, but `main` is a fragment shader
entry fragment function { }
)",
               3);
}

TEST(LoadArgument, DeclaresOrSharesEachSource) {
  ExpectPasses(R"(
; irpass -p scale(by=spec:7)
; check: %known = spec i32 5 @spec_id(8)
; check: %by_x = spec f32 0.0 @spec_id(7)
; check: %by_w = spec f32 0.0 @spec_id(10)
; check: bitcast f32 %known
%known = spec i32 5 @spec_id(8)
entry vertex function { }

; --- A new block.
; irpass -p scale(by=uniform:1:2:32),scale(by=uniform:1:2:32)
; check-count 1: by: f32x4 @offset(32)
; check-count 1: var uniform $PassArguments @set(1) @binding(2)
entry vertex function { }

; --- Push constants have one block, which here has the first two words, and is loaded whole.
; irpass -p scale(by=push:24)
; check: by_z: f32 @offset(32)
; check-next: by_w: f32 @offset(36)
; check: %push, 0, 2, 1
; check: %push, 0, 3, 1
struct $Push @block {
  rows: matrix<f32x2, 4> @offset(0) @row_major @matrix_stride(16)
}
%push = var push_constant $Push
entry vertex function {
  %all = load $Push %push
}

; --- Padding is neither.
; irpass -p scale(by=uniform:0:0:4)
; error: cannot load `by`: at offset 4, the shader's block has padding
struct $Block @block {
  spaced: array<f32, 2 @array_stride(16)> @offset(0)
}
%block = var uniform $Block @set(0) @binding(0)
entry vertex function { }
)",
               4);
}

TEST(LoadArgument, HasOneSpelling) {
  PassRegistry registry;
  Must(registry.Add(kScale));
  const auto error_of = [&](const char* text) { return ErrorOf(Pipeline::Parse(text, registry)); };
  EXPECT_THAT(error_of("scale(by=1:2)"), testing::HasSubstr("needs a finite number, or 4 with colons between"));
  EXPECT_THAT(error_of("scale(by=push:2)"), testing::HasSubstr("a multiple of 4"));
  EXPECT_THAT(error_of("scale(by=uniform:0:16)"), testing::HasSubstr("uniform:SET:BINDING:OFFSET"));
  EXPECT_THAT(error_of("force-precise(max-bias=spec:0)"), testing::HasSubstr("needs a literal"));
}

}  // namespace
}  // namespace irpass::test
