// DXBC instructions before registers are chosen.
//
// Everything is in terms of single 32-bit lanes. A source may name any lanes at all, so composites, swizzles and casts
// cost nothing here. Later steps work out which lanes must share a register, and where that takes a move.
#pragma once

#include <irpass/formats/dxbc/opcode.h>
#include <irpass/formats/dxbc/tokens.h>
#include <irpass/ir/intern_table.h>
#include <irpass/ir/result.h>
#include <irpass/ir/scratch.h>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <span>

namespace irpass::dxbc::backend {

// An index into Code::temps. Zero is none.
using TempId = uint32_t;

// A register other than r#: an input, an output, a row of a buffer, a view.
struct Place {
  bool operator==(const Place&) const = default;

  OperandType type = OperandType::kNull;
  uint8_t index_count = 0;
  bool non_uniform = false;
  MinPrecision precision = MinPrecision::kDefault;
  uint32_t owner = 0;  // one more than the index of its resource, or for an output its stream
  std::array<uint32_t, 3> indices{};
  std::array<TempId, 3> relative{};
};

struct Lane {
  enum class Kind : uint32_t { kUndefined, kImmediate, kTemp, kPlace };

  constexpr Lane() = default;
  constexpr Lane(uint32_t number, uint32_t in_place, Kind of_kind) : value(number), place(in_place), kind(of_kind) {}
  static constexpr Lane Immediate(uint32_t bits) { return {bits, 0, Kind::kImmediate}; }
  static constexpr Lane Temp(TempId temp) { return {temp, 0, Kind::kTemp}; }

  bool IsConstant() const { return kind == Kind::kImmediate || kind == Kind::kUndefined; }
  bool IsTemp() const { return kind == Kind::kTemp; }
  bool HasModifier() const { return negate || absolute; }
  bool operator==(const Lane&) const = default;

  uint32_t value = 0;  // the bits, the temp, or the place's component
  // Packed, so that a lane travels in one machine register.
  uint32_t place : 28 = 0;
  Kind kind : 2 = Kind::kUndefined;
  bool negate : 1 = false;
  bool absolute : 1 = false;
};

using Lanes = llvm::SmallVector<Lane, 4>;
using LaneView = llvm::ArrayRef<Lane>;

struct Argument {
  enum class Shape : uint8_t {
    kResult,    // with no lanes, it is `null`
    kLanewise,  // a lane for each of the result's
    kVector,    // lanes in their own order
    kScalar,
    kWhole,   // a place without components
    kHidden,  // only keeps its lanes live
  };

  Argument() = default;
  Argument(Shape how, LaneView view) : shape(how), count(static_cast<uint8_t>(view.size())) {
    // A fixed count, or it would be a call of memmove.
    for (size_t at = 0; at < storage.size(); ++at) {
      if (at < view.size()) storage[at] = view[at];
    }
  }

  std::span<Lane> lanes() { return std::span(storage).first(count); }
  std::span<const Lane> lanes() const { return std::span(storage).first(count); }

  Shape shape = Shape::kResult;
  uint8_t count = 0;
  std::array<Lane, 4> storage{};
};

// Pairs of a result and its source, all read before any is written.
inline constexpr Opcode kParallelCopy = Opcode::kReserved107;

struct Operation {
  bool Has(Control control) const { return (controls & Raw(control)) != 0; }

  Opcode opcode = Opcode::kNop;
  uint32_t controls = 0;
  bool is_precise = false;
  std::array<int8_t, 3> texel_offset{};
  uint32_t block = 0;  // operations with the same number run together, with no emit between them
  Slice<Argument> arguments{};
};

struct Temp {
  static constexpr uint8_t kAnyComponent = 4;

  uint32_t definition = 0;  // its operation's index, if it has only one
  uint32_t loop = 0;        // for a parameter of a loop, the `block` of its operation
  uint32_t uses = 0;
  uint8_t pinned = kAnyComponent;  // the halves of a double are x and y
  MinPrecision precision = MinPrecision::kDefault;

  TempId group = 0;  // leads to the temp that stands for all that share its register
  uint8_t group_size = 1;
  uint32_t register_index = 0;
  uint8_t component = 0;
};

class Code {
 public:
  explicit Code(Scratch& memory);

  std::span<Argument> ArgumentsOf(const Operation& operation) {
    return std::span(arguments).subspan(operation.arguments.offset, operation.arguments.size);
  }
  Slice<Argument> AddArguments(llvm::ArrayRef<Argument> added);
  Lane LaneOf(const Place& place, uint32_t component);
  Lane NewTemp() {
    const auto temp = static_cast<TempId>(temps.size());
    temps.emplace_back().group = temp;
    return Lane::Temp(temp);
  }
  TempId GroupOf(TempId temp);

  // Calls `visit(TempId)` on each temp that an argument reads, as a value or as an index.
  template <class Visit>
  void ForEachRead(const Argument& argument, Visit visit) const {
    for (const Lane& lane : argument.lanes()) ForEachRead(lane, argument.shape == Argument::Shape::kResult, visit);
  }
  template <class Visit>
  void ForEachRead(const Lane& lane, bool is_written, Visit visit) const {
    if (lane.IsTemp() && !is_written) visit(lane.value);
    if (lane.kind != Lane::Kind::kPlace) return;
    for (const TempId index : places[lane.place].relative) {
      if (index != 0) visit(index);
    }
  }

  Scratch& scratch;
  ScratchVector<Operation> operations;  // the first is a nop, so that zero can mean none
  ScratchVector<Argument> arguments;
  ScratchVector<Temp> temps;
  ScratchVector<Place> places;
  uint32_t register_count = 0;

 private:
  InternTable<ScratchAllocator<InternSlot>> place_index_;
};

// The steps from selected to encodable code, in order.
void RemoveDeadLanes(Code& code);
void FoldMoves(Code& code);
void GroupLanes(Code& code, bool shifts_take_one_count);
Status AllocateRegisters(Code& code);
void SequenceCopies(Code& code);
void TightenBranches(Code& code);

}  // namespace irpass::dxbc::backend
