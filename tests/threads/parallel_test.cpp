// Compilers on several threads, each with its FPU in another mode, as an emulator's are.
#include <irpass/compile.h>
#include <irpass/formats/dxbc/disassemble.h>

#include <absl/strings/str_cat.h>
#include <gtest/gtest.h>

#include <bit>
#include <cfenv>
#include <future>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "support/must.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

// Inexact and denormal constants and results, in each width.
constexpr std::string_view kShader = R"(struct $Data @block {
  singles: array<f32, 8 @array_stride(4)> @offset(0)
  double: f64 @offset(32)
}
%data = var storage_buffer $Data @set(0) @binding(0)
%gain = spec f32 0.7 @spec_id(0)
entry compute function {
  %first = access ptr<storage_buffer, f32> %data, 0, 0
  %x = load f32 %first
  %third = fdiv f32 1.0, 3.0
  %small = fmul f32 1e-20, 1e-20
  %large = utof f32 16777217
  %root = sqrt f32 0.1
  %a = fadd f32 %x, 0.1
  %b = fdiv f32 %third, %a
  %c = fma f32 %b, %small, 1e-42
  %d = fma f32 %c, %large, %root
  %e = atan2 f32 %d, %gain
  %f = radians f32 %e
  store %first, %f
  %second = access ptr<storage_buffer, f64> %data, 1
  %y = load f64 %second
  %sum = fadd f64 0.1, 0.7
  %z = fma f64 %y, %sum, 1e-310
  %w = fmul f64 %z, 0.3
  store %second, %w
})";

// Every route, with the text and the disassembly of each result.
std::string Everything(Compiler& compiler, const Pipeline& shared) {
  constexpr double kGain = 0.3;
  std::string all;
  for (const char* number : {"0.1", "0.3", "1e-310", "9007199254740993"}) {
    const Pipeline own = Must(Pipeline::Parse(absl::StrCat("force-precise(max-bias=", number, ")")));
    absl::StrAppend(&all, std::bit_cast<uint64_t>(own.steps()[0].given[0].real()), "\n");
  }
  const auto compile = [&](std::string_view input, Format output, bool optimize) {
    const CompileOptions options{
        .output = output, .pipeline = shared, .optimize = optimize, .dxbc = {.specialization = {{0, kGain}}}};
    return AsString(Must(compiler.Compile(AsBytes(input), options)));
  };
  for (const Format first : {Format::kText, Format::kSpirv, Format::kDxbc}) {
    const std::string input = compile(kShader, first, false);
    for (const Format second : {Format::kText, Format::kSpirv}) all += compile(input, second, true);
    const std::string container = compile(input, Format::kDxbc, true);
    absl::StrAppend(&all, input, container, Must(dxbc::Disassemble(Must(dxbc::Container::Parse(AsBytes(container))))));
  }
  return all;
}

void FlushDenormals() {
#ifdef __SSE2__
  constexpr unsigned kFlushToZeroAndDenormalsAreZero = 0x8040;
  _mm_setcsr(_mm_getcsr() | kFlushToZeroAndDenormalsAreZero);
#endif
}

TEST(Threads, GiveTheSameBytesInEveryFloatModeAndKeepIt) {
  const Pipeline shared = Must(Pipeline::Parse("force-precise(max-bias=0.1)"));
  // The threads come first, so that they meet in whatever is set up on first use.
  std::vector<std::future<std::string>> results;
  for (const int rounding : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    for (const bool flushes : {false, true}) {
      results.push_back(std::async(std::launch::async, [&shared, rounding, flushes] {
        std::fesetround(rounding);
        if (flushes) FlushDenormals();
        Compiler compiler;
        std::string cold = Everything(compiler, shared);
        EXPECT_EQ(Everything(compiler, shared), cold);
        EXPECT_EQ(std::fegetround(), rounding);
        return cold;
      }));
    }
  }
  Compiler compiler;
  const std::string expected = Everything(compiler, shared);
  for (std::future<std::string>& result : results) EXPECT_EQ(result.get(), expected);
}

}  // namespace
}  // namespace irpass::test
