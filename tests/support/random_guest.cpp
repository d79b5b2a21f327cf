#include "support/random_guest.h"

#include <irpass/frontends/guest.h>

#include <algorithm>
#include <bit>
#include <random>

#include "support/must.h"

namespace irpass::test {
namespace {

using Instruction = RandomGuest::Instruction;
using enum RandomGuest::Kind;

constexpr uint32_t kRegisters = RandomGuest::kRegisters;
constexpr uint32_t kPredicates = 3;
constexpr uint32_t kFuel = 24;
constexpr Reg kFuelUsed{kRegisters};
constexpr RegRange kIndexed{Reg{8}, 3};
constexpr uint32_t kOne = 0x3F800000;

void BuildArithmetic(GuestBuilder& g, const Instruction& i) {
  Shader& shader = g.shader();
  const Reg to{i.to};
  const Reg a{i.a};
  const Reg b{i.b};
  const auto low_bits = [&](Reg reg, uint32_t mask) { return g.IAnd(g.Read(reg), shader.Int(mask)); };
  switch (i.kind) {
    case kAdd:
      return g.Write(to, g.IAdd(g.Read(a), g.Read(b)));
    case kMultiply:
      return g.Write(to, g.IXor(g.IMul(g.Read(a), shader.Int(0x9E3779B1)), g.UShr(g.Read(b), shader.Int(7))));
    case kMove:
      return g.Write(to, g.Read(a));
    case kHalve:
      g.Write(to, g.IOr(low_bits(a, 0xFFFF), shader.Int(kOne)));
      return g.Write(to, g.FMul(g.Read(to, kF32), shader.Float(kF32, 0.5)));
    case kAddPair:
      return g.Write(to, g.IAdd(g.Read(a, kI32.WithLanes(2)), g.Read(b, kI32.WithLanes(2))));
    case kTest:
      return g.Write(Pred{i.to % kPredicates}, g.ULt(g.Read(a), g.Read(b)));
    case kReadIndexed:
      return g.Write(to, g.Read(kIndexed, low_bits(a, 3)));
    default:
      return g.Write(kIndexed, low_bits(a, 3), g.Read(b));
  }
}

void BuildInstruction(GuestBuilder& g, const Instruction& i) {
  switch (i.kind) {
    case kGoto:
      return g.Goto(i.targets[0]);
    case kIndirect: {
      const std::array<Label, 3> table = {i.targets[0], i.targets[1], i.targets[2]};
      return g.GotoTable(g.IAnd(g.Read(Reg{i.a}), g.shader().Int(3)), table);
    }
    case kCall:
      return g.Call(i.targets[0]);
    case kCallRange:
      return g.Call(i.targets[0], i.targets[1]);
    case kReturn:
      return g.ReturnFromCall();
    default:
      return BuildArithmetic(g, i);
  }
}

struct Machine {
  struct Frame {
    uint32_t resume;
    std::optional<uint32_t> stop;
  };

  void Compute(const Instruction& i) {
    const uint32_t a = r[i.a];
    const uint32_t b = r[i.b];
    const bool is_inside = (a & 3) < kIndexed.count;
    if (i.kind == kAdd) r[i.to] = a + b;
    if (i.kind == kMultiply) r[i.to] = (a * 0x9E3779B1) ^ (b >> 7);
    if (i.kind == kMove) r[i.to] = a;
    if (i.kind == kHalve) r[i.to] = std::bit_cast<uint32_t>(std::bit_cast<float>((a & 0xFFFF) | kOne) / 2);
    if (i.kind == kAddPair) std::tie(r[i.to], r[i.to + 1]) = std::pair(a + b, r[i.a + 1] + r[i.b + 1]);
    if (i.kind == kTest) p[i.to % kPredicates] = a < b;
    if (i.kind == kReadIndexed) r[i.to] = is_inside ? r[kIndexed.first.number + (a & 3)] : 0;
    if (i.kind == kWriteIndexed && is_inside) r[kIndexed.first.number + (a & 3)] = b;
  }

  void Return() {
    next = stack.back().resume;
    stack.pop_back();
  }

  void Step(const Instruction& i) {
    Compute(i);
    if (i.kind == kCall) stack.push_back({next, std::nullopt});
    if (i.kind == kCallRange) stack.push_back({next, i.targets[1]});
    if (i.kind == kGoto || i.kind == kCall || i.kind == kCallRange) next = i.targets[0];
    if (i.kind == kIndirect) next = i.targets[std::min(r[i.a] & 3, 2U)];
    if (i.kind == kReturn) Return();
    if (i.kind == kExit) next = UINT32_MAX;
  }

  RandomGuest::Registers r{};
  std::array<bool, kPredicates> p{};
  uint32_t fuel_used = 0;
  uint32_t next = 0;
  std::vector<Frame> stack{};
};

}  // namespace

// The first routine is the main one. A routine calls only later ones, and may run on into the next.
RandomGuest::RandomGuest(uint32_t seed, const Shape& shape) {
  std::mt19937 random(seed);
  const auto below = [&](uint32_t bound) { return static_cast<uint32_t>(random() % bound); };
  const uint32_t length = shape.instructions / shape.routines;
  const uint32_t size = length * shape.routines;
  for (uint32_t address = 0; address < size; ++address) {
    const uint32_t routine = address / length;
    const Kind ending = std::array{kExit, kReturn}[std::min(routine, 1U)];
    const uint32_t last = ((routine + 1) * length) - 1;
    Instruction& i = code_.emplace_back();
    i = {.to = below(kRegisters - 1), .a = below(kRegisters - 1), .b = below(kRegisters - 1)};
    if (address == last) {
      if (routine == 0 || below(4) != 0) i.kind = ending;
      continue;
    }
    constexpr std::array kBranches = {kGoto, kGoto, kGoto, kGoto, kGoto, kIndirect, kCall, kCallRange, kReturn};
    const bool branches = below(100) < shape.branch_percent;
    i.kind = branches ? kBranches[below(kBranches.size())] : static_cast<Kind>(below(Raw(kGoto)));
    if (below(8) < 1 + (6 * static_cast<uint32_t>(branches))) i.predicate = below(kPredicates);
    if (i.kind == kReturn && routine == 0) i.kind = kGoto;
    if (i.kind == kHint && !shape.hints) i.kind = kHalve;

    const uint32_t lowest = shape.loops && below(3) == 0
                                ? std::max(routine * length, address - std::min(address, shape.reach))
                                : address + 1;
    for (uint32_t& target : i.targets) target = lowest + below(std::min(last, address + shape.reach) + 1 - lowest);
    if (i.kind == kCall || i.kind == kCallRange) {
      if (routine + 1 == shape.routines) i.kind = kMove;
      i.targets[0] = last + 1 + below(length);
      i.targets[1] = std::min(i.targets[0] + below(length), size - 1);
    }
    i.needs_fuel = (i.kind == kGoto || i.kind == kIndirect) && std::ranges::min(i.targets) <= address;
  }
}

void RandomGuest::Build(Shader& shader) const {
  GuestBuilder g(shader, Stage::kGLCompute);
  const Value buffer = RequireBuffer(shader, {0, 0}, Storage::kStorageBuffer, kI32);
  const Value id = g.Extract(g.Load(g.Input(BuiltIn::kGlobalInvocationId, kI32.WithLanes(3))), 0);
  const Value base = g.IMul(id, shader.Int(kRegisters));
  g.entry().modes = {{ExecutionMode::kLocalSize, {16, 1, 1}}};
  const auto word = [&](uint32_t index) {
    return g.Access(buffer, std::array{shader.Int(0), g.IAdd(base, shader.Int(index))});
  };
  for (uint32_t index = 0; index < kRegisters; ++index) g.Write(Reg{index}, g.Load(word(index)));
  for (uint32_t index = 0; index < kPredicates; ++index)
    g.Write(Pred{index}, g.ULt(g.Read(Reg{index}), g.Read(Reg{index + 4})));

  const Label epilogue = g.NewLabel();
  uint32_t address = 0;
  for (const Instruction& i : code_) {
    g.At(address++);
    if (i.kind == kHint) {
      g.ReconvergeAt(i.targets[0]);
      continue;
    }
    const auto build = [&] { i.kind == kExit ? g.Goto(epilogue) : BuildInstruction(g, i); };
    Value condition = i.predicate ? g.Read(Pred{*i.predicate}) : Value();
    if (i.needs_fuel) {
      g.Write(kFuelUsed, g.IAdd(g.Read(kFuelUsed), shader.Int(1)));
      const Value has_fuel = g.ULe(g.Read(kFuelUsed), shader.Int(kFuel));
      condition = condition ? g.And(condition, has_fuel) : has_fuel;
    }
    condition ? g.If(condition, build) : build();
  }
  g.Bind(epilogue);
  for (uint32_t index = 0; index < kRegisters; ++index) g.Store(word(index), g.Read(Reg{index}));
  Must(g.Finish());
}

RandomGuest::Registers RandomGuest::Simulate(Registers registers) const {
  Machine m{.r = registers};
  for (uint32_t index = 0; index < kPredicates; ++index) m.p[index] = m.r[index] < m.r[index + 4];
  while (m.next < code_.size()) {
    if (!m.stack.empty() && m.stack.back().stop == m.next) {
      m.Return();
      continue;
    }
    const Instruction& i = code_[m.next++];
    const bool has_fuel = !i.needs_fuel || ++m.fuel_used <= kFuel;
    if (has_fuel && (!i.predicate || m.p[*i.predicate])) m.Step(i);
  }
  return m.r;
}

}  // namespace irpass::test
