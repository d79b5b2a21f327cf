// The instructions that compute, as opposed to those that declare or branch.
#pragma once

#include "annotations.h"
#include "module.h"

#include <irpass/formats/spirv/op_mapping.h>

namespace irpass::spirv::frontend {

class InstructionReader {
 public:
  InstructionReader(Module& module, Annotations& annotations)
      : m_(module), shader_(module.shader()), annotations_(annotations) {}

  // Translates the current instruction.
  void Read();
  void ReadSpecConstantOp();
  void ReadVariable();
  void ReadExtended();

 private:
  // Each of these takes its operands from word `first` on. One that returns false has built nothing, since the
  // instruction involves a foreign type or an option that the IR does not model.
  bool ReadComputation(Opcode opcode, uint32_t first);
  bool ReadPlain(Op op, uint32_t first);
  bool ReadAccessChain();
  bool ReadExtract(uint32_t first);
  bool ReadInsert(uint32_t first);
  bool ReadShuffle(uint32_t first);
  bool ReadLoad();
  bool ReadStore();
  bool ReadCopyMemory();
  bool ReadImageAccess(const ImageOp& image_op);
  bool ReadAtomicStep(Op op);

  struct Access {
    MemoryAccess options = MemoryAccess::kNone;
    Value available_scope{};
    Value visible_scope{};
  };
  std::optional<Access> ReadMemoryOperands(uint32_t& index);
  void EmitStore(Value pointer, Value stored, const Access& access);
  Recipe LoadRecipe(Value pointer, const Access& access);

  bool IsForeign(Type type) const { return shader_.KindOf(type) == TypeKind::kForeign; }
  bool IsTypedPointer(Value value) const { return shader_.KindOf(shader_.TypeOf(value)) == TypeKind::kPointer; }
  // Whether the literal indices from word `first` lead into a foreign type.
  bool LeadsIntoForeign(Type type, uint32_t first);
  Value ExtractElement(Value composite, uint32_t index);
  // Builds the instruction's result from operands_.
  void Define(Op op, uint32_t immediate = 0) { Define(op, m_.TypeAt(1), immediate); }
  void Define(Op op, Type declared, uint32_t immediate);

  Module& m_;
  Shader& shader_;
  Annotations& annotations_;
  Operands operands_;
};

}  // namespace irpass::spirv::frontend
