#include "vulkan/pica_machine.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace irpass::test {
namespace {

uint32_t Bits(uint32_t word, uint32_t low, uint32_t high) { return (word >> low) % (2U << (high - low)); }

float Times(float a, float b) { return (a == 0 && std::isinf(b)) || (b == 0 && std::isinf(a)) ? 0 : a * b; }

float Lane(uint32_t opcode, const PicaVector& a, const PicaVector& b, size_t lane) {
  const float three = Times(a[0], b[0]) + Times(a[1], b[1]) + Times(a[2], b[2]);
  // clang-format off
  switch (opcode) {
    case 0x00: return a[lane] + b[lane];
    case 0x01: return three;
    case 0x02: return three + Times(a[3], b[3]);
    case 0x03: case 0x18: return three + b[3];
    case 0x04: case 0x19: return PicaVector{1, Times(a[1], b[1]), a[2], b[3]}[lane];
    case 0x05: return std::exp2(a[0]);
    case 0x06: return std::log2(a[0]);
    case 0x08: return Times(a[lane], b[lane]);
    case 0x09: case 0x1A: return a[lane] >= b[lane] ? 1 : 0;
    case 0x0A: case 0x1B: return a[lane] < b[lane] ? 1 : 0;
    case 0x0B: return std::floor(a[lane]);
    case 0x0C: return a[lane] > b[lane] ? a[lane] : b[lane];
    case 0x0D: return a[lane] < b[lane] ? a[lane] : b[lane];
    case 0x0E: return 1 / a[0];
    case 0x0F: return 1 / std::sqrt(a[0]);
    default: return a[lane];
  }
  // clang-format on
}

struct Machine {
  struct Entry {
    uint32_t stop;
    uint32_t next;
    uint32_t rounds = 0;
    uint32_t step = 0;
  };

  PicaVector Source(uint32_t number, uint32_t index, uint32_t selector) const {
    const uint32_t row = std::min(number - 32 + offsets[index], 95U);
    const PicaVector& from = number < 32 ? (number < 16 ? inputs : temporaries)[number % 16] : uniforms.floats[row];
    PicaVector vector;
    for (uint32_t lane = 0; lane < 4; ++lane)
      vector[lane] = from[(selector >> (7 - (2 * lane))) & 3] * ((selector & 1) != 0 ? -1.0F : 1.0F);
    return vector;
  }

  template <class Compute>
  void Write(uint32_t number, uint32_t descriptor, Compute compute) {
    for (uint32_t lane = 0; lane < 4; ++lane) {
      if ((descriptor & (8U >> lane)) != 0) (number < 16 ? outputs : temporaries)[number % 16][lane] = compute(lane);
    }
  }

  void MultiplyAdd(uint32_t word) {
    const uint32_t descriptor = program.descriptors[Bits(word, 0, 4)];
    const uint32_t split = Bits(word, 29, 31) == 7 ? 10 : 12;
    const PicaVector a = Source(Bits(word, 17, 21), 0, descriptor >> 4);
    const PicaVector b = Source(Bits(word, split, 16), Bits(word, 22, 23), descriptor >> 13);
    const PicaVector c = Source(Bits(word, 5, split - 1), Bits(word, 22, 23), descriptor >> 22);
    Write(Bits(word, 24, 28), descriptor, [&](size_t lane) { return Times(a[lane], b[lane]) + c[lane]; });
  }

  void Arithmetic(uint32_t opcode, uint32_t word) {
    const uint32_t descriptor = program.descriptors[Bits(word, 0, 6)];
    const uint32_t split = opcode >= 0x18 && opcode <= 0x1B ? 14 : 12;
    const PicaVector a = Source(Bits(word, split, 18), Bits(word, 19, 20), descriptor >> 4);
    const PicaVector b = Source(Bits(word, 7, split - 1), Bits(word, 19, 20), descriptor >> 13);
    if (opcode != 0x12 && opcode < 0x2E)
      return Write(Bits(word, 21, 25), descriptor, [&](size_t lane) { return Lane(opcode, a, b, lane); });
    for (uint32_t lane = 0; lane < 2; ++lane) {
      const float x = a[lane];
      const float y = b[lane];
      const std::array tests = {x == y, x != y, x<y, x <= y, x> y, x >= y, true, true};
      if (opcode != 0x12) flags[lane] = tests[lane == 0 ? Bits(word, 24, 26) : Bits(word, 21, 23)];
      if (opcode == 0x12 && (descriptor & (8U >> lane)) != 0)
        offsets[1 + lane] = static_cast<uint32_t>(static_cast<int32_t>(x));
    }
  }

  bool Holds(uint32_t opcode, uint32_t word) const {
    if (opcode == 0x20 || opcode == 0x24) return true;
    const bool is_set = ((uniforms.bools[0] >> Bits(word, 22, 25)) & 1) != 0;
    if (opcode == 0x26 || opcode == 0x27) return is_set;
    if (opcode == 0x2D) return is_set != ((word & 1) != 0);
    const bool x = flags[0] == (Bits(word, 25, 25) != 0);
    const bool y = flags[1] == (Bits(word, 24, 24) != 0);
    return std::array{x || y, x && y, x, y}[Bits(word, 22, 23)];
  }

  void Flow(uint32_t opcode, uint32_t word) {
    const uint32_t target = Bits(word, 10, 21);
    const uint32_t count = Bits(word, 0, 7);
    const bool holds = Holds(opcode, word);
    if (opcode == 0x29) {
      const std::array<uint32_t, 4>& integer = uniforms.integers[Bits(word, 22, 23)];
      offsets[3] = integer[1];
      loops.push_back({target + 1, next, integer[0], integer[2]});
    } else if (opcode == 0x27 || opcode == 0x28) {
      holds ? ifs.push_back({target, target + count}) : void(next = target);
    } else if (holds && (opcode == 0x20 || opcode == 0x23)) {
      next = loops.back().stop;
      loops.pop_back();
    } else if (holds && opcode >= 0x24) {
      if (opcode <= 0x26) calls.push_back({target + count, next});
      next = target;
    }
  }

  void PopStacks() {
    for (std::vector<Entry>* stack : {&ifs, &calls}) {
      if (stack->empty() || stack->back().stop != next) continue;
      next = stack->back().next;
      stack->pop_back();
    }
    if (loops.empty() || loops.back().stop != next) return;
    offsets[3] += loops.back().step;
    loops.back().rounds-- == 0 ? loops.pop_back() : void(next = loops.back().next);
  }

  const pica::Program& program;
  const pica::Uniforms& uniforms;
  const PicaRegisters& inputs;
  uint32_t next = 0;
  PicaRegisters temporaries{};
  PicaRegisters outputs{};
  std::array<uint32_t, 4> offsets{};
  std::array<bool, 2> flags{};
  std::vector<Entry> ifs{};
  std::vector<Entry> calls{};
  std::vector<Entry> loops{};
};

// As assemblers do, it ends each body with a `nop`, so that no two end at one address.
class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  PicaCode Run() {
    constexpr uint32_t kPlain = 0xF | (0x1B << 5);
    out_.descriptors = {kPlain, kPlain - 7, kPlain - 11, kPlain - 13, kPlain - 14};
    while (out_.descriptors.size() < 32) out_.descriptors.push_back(random_());
    Body(1, false);
    routine_size_ = Here();
    out_.entry = Here();
    Add(0x13, 0);
    Body(2, false);
    for (const uint32_t output : {1, 2}) Add(0x13, (output << 21) | ((15 + output) << 12));
    // c94 is positive.
    uint32_t lane = 1;
    for (const uint32_t opcode : {0x05, 0x06, 0x0E, 0x0F}) Add(opcode, (3 << 21) | (126 << 12) | lane++);
    Add(0x22, 0);
    return out_;
  }

 private:
  uint32_t Below(uint32_t bound) { return random_() % bound; }
  uint32_t Here() const { return static_cast<uint32_t>(out_.code.size()); }
  uint32_t Add(uint32_t opcode, uint32_t fields) {
    out_.code.push_back((opcode << 26) | fields);
    return Here() - 1;
  }
  uint32_t Narrow() { return Below(4) == 0 ? 1 + Below(2) : 16 + Below(2); }
  uint32_t Wide() { return Below(2) == 0 ? Narrow() : 32 + Below(96); }
  uint32_t Condition() { return Below(16) << 22; }

  void Arithmetic() {
    constexpr std::array kOpcodes = {0,    0,    1,    2,    3,    4,    8,    9,    0xA,  0xB,  0xC, 0xD,
                                     0x12, 0x13, 0x18, 0x19, 0x1A, 0x1B, 0x2E, 0x2E, 0x2F, 0x30, 0x38};
    const uint32_t opcode = kOpcodes[Below(kOpcodes.size())];
    uint32_t fields = Below(32);
    const auto put = [&](uint32_t value, uint32_t shift) { fields |= value << shift; };
    const bool is_mad = opcode >= 0x30;
    const bool inverted = opcode == 0x30 || (opcode >= 0x18 && opcode <= 0x1B);
    put(opcode == 0x2E || opcode == 0x2F ? Below(32) : 16 + Below(2), is_mad ? 24 : 21);
    put(Below(4), is_mad ? 22 : 19);
    if (is_mad) put(Narrow(), 17);
    const uint32_t low = is_mad ? 5 : 7;
    put(inverted ? Wide() : Narrow(), low);
    const uint32_t first = opcode == 0x12 ? 1 : Wide();
    put(inverted ? Narrow() : first, low + (inverted ? 7 : 5));
    Add(opcode, fields);
  }

  void Construct(uint32_t depth) {
    const uint32_t kind = Below(4);
    if (kind == 0 && routine_size_ != 0) {
      Add(0x24 + Below(3), Condition() | routine_size_);
      return;
    }
    const uint32_t opcode = std::array{0x27 + Below(2), 0x27 + Below(2), 0x29U, 0x2C + Below(2)}[kind];
    const uint32_t opener = Add(opcode, Condition());
    Body(depth - 1, opcode == 0x29);
    const uint32_t middle = Here();
    if (opcode < 0x29) Body(depth - 1, false);
    out_.code[opener] |=
        opcode == 0x29 ? (middle - 1) << 10 : (middle << 10) | (opcode < 0x29 ? Here() - middle : Below(2));
  }

  void Body(uint32_t depth, bool is_loop) {
    for (uint32_t count = 2 + (3 * depth); count > 0; --count) {
      depth > 0 && Below(3) == 0 ? Construct(depth) : Arithmetic();
      if (is_loop && Below(4) == 0) Add(0x23, Condition());
    }
    Add(0x21, 0);
  }

  std::mt19937 random_;
  PicaCode out_;
  uint32_t routine_size_ = 0;
};

}  // namespace

PicaRegisters SimulatePica(const pica::Program& program, const pica::Uniforms& uniforms, const PicaRegisters& inputs) {
  Machine m{program, uniforms, inputs, program.entry};
  while (true) {
    const uint32_t word = program.code[m.next++];
    const uint32_t opcode = word >> 26;
    if (opcode == 0x22) return m.outputs;
    if (opcode >= 0x30) {
      m.MultiplyAdd(word);
    } else if (opcode < 0x20 || opcode >= 0x2E) {
      m.Arithmetic(opcode, word);
    } else {
      m.Flow(opcode, word);
    }
    m.PopStacks();
  }
}

PicaCode RandomPicaCode(uint32_t seed) { return Generator(seed).Run(); }

}  // namespace irpass::test
