// Adds operations to machine code.
#pragma once

#include "machine/code.h"

#include <initializer_list>

namespace irpass::dxbc::backend {

Lanes Negated(LaneView lanes);
Lanes Absolute(LaneView lanes);
// For the integer instructions that can negate a source.
Lanes NegatedInteger(LaneView lanes);
Lane FloatLane(float value);

inline Argument Scalar(const Lane& lane) { return {Argument::Shape::kScalar, lane}; }
inline Argument Vector(LaneView lanes) { return {Argument::Shape::kVector, lanes}; }
inline Argument Lanewise(LaneView lanes) { return {Argument::Shape::kLanewise, lanes}; }
inline Argument Whole(const Lane& lane) { return {Argument::Shape::kWhole, lane}; }
inline Argument Into(LaneView lanes) { return {Argument::Shape::kResult, lanes}; }

class Emitter {
 public:
  explicit Emitter(Code& target) : code(target) {}

  // For the operations added from now on.
  void SetFloatMode(bool is_precise, bool is_relaxed) {
    is_precise_ = is_precise;
    is_relaxed_ = is_relaxed;
  }
  bool is_precise() const { return is_precise_; }
  uint32_t block() const { return block_; }

  Lanes NewTemps(size_t count);
  // Sources that the opcode cannot modify are first moved. Returns the operation, which lasts until the next is added.
  Operation& Add(Opcode opcode, llvm::ArrayRef<Argument> arguments, uint32_t controls = 0);
  // The same for flow control and emits, which end a block.
  Operation& AddFlow(Opcode opcode, llvm::ArrayRef<Argument> arguments = {}, uint32_t controls = 0);

  // A lanewise instruction on up to four lanes. A source with one lane serves for all. Of two destinations, the
  // other is null.
  Lanes Compute(Opcode opcode, std::initializer_list<LaneView> sources, uint32_t destination = 0);
  Lane ComputeOne(Opcode opcode, std::initializer_list<LaneView> sources) { return Compute(opcode, sources)[0]; }
  // The same for addresses and indices, which many accesses have in common: a recent equal is used again.
  Lane ComputeShared(Opcode opcode, std::initializer_list<Lane> sources, uint32_t destination = 0);
  // These become `mad` and `imad` where the flags allow.
  Lanes AddFloats(LaneView a, LaneView b);
  Lanes AddIntegers(LaneView a, LaneView b);
  Lanes Saturate(LaneView lanes);
  Lane Dot(LaneView a, LaneView b);
  // An instruction on doubles, one at a time, each in two lanes.
  Lanes ComputeDoubles(Opcode opcode, std::initializer_list<LaneView> sources, uint32_t controls = 0);

  Lanes WithoutModifiers(LaneView lanes);
  // What can serve as a relative index.
  TempId AsIndex(Lane lane);
  // The operation that defines a temp, if that has the opcode and does not saturate.
  const Operation* DefinedBy(const Lane& lane, Opcode opcode) const;
  // The lane of that operation's source which gave the temp.
  Lane SourceFor(const Lane& lane, uint32_t source) const;

  Code& code;

 private:
  struct Shared {
    Opcode opcode = Opcode::kNop;
    std::array<Lane, 3> sources{};
    Lane result{};
    size_t depth = 0;  // of the arm that computed it
  };

  Lanes Fuse(Opcode multiply, Opcode fused, LaneView product, LaneView addend);
  Lanes AsDouble(LaneView halves);
  Lanes NewDouble();
  bool ShareInstruction(Opcode opcode, llvm::ArrayRef<Argument> arguments, uint32_t destination);

  std::array<Shared, 8> shared_{};
  size_t shared_count_ = 0;
  size_t depth_ = 0;
  uint32_t block_ = 1;
  bool is_precise_ = false;
  bool is_relaxed_ = false;
};

}  // namespace irpass::dxbc::backend
