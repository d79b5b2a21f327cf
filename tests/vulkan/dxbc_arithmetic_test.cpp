// Direct3D's results at the edges of each instruction, whether folded or run. They come from its specification.
#include "support/dxbc_cursor.h"
#include "vulkan/dxbc_translation.h"
#include "vulkan/execute.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

namespace irpass::test {
namespace {

enum class Vkd3d : uint8_t { kRight, kWrong };  // wrong: version 1.2 errs, refuses, or leaves it to the driver

// The code leaves its result in r0, and may use r1. Each l(...) is tried as an immediate and as a loaded value.
struct Edge {
  std::string_view code;
  std::string_view result;
  Vkd3d vkd3d = Vkd3d::kRight;
};

constexpr auto kIntegers = std::to_array<Edge>({
    {"ishl r0, l(1), l(33)", "2"},
    {"ishl r0, l(5), l(32)", "5"},
    {"ushr r0, l(0x80000000), l(-1)", "1"},
    {"ishr r0, l(0x80000000), l(62)", "-2"},
    {"and r1, l(97), l(63); ishl r0, l(1), r1", "2"},
    {"ishl r1, l(1), l(20); ishl r0, r1, l(20)", "0"},

    {"udiv r0, null, l(7), l(0)", "-1"},
    {"udiv null, r0, l(7), l(0)", "-1"},
    {"udiv r0, null, l(0), l(0)", "-1"},
    {"mov r1, l(0); udiv r0, null, r1, r1", "-1"},
    {"mov r1, l(0); udiv null, r0, r1, r1", "-1"},
    {"udiv r0, null, l(-1), l(3)", "0x55555555"},
    {"mov r1, l(23); udiv r1, r0, r1, l(4)", "3"},

    {"ubfe r0, l(32), l(0), l(-1)", "0"},
    {"ubfe r0, l(8), l(28), l(0xF0000000)", "0xF", Vkd3d::kWrong},
    {"ubfe r0, l(36), l(36), l(0xABC)", "0xB"},
    {"ibfe r0, l(8), l(28), l(0x90000000)", "-7", Vkd3d::kWrong},
    {"ibfe r0, l(0), l(4), l(-1)", "0"},
    {"ibfe r0, l(4), l(4), l(0x0F7F)", "7"},
    {"bfi r0, l(32), l(0), l(-1), l(5)", "5"},
    {"bfi r0, l(8), l(28), l(0xAB), l(5)", "0xB0000005", Vkd3d::kWrong},
    {"bfi r0, l(36), l(36), l(0xAB), l(0xF0F)", "0xFBF"},

    {"firstbit_hi r0, l(0)", "-1", Vkd3d::kWrong},
    {"firstbit_hi r0, l(1)", "31"},
    {"firstbit_hi r0, l(0x80000000)", "0"},
    {"firstbit_shi r0, l(-1)", "-1", Vkd3d::kWrong},
    {"firstbit_shi r0, l(0)", "-1", Vkd3d::kWrong},
    {"firstbit_shi r0, l(-2)", "31"},
    {"firstbit_shi r0, l(0x40000000)", "1"},
    {"firstbit_lo r0, l(0)", "-1"},
    {"firstbit_lo r0, l(0x80000000)", "31"},
    {"countbits r0, l(-1)", "32"},
    {"bfrev r0, l(6)", "0x60000000"},

    {"imul r0, null, l(-2), l(3)", "-1", Vkd3d::kWrong},
    {"umul r0, null, l(-2), l(3)", "2", Vkd3d::kWrong},
    {"imul null, r0, l(0x10001), l(0x10001)", "0x20001"},
    {"uaddc null, r0, l(-1), l(1)", "1", Vkd3d::kWrong},
    {"usubb null, r0, l(1), l(2)", "1", Vkd3d::kWrong},
    {"mov r1, l(0x80000000); iadd r0, -r1, l(1)", "0x80000001"},
    {"imin r0, l(-1), l(1)", "-1"},
    {"umin r0, l(-1), l(1)", "1"},
    {"msad r0, l(0x0A00FF01), l(0x0177FE05), l(100)", "114", Vkd3d::kWrong},
    {"movc r0, l(0x80000000), l(1), l(2)", "1"},
    {"swapc r0, r1, l(1), l(5), l(6)", "6"},
    {"ilt r1, l(-1), l(0); and r0, r1, l(1.0)", "1.0"},
    {"ult r1, l(1), l(2); iadd r0, r1, l(5)", "4"},
    {"ieq r1, l(1), l(1); xor r0, r1, l(1)", "-2"},
});

constexpr auto kFloats = std::to_array<Edge>({
    {"ftoi r0, l(3e9)", "0x7FFFFFFF", Vkd3d::kWrong},
    {"ftoi r0, l(2147483648.0)", "0x7FFFFFFF", Vkd3d::kWrong},
    {"ftoi r0, l(2147483520.0)", "2147483520"},
    {"ftoi r0, l(-3e9)", "0x80000000", Vkd3d::kWrong},
    {"ftoi r0, l(nan)", "0", Vkd3d::kWrong},
    {"ftoi r0, l(-1.9)", "-1"},
    {"ftou r0, l(-1.0)", "0", Vkd3d::kWrong},
    {"ftou r0, l(5e9)", "-1", Vkd3d::kWrong},
    {"ftou r0, l(inf)", "-1", Vkd3d::kWrong},
    {"ftou r0, l(4294967040.0)", "0xFFFFFF00"},
    {"ftou r0, l(nan)", "0", Vkd3d::kWrong},
    {"utof r1, l(-1); ftou r0, r1", "-1", Vkd3d::kWrong},
    {"itof r1, l(0x7FFFFFFF); ftoi r0, r1", "0x7FFFFFFF", Vkd3d::kWrong},
    {"mov_sat r1, l(nan); mul r1, r1, l(255.0); ftou r0, r1", "0"},

    {"min r0, l(nan), l(2.0)", "2.0"},
    {"min r0, l(2.0), l(nan)", "2.0"},
    {"max r0, l(nan), l(2.0)", "2.0"},
    {"max r0, l(2.0), l(nan)", "2.0"},
    {"mov_sat r0, l(nan)", "0"},
    {"mov_sat r0, l(inf)", "1.0"},
    {"add_sat r0, l(nan), l(0.5)", "0"},
    {"min r1, l(nan), l(1.0); max r0, r1, l(0.0)", "1.0"},

    {"ne r0, l(nan), l(1.0)", "-1"},
    {"mov r1, l(nan); ne r0, r1, r1", "-1"},
    {"mov r1, l(nan); eq r0, r1, r1", "0"},
    {"eq r0, l(-0.0), l(0.0)", "-1"},
    {"mov r1, l(nan); ge r0, |r1|, l(0.0)", "0"},
    {"mov r1, l(nan); lt r0, l(0.0), |r1|", "0"},
    {"lt r1, l(nan), l(1.0); not r0, r1", "-1"},

    {"mov r1, l(1.0); add [precise] r1, l(1.0), -r1; mov [precise] r0, -r1", "-0.0"},
    {"mul [precise] r1, l(0x3F800800), l(0x3F800800); add [precise] r0, r1, l(0xBF801000)", "0"},
    {"add [precise] r1, l(1.0), l(1e-9); add [precise] r0, r1, l(-1.0)", "0", Vkd3d::kWrong},
    {"round_ne r0, l(2.5)", "2.0"},
    {"round_ni r0, l(-0.5)", "-1.0"},
    {"frc r0, l(-0.25)", "0.75"},
    {"frc r0, l(-1e-10)", "0x3F7FFFFF", Vkd3d::kWrong},
    {"frc r1, l(nan); ne r0, r1, r1", "-1", Vkd3d::kWrong},
    {"rcp r0, l(-0.0)", "-inf"},
    {"mov r0, l(1)", "1"},
    {"movc r0, l(1), l(0x7F800001), l(1.0)", "0x7F800001"},

    {"f32tof16 r0, l(1e6)", "0x7BFF", Vkd3d::kWrong},
    {"f32tof16 r0, l(-65520.0)", "0xFBFF", Vkd3d::kWrong},
    {"f32tof16 r0, l(inf)", "0x7C00"},
    {"f32tof16 r0, l(0x3F801800)", "0x3C00", Vkd3d::kWrong},
    {"f32tof16 r0, l(1.7e-7)", "2", Vkd3d::kWrong},
    {"f32tof16 r0, l(-0.0)", "0x8000"},
    {"f32tof16 r1, l(nan); and r1, r1, l(0x7FFF); ult r0, l(0x7C00), r1", "-1"},
    {"f16tof32 r0, l(0xFFFF3C00)", "1.0"},
    {"f16tof32 r0, l(1)", "0x33800000"},
    {"f16tof32 r0, l(0xFC00)", "-inf"},

    {"ftod r2.xy, l(3e9); dtoi r2.x, r2.xyxy; mov r0, r2.x", "0x7FFFFFFF", Vkd3d::kWrong},
    {"ftod r2.zw, l(-1.0); dtou r2.x, r2.zwzw; mov r0, r2.x", "0", Vkd3d::kWrong},
    {"ftod r2.xy, l(nan); ftod r2.zw, l(2.0); dmin r2.xy, r2.xyxy, r2.zwzw; dtof r2.x, r2.xyxy; mov r0, r2.x", "2.0",
     Vkd3d::kWrong},
    {"ftod r2.xy, l(nan); dne r2.x, r2.xyxy, r2.xyxy; mov r0, r2.x", "-1", Vkd3d::kWrong},
    {"mov r2.x, l(0); mov r2.y, l(0x3FF80000); dadd r2.xy, r2.xyxy, r2.xyxy; mov r0, r2.y", "0x40080000",
     Vkd3d::kWrong},
});

// These rely on the driver to honour SignedZeroInfNanPreserve.
constexpr auto kPreciseZeros = std::to_array<Edge>({
    {"add [precise] r0, l(-0.0), l(0.0)", "0", Vkd3d::kWrong},
    {"mul [precise] r1, l(0.0), l(inf); ne [precise] r0, r1, r1", "-1", Vkd3d::kWrong},
});

// One compute shader that loads from u0, and stores the result of each trial in u1.
class Trials {
 public:
  void Add(const Edge& edge) {
    size_t literals = 0;
    for (size_t at = 0; (at = edge.code.find("l(", at)) != std::string_view::npos; ++at) ++literals;
    const uint32_t all = (1U << literals) - 1;
    for (uint32_t loaded = 0; loaded <= all; ++loaded) AddTrial(edge, loaded, ".x");
    for (const uint32_t loaded : {0U, all}) AddTrial(edge, loaded, ".xyzw");
  }

  bool empty() const { return trials_.empty(); }

  void Check(const Device& device, Translator translator) const {
    const std::string program =
        absl::StrCat("cs_5_0; dcl_globalFlags refactoringAllowed; dcl_uav_raw u0; dcl_uav_raw u1\n",
                     "dcl_temps 8; dcl_thread_group 1, 1, 1\n", code_, "ret");
    const Dispatch dispatch{.shader = TranslateDxbc(program, translator),
                            .buffers = {inputs_, Words(trials_.size(), 0xBAD)}};
    const Words results = Execute(device, dispatch)[1];
    for (size_t at = 0; at < trials_.size(); ++at) {
      EXPECT_EQ(results[at], trials_[at].second) << translator << ": " << trials_[at].first;
    }
  }

 private:
  // Bit N of `loaded` is for the Nth literal.
  void AddTrial(const Edge& edge, uint32_t loaded, const std::string& lanes) {
    std::string code = absl::StrReplaceAll(std::string(edge.code), {{"r0", "r0" + lanes}, {"r1", "r1" + lanes}});
    size_t at = 0;
    for (uint32_t literal = 0; (at = code.find("l(", at)) != std::string::npos; ++literal, ++at) {
      if (dxbc::Field(loaded, literal, 1) == 0) continue;
      const std::string_view text = std::string_view(code).substr(at + 2);
      absl::StrAppendFormat(&code_, "ld_raw r%d.xyzw, l(%d), u0.xyzw\n", 3 + literal, 4 * inputs_.size());
      inputs_.insert(inputs_.end(), 4, Cursor(text).Literal());
      code.replace(at, text.find(')') + 3, absl::StrCat("r", 3 + literal, lanes));
    }
    absl::StrAppendFormat(&code_, "%s\nstore_raw u1.x, l(%d), r0.%c\n", code, 4 * trials_.size(), lanes.back());
    trials_.emplace_back(absl::StrCat(std::string(edge.code), " as ", code), Cursor(edge.result).Literal());
  }

  std::string code_;
  Words inputs_;
  std::vector<std::pair<std::string, uint32_t>> trials_;
};

void CheckEdges(std::span<const Edge> edges) {
  Trials all;
  Trials agreed;
  for (const Edge& edge : edges) {
    all.Add(edge);
    if (edge.vkd3d == Vkd3d::kRight) agreed.Add(edge);
  }
  const Device device;
  all.Check(device, Translator::kPlain);
  all.Check(device, Translator::kOptimized);
  if (!agreed.empty()) agreed.Check(device, Translator::kVkd3d);
}

TEST(DxbcArithmetic, GivesDirect3DsIntegers) { CheckEdges(kIntegers); }
TEST(DxbcArithmetic, GivesDirect3DsFloats) { CheckEdges(kFloats); }

TEST(DxbcArithmetic, KeepsPreciseZeros) {
  if (!Device().KeepsPreciseZeros()) GTEST_SKIP() << "this lavapipe folds x + 0 and x * 0 regardless";
  CheckEdges(kPreciseZeros);
}

}  // namespace
}  // namespace irpass::test
