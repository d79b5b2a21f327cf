// Where each 32-bit lane of a value lies in memory.
#pragma once

#include <irpass/ir/shader.h>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass::dxbc::backend {

enum class Packing : uint8_t {
  kDeclared,  // by the offsets and strides of the type
  kTight,     // one lane after another
  kRows,      // each vector starts a row of 16 bytes
};

// A type somewhere in memory.
struct Location {
  Type type{};
  uint32_t offset = 0;
  // A matrix's strides are declared on the member that holds it. They make a column's lanes lie apart if it is row
  // major.
  uint32_t column_stride = 0;
  uint32_t lane_stride = 0;
};

class Layout {
 public:
  // Sizes stop growing here, which is past every limit.
  static constexpr uint32_t kHuge = 1U << 28;

  explicit Layout(Shader& shader) : shader_(shader), sizes_(shader.scratch()), offsets_(shader.scratch()) {}

  // Also for an array whose length was a specialization constant.
  uint32_t ElementCount(Type type) const;
  uint32_t LaneCount(Type type) { return SizeOf(type, Packing::kTight) / 4; }
  uint32_t SizeOf(Type type, Packing packing);
  // To the end of the last lane.
  uint32_t ExtentOf(const Location& location);
  // Between the elements of an array, a matrix or a vector.
  uint32_t StrideOf(const Location& location, Packing packing);
  Location ElementOf(const Location& location, uint32_t index, Packing packing);
  void AppendOffsets(const Location& location, Packing packing, llvm::SmallVectorImpl<uint32_t>& offsets);

 private:
  static constexpr uint32_t kUnknown = ~0U;

  // Both tight and in rows.
  using Sizes = std::array<uint32_t, 2>;

  Shader& shader_;
  ScratchVector<Sizes> sizes_;                          // by type
  ScratchVector<Sizes> offsets_;                        // by member, once its struct's size is known
  llvm::SmallDenseMap<uint32_t, uint32_t, 4> extents_;  // by struct
};

}  // namespace irpass::dxbc::backend
