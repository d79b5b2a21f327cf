// Random programs that mix types and lanes across branches, loops and calls, against what each line means.
#include "support/dxbc_assembler.h"
#include "support/must.h"
#include "vulkan/execute.h"

#include <irpass/compile.h>

#include <absl/strings/str_cat.h>
#include <gtest/gtest.h>

#include <bit>
#include <functional>
#include <random>

namespace irpass::test {
namespace {

using absl::StrCat;
using Vector = std::array<uint32_t, 4>;

constexpr uint32_t kDataRegisters = 3;
constexpr uint32_t kMaxDepth = 4;
constexpr uint32_t kThreads = 8;

// After the data come a scratch register and a counter for each depth.
using State = std::array<Vector, kDataRegisters + 1 + kMaxDepth>;

enum class Exit : uint8_t { kNone, kBreak, kContinue, kReturn };

template <class T>
struct Piece {
  std::string text;
  std::function<T(State&)> run;
};
using Code = Piece<Exit>;

// Where a statement stands.
struct Place {
  uint32_t depth = 0;
  bool can_break = false;
  bool can_continue = false;
  bool can_return = false;
};

struct Operation {
  const char* name;
  uint32_t sources;
  uint32_t (*compute)(uint32_t a, uint32_t b, uint32_t c);
};

constexpr std::array<Operation, 11> kOperations = {{
    {"mov", 1, [](uint32_t a, uint32_t, uint32_t) { return a; }},
    {"not", 1, [](uint32_t a, uint32_t, uint32_t) { return ~a; }},
    {"itof", 1,
     [](uint32_t a, uint32_t, uint32_t) { return std::bit_cast<uint32_t>(static_cast<float>(static_cast<int>(a))); }},
    {"iadd", 2, [](uint32_t a, uint32_t b, uint32_t) { return a + b; }},
    {"and", 2, [](uint32_t a, uint32_t b, uint32_t) { return a & b; }},
    {"or", 2, [](uint32_t a, uint32_t b, uint32_t) { return a | b; }},
    {"xor", 2, [](uint32_t a, uint32_t b, uint32_t) { return a ^ b; }},
    {"ult", 2, [](uint32_t a, uint32_t b, uint32_t) { return a < b ? ~0U : 0; }},
    {"ieq", 2, [](uint32_t a, uint32_t b, uint32_t) { return a == b ? ~0U : 0; }},
    {"ushr", 2, [](uint32_t a, uint32_t b, uint32_t) { return a >> (b & 31); }},
    {"movc", 3, [](uint32_t a, uint32_t b, uint32_t c) { return a != 0 ? b : c; }},
}};

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  Code Sequence(Place place, uint32_t length) {
    std::vector<Code> statements;
    std::string text;
    while (statements.size() < length) text += statements.emplace_back(Statement(place)).text;
    return {text, [statements](State& state) {
              for (const Code& statement : statements) {
                if (const Exit exit = statement.run(state); exit != Exit::kNone) return exit;
              }
              return Exit::kNone;
            }};
  }

  const std::string& subroutines() const { return subroutines_; }

 private:
  uint32_t Below(size_t count) { return random_() % count; }

  Piece<Vector> Source() {
    Vector lanes{};
    if (Below(4) == 0) {
      for (uint32_t& lane : lanes) lane = std::array{0U, ~0U, 0U, ~0U, 3U, 0x3F800000U}[Below(6)];
      return {StrCat("l(", lanes[0], ",", lanes[1], ",", lanes[2], ",", lanes[3], ")"), [=](State&) { return lanes; }};
    }
    const uint32_t number = Below(kDataRegisters);
    std::string text = StrCat("r", number, ".");
    for (uint32_t& lane : lanes) text += "xyzw"[lane = Below(4)];
    return {text, [=](State& state) {
              const Vector& from = state[number];
              return Vector{from[lanes[0]], from[lanes[1]], from[lanes[2]], from[lanes[3]]};
            }};
  }

  Piece<bool> Test() {
    const uint32_t number = Below(kDataRegisters);
    const uint32_t lane = Below(4);
    const bool wants_zero = Below(2) == 0;
    return {StrCat(wants_zero ? "_z r" : "_nz r", number, ".", std::string(1, "xyzw"[lane]), "\n"),
            [=](State& state) { return (state[number][lane] == 0) == wants_zero; }};
  }

  Code Assignment() {
    const Operation operation = kOperations[Below(kOperations.size())];
    const uint32_t number = Below(kDataRegisters);
    const uint32_t mask = 1 + Below(15);
    const std::array sources = {Source(), Source(), Source()};
    std::string text = StrCat(operation.name, " r", number, ".");
    for (uint32_t lane = 0; lane < 4; ++lane) text.append((mask >> lane) & 1, "xyzw"[lane]);
    for (uint32_t at = 0; at < operation.sources; ++at) text += ", " + sources[at].text;
    return {text + "\n", [=](State& state) {
              const std::array in = {sources[0].run(state), sources[1].run(state), sources[2].run(state)};
              for (uint32_t lane = 0; lane < 4; ++lane) {
                if (((mask >> lane) & 1) != 0)
                  state[number][lane] = operation.compute(in[0][lane], in[1][lane], in[2][lane]);
              }
              return Exit::kNone;
            }};
  }

  Code Jump(const char* name, Exit exit) {
    if (Below(4) == 0) return {StrCat(name, "\n"), [=](State&) { return exit; }};
    const Piece<bool> test = Test();
    return {StrCat(name, "c", test.text), [=](State& state) { return test.run(state) ? exit : Exit::kNone; }};
  }

  Code If(Place inside) {
    const Piece<bool> test = Test();
    const Code then = Sequence(inside, Below(4));
    const Code otherwise = Sequence(inside, Below(3));
    return {StrCat("if", test.text, then.text, otherwise.text.empty() ? "" : "else\n", otherwise.text, "endif\n"),
            [=](State& state) { return (test.run(state) ? then : otherwise).run(state); }};
  }

  Code Loop(Place inside) {
    inside.can_break = inside.can_continue = true;
    const Code body = Sequence(inside, 1 + Below(4));
    const std::string counter = StrCat("r", kDataRegisters + inside.depth, ".x");
    return {StrCat("mov ", counter, ", l(4)\nloop\niadd ", counter, ", ", counter, ", l(-1)\nbreakc_z ", counter, "\n",
                   body.text, "endloop\n"),
            [=](State& state) {
              for (int round = 0; round < 3; ++round) {
                const Exit exit = body.run(state);
                if (exit == Exit::kReturn) return exit;
                if (exit == Exit::kBreak) break;
              }
              return Exit::kNone;
            }};
  }

  Code Switch(Place inside) {
    inside.can_break = true;
    const std::array cases = {Sequence(inside, 2), Sequence(inside, 1), Sequence(inside, 2)};
    const bool falls_through = Below(2) == 0;
    const std::string scratch = StrCat("r", kDataRegisters, ".x");
    return {StrCat("and ", scratch, ", r0.x, l(3)\nswitch ", scratch, "\ncase l(0)\n", cases[0].text,
                   falls_through ? "" : "break\n", "case l(1)\n", cases[1].text, "break\ncase l(2)\n", cases[2].text,
                   "break\nendswitch\n"),
            [=](State& state) {
              const uint32_t chosen = state[0][0] & 3;
              Exit exit = chosen < 3 ? cases[chosen].run(state) : Exit::kNone;
              if (chosen == 0 && falls_through && exit == Exit::kNone) exit = cases[1].run(state);
              return exit == Exit::kBreak ? Exit::kNone : exit;
            }};
  }

  Code Call(uint32_t depth) {
    const Code body = Sequence({.depth = depth, .can_return = true}, 4);
    const uint32_t label = labels_++;
    subroutines_ += StrCat("label l", label, "\n", body.text, "ret\n");
    return {StrCat("call l", label, "\n"), [=](State& state) {
              body.run(state);
              return Exit::kNone;
            }};
  }

  Code Statement(Place place) {
    Place inside = place;
    ++inside.depth;
    const uint32_t choice = Below(16);
    if (choice == 0 && place.can_break) return Jump("break", Exit::kBreak);
    if (choice == 1 && place.can_continue) return Jump("continue", Exit::kContinue);
    if (choice == 2 && place.can_return) return Jump("ret", Exit::kReturn);
    if (choice < 11 || place.depth == kMaxDepth) return Assignment();
    if (choice < 13) return If(inside);
    if (choice == 13) return Loop(inside);
    return choice == 14 ? Switch(inside) : Call(inside.depth);
  }

  std::mt19937 random_;
  std::string subroutines_;
  uint32_t labels_ = 0;
};

TEST(DxbcRegisters, HoldWhatRandomProgramsPutThere) {
  const Device device;
  Compiler compiler;
  for (uint32_t seed = 0; seed < 20; ++seed) {
    Generator generator(seed);
    const Code code = generator.Sequence({}, 12);
    std::string text =
        "cs_5_0\ndcl_uav_structured u0, 48\ndcl_input vThreadID.x\ndcl_temps 8\ndcl_thread_group 8, 1, 1\n";
    std::string stores;
    for (uint32_t number = 0; number < kDataRegisters; ++number) {
      text += StrCat("ld_structured r", number, ", vThreadID.x, l(", 16 * number, "), u0.xyzw\n");
      stores += StrCat("store_structured u0.xyzw, vThreadID.x, l(", 16 * number, "), r", number, "\n");
    }
    text += StrCat(code.text, stores, "ret\n", generator.subroutines());

    Words input;
    Words expected;
    std::mt19937 random(seed);
    for (uint32_t thread = 0; thread < kThreads; ++thread) {
      State state{};
      for (uint32_t at = 0; at < 4 * kDataRegisters; ++at) input.push_back(state[at / 4][at % 4] = random() % 4);
      code.run(state);
      for (uint32_t at = 0; at < 4 * kDataRegisters; ++at) expected.push_back(state[at / 4][at % 4]);
    }
    for (const bool optimize : {false, true}) {
      CompileOptions options{.optimize = optimize, .run = {.validate_each = true}};
      options.dxbc_input.bindings = {{RegisterClass::kUav}};
      const Words spirv = AsWords(Must(compiler.Compile(AsBytes(AssembleDxbc(text)), options)));
      EXPECT_EQ(Execute(device, Dispatch{.shader = spirv, .buffers = {input}})[0], expected)
          << "seed " << seed << (optimize ? ", optimized\n" : "\n") << text;
    }
  }
}

}  // namespace
}  // namespace irpass::test
