// Walks the program, and turns its branches, loops and calls into constructs. Subroutines share the caller's registers,
// so they are translated again at each call.
#pragma once

#include "translator.h"

namespace irpass::dxbc::frontend {

class ControlFlow {
 public:
  explicit ControlFlow(Translator& translator);

  // Translates the declarations at the front of `code`, and moves it past them.
  void RunDeclarations(Decoder& code);
  // Translates up to the next label or phase. A `ret` stores the outputs and leaves the function.
  void RunToReturn(Decoder code);
  // The same, but a `ret` goes on after it.
  void RunInPlace(Decoder code);

  // False after a jump, until its arm ends.
  bool is_reachable() const { return is_reachable_; }
  void OpenIf(Value condition);
  void CloseIf();

 private:
  struct Construct {
    Op op;
    Value opener;
    Value arm;  // the marker of the latest one
    bool has_default = false;
  };

  void Run(Decoder code);
  void Translate(Instruction& instruction, const Decoder& rest);
  void TranslateFlow(const Instruction& instruction, const Decoder& rest);
  void TranslateTest(const Instruction& instruction);
  void TranslateStraight(Instruction& instruction);
  // For model 5.0's views and samplers that are chosen at run time.
  void Dispatch(Instruction& instruction, Operand& chosen);
  bool SkipsUnreachable(const Instruction& instruction);

  void Open(Value opener);
  // Fails unless the innermost construct is that, and the subroutine's own.
  bool IsInside(Op op, const Instruction& instruction);
  void StartArm(Value marker);
  void EndArm();
  void Close();
  void OpenLoop(Decoder body);
  void StartCase(Values values);
  void StartLabelledCase();
  void CloseSwitch();
  void Leave(Opcode opcode);
  void Return();
  void Call(uint64_t label);
  void CallInterface(const Instruction& instruction);

  Translator& t_;
  Context& c_;
  ScratchVector<Construct> constructs_;
  size_t base_ = 0;  // how many of those the caller opened, its block included
  uint32_t call_depth_ = 0;
  bool is_reachable_ = true;
  uint32_t skipped_depth_ = 0;   // of constructs opened in unreachable code
  ScratchVector<Value> labels_;  // of the case that the next instruction starts; none stands for the default
};

}  // namespace irpass::dxbc::frontend
