// The parts of the validator. Each rule is a call of Check::That.
#pragma once

#include <irpass/formats/dxbc/program.h>
#include <irpass/formats/dxbc/signature.h>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass::dxbc::validate {

// Keeps the first rule that did not hold.
struct Check {
  bool That(bool holds, std::string_view rule) {
    if (!holds && broken.empty()) broken = rule;
    return holds;
  }

  std::string_view broken;
};

using Elements = llvm::SmallVector<SignatureElement, 16>;

struct Signatures {
  Elements inputs;
  Elements outputs;
  Elements patch_constants;
};

void CheckSignatures(Check& check, const Signatures& signatures, ProgramType stage);
bool SameName(std::string_view a, std::string_view b);

struct IndexRange {
  OperandType type;
  uint32_t first;
  uint32_t count;
  uint32_t mask;
  uint32_t stream;
};

struct Binding {
  Opcode opcode{};
  uint32_t controls = 0;
  OperandType type{};
  uint32_t space = 0;
  uint32_t first = 0;
  uint32_t last = 0;
  uint32_t size = 0;  // rows of a constant buffer or an x#
  uint32_t return_types = 0;
};

// What the program, and the phase of a hull shader that is being read, have declared so far.
struct Declared {
  static uint64_t KeyOf(const Operand& operand) { return (uint64_t{Raw(operand.type)} << 32) | operand.values[0]; }
  const Binding* Find(const Operand& operand) const {
    const auto found = bindings.find(KeyOf(operand));
    return found != bindings.end() ? &found->second : nullptr;
  }
  bool Is(ProgramType type) const { return version.type == type; }
  bool HasFlag(Control flag) const { return (global_flags & Raw(flag)) != 0; }

  Version version;
  Features features;
  const Signatures& signatures;
  uint32_t global_flags = 0;
  llvm::DenseMap<uint64_t, Binding> bindings{};
  uint64_t shared_bytes = 0;
  bool has_streams = false;
  bool has_table = false;
  bool has_interfaces = false;
  uint32_t stream = 0;
  std::array<uint32_t, 4> output_scalars{};
  std::array<uint32_t, 3> thread_group{};
  uint32_t input_points = 0;
  uint32_t output_points = 0;

  struct Phase {
    Opcode opcode = Opcode::kNop;
    uint32_t temps = 0;
    uint64_t array_rows = 0;
    // By type; a register's lanes are at its number, and for outputs 32 further on for each stream.
    std::array<std::array<uint8_t, 128>, kOperandTypeCount> lanes{};
    std::array<Interpolation, 32> interpolations{};
    llvm::SmallVector<IndexRange, 4> ranges{};
  } phase{};
};

// Whether it is an input or an output, with or without a number.
bool IsInterface(OperandType type);
bool IsOutput(OperandType type);
// Whether it tells the threads of a group apart.
bool IsThreadId(OperandType type);

void CheckDeclaration(Check& check, Declared& declared, const Instruction& declaration);
void CheckInstruction(Check& check, const Declared& declared, const Instruction& instruction);
void CheckRequirements(Check& check, const Declared& declared, const Instruction& instruction);
void CheckFeatures(Check& check, const Declared& declared);

// Nesting, cases, subroutines, and temps that are read though nothing has written them.
class FlowRules {
 public:
  explicit FlowRules(Check& check) : check_(check) {}

  void Add(const Instruction& instruction);
  // At the end of the program or of a phase.
  void Finish();
  bool has_code() const { return has_code_; }

 private:
  void Close(Opcode opener);
  bool IsInside(Opcode opener) const;
  void NoteFallingOut(Opcode opcode);
  void NoteTemps(const Instruction& instruction);
  void CheckCalls();

  Check& check_;
  llvm::SmallVector<Opcode, 16> open_;
  llvm::SmallVector<bool, 16> other_arm_falls_out_;  // For each open `if`.
  bool falls_out_ = true;                            // Whether control can pass the last instruction.
  Opcode previous_ = Opcode::kNop;
  bool has_code_ = false;
  std::vector<uint8_t> read_;
  std::vector<uint8_t> written_;
  uint64_t subroutine_ = 0;                                    // the key of its label; zero in the main program
  llvm::SmallVector<std::pair<uint64_t, uint64_t>, 8> calls_;  // from and to
  llvm::SmallVector<uint64_t, 8> labels_;
};

}  // namespace irpass::dxbc::validate
