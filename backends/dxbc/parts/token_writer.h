// Appends instructions to a program, and checks that the shader model has them.
#pragma once

#include <irpass/formats/dxbc/program.h>

#include "target.h"

#include <llvm/ADT/ArrayRef.h>

namespace irpass::dxbc::backend {

inline constexpr uint32_t kModeBit = 11;

template <class T>
constexpr uint32_t ModeControl(T mode) {
  return static_cast<uint32_t>(mode) << kModeBit;
}

class TokenWriter {
 public:
  TokenWriter(Target& target, std::vector<uint32_t>& words) : target_(target), words_(words) {}

  // Fill it in, and then call Add.
  Instruction& Start() {
    instruction_.texel_offset = {};
    instruction_.dimension = Dimension::kUnknown;
    instruction_.stride = instruction_.return_types = 0;
    instruction_.words = {};
    return instruction_;
  }

  void Add() {
    const Opcode opcode = instruction_.opcode;
    if (target_.version.major < 5 && opcode >= Opcode::kLod && !IsInModel4Compute(opcode)) {
      target_.NeedModel(opcode <= Opcode::kSampleInfo ? ShaderModel{4, 1} : ShaderModel{5, 0},
                        "`" + std::string(InfoOf(opcode).name) + "`");
    }
    if (const Status status = Encode(instruction_, words_); !status) target_.Fail(status.error().message);
  }

  void Declare(Opcode opcode, uint32_t controls = 0, const Operand& operand = {}, llvm::ArrayRef<uint32_t> words = {}) {
    Instruction& declaration = Start();
    declaration.opcode = opcode;
    declaration.controls = controls;
    declaration.operands[0] = operand;
    declaration.words = Words(std::as_bytes(std::span(words.data(), words.size())));
    Add();
  }

 private:
  // Model 4 has these as an option.
  static constexpr bool IsInModel4Compute(Opcode opcode) {
    return (opcode >= Opcode::kDclThreadGroup && opcode <= Opcode::kStoreStructured && opcode != Opcode::kDclUavTyped &&
            opcode != Opcode::kLdUavTyped && opcode != Opcode::kStoreUavTyped) ||
           opcode == Opcode::kSync || opcode == Opcode::kBufInfo;
  }

  Target& target_;
  std::vector<uint32_t>& words_;
  Instruction instruction_;
};

}  // namespace irpass::dxbc::backend
