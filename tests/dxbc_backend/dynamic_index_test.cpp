#include <irpass/compile.h>
#include <irpass/formats/dxbc/validate.h>

#include <gtest/gtest.h>

#include "support/must.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

// The array can be split only once %index is folded, which is when the other dynamic index has been expanded.
TEST(DxbcWriter, IndexesAVectorThatIsPromotedLate) {
  const std::string text = R"(%in = var input i32 @location(0) @flat
%out = var output f32x4 @location(0)
entry fragment function {
  %i = load i32 %in
  %list = var function array<f32x2, 2> = zero
  %vector = construct f32x2 1.0, 2.0
  %first = extract_dynamic f32 %vector, %i
  %one = var function i32 = 1
  %loaded = load i32 %one
  %index = iadd i32 %loaded, 0
  %lane = access ptr<function, f32> %list, %index, %i
  store %lane, %first
  %zero = access ptr<function, f32x2> %list, 1
  %pair = load f32x2 %zero
  %result = construct f32x4 %pair, %pair
  store %out, %result
})";
  Compiler compiler;
  Must(dxbc::Validate(Must(compiler.Compile(AsBytes(text), {.output = Format::kDxbc}))));
}

}  // namespace
}  // namespace irpass::test
