// Where the parts of a type lie: where its attributes say, and otherwise as close together as their sizes allow.
#pragma once

#include <irpass/ir/shader.h>

#include <llvm/ADT/DenseMap.h>

namespace irpass::widths {

struct Part {
  Type type{};
  uint32_t offset = 0;
  // A matrix's strides are declared on the member that holds it. Zero if there are none.
  uint32_t column_stride = 0;
  uint32_t lane_stride = 0;
};

class ByteLayout {
 public:
  // Sizes stop growing here. It is also the size of an array whose length is not known.
  static constexpr uint32_t kHuge = 1U << 28;

  explicit ByteLayout(const Shader& shader) : shader_(&shader) {}

  // Zero if it is not known.
  uint32_t CountOf(Type type) const;
  // From its first byte to its last.
  uint32_t SizeOf(const Part& part);
  // Between the elements of an array, a matrix or a vector.
  uint32_t StrideOf(const Part& part);
  Part ElementOf(const Part& part, uint32_t index);

 private:
  struct Struct {
    uint32_t size = 0;
    std::vector<Part> members;
  };

  const Struct& Describe(Type type);
  uint32_t DeclaredStrideOf(const Part& part) const;
  Part FirstElementOf(Part part) const;

  const Shader* shader_;
  llvm::DenseMap<uint32_t, Struct> structs_;
};

}  // namespace irpass::widths
