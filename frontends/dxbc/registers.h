// What each register holds at the point being translated, through branches and loops. No register is a variable.
#pragma once

#include "context.h"
#include "merges.h"

namespace irpass::dxbc::frontend {

// All registers in one numbering. Those that are the only one of their operand type are numbered by that.
inline constexpr uint32_t kInterfaceRegisters = 32;
inline constexpr uint32_t kFirstInput = 0;
inline constexpr uint32_t kFirstOutput = kFirstInput + kInterfaceRegisters;
inline constexpr uint32_t kFirstPatchConstant = kFirstOutput + kInterfaceRegisters;
inline constexpr uint32_t kFirstSingle = kFirstPatchConstant + kInterfaceRegisters;
inline constexpr uint32_t kFirstTemp = kFirstSingle + kOperandTypeCount;
inline constexpr uint32_t kMaxTemps = 4096;

constexpr uint32_t SingleRegister(OperandType type) { return kFirstSingle + Raw(type); }
constexpr bool IsSingleOutput(OperandType type) {
  using enum OperandType;
  return type == kOutputDepth || type == kOutputDepthGreaterEqual || type == kOutputDepthLessEqual ||
         type == kOutputCoverage || type == kOutputStencilRef;
}

class Registers {
 public:
  explicit Registers(Context& context);

  uint32_t size() const { return static_cast<uint32_t>(cells_.size() / kMaxLanes); }
  // A register starts as zeros.
  void Reserve(uint32_t count) {
    if (count > size()) cells_.resize(size_t{count} * kMaxLanes);
  }
  RegisterLanes Get(uint32_t number) const {
    const Cell* cell = &cells_[size_t{number} * kMaxLanes];
    return {cell[0].lane, cell[1].lane, cell[2].lane, cell[3].lane};
  }
  // Takes a lane from the list for each bit of the mask.
  void Set(uint32_t number, uint32_t mask, const LaneList& lanes);

  Kind KindOf(const LaneList& lanes) const { return merges_.KindOf(lanes); }
  Value Gather(const LaneList& lanes, Kind kind) { return merges_.Gather(c_.b, lanes, kind); }

  // ---- Constructs, which are named by how many enclose them.

  void Open(Value opener);
  // After opening a loop: says what it may write, and then that that is all.
  void WillWrite(uint32_t number, uint32_t mask);
  void StartLoop();
  // These build the jump.
  void Break(size_t depth);
  void Continue(size_t depth);
  void FallThrough(Value next_case);
  // For the start of another arm of the innermost construct.
  void Rewind();
  bool HasBreaks() const { return merges_.PathCount(scopes_.back().exit) != 0; }
  // Without breaks, registers stay as they are.
  void Close();
  void Finish() { merges_.PassArguments(); }

 private:
  struct Cell {
    Lane lane;
    uint32_t scopes = 0;  // how many of the open ones, from the outermost, list it
  };
  struct Written {
    uint32_t cell;
    Lane on_entry;
  };
  struct Scope {
    Value opener;
    Merges::JoinId exit;
    Merges::JoinId start;  // of a loop
    ScratchVector<Written> written;
  };

  Cell& Touch(uint32_t cell);
  void AddPath(const Scope& scope, Merges::JoinId join, Value from);
  void Join(Merges::JoinId join);

  Context& c_;
  Merges merges_;
  ScratchVector<Cell> cells_;
  ScratchVector<Scope> scopes_;
};

}  // namespace irpass::dxbc::frontend
