// The parts of the frontend together, and the translation of instructions that do not branch.
#pragma once

#include "operands.h"

namespace irpass::dxbc::frontend {

struct Translator {
  Translator(Context& context, const Decoder& program, const Signatures& signatures, Features declared_features);

  const Survey& survey();
  // Fails unless the program is of that stage.
  bool Require(ProgramType stage, const Instruction& instruction);

  // For an instruction's float arithmetic.
  Flags FlagsOf(const Instruction& instruction) const;
  // Writes a result to a destination, saturated if the instruction says so. A scalar goes to every lane.
  void Write(const Instruction& instruction, Value result, uint32_t destination = 0);
  void Write(const Instruction& instruction, const LaneList& lanes);

  Context& c;
  Registers registers;
  StageInterface interface;
  Resources resources;
  Operands operands;
  Features features;
  bool may_refactor = false;
  bool has_streams = false;  // other than the first
  Value sample_positions;
  llvm::SmallDenseMap<uint32_t, Type, 2> sparse_types;
  // What declarations of class linkage hold, from their id on.
  llvm::DenseMap<uint64_t, Words> function_tables;
  ScratchVector<Words> interfaces;

 private:
  Decoder program_;
  std::optional<Survey> survey_;
};

// One for each OpcodeKind.
void TranslateDeclaration(Translator& t, const Instruction& instruction);
void TranslateArithmetic(Translator& t, const Instruction& instruction);
void TranslateImage(Translator& t, const Instruction& instruction);
void TranslateMemory(Translator& t, const Instruction& instruction);
void TranslateAtomic(Translator& t, const Instruction& instruction);
void TranslateEffect(Translator& t, const Instruction& instruction);

}  // namespace irpass::dxbc::frontend
