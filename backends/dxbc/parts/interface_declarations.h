// The inputs and outputs that one program declares.
#pragma once

#include "interface.h"
#include "token_writer.h"

namespace irpass::dxbc::backend {

class InterfaceDeclarations {
 public:
  InterfaceDeclarations(Target& target, Interface& interface, Phase phase)
      : target_(target), interface_(interface), phase_(phase) {}

  // The code reads or writes this lane.
  void Note(const Place& place, uint32_t component);

  void DeclareInputs(TokenWriter& out);
  // With a geometry shader's streams and topology.
  void DeclareOutputs(TokenWriter& out);
  // Later stages may read what this one declares, so what the code never writes is written here.
  void ZeroUnwrittenOutputs(TokenWriter& out);

 private:
  using Masks = std::array<uint8_t, 32>;

  SignatureKind OutputKind() const {
    return phase_ == Phase::kPatchConstant ? SignatureKind::kPatchConstant : SignatureKind::kOutput;
  }
  void DeclareInput(TokenWriter& out, OperandType type, Element& element, uint32_t mask);
  void DeclareOutput(TokenWriter& out, Element& element);
  void DeclareSingles(TokenWriter& out, bool outputs);
  llvm::SmallVector<Element*, 16> InOrder(SignatureKind kind);

  Target& target_;
  Interface& interface_;
  Phase phase_;
  Masks inputs_{};
  Masks output_points_{};
  Masks patch_inputs_{};
  std::array<Masks, 4> outputs_{};
  std::array<uint8_t, kOperandTypeCount> singles_{};
  uint32_t streams_ = 1;  // a bit for each
};

}  // namespace irpass::dxbc::backend
