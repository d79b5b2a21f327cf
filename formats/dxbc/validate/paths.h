// Rules about every path through a program: temps are written before they are read, and barriers are in uniform flow.
#pragma once

#include "rules.h"

#include <llvm/ADT/BitVector.h>

namespace irpass::dxbc::validate {

// One pass in program order, over instructions that the other rules have passed. It follows neither calls nor a
// loop's back edge, and assumes the best of both.
class PathRules {
 public:
  explicit PathRules(Check& check) : check_(check) {}

  // Of a program, a phase or a subroutine.
  void Start(const Declared& declared, bool are_written);
  void Add(const Instruction& instruction);

 private:
  // What holds on some path to a point, with a bit for each lane of each temp. Both are empty where no path leads.
  struct Lanes {
    void Join(const Lanes& other) {
      unwritten |= other.unwritten;
      varying |= other.varying;
      is_reached |= other.is_reached;
    }

    llvm::BitVector unwritten;
    llvm::BitVector varying;  // between the threads of a group
    bool is_reached = false;
  };

  struct Condition {
    bool operator==(const Condition&) const = default;

    uint64_t key = 0;
    uint32_t lane = 0;
    bool is_nonzero = false;
  };

  struct Construct {
    Opcode opcode{};
    Condition opposite{};  // of an if's condition
    bool is_divergent = false;
    bool has_barrier = false;
    bool repeats = false;
    bool has_default = false;  // or an else
    Lanes entry{};
    Lanes exit{};
  };

  void CheckWritten(const Operand& operand);
  bool Varies(const Operand& operand, uint32_t slot) const;
  void Write(const Operand& operand, uint32_t varying);
  void Follow(const Instruction& instruction, bool is_varying);
  void Leave(Opcode opcode, bool is_conditional, bool is_varying);
  void Open(const Instruction& instruction, bool is_varying);
  void Close();
  bool IsInDivergentBranch() const;

  Check& check_;
  Lanes lanes_;
  llvm::SmallVector<Construct, 4> open_;
  std::optional<Construct> just_closed_;  // an if with no else
  uint32_t varying_axes_ = 0;             // those in which a group is more than one thread wide
};

}  // namespace irpass::dxbc::validate
