#include "layout.h"

#include <algorithm>

namespace irpass::interpreter {

uint32_t Layout::Count(Type type) const {
  if (!type.IsDescribed() || !shader_->Describe(type).length) return shader_->ElementCount(type);
  const Value length = shader_->Resolve(shader_->Describe(type).length);
  const uint64_t count = shader_->SplatBits(length).value_or(lengths_.lookup(length.index()));
  return static_cast<uint32_t>(std::clamp<uint64_t>(count, 1, kHuge));
}

const Layout::Shape& Layout::Measure(Type type) {
  Shape shape{.ready = true};
  if (shader_->KindOf(type) == TypeKind::kStruct) {
    for (const Member& member : shader_->Members(type)) {
      const auto find = [&](Decoration kind) { return shader_->Find(member.attributes, kind); };
      const Place declared{.offset = find(Decoration::kOffset).value_or(shape.size),
                           .is_explicit = true,
                           .row_major = find(Decoration::kRowMajor) && find(Decoration::kMatrixStride),
                           .matrix_stride = find(Decoration::kMatrixStride).value_or(0)};
      shape.fields.push_back({shape.cells, shape.size, declared});
      shape.cells = std::min(shape.cells + CellCount(member.type), kHuge);
      shape.size = std::min(shape.size + PackedSize(member.type), kHuge);
    }
  } else if (IsAggregate(type)) {
    const TypeInfo& info = shader_->Describe(type);
    shape.array_stride = shader_->Find(info.attributes, Decoration::kArrayStride).value_or(0);
    shape.cells = std::min(Count(type) * CellCount(info.element), kHuge);
    shape.size = std::min(Count(type) * PackedSize(info.element), kHuge);
  } else if (!type.IsVoid()) {
    shape.cells = 1;
    shape.size = BytesOfCell(type);
  }
  return shapes_[type.index()] = std::move(shape);
}

uint64_t Layout::FirstCell(Type type, uint32_t index) {
  if (shader_->KindOf(type) == TypeKind::kStruct) return ShapeOf(type).fields[index].first_cell;
  return index * CellCount(shader_->ElementType(type, 0));
}

Place Layout::Step(Type type, uint64_t index, Place place) {
  const TypeKind kind = shader_->KindOf(type);
  if (kind == TypeKind::kStruct) {
    const Field& field = ShapeOf(type).fields[index];
    Place member = place.is_explicit ? field.declared : Place{field.packed_offset};
    member.offset += place.offset;
    return member;
  }
  const Type element = shader_->ElementType(type, 0);
  uint64_t stride = 0;
  if (kind == TypeKind::kMatrix) stride = place.row_major ? BytesOfCell(element) : place.matrix_stride;
  if (kind == TypeKind::kVector && place.row_major) stride = place.matrix_stride;
  if (kind == TypeKind::kArray && place.is_explicit) stride = ShapeOf(type).array_stride;
  place.offset += index * (stride != 0 ? stride : PackedSize(element));
  return place;
}

}  // namespace irpass::interpreter
