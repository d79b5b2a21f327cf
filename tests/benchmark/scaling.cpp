// irpass_scaling [INSTRUCTIONS [SHAPE]]: how the cost of compiling grows with the shader. For each shape and backend it
// compiles SPIR-V of about a hundredth, a tenth and all of that many instructions with -O, and prints the ratios.
#include "support/must.h"

#include <irpass/compile.h>

#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/substitute.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <ctime>

namespace irpass::test {
namespace {

// Text IR, as a compiler of GLSL would write it: with variables, and not SSA values. In a part that is repeated, $0 is
// its number, $1 that of the next, and $2 a number below 4,096.
struct Shape {
  std::string_view name;
  uint32_t instructions;  // of SPIR-V, in each repeat
  std::string_view global{};
  std::string_view body{};
  std::string_view closing{};  // after all bodies
  uint32_t most = UINT32_MAX;  // repeats that fit DXBC
};

constexpr std::array kShapes = {
    Shape{"straight", 4, "",
          "%a$0 = load i32 %x\n%b$0 = ixor i32 %a$0, $2\n%c$0 = imul i32 %b$0, %a$0\nstore %x, %c$0\n"},
    Shape{"branches", 13, "",
          "%a$0 = load i32 %x\n%b$0 = ult bool %a$0, $2\n"
          "if %b$0 { %c = imul i32 %a$0, %n\nstore %x, %c\nstore %first, %c } else { store %x, $2 }\n"},
    Shape{"loops", 19, "",
          "loop { %a = load i32 %x\n%b = ult bool %a, $2\nif %b { break }\n%c = imul i32 %a, %n\nstore %x, %c }\n"
          "%d$0 = load i32 %x\n%e$0 = ixor i32 %d$0, %n\nstore %x, %e$0\n"},
    Shape{"locals", 7, "",
          "%v$0 = var function i32\n%a$0 = load i32 %x\n%b$0 = iadd i32 %a$0, $2\nstore %v$0, %b$0\n"
          "%c$0 = load i32 %v$0\n%d$0 = imul i32 %c$0, %a$0\nstore %x, %d$0\n"},
    Shape{"live-locals", 7, "", "%v$0 = var function i32\n%a$0 = imul i32 %n, $1\nstore %v$0, %a$0\n",
          "%b$0 = load i32 %v$0\n%c$0 = load i32 %x\n%d$0 = ixor i32 %b$0, %c$0\nstore %x, %d$0\n", 16'000},
    Shape{"memory", 6, "",
          "%p$0 = access ptr<storage_buffer, i32> %data, 0, $2\n%a$0 = load i32 %p$0\n%b$0 = iadd i32 %a$0, %n\n"
          "%q$0 = access ptr<storage_buffer, i32> %data, 0, %b$0\n%c$0 = inot i32 %a$0\nstore %q$0, %c$0\n"},
    Shape{"functions", 10, "function %f$0(%a: i32) -> i32 { %b = ixor i32 %a, $2\n%c = imul i32 %b, %a\nreturn %c }\n",
          "%a$0 = load i32 %x\n%b$0 = call i32 %f$0(%a$0)\nstore %x, %b$0\n"},
    Shape{"types", 12, "struct $$S$0 { i32\nf32 }\n",
          "%v$0 = var function $$S$0\n%p$0 = access ptr<function, i32> %v$0, 0\n%a$0 = load i32 %x\nstore %p$0, %a$0\n"
          "%b$0 = load i32 %p$0\n%c$0 = imul i32 %b$0, %n\nstore %x, %c$0\n"},
    Shape{"nested-loops", 17, "",
          "loop { %a$0 = load i32 %x\n%b$0 = ult bool %a$0, $2\nif %b$0 { break }\n%c$0 = imul i32 %a$0, %n\n"
          "store %x, %c$0\n",
          "}\n", 0},
    Shape{"nested-branches", 10, "",
          "%a$0 = load i32 %x\n%b$0 = ult bool %a$0, $2\nif %b$0 { %c$0 = imul i32 %a$0, %n\nstore %x, %c$0\n", "}\n",
          0},
};

std::string TextOf(const Shape& shape, uint32_t repeats) {
  std::string text = R"(struct $Data @block { array<i32 @array_stride(4)> @offset(0) }
%data = var storage_buffer $Data @set(0) @binding(0)
)";
  const auto repeat = [&](std::string_view part) {
    for (uint32_t index = 0; index < repeats; ++index)
      text += absl::Substitute(absl::string_view(part.data(), part.size()), index, index + 1, (index * 7 % 4093) + 2);
  };
  repeat(shape.global);
  text += R"(entry compute function {
%x = var function i32
%first = access ptr<storage_buffer, i32> %data, 0, 0
%n = load i32 %first
store %x, %n
)";
  repeat(shape.body);
  repeat(shape.closing);
  return text + "%last = load i32 %x\nstore %first, %last\n}\n";
}

// A process of its own, so that no work finds a heap that other work has warmed.
template <class Work>
void InChild(Work work) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    work();
    _exit(0);
  }
  int status = 1;
  if (waitpid(child, &status, 0) != child || status != 0) throw std::runtime_error("a compile failed");
}

struct Cost {
  double seconds = 0;
  double megabytes = 0;
};

// In memory that the children share.
struct Exchange {
  size_t size;
  Cost cost;
  std::array<std::byte, size_t{64} << 20> spirv;
};

double TouchedMegabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_minflt * getpagesize()) / 1e6;
}

// The memory is what a new compiler touches, and the time the best of its later compiles.
Cost Measure(Exchange& exchange, Format output) {
  InChild([&] {
    const std::vector<std::byte> input(exchange.spirv.data(), exchange.spirv.data() + exchange.size);
    const double before = TouchedMegabytes();
    Compiler compiler;
    const auto time = [&] {
      const std::clock_t start = std::clock();
      Must(compiler.Compile(input, {.output = output, .optimize = true}));
      return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    Cost cost{time(), TouchedMegabytes() - before};
    for (size_t round = 0; round < std::clamp<size_t>(8'000'000 / input.size(), 2, 20); ++round)
      cost.seconds = std::min(cost.seconds, time());
    exchange.cost = cost;
  });
  return exchange.cost;
}

void Report(const Shape& shape, uint32_t instructions, Exchange& exchange) {
  std::array<Cost, 2> previous{};
  for (const uint32_t size : {instructions / 100, instructions / 10, instructions}) {
    const uint32_t repeats = std::max(size / shape.instructions, 1U);
    InChild([&] {
      Compiler compiler;
      const std::string text = TextOf(shape, repeats);
      const Bytes spirv = Must(compiler.Compile(std::as_bytes(std::span(text)), {}));
      exchange.size = std::min(spirv.size(), exchange.spirv.size());
      std::ranges::copy(spirv.first(exchange.size), exchange.spirv.begin());
    });
    absl::PrintF("%-16s%8d", std::string(shape.name), size);
    for (size_t backend = 0; backend < (repeats <= shape.most ? 2 : 1); ++backend) {
      const Cost cost = Measure(exchange, backend == 0 ? Format::kSpirv : Format::kDxbc);
      const Cost last = std::exchange(previous[backend], cost);
      const auto ratio = [](double now, double then) { return then > 0 ? absl::StrFormat("x%.1f", now / then) : ""; };
      absl::PrintF(" |%8.2f ms %5s %6.1f MB %5s", cost.seconds * 1e3, ratio(cost.seconds, last.seconds), cost.megabytes,
                   ratio(cost.megabytes, last.megabytes));
    }
    absl::PrintF("\n");
  }
}

}  // namespace
}  // namespace irpass::test

int main(int argc, char** argv) try {
  using irpass::test::Exchange;
  uint32_t instructions = 1'000'000;
  if (argc > 3 || (argc > 1 && !absl::SimpleAtoi(argv[1], &instructions)))
    throw std::runtime_error("the arguments are [INSTRUCTIONS [SHAPE]]");
  // Memory is counted in page faults.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  void* shared = mmap(nullptr, sizeof(Exchange), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  absl::PrintF("%-12s%12s | %-32s | %s\n", "shape", "instructions", "to SPIR-V", "to DXBC");
  for (const irpass::test::Shape& shape : irpass::test::kShapes) {
    if (argc < 3 || shape.name == argv[2]) Report(shape, instructions, *static_cast<Exchange*>(shared));
  }
  return 0;
} catch (const std::exception& error) {
  absl::FPrintF(stderr, "irpass_scaling: %s\n", error.what());
  return 1;
}
