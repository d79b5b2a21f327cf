// A stage's inputs and outputs. Inputs are loaded into their registers where they are declared, unless they belong to
// an array of vertices. Outputs are stored from theirs when they are final.
#pragma once

#include "port.h"

#include <llvm/ADT/SmallVector.h>

namespace irpass::dxbc::frontend {

struct Signatures {
  Signature input;
  Signature output;
  Signature patch_constant;
};

class StageInterface {
 public:
  StageInterface(Context& context, Registers& registers, const Signatures& signatures);

  Port& inputs() { return inputs_; }
  Port& outputs() { return outputs_; }
  // Where o0 is: in a hull shader's fork and join phases, it is a patch constant.
  uint32_t first_output() const { return first_output_; }
  void StartPatchConstants() { first_output_ = kFirstPatchConstant; }
  void LimitTessellationFactors(uint32_t float_bits) { max_factor_ = float_bits; }

  void DeclareInput(const Operand& operand, Interpolation interpolation);
  void DeclareOutput(const Operand& operand);
  // An input that is in no signature.
  Value LoadBuiltIn(BuiltIn builtin, Type type);
  // A pixel input's register, by one of the `interpolate_at` ops.
  RegisterLanes Interpolate(uint32_t number, uint32_t mask, Op op, Value where);

  void StoreOutputs(uint32_t stream = 0, Value vertex = {});
  void StorePatchConstants();
  // For a hull shader without a control point phase.
  void PassControlPointThrough(Value vertex);
  // Declares the outputs that the next stage may expect, though no code writes them.
  void Finish();

 private:
  Value BuiltInVariable(BuiltIn builtin, Storage storage, Type type);
  void LoadElement(Port& port, Port::Element& element, uint32_t first_register);
  void LoadSingle(OperandType type);
  void DeclareSingleOutput(OperandType type);
  LaneList LanesOf(const Port::Element& element, uint32_t first_register) const;
  void FailNotInSignature(const char* what, uint32_t number);

  struct SingleOutput {
    OperandType type;
    Value variable;
  };

  Context& c_;
  Registers& registers_;
  Port inputs_;
  Port outputs_;
  Port patch_constants_;
  uint32_t first_output_ = kFirstOutput;
  std::optional<uint32_t> max_factor_;
  Value point_size_;
  llvm::SmallVector<Value, 4> builtins_;
  llvm::SmallVector<SingleOutput, 3> single_outputs_;
};

}  // namespace irpass::dxbc::frontend
