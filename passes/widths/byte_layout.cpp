#include "byte_layout.h"

#include "words.h"

#include <algorithm>

namespace irpass::widths {
namespace {

uint32_t Bounded(uint64_t size) { return static_cast<uint32_t>(std::min<uint64_t>(size, ByteLayout::kHuge)); }
uint32_t RoundUp(uint32_t size, uint32_t alignment) { return (size + alignment - 1) / alignment * alignment; }

}  // namespace

uint32_t ByteLayout::CountOf(Type type) const {
  const Value length = type.IsDescribed() ? shader_->Describe(type).length : Value();
  return length ? Bounded(shader_->SplatBits(shader_->Resolve(length)).value_or(0)) : shader_->ElementCount(type);
}

uint32_t ByteLayout::SizeOf(const Part& part) {
  if (part.type.IsScalar()) return BytesOf(part.type);
  if (shader_->KindOf(part.type) == TypeKind::kStruct) return Describe(part.type).size;
  const uint64_t count = CountOf(part.type);
  if (count == 0) return kHuge;
  const uint32_t element = SizeOf(FirstElementOf(part));
  const uint32_t stride = DeclaredStrideOf(part);
  return Bounded(((count - 1) * (stride != 0 ? stride : element)) + element);
}

uint32_t ByteLayout::StrideOf(const Part& part) {
  const uint32_t stride = DeclaredStrideOf(part);
  return stride != 0 ? stride : SizeOf(FirstElementOf(part));
}

Part ByteLayout::ElementOf(const Part& part, uint32_t index) {
  const bool is_member = shader_->KindOf(part.type) == TypeKind::kStruct;
  Part element = is_member ? Describe(part.type).members[index] : FirstElementOf(part);
  element.offset += is_member ? part.offset : index * StrideOf(part);
  return element;
}

const ByteLayout::Struct& ByteLayout::Describe(Type type) {
  if (const auto found = structs_.find(type.index()); found != structs_.end()) return found->second;
  Struct layout;
  uint32_t struct_alignment = 1;
  for (const Member& member : shader_->Members(type)) {
    Part part{.type = member.type,
              .column_stride = shader_->Find(member.attributes, Decoration::kMatrixStride).value_or(0)};
    if (part.column_stride != 0 && shader_->Find(member.attributes, Decoration::kRowMajor)) {
      Type column = member.type;
      while (column.IsDescribed()) column = shader_->Describe(column).element;
      part.lane_stride = std::exchange(part.column_stride, BytesOf(column));
    }
    const uint32_t size = SizeOf(part);
    const std::optional<uint32_t> declared = shader_->Find(member.attributes, Decoration::kOffset);
    // A size is a multiple of that of the largest scalar in it.
    const uint32_t alignment = declared ? 1 : 1U << std::countr_zero(size | 4);
    part.offset = declared.value_or(RoundUp(layout.size, alignment));
    struct_alignment = std::max(struct_alignment, alignment);
    layout.size = std::max(layout.size, Bounded(uint64_t{part.offset} + size));
    layout.members.push_back(part);
  }
  layout.size = RoundUp(layout.size, struct_alignment);
  return structs_[type.index()] = std::move(layout);
}

uint32_t ByteLayout::DeclaredStrideOf(const Part& part) const {
  if (part.type.IsVector()) return part.lane_stride;
  const TypeInfo& info = shader_->Describe(part.type);
  if (info.kind == TypeKind::kMatrix) return part.column_stride;
  return shader_->Find(info.attributes, Decoration::kArrayStride).value_or(0);
}

Part ByteLayout::FirstElementOf(Part part) const {
  part.type = shader_->ElementType(part.type, 0);
  return part;
}

}  // namespace irpass::widths
