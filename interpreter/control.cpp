// Structured control flow in lockstep. A lane that leaves an arm waits at the marker that it is bound for, and becomes
// active again when the walk gets there.
#include <numeric>
#include <utility>

#include "machine.h"

namespace irpass::interpreter {
namespace {

class Walk {
 public:
  explicit Walk(Machine& machine) : m_(machine), shader_(machine.shader), r_(machine.registers) {}

  void Run() {
    m_.active.resize(m_.lanes.size());
    std::iota(m_.active.begin(), m_.active.end(), 0U);
    Open({.arm = m_.entry.function});
    while (m_.running() && !frames_.empty()) {
      if (m_.active.empty()) {
        FinishArm();
        continue;
      }
      const Value value = next_;
      next_ = shader_.Next(value);
      m_.execution.steps += m_.active.size();
      if (m_.execution.steps > m_.inputs.step_limit) {
        return m_.Stop(Ending::kStepLimit, {}, "it ran past " + std::to_string(m_.inputs.step_limit) + " steps");
      }
      Step(value);
    }
  }

 private:
  // An open construct.
  struct Frame {
    Value arm{};
    Value other_arm{};  // of an `if`, while it has not run
    Value call{};       // of a function
  };

  void Step(Value value) {
    switch (shader_.OpOf(value)) {
      case Op::kLoop:
        for (const uint32_t lane : m_.active) EnterDirectly(value, lane);
        return Open({.arm = value});
      case Op::kBlock:
        return Open({.arm = value});
      case Op::kIf:
        return Branch(value);
      case Op::kSwitch:
        return Switch(value);
      case Op::kJump:
        Pass(value, 0, shader_.Target(value));
        return WaitAt(shader_.Target(value));
      case Op::kCall:
        Pass(value, 1, shader_.Operand(value, 0));
        return Open({.arm = shader_.Operand(value, 0), .call = value});
      case Op::kReturn:
        return Return(value);
      case Op::kKill:
      case Op::kTerminate:
        for (const uint32_t lane : m_.active) m_.lanes[lane].outputs.discarded = true;
        return WaitAt({});
      case Op::kUnreachable:
        return m_.Stop(Ending::kUndefined, value, "it reaches `unreachable`");
      default:
        return RunInstruction(m_, value);
    }
  }

  void GoOnAfter(Value marker) {
    next_ = shader_.Next(marker);
    while (shader_.OpOf(next_) == Op::kParam) next_ = shader_.Next(next_);
  }

  void Open(const Frame& frame) {
    frames_.push_back(frame);
    if (frame.call || frames_.size() == 1) functions_.push_back(frame);
    GoOnAfter(frame.arm);
  }

  void WaitAt(Value marker) {
    for (const uint32_t lane : m_.active) m_.lanes[lane].waits_at = marker;
    m_.active.clear();
  }

  // Activates the lanes that wait at a marker, if there are any.
  bool Resume(Value marker) {
    for (uint32_t lane = 0; lane < m_.lanes.size(); ++lane) {
      if (m_.lanes[lane].waits_at != marker) continue;
      m_.lanes[lane].waits_at = {};
      m_.active.push_back(lane);
    }
    GoOnAfter(marker);
    return !m_.active.empty();
  }

  void FinishArm() {
    Frame& frame = frames_.back();
    const Value end = shader_.EndOf(frame.arm);
    const Op op = shader_.OpOf(frame.arm);
    if (op == Op::kLoop && Resume(frame.arm)) return;
    if (frame.other_arm && Resume(std::exchange(frame.other_arm, {}))) return;
    while ((op == Op::kSwitch || op == Op::kCase) && shader_.NextMarker(frame.arm) != end) {
      frame.arm = shader_.NextMarker(frame.arm);
      if (Resume(frame.arm)) return;
    }
    Resume(end);
    if (frame.call) next_ = shader_.Next(frame.call);
    if (op == Op::kFunction) functions_.pop_back();
    frames_.pop_back();
  }

  // A helper may be given undefined values, by atomics for one. It just stops.
  void RequireKnownChoice(Value construct) {
    m_.Deactivate([&](uint32_t lane) {
      if (r_.Operand(construct, 0, lane)[0].known()) return false;
      if (!m_.lanes[lane].helper) m_.Stop(Ending::kUndefined, construct, "it branches on an undefined value");
      return true;
    });
  }

  // The arm of the lowest lane goes first, so that swapping the arms does not change the order of atomics.
  void Branch(Value branch) {
    RequireKnownChoice(branch);
    if (m_.active.empty()) return;
    const auto holds = [&](uint32_t lane) { return r_.Operand(branch, 0, lane)[0].bits != 0; };
    const bool first = holds(m_.active[0]);
    Frame frame{.arm = branch, .other_arm = shader_.NextMarker(branch)};
    if (!first) std::swap(frame.arm, frame.other_arm);
    m_.Deactivate([&](uint32_t lane) {
      if (holds(lane) != first) m_.lanes[lane].waits_at = frame.other_arm;
      return holds(lane) != first;
    });
    Open(frame);
  }

  Value FindCase(Value opener, uint64_t selector) const {
    Value fallback;
    for (Value arm = shader_.NextMarker(opener); arm != shader_.EndOf(opener); arm = shader_.NextMarker(arm)) {
      if (shader_.CaseValues(arm).empty()) fallback = arm;
      for (const Value label : shader_.CaseValues(arm)) {
        if (shader_.BitsOf(label) == selector) return arm;
      }
    }
    return fallback;
  }

  void Switch(Value opener) {
    RequireKnownChoice(opener);
    for (const uint32_t lane : m_.active) {
      m_.lanes[lane].waits_at = FindCase(opener, r_.Operand(opener, 0, lane)[0].bits);
      EnterDirectly(m_.lanes[lane].waits_at, lane);
    }
    m_.active.clear();
    Open({.arm = opener});
  }

  void EnterDirectly(Value label, uint32_t lane) {
    for (const Value param : shader_.Params(label))
      std::ranges::copy(r_.Operand(param, 0, lane), r_.Of(param, lane).begin());
  }

  // Gives a label's parameters the operands from `first` on, all at once, since a loop's may feed each other.
  void Pass(Value from, uint32_t first, Value label) {
    const uint32_t count = shader_.OperandCount(from);
    if (count == first) return;
    for (const uint32_t lane : m_.active) {
      passed_.clear();
      for (uint32_t at = first; at < count; ++at) {
        for (const Cell cell : r_.Operand(from, at, lane)) passed_.push_back(cell);
      }
      auto next = passed_.begin();
      for (const Value param : shader_.Params(label)) {
        for (Cell& cell : r_.Of(param, lane)) cell = *next++;
      }
    }
  }

  void Return(Value value) {
    const Frame& function = functions_.back();
    if (shader_.OperandCount(value) != 0) {
      for (const uint32_t lane : m_.active)
        std::ranges::copy(r_.Operand(value, 0, lane), r_.Of(function.call, lane).begin());
    }
    WaitAt(shader_.EndOf(function.arm));
  }

  Machine& m_;
  const Shader& shader_;
  Registers& r_;
  std::vector<Frame> frames_;
  std::vector<Frame> functions_;
  std::vector<Cell> passed_;
  Value next_;
};

}  // namespace

void RunGroup(Machine& m) { Walk(m).Run(); }

}  // namespace irpass::interpreter
