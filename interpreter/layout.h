// Where the parts of a type lie: among a value's cells, and in memory.
#pragma once

#include <irpass/ir/shader.h>

#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace irpass::interpreter {

// A position in memory. Buffers have the layout that their attributes state; all other memory is tightly packed.
struct Place {
  uint64_t offset = 0;
  bool is_explicit = false;
  // From the nearest enclosing member.
  bool row_major = false;
  uint32_t matrix_stride = 0;
};

inline bool HasExplicitLayout(Storage storage) {
  return storage == Storage::kUniform || storage == Storage::kStorageBuffer || storage == Storage::kPushConstant ||
         storage == Storage::kPhysicalStorageBuffer;
}

// Of what one cell holds.
inline uint32_t BytesOfCell(Type leaf) { return leaf.IsPrimitive() ? (leaf.bits() + 7) / 8 : 8; }

class Layout {
 public:
  // Counts and sizes stop growing here, which is beyond what the interpreter accepts.
  static constexpr uint64_t kHuge = uint64_t{1} << 30;

  explicit Layout(const Shader& shader) : shader_(&shader), shapes_(shader.type_count()) {}

  // Gives a global's value, before any type that has it as a length is used.
  void SetLength(Value global, uint64_t length) { lengths_[global.index()] = length; }

  bool IsAggregate(Type type) const {
    const TypeKind kind = shader_->KindOf(type);
    return kind == TypeKind::kMatrix || kind == TypeKind::kArray || kind == TypeKind::kStruct;
  }
  // Zero for an array of run-time length.
  uint32_t Count(Type type) const;
  uint64_t CellCount(Type type) { return type.IsPrimitive() ? type.lanes() : ShapeOf(type).cells; }
  uint64_t PackedSize(Type type) {
    return type.IsPrimitive() ? uint64_t{type.lanes()} * BytesOfCell(type) : ShapeOf(type).size;
  }
  uint64_t FirstCell(Type type, uint32_t index);
  // The place of an element of what lies at `place`.
  Place Step(Type type, uint64_t index, Place place);

  // Calls `void visit(Type leaf, uint64_t offset)` for each cell, in order.
  template <class Visit>
  void ForEachCell(Type type, Place place, const Visit& visit) {
    if (type.IsPrimitive()) {
      const uint64_t stride = place.row_major ? place.matrix_stride : BytesOfCell(type);
      for (uint32_t lane = 0; lane < type.lanes(); ++lane) visit(type.scalar(), place.offset + (lane * stride));
    } else if (!IsAggregate(type)) {
      visit(type, place.offset);
    } else if (CellCount(type) != 0) {
      for (uint32_t index = 0, count = Count(type); index < count; ++index) {
        ForEachCell(shader_->ElementType(type, index), Step(type, index, place), visit);
      }
    }
  }

 private:
  struct Field {
    uint64_t first_cell;
    uint64_t packed_offset;
    Place declared;
  };
  struct Shape {
    bool ready = false;
    uint32_t array_stride = 0;
    uint64_t cells = 0;
    uint64_t size = 0;
    std::vector<Field> fields{};
  };

  const Shape& ShapeOf(Type type) { return shapes_[type.index()].ready ? shapes_[type.index()] : Measure(type); }
  const Shape& Measure(Type type);

  const Shader* shader_;
  std::vector<Shape> shapes_;
  llvm::DenseMap<uint32_t, uint64_t> lengths_;
};

}  // namespace irpass::interpreter
