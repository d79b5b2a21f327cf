// Questions about constructs, and edits that several passes make to them.
#pragma once

#include <irpass/ir/shader.h>

#include <optional>

namespace irpass {

// The first instruction after a marker and its parameters.
inline Value FirstAfter(const Shader& shader, Value marker) {
  Value value = shader.Next(marker);
  while (shader.OpOf(value) == Op::kParam) value = shader.Next(value);
  return value;
}

// The terminator of the arm that a marker opens.
inline Value TerminatorOf(const Shader& shader, Value marker) { return shader.Previous(shader.NextMarker(marker)); }

inline bool IsJumpTo(const Shader& shader, Value value, Value label) {
  return shader.OpOf(value) == Op::kJump && shader.Target(value) == label;
}

// The jump that is all there is in an arm, or none.
inline Value LoneJump(const Shader& shader, Value marker) {
  const Value first = shader.Next(marker);
  return shader.OpOf(first) == Op::kJump ? first : Value();
}

// An `if` that is only a conditional jump: one arm jumps away, and the other does nothing.
struct Guard {
  Value jump;
  bool taken_if = false;
};
std::optional<Guard> AsGuard(const Shader& shader, Value value);

// Replaces a label's parameters by a jump's operands, and removes the jump.
void ForwardArguments(Shader& shader, Value jump);

// Removes a block's markers, leaving its code. The only jump to its end must be its own terminator; or there is none,
// and then the rest of the enclosing arm is unreachable and the caller must remove it.
void DissolveBlock(Shader& shader, Value block);

// Puts the instructions from `first` up to `stop`, the last of them a terminator, in a new block. Their jumps to
// `label` go to the block's end instead, which gets the same parameters. Returns that end.
Value WrapInBlock(Shader& shader, Value first, Value stop, Value label);

// Removes the operands of a jump that are for parameters whose entry in `keep` is zero.
void DropArguments(Shader& shader, Value jump, std::span<const uint8_t> keep);

// Removes everything from `first` to the end of the arm that it is in.
void RemoveRestOfArm(Shader& shader, Value first);

// The jumps to each label, for a pass that meets them in order and then needs them at the label.
class IncomingJumps {
 public:
  class Range;

  explicit IncomingJumps(Shader& shader) : shader_(shader), links_(shader) {}

  void Add(Value jump) {
    const Value label = shader_.Target(jump);
    const Value previous = links_.Get(label);
    links_[jump] = previous;
    links_[label] = jump;
  }
  // The latest first.
  Range To(Value label) const;
  // The only one, or none if there are more or fewer.
  Value Only(Value label) const {
    return links_.Get(links_.Get(label)) || !links_.Get(label) ? Value() : links_.Get(label);
  }
  bool Any(Value label) const { return static_cast<bool>(links_.Get(label)); }

 private:
  Shader& shader_;
  ValueMap<Value> links_;
};

class IncomingJumps::Range {
 public:
  struct Iterator {
    Value operator*() const { return at; }
    void operator++() { at = links->Get(at); }
    bool operator==(Value stop) const { return at == stop; }

    const ValueMap<Value>* links;
    Value at;
  };

  explicit Range(Iterator first) : first_(first) {}
  Iterator begin() const { return first_; }
  static Value end() { return {}; }

 private:
  Iterator first_;
};

inline IncomingJumps::Range IncomingJumps::To(Value label) const { return Range({&links_, links_.Get(label)}); }

}  // namespace irpass
