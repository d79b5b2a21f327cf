// What the DXBC writer builds from other instructions. Debian's vkd3d has no doubles, so those go back through irpass.
#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstring>

#include <irpass/compile.h>

#include "support/must.h"
#include "vulkan/dxbc_output.h"
#include "vulkan/execute.h"

namespace irpass::test {
namespace {

// `body` changes `v`, which holds the numbers, at the index `i`.
std::vector<double> WithDoubles(const Device& device, const std::string& body, std::vector<double> numbers) {
  const std::string container =
      ToDxbc(AsBytes(CompileGlsl("comp", absl::StrCat("#version 450\nlayout(binding = 0) buffer B { double v[]; };",
                                                      "void main() { uint i = gl_WorkGroupID.x;", body, "}"))),
             "optimize");
  CompileOptions options;
  options.dxbc_input.bindings.push_back(Must(BindingOverride::Parse("u0=0:0")));
  Compiler compiler;
  const Words result = Execute(device, Dispatch{.shader = AsWords(Must(compiler.Compile(AsBytes(container), options))),
                                                .buffers = {AsWords(std::as_bytes(std::span(numbers)))},
                                                .groups = static_cast<uint32_t>(numbers.size())})[0];
  std::memcpy(numbers.data(), result.data(), result.size() * sizeof(uint32_t));
  return numbers;
}

TEST(DxbcExpansions, RoundDoublesExactly) {
  std::vector<double> numbers = {
      0,     1e-300,    0.49999999999999994, 0.5,          1,          1.5,          2.5,     2.75,
      1e300, 1048576.5, 2097153.5,           0x1p52 - 0.5, 0x1p52 + 1, 0x1p51 + 0.5, HUGE_VAL};
  for (size_t at = numbers.size(); at-- > 0;) numbers.push_back(-numbers[at]);
  const std::array<std::pair<const char*, double (*)(double)>, 4> functions = {
      {{"trunc", trunc}, {"floor", floor}, {"ceil", ceil}, {"roundEven", nearbyint}}};
  const Device device;
  for (const auto& [name, function] : functions) {
    const std::vector<double> results = WithDoubles(device, absl::StrCat("v[i] = ", name, "(v[i]);"), numbers);
    for (size_t at = 0; at < numbers.size(); ++at) {
      EXPECT_EQ(std::bit_cast<uint64_t>(results[at]), std::bit_cast<uint64_t>(function(numbers[at])))
          << name << " " << numbers[at];
    }
  }
}

TEST(DxbcExpansions, TakeRootsOfDoubles) {
  const std::vector<double> numbers = {0, 1e-300, 0.3, 2, 9, 1.7e308, HUGE_VAL};
  const Device device;
  const std::vector<double> roots = WithDoubles(device, "v[i] = sqrt(v[i]);", numbers);
  const std::vector<double> inverses = WithDoubles(device, "v[i] = inversesqrt(v[i]);", numbers);
  for (size_t at = 0; at < numbers.size(); ++at) {
    EXPECT_DOUBLE_EQ(roots[at], std::sqrt(numbers[at]));
    EXPECT_DOUBLE_EQ(inverses[at], 1 / std::sqrt(numbers[at]));
  }
}

TEST(DxbcExpansions, MultiplyMatricesOfDoubles) {
  EXPECT_THAT(WithDoubles(Device(), R"(
    if (i != 0) return;
    dvec2 a = dvec2(v[0], v[1]), b = dvec2(v[2], v[3]);
    dmat2 m = dmat2(a, b);
    double whole;
    v[0] = dot(a, b); v[1] = (m * a).y; v[2] = (a * m).y; v[3] = (m * transpose(m))[1].x;
    v[4] = (outerProduct(a, b) * a.y)[0].y; v[5] = ldexp(b.x, 4) + modf(b.x / 4 + 1, whole); v[6] = whole + mod(-b.x, b.y);
    v[7] = length(b) + fract(-b.x / 4);)",
                          {1, 2, 3, 4, 0, 0, 0, 0}),
              testing::ElementsAre(11, 10, 11, 14, 12, 48.75, 2, 5.25));
}

TEST(DxbcExpansions, InitializeSharedMemory) {
  constexpr std::string_view kText = R"(struct $Data @block { array<i32 @array_stride(4)> @offset(0) }
%data = var storage_buffer $Data @set(0) @binding(0)
%id = var input i32 @builtin(local_invocation_index)
%zeros = var workgroup array<i32, 6> = zero
%given = var workgroup i32 = 7
entry compute local_size(4, 1, 1) function {
  %thread = load i32 %id
  %index = iadd i32 %thread, 2
  %at = access ptr<workgroup, i32> %zeros, %index
  %old = atomic_iadd i32 %at, 2, 0, 100
  %common = load i32 %given
  %sum = iadd i32 %old, %common
  %out = access ptr<storage_buffer, i32> %data, 0, %thread
  store %out, %sum
})";
  // Each group is likely to find the memory of the one before.
  const Dispatch dispatch{.shader = RunnableByVkd3d(ToDxbc(AsBytes(kText), "")), .buffers = {Words(4)}, .groups = 64};
  EXPECT_THAT(Execute(Device(), dispatch)[0], testing::Each(7));
}

}  // namespace
}  // namespace irpass::test
