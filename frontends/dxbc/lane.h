// What one 32-bit lane of a register holds.
//
// Registers have no types, and the IR's values do. So a lane names a piece of a value, in whatever type that was
// computed. Moves and swizzles only copy such names, and a cast appears only where a reader wants another type.
#pragma once

#include <irpass/ir/builder.h>

#include <algorithm>

namespace irpass::dxbc::frontend {

enum class Kind : uint8_t {
  kMask,  // 0 or ~0, which is as good as any of the rest
  kBits,  // no type is known
  kBool,  // stands for 0 or ~0; asking for it tests any lane against zero
  kInt,
  kFloat,
  kDouble,  // can only be asked for, of a pair of lanes
};

// The kind that suits two lanes best. It is kBool or kMask only if both are.
constexpr Kind Meet(Kind a, Kind b) {
  if (a == b || a == Kind::kMask || b == Kind::kMask) return std::max(a, b);
  if (std::min(a, b) == Kind::kInt) return Kind::kBits;
  return std::max(a, b) == Kind::kBool ? Kind::kBits : std::max(a, b);
}

constexpr bool IsTruth(Kind kind) { return kind == Kind::kBool || kind == Kind::kMask; }

// `lanes` counts those of registers, and so a double twice.
constexpr Type TypeOf(Kind kind, uint32_t lanes) {
  if (kind == Kind::kDouble) return kF64.WithLanes(lanes / 2);
  if (kind == Kind::kBool) return kBool.WithLanes(lanes);
  return (kind == Kind::kFloat ? kF32 : kI32).WithLanes(lanes);
}

// Halves of doubles count as integers.
constexpr Kind KindOf(Type type) {
  if (type.IsBool()) return Kind::kBool;
  return type.scalar() == kF32 ? Kind::kFloat : Kind::kInt;
}

struct Lane {
  static constexpr Lane Constant(uint32_t bits) { return {Value(), bits}; }
  // See Merges.
  static constexpr Lane Merge(uint32_t number) { return {Shader::kEndOfGlobals, number}; }

  bool IsConstant() const { return !value; }
  bool IsMerge() const { return value == Shader::kEndOfGlobals; }
  bool operator==(const Lane&) const = default;

  Value value{};
  uint32_t index = 0;  // which 32 bits of the value; or the constant's bits, or the merge's number
};

// x, y, z and w.
using RegisterLanes = std::array<Lane, kMaxLanes>;

// Up to four lanes, without gaps.
class LaneList {
 public:
  LaneList() = default;
  LaneList(std::initializer_list<Lane> lanes) {
    for (const Lane lane : lanes) Add(lane);
  }
  // All of a value of that type.
  LaneList(Value value, Type type) {
    const uint32_t count = type.lanes() * (type.bits() == 64 ? 2 : 1);
    while (size_ < count) Add({value, size_});
  }

  void Add(Lane lane) { lanes_[size_++] = lane; }
  uint32_t size() const { return size_; }
  Lane operator[](uint32_t index) const { return lanes_[index]; }
  Lane& operator[](uint32_t index) { return lanes_[index]; }
  Lane* begin() { return lanes_.data(); }
  Lane* end() { return lanes_.data() + size_; }
  const Lane* begin() const { return lanes_.data(); }
  const Lane* end() const { return lanes_.data() + size_; }
  // Followed by zeros.
  const RegisterLanes& padded() const { return lanes_; }

 private:
  RegisterLanes lanes_{};
  uint32_t size_ = 0;
};

// Write masks.
constexpr uint32_t FirstLanes(uint32_t count) { return (1U << count) - 1; }
constexpr bool HasLane(uint32_t mask, uint32_t lane) { return ((mask >> lane) & 1) != 0; }
constexpr uint32_t CountLanes(uint32_t mask) { return (0x4332'3221'3221'2110U >> (4 * mask)) & 0xF; }

// One value of a kind from kBool up, out of one or more lanes that are no merges.
Value Assemble(Builder& b, LaneList lanes, Kind kind);

}  // namespace irpass::dxbc::frontend
