// One walk backward. Control flow is structured, so what is live after a jump is known by the time that it is reached,
// except round a loop: whatever is live into a loop, other than its parameters, is live all through it.
#include "liveness.h"

#include <algorithm>

#include <irpass/ir/limits.h>

namespace irpass::dxbc::backend {
namespace {

using Shape = Argument::Shape;
using TempSet = llvm::SmallVector<TempId, 16>;

class LivenessWalk {
 public:
  explicit LivenessWalk(Code& code)
      : code_(code),
        ranges_(code.temps.size(), code.scratch),
        states_(code.temps.size(), code.scratch),
        frames_(code.scratch) {}

  Result<ScratchVector<Ranges>> Run() {
    constexpr size_t kLanesOfAllRegisters = size_t{4} * 4096;
    for (auto index = static_cast<uint32_t>(code_.operations.size()) - 1; index > 0; --index) {
      const Operation& operation = code_.operations[index];
      position_ = (2 * index) + 1;
      if (live_.size() > kLanesOfAllRegisters)
        return Error{"the shader needs more temporary registers than Direct3D's limit of 4096"};
      if (work_ > limits::kDxbcLiveComponents)
        return limits::Exceeded("as DXBC, the shader has", limits::kDxbcLiveComponents,
                                "live components at its branches");
      FollowFlow(operation);
      for (const Argument& argument : code_.ArgumentsOf(operation)) {
        for (const Lane& lane : argument.lanes()) {
          if (argument.shape != Shape::kResult || !lane.IsTemp()) continue;
          Open(lane.value);
          Close(lane.value, position_);
        }
      }
      --position_;
      for (const Argument& argument : code_.ArgumentsOf(operation)) {
        code_.ForEachRead(argument, [&](TempId read) {
          if (argument.shape != Shape::kHidden || code_.temps[read].uses != 0) Open(read);
        });
      }
    }
    Reset({});
    for (Ranges& ranges : ranges_) std::ranges::reverse(ranges);
    return std::move(ranges_);
  }

 private:
  struct State {
    uint32_t live_until = 0;  // zero if it is not live
    uint32_t slot = 0;        // in live_
    uint32_t kept_at = 0;
  };

  struct Frame {
    TempSet after{};
    TempSet in_later_arms{};
    uint32_t end = 0;
    size_t breakable = 0;
    bool has_later_arm = false;
  };

  void Open(TempId temp) {
    State& state = states_[temp];
    if (state.live_until != 0) return;
    state.live_until = position_;
    state.slot = static_cast<uint32_t>(live_.size());
    live_.push_back(temp);
  }

  void Close(TempId temp, uint32_t first) {
    State& state = states_[temp];
    Ranges& ranges = ranges_[temp];
    uint32_t last = std::exchange(state.live_until, 0);
    while (!ranges.empty() && ranges.back().first <= last + 1) last = std::max(last, ranges.pop_back_val().last);
    ranges.push_back({first, last});
    states_[live_.back()].slot = state.slot;
    live_[state.slot] = live_.back();
    live_.pop_back();
  }

  // Control does not run on from here to the next operation.
  void Reset(const TempSet& live) {
    work_ += live.size() + live_.size();
    for (const TempId temp : live) states_[temp].kept_at = position_;
    for (size_t slot = live_.size(); slot-- > 0;) {
      if (states_[live_[slot]].kept_at != position_) Close(live_[slot], position_ + 1);
    }
    for (const TempId temp : live) Open(temp);
  }

  void FollowFlow(const Operation& operation) {
    if (operation.opcode == Opcode::kEndIf || operation.opcode == Opcode::kEndLoop ||
        operation.opcode == Opcode::kEndSwitch)
      work_ += live_.size();
    switch (operation.opcode) {
      case Opcode::kEndIf:
        return frames_.push_back({.after = live_, .breakable = frames_.empty() ? 0 : frames_.back().breakable});
      case Opcode::kEndLoop:
      case Opcode::kEndSwitch:
        return frames_.push_back({.after = live_, .end = position_, .breakable = frames_.size()});
      case Opcode::kElse:
      case Opcode::kCase:
      case Opcode::kDefault:
        work_ += live_.size();
        frames_.back().in_later_arms.append(live_);
        frames_.back().has_later_arm = true;
        if (operation.opcode == Opcode::kElse) Reset(frames_.back().after);
        return;
      case Opcode::kIf:
      case Opcode::kSwitch:
        for (const TempId temp : frames_.back().has_later_arm ? frames_.back().in_later_arms : frames_.back().after)
          Open(temp);
        return frames_.pop_back();
      case Opcode::kLoop:
        for (const TempId temp : live_) {
          if (code_.temps[temp].loop != operation.block)
            states_[temp].live_until = std::max(states_[temp].live_until, frames_.back().end);
        }
        return frames_.pop_back();
      case Opcode::kBreak:
        return Reset(frames_[frames_.back().breakable].after);
      case Opcode::kContinue:
      case Opcode::kRet:
        return Reset({});
      default:
        return;
    }
  }

  Code& code_;
  ScratchVector<Ranges> ranges_;
  ScratchVector<State> states_;
  ScratchVector<Frame> frames_;
  TempSet live_;
  uint32_t position_ = 0;
  uint64_t work_ = 0;
};

}  // namespace

Result<ScratchVector<Ranges>> FindLiveRanges(Code& code) { return LivenessWalk(code).Run(); }

}  // namespace irpass::dxbc::backend
