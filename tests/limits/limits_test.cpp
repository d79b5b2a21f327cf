// Input that is built to be costly. Each is compiled to both outputs in a process that has 2 GB, 3 s of CPU time and a
// stack of 512 KB.
#include <irpass/compile.h>
#include <irpass/ir/limits.h>

#include <absl/strings/str_cat.h>
#include <absl/strings/substitute.h>
#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/resource.h>

#include "support/dxbc_assembler.h"
#include "support/must.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

constexpr const char* kCompiles = "^compiled$";

struct Job {
  Bytes input;
  Format output;
};

void* CompileAndReport(void* argument) {
  const Job& job = *static_cast<const Job*>(argument);
  Compiler compiler;
  const Result<Bytes> result = compiler.Compile(job.input, {.output = job.output, .optimize = true});
  std::fputs(result ? "compiled" : result.error().message.c_str(), stderr);
  _exit(0);
}

void RunCapped(Job job) {
  const rlimit memory{2'000'000'000, 2'000'000'000};
  const rlimit seconds{3, 3};
  pthread_attr_t attributes;
  pthread_t thread{};
  if (setrlimit(RLIMIT_AS, &memory) == 0 && setrlimit(RLIMIT_CPU, &seconds) == 0 &&
      pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, size_t{512} << 10) == 0 &&
      pthread_create(&thread, &attributes, CompileAndReport, &job) == 0)
    pthread_join(thread, nullptr);
}

class Limits : public testing::Test {
 protected:
  void SetUp() override {
#ifndef NDEBUG
    GTEST_SKIP() << "the caps are for an optimized build without sanitizers";
#endif
  }
};

// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is all in the macro
void Expect(std::string_view input, Format output, const char* outcome) {
  EXPECT_EXIT(RunCapped({AsBytes(input), output}), testing::ExitedWithCode(0), outcome);
}

void Expect(std::string_view input, const char* as_spirv, const char* as_dxbc = nullptr) {
  Expect(input, Format::kSpirv, as_spirv);
  Expect(input, Format::kDxbc, as_dxbc != nullptr ? as_dxbc : as_spirv);
}

// $0 counts from 1, and $1 from 0.
std::string Repeat(const char* pattern, uint32_t count) {
  std::string text;
  for (uint32_t index = 0; index < count; ++index) text += absl::Substitute(pattern, index + 1, index);
  return text;
}

// The body has loaded %n from %p, and may store there.
std::string Compute(const std::string& globals, const std::string& body) {
  return absl::StrCat("struct $Data @block { array<i32 @array_stride(4)> @offset(0) }\n",
                      "%data = var storage_buffer $Data @set(0) @binding(0)\n", globals, "\nentry compute function {\n",
                      "%p = access ptr<storage_buffer, i32> %data, 0, 0\n%n = load i32 %p\n%c = ult bool %n, 9\n", body,
                      "\n}");
}

std::string AsSpirv(const std::string& text) { return AsString(Must(Compiler().Compile(AsBytes(text), {}))); }

std::string CallTree(const std::string& leaf, uint32_t depth) {
  return Compute(
      absl::StrCat("function %f0(%a: i32) {\n%p = access ptr<storage_buffer, i32> %data, 0, %a\n", leaf, "\n}\n",
                   Repeat("function %f$0(%a: i32) { call void %f$1(%a)\ncall void %f$1(%a) }\n", depth)),
      absl::StrCat("call void %f", depth, "(%n)"));
}

std::string LongTable(uint32_t count) {
  return absl::StrCat("switch %a {\ncase 0", Repeat(", $0", count), ":\nstore %p, 1\nbreak\ndefault:\nbreak\n}\n");
}

TEST_F(Limits, Size) {
  for (const char* magic : {"\x03\x02\x23\x07", "DXBC", ";"})
    Expect(magic + std::string(limits::kInputBytes, ' '), Format::kSpirv, "limit of 67,108,864 bytes");
}

TEST_F(Limits, IdBound) {
  Words words = AsWords(AsBytes(AsSpirv(Compute("", ""))));
  words[3] = limits::kIdBound;
  Expect(AsString(AsBytes(words)), kCompiles);
  words[3] = UINT32_MAX;
  Expect(AsString(AsBytes(words)), "id bound is above");
}

TEST_F(Limits, EntryPoints) {
  const auto with_entries = [](uint32_t count) { return Repeat("entry vertex \"e$0\" function {}\n", count); };
  Words words = AsWords(AsBytes(AsSpirv(with_entries(limits::kHeaderItems - 1))));
  Expect(AsString(AsBytes(words)), kCompiles, "choose one by name");
  constexpr uint32_t kCapability = 0x20011;
  words.insert(words.begin() + 5, {kCapability, 1});
  Expect(AsString(AsBytes(words)), "limit of 2,048 capabilities");
  Expect(with_entries(100'000), "limit of 2,048 capabilities");
}

TEST_F(Limits, Recursion) {
  Expect(Compute("function %f() { call void %g() }\nfunction %g() { call void %f() }", ""), "may not call itself");
  Expect(AssembleDxbc("vs_4_0; call l0; ret; label l0; call l0; ret"), "calls itself");
}

TEST_F(Limits, CallTrees) {
  Expect(CallTree("store %p, 1", 60), Format::kSpirv, "inline: .* limit of 2,000,000 instructions");
  Expect(CallTree(LongTable(30'000), 60), Format::kDxbc, "inline: .* limit of 2,000,000 instructions");
  Expect(AssembleDxbc(absl::StrCat("vs_4_0; call l0; ret;", Repeat("label l$1; call l$0; call l$0; ret;", 30),
                                   "label l30; ret")),
         "too large");
}

TEST_F(Limits, NestedUnrolling) {
  std::string closings;
  for (int level = 40; level > 0; --level)
    closings += absl::Substitute("if %e$0 { break }\n%j = iadd i32 %i$0, 1\ncontinue %j }\n", level);
  const auto nest = [&](const std::string& body) {
    const std::string openings = Repeat("loop [always] (%i$0: i32 = 0) { %e$0 = uge bool %i$0, 1\n", 40);
    return Compute("", absl::StrCat(openings, body, closings));
  };
  Expect(nest("%old = atomic_iadd i32 %p, 1, 0, %n\n"), Format::kSpirv, kCompiles);
  Expect(nest("%a = load i32 %p [volatile]\n" + LongTable(30'000)), Format::kSpirv, kCompiles);
}

TEST_F(Limits, HugeArrays) {
  for (const char* constant : {"zero", "undef"}) {
    const std::string globals = "type $A = array<array<i32, 2000000000>, 2000000000>";
    const std::string body =
        absl::StrCat("%v = var function $A = ", constant, "\n%w = var function $A\n",
                     "%q = access ptr<function, i32> %v, %n, 7\nstore %q, %n\n%all = load $A %v\n",
                     "store %w, %all\n%r = access ptr<function, i32> %w, 5, %n\n", "%x = load i32 %r\nstore %p, %x");
    Expect(AsSpirv(Compute(globals, body)), kCompiles, "rows in one array");
  }
  Expect(Compute("%s = var workgroup array<i32, 2000000000> = zero",
                 "%q = access ptr<workgroup, i32> %s, %n\nstore %q, 1"),
         kCompiles, "bytes of shared memory");
}

TEST_F(Limits, ManyCopiesOfALargeValue) {
  const std::string body = absl::StrCat(
      "%v = var function $A\n%q = access ptr<function, i32> %v, %n\n%a0 = load $A %v\n",
      Repeat("%a$0 = insert $$A %a$1, %n, $1\nstore %v, %a$0\n%x$0 = load i32 %q\nstore %p, %x$0 [volatile]\n", 4000));
  Expect(Compute("type $A = array<i32, 4000>", body), kCompiles, "more than the limit of");
}

TEST_F(Limits, StructsThatDouble) {
  const auto doubled = [](uint32_t depth) {
    return Compute(absl::StrCat("struct $S0 {}\n", Repeat("struct $$S$0 { $$S$1\n$$S$1 }\n", depth),
                                "%v = var private $S", depth, " = zero"),
                   absl::StrCat("%all = load $S", depth, " %v [volatile]\nstore %v, %all [volatile]"));
  };
  Expect(doubled(15), kCompiles);
  Expect(doubled(200), "limit of 65,535 members");
}

TEST_F(Limits, DeepestTypes) {
  const uint32_t depth = limits::kTypeDepth - 1;
  const std::string globals =
      absl::StrCat("struct $S0 { i32 @offset(0) }\nconst #k0 = $S0 (7)\n",
                   Repeat("struct $$S$0 { $$S$1 @offset(0) }\nconst #k$0 = $$S$0 (#k$1)\n", depth),
                   "%v = var private $S", depth, " = #k", depth, "\n%s = var workgroup $S", depth, " = zero");
  const std::string text =
      "spirv_version 1.6\n" + Compute(globals, absl::StrCat("%all = load $S", depth, " %v [volatile]\nstore %s, %all"));
  Expect(text, Format::kText, kCompiles);
  Expect(AsSpirv(text), kCompiles);
  Expect(Compute(absl::StrCat("%v = var private ", Repeat("array<", depth), "i32", Repeat(", 1>", depth), " = ",
                              Repeat("(", depth), "7", Repeat(")", depth)),
                 ""),
         kCompiles);
}

TEST_F(Limits, DeepNesting) {
  const std::string text =
      Compute("", absl::StrCat(Repeat("loop { %a$0 = load i32 %p [volatile]\n%c$0 = ult bool %a$0, 9\n"
                                      "if %c$0 { break }\n",
                                      20'000),
                               Repeat("}\n", 20'000)));
  Expect(text, Format::kText, kCompiles);
  Expect(AsSpirv(text), kCompiles, "levels of nested control flow");
}

TEST_F(Limits, LongChains) {
  Expect(AsSpirv(Compute(absl::StrCat("function %f0() {}\n", Repeat("function %f$0() { call void %f$1() }\n", 20'000)),
                         "call void %f20000()")),
         kCompiles);
  const std::string chain = Repeat("%a$0 = imul i32 %a$1, %n\n", 50'000);
  Expect(AsSpirv(Compute("", absl::StrCat("%a0 = inot i32 %n\n", chain, "store %p, %a50000"))), kCompiles);
}

TEST_F(Limits, DeepestDxbc) {
  const auto nested = [](uint32_t calls, uint32_t branches) {
    return AssembleDxbc(absl::StrCat(
        "ps_4_0; dcl_input_ps constant v0.x; call l0; ret;", Repeat("label l$1; call l$0; ret;", calls - 1), "label l",
        calls - 1, ";", Repeat("if_nz v0.x;", branches), "discard_nz v0.x;", Repeat("endif;", branches), "ret"));
  };
  const uint32_t branches = limits::kDxbcInputNesting - limits::kDxbcCallDepth - 2;
  Expect(nested(limits::kDxbcCallDepth, branches), Format::kSpirv, kCompiles);
  Expect(nested(1, limits::kDxbcInputNesting + 1), "nest more than 256 deep");
}

TEST_F(Limits, Switches) {
  const auto with_cases = [](const char* pattern) {
    return Compute(
        "", absl::StrCat("switch %n -> (%r: i32) {\n", Repeat(pattern, 30'000), "default:\nbreak 0\n}\nstore %p, %r"));
  };
  Expect(AsSpirv(with_cases("case $0:\nbreak $1\n")), kCompiles);
  Expect(with_cases("case $0:\nstore %p, $0 [volatile]\nfallthrough\n"), kCompiles, "cases that fall through");
}

TEST_F(Limits, ManyVariablesAtManyJumps) {
  constexpr uint32_t kCount = 20'000;
  const std::string variables = Repeat("%v$0 = var function i32 = 0\n", kCount);
  const std::string loads = Repeat("%x$0 = load i32 %v$0\nstore %p, %x$0 [volatile]\n", kCount);
  const std::string cases = Repeat("case $0:\nstore %v$0, 1\nbreak\n", kCount);
  const std::string loops = Repeat("loop { if %c { break }\nstore %v$0, 1\n", kCount) + Repeat("}\n", kCount);
  for (const std::string& stores : {absl::StrCat("switch %n {\n", cases, "default:\nbreak\n}\n"), loops})
    Expect(Compute("", absl::StrCat(variables, stores, loads)), Format::kSpirv, "limit of 8,000,000 operands");
}

TEST_F(Limits, ExitsToManyLevels) {
  constexpr uint32_t kCount = 10'000;
  const std::string exits =
      Repeat("%a$0 = load i32 %p [volatile]\n%c$0 = ult bool %a$0, 9\nif %c$0 { break ^l$0 }\n", kCount);
  Expect(Compute("", absl::StrCat(Repeat("^l$0: loop {\n", kCount), exits, Repeat("}\nstore %p, $0\n", kCount))),
         "limit of 8,000,000 operands");
}

TEST_F(Limits, ManyLiveValues) {
  const auto across = [](uint32_t values, uint32_t branches) {
    return Compute(
        "",
        absl::StrCat(Repeat("%x$0 = load i32 %p [volatile]\n", values),
                     Repeat("%a$0 = load i32 %p [volatile]\n%c$0 = ult bool %a$0, 9\nif %c$0 { return }\n", branches),
                     Repeat("store %p, %x$0 [volatile]\n", values)));
  };
  Expect(across(20'000, 0), kCompiles, "temporary registers");
  Expect(across(10'000, 20'000), kCompiles, "live components");
}

TEST_F(Limits, ManyResources) {
  Expect(Compute(Repeat("%s$0 = var uniform_constant sampler @set(1) @binding($0)\n", 50'000), ""), kCompiles,
         "limit of 4,096 buffers");
}

}  // namespace
}  // namespace irpass::test
