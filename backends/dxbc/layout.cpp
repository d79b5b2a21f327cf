#include "layout.h"

namespace irpass::dxbc::backend {
namespace {

uint32_t ScalarBytes(Type type) { return type.bits() == 64 ? 8 : 4; }
uint32_t Bounded(uint64_t size) { return static_cast<uint32_t>(std::min<uint64_t>(size, Layout::kHuge)); }

}  // namespace

uint32_t Layout::ElementCount(Type type) const {
  const Value length = type.IsDescribed() ? shader_.Describe(type).length : Value();
  return length ? Bounded(shader_.SplatBits(shader_.Resolve(length)).value_or(0)) : shader_.ElementCount(type);
}

uint32_t Layout::SizeOf(Type type, Packing packing) {
  if (!type.IsDescribed()) {
    const uint32_t bytes = type.IsVoid() ? 0 : type.lanes() * ScalarBytes(type);
    return packing == Packing::kRows ? (bytes + 15) & ~15U : bytes;
  }
  const size_t column = packing == Packing::kRows ? 1 : 0;
  if (sizes_.size() < shader_.type_count()) sizes_.resize(shader_.type_count(), {kUnknown, kUnknown});
  if (sizes_[type.index()][column] != kUnknown) return sizes_[type.index()][column];
  uint64_t size = 0;
  const TypeInfo& info = shader_.Describe(type);
  uint32_t at = info.members.offset;
  if (offsets_.size() < at + info.members.size) offsets_.resize(at + info.members.size);
  for (const Member& member : shader_.Members(type)) {
    offsets_[at++][column] = Bounded(size);
    size += SizeOf(member.type, packing);
  }
  if (info.kind == TypeKind::kArray || info.kind == TypeKind::kMatrix)
    size = uint64_t{ElementCount(type)} * SizeOf(info.element, packing);
  return sizes_[type.index()][column] = Bounded(size);
}

uint32_t Layout::ExtentOf(const Location& location) {
  if (location.type.IsScalar()) return Bounded(uint64_t{location.offset} + ScalarBytes(location.type));
  const uint32_t count = ElementCount(location.type);
  if (shader_.KindOf(location.type) != TypeKind::kStruct)
    return count == 0 ? location.offset : ExtentOf(ElementOf(location, count - 1, Packing::kDeclared));
  if (extents_.count(location.type.index()) == 0) {
    uint32_t extent = 0;
    for (uint32_t index = 0; index < count; ++index)
      extent = std::max(extent, ExtentOf(ElementOf({location.type}, index, Packing::kDeclared)));
    extents_[location.type.index()] = extent;
  }
  return Bounded(uint64_t{location.offset} + extents_.lookup(location.type.index()));
}

uint32_t Layout::StrideOf(const Location& location, Packing packing) {
  const Type type = location.type;
  if (!type.IsDescribed()) return location.lane_stride != 0 ? location.lane_stride : ScalarBytes(type);
  const TypeInfo& info = shader_.Describe(type);
  if (packing != Packing::kDeclared) return SizeOf(info.element, packing);
  return info.kind == TypeKind::kMatrix ? location.column_stride
                                        : shader_.Find(info.attributes, Decoration::kArrayStride).value_or(0);
}

Location Layout::ElementOf(const Location& location, uint32_t index, Packing packing) {
  Location element = location;
  if (shader_.KindOf(location.type) != TypeKind::kStruct) {
    element.type = shader_.ElementType(location.type, 0);
    element.offset = Bounded(location.offset + (uint64_t{index} * StrideOf(location, packing)));
    return element;
  }
  const std::span<const Member> members = shader_.Members(location.type);
  element = {members[index].type, location.offset};
  if (packing != Packing::kDeclared) {
    SizeOf(location.type, packing);
    const Sizes& offsets = offsets_[shader_.Describe(location.type).members.offset + index];
    element.offset = Bounded(uint64_t{element.offset} + offsets[packing == Packing::kRows ? 1 : 0]);
    return element;
  }
  const AttributeList attributes = members[index].attributes;
  element.offset = Bounded(uint64_t{element.offset} + shader_.Find(attributes, Decoration::kOffset).value_or(0));
  element.column_stride = shader_.Find(attributes, Decoration::kMatrixStride).value_or(0);
  if (element.column_stride != 0 && shader_.Find(attributes, Decoration::kRowMajor)) {
    Type scalar = element.type;
    while (scalar.IsDescribed()) scalar = shader_.Describe(scalar).element;
    element.lane_stride = std::exchange(element.column_stride, ScalarBytes(scalar));
  }
  return element;
}

void Layout::AppendOffsets(const Location& location, Packing packing, llvm::SmallVectorImpl<uint32_t>& offsets) {
  if (!location.type.IsPrimitive()) {
    // An array of empty structs may be long, and has nothing in it.
    const uint32_t count = LaneCount(location.type) != 0 ? ElementCount(location.type) : 0;
    for (uint32_t index = 0; index < count; ++index)
      AppendOffsets(ElementOf(location, index, packing), packing, offsets);
    return;
  }
  const uint32_t stride = StrideOf(location, packing);
  for (uint32_t lane = 0; lane < location.type.lanes(); ++lane) {
    offsets.push_back(location.offset + (lane * stride));
    if (location.type.bits() == 64) offsets.push_back(offsets.back() + 4);
  }
}

}  // namespace irpass::dxbc::backend
