// Types. Scalars and vectors are the same in every shader, so a Type answers questions about them by itself. The
// others are described by a TypeInfo in their Shader.
#pragma once

#include <irpass/ir/handles.h>
#include <irpass/ir/vocabulary.h>

#include <bit>

namespace irpass {

inline constexpr uint32_t kMaxLanes = 4;

// Values are signless: the op says how it reads an integer. Signed types exist because interfaces need them. They
// describe memory, members and texels, and loading or extracting one yields the signless type.
enum class ScalarKind : uint8_t { kBool = 1, kInt, kSignedInt, kFloat };

class Type {
 public:
  // Indices from here up belong to a shader's table.
  static constexpr uint32_t kFirstDescribed = 80;

  constexpr Type() = default;  // void
  constexpr explicit Type(uint32_t index) : index_(index) {}
  // `bits` is 8, 16, 32 or 64. Bools ignore it.
  constexpr Type(ScalarKind kind, uint32_t bits, uint32_t lanes = 1)
      : index_((uint32_t{Raw(kind)} << 4) + (kind == ScalarKind::kBool ? 0 : std::countr_zero(bits / 8) << 2) +
               (lanes - 1)) {}

  constexpr uint32_t index() const { return index_; }
  constexpr bool operator==(const Type&) const = default;

  constexpr bool IsVoid() const { return index_ == 0; }
  constexpr bool IsDescribed() const { return index_ >= kFirstDescribed; }
  // These hold for scalars and vectors alike.
  constexpr bool IsPrimitive() const { return !IsVoid() && !IsDescribed(); }
  constexpr bool IsBool() const { return Is(ScalarKind::kBool); }
  constexpr bool IsInt() const { return Is(ScalarKind::kInt); }
  constexpr bool IsSignedInt() const { return Is(ScalarKind::kSignedInt); }
  constexpr bool IsFloat() const { return Is(ScalarKind::kFloat); }
  constexpr bool IsScalar() const { return IsPrimitive() && lanes() == 1; }
  constexpr bool IsVector() const { return IsPrimitive() && lanes() > 1; }

  // For primitive types only.
  constexpr ScalarKind scalar_kind() const { return static_cast<ScalarKind>(index_ >> 4); }
  constexpr uint32_t lanes() const { return (index_ & 3) + 1; }
  constexpr uint32_t bits() const { return IsBool() ? 1 : 8U << ((index_ >> 2) & 3); }
  constexpr uint64_t bit_mask() const { return ~uint64_t{0} >> (64 - bits()); }
  constexpr Type scalar() const { return WithLanes(1); }
  constexpr Type WithLanes(uint32_t lanes) const { return Type((index_ & ~3U) + (lanes - 1)); }
  constexpr Type WithBits(uint32_t bits) const { return {scalar_kind(), bits, lanes()}; }
  constexpr Type WithKind(ScalarKind kind) const { return {kind, bits(), lanes()}; }

  // Both leave every type but the integers as it is.
  constexpr Type Signless() const { return IsSignedInt() ? Type(index_ - 16) : *this; }
  constexpr Type Signed() const { return IsInt() ? Type(index_ + 16) : *this; }

 private:
  constexpr bool Is(ScalarKind kind) const { return index_ >> 4 == Raw(kind); }

  uint32_t index_ = 0;
};

inline constexpr Type kVoid;
inline constexpr Type kBool(ScalarKind::kBool, 1);
inline constexpr Type kI8(ScalarKind::kInt, 8);
inline constexpr Type kI16(ScalarKind::kInt, 16);
inline constexpr Type kI32(ScalarKind::kInt, 32);
inline constexpr Type kI64(ScalarKind::kInt, 64);
inline constexpr Type kS32(ScalarKind::kSignedInt, 32);
inline constexpr Type kF16(ScalarKind::kFloat, 16);
inline constexpr Type kF32(ScalarKind::kFloat, 32);
inline constexpr Type kF64(ScalarKind::kFloat, 64);

// A decoration on a value, a type or a member. TermOf(kind)->argument says what `argument` is: nothing, a number, a
// BuiltIn, or the index of a Value (a `string` for Argument::kString).
struct Attribute {
  Decoration kind{};
  uint32_t argument = 0;

  bool operator==(const Attribute&) const = default;
};

using AttributeList = Slice<Attribute>;

struct Member {
  Type type{};
  Text name{};
  AttributeList attributes{};
};

struct ImageInfo {
  enum class Depth : uint8_t { kNo, kYes, kUnknown };
  enum class Usage : uint8_t { kUnknown, kSampled, kStorage };

  Dim dim = Dim::k2D;
  ImageFormat format = ImageFormat::kUnknown;
  Depth depth = Depth::kNo;
  Usage usage = Usage::kSampled;
  bool arrayed = false;
  bool multisampled = false;

  bool operator==(const ImageInfo&) const = default;
};

enum class TypeKind : uint8_t {
  kVoid,
  kScalar,
  kVector,
  kMatrix,   // `count` columns of `element`
  kArray,    // of `element`; `count` long, or `length` if that is specialized, or sized at run time if neither
  kStruct,   // `members`; each struct is a type of its own, however like another
  kPointer,  // to `element` in `storage`
  kImage,    // `image`, with texel channels of `element`
  kSampler,
  kSampledImage,  // of the image type `element`
  kForeign,       // the SPIR-V type `opcode` with `operands`, which the IR carries but does not look into
};

// What holds for a type or for anything inside it, not counting what it points to.
enum class TypeTraits : uint8_t {
  kNone = 0,
  kOpaque = 1,    // an image, a sampler or a foreign type
  kUnsized = 2,   // an array whose length is specialized or set at run time
  kCoherent = 4,  // a member that is coherent or volatile
  kPointer = 8,
};
template <>
inline constexpr bool kIsBitmask<TypeTraits> = true;

struct TypeInfo {
  TypeKind kind = TypeKind::kVoid;
  TypeTraits traits = TypeTraits::kNone;  // derived by the shader
  uint16_t depth = 0;                     // of nesting; derived by the shader
  Type element{};
  uint32_t count = 0;
  Value length{};
  Storage storage{};
  SpirvOpcode opcode{};
  ImageInfo image{};
  Slice<Member> members{};
  Slice<Value> operands{};
  AttributeList attributes{};
  Text name{};  // structs only
};

// Readers refuse deeper types, so code may recurse on a type's structure.
inline constexpr uint32_t kMaxTypeDepth = 255;

}  // namespace irpass
