// Loads and stores of any type, in memory that is an array of words.
#pragma once

#include <irpass/passes/access_path.h>

#include <llvm/ADT/SmallVector.h>

#include "byte_layout.h"

namespace irpass::widths {

// What has become of a variable.
struct PackedVariable {
  Value words{};            // the variable that holds its bytes now
  Type original{};          // what it held
  uint32_t first_byte = 0;  // of the original, that word 0 holds
  bool is_arrayed = false;  // an array of descriptors
  bool is_written = false;
};

// One instruction's pointer into such a variable.
class WordMemory {
 public:
  WordMemory(Builder& b, ByteLayout& layout, const PackedVariable& variable, Value instruction);

  const Part& part() const { return part_; }
  Value Load() { return Load(part_); }
  void Store(Value value);
  // To the word in which it starts.
  Value Pointer() { return Locate(part_.offset).pointer; }
  Value ArrayLength(uint32_t member);

 private:
  struct Word {
    Value pointer;
    Value shift;  // in bits; none for zero
  };
  // Bits that go into one word.
  struct Piece {
    uint32_t offset;
    uint32_t mask;
    Value bits;
  };

  Value Add(Value dynamic, Value more);
  Word Locate(uint32_t offset);
  Value Access(Op op, Type type, llvm::SmallVector<Value, 3> operands, MemoryAccess more = MemoryAccess::kNone);
  Value Load(const Part& part);
  void Split(const Part& part, Value value, llvm::SmallVectorImpl<Piece>& pieces);
  void Store(const Piece& piece);

  Builder& b_;
  Shader& shader_;
  ByteLayout& layout_;
  PackedVariable variable_;
  Value instruction_;
  AccessPath path_;  // to the block
  Part part_;
  // What indices add to the offset at run time. Either may be none.
  Value words_;
  Value bytes_;
};

}  // namespace irpass::widths
