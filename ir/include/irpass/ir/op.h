// Ops, their effects, and the meaning of an instruction's flags and immediate. The ops are listed in ops.def.
#pragma once

#include <irpass/ir/handles.h>
#include <irpass/ir/vocabulary.h>

#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace irpass {

enum class Op : uint16_t {
#define IRPASS_OP(name, ...) k##name,
#include <irpass/ir/ops.def>
};

// A group of the table, which the SPIR-V backend expands.
inline constexpr Op kFirstDirect3DOp = Op::kUDivTotal;
inline constexpr Op kLastDirect3DOp = Op::kHalfBitsToF;
constexpr bool IsDirect3DOp(Op op) { return op >= kFirstDirect3DOp && op <= kLastDirect3DOp; }

enum class Traits : uint16_t {
  kPure = 0,

  // Effects. An instruction with none may be removed, merged with its equal, and run where it would not have run.
  kReads = 1 << 0,       // its result depends on memory
  kWrites = 1 << 1,      // it changes memory or other state, and so stays even if unused
  kConvergent = 1 << 2,  // it depends on which lanes are active, and so is never moved or merged
  kUnsafe = 1 << 3,      // it must not run where it would not have run
  kPinned = 1 << 4,      // it has an identity or a place of its own
  kTerminator = 1 << 5,  // it ends an arm
  kEffects = kReads | kWrites | kConvergent | kUnsafe | kPinned | kTerminator,

  kCommutative = 1 << 6,  // in its first two operands
  kLanewise = 1 << 7,     // each result lane depends only on that lane of the vector operands
  kFloat = 1 << 8,        // float restrictions apply to it
  kInterned = 1 << 9,
  kInternal = 1 << 10,
  kStructural = 1 << 11,  // it opens, divides or closes a construct
  kOpens = 1 << 12,
  kUsesQuad = 1 << 13,  // it reads its neighbours' operands, and so is never moved into a branch
  kIsAtomic = 1 << 14,

  // Shorthands for the table.
  kFloatLanes = kFloat | kLanewise,
  kMarker = kStructural | kPinned,
  kOpener = kMarker | kOpens,
  kDerivative = kUsesQuad | kUnsafe,
  kAtomic = kIsAtomic | kReads | kWrites,
};
template <>
inline constexpr bool kIsBitmask<Traits> = true;

// What an instruction's 32-bit immediate holds.
enum class ImmediateKind : uint8_t {
  kNone,
  kIndex,    // a number
  kLanes,    // Swizzle
  kAccess,   // MemoryAccess
  kImage,    // ImageOptions
  kHints,    // Hints
  kLabel,    // see Shader::Target
  kCases,    // see Shader::CaseValues
  kForeign,  // ForeignOp
  kCustom,   // CustomOp
};

struct OpInfo {
  std::string_view name;
  std::string_view signature;  // see ops.def
  ImmediateKind immediate;
  std::string_view description;

  constexpr char result() const { return signature[0]; }
  constexpr bool variadic() const { return signature.back() == '.'; }
  // The letters of the operands that every instruction of this op has.
  constexpr std::string_view operands() const { return signature.substr(2, signature.size() - (variadic() ? 3 : 2)); }
};

inline constexpr auto kOpTraits = [] {
  using enum Traits;
  return std::array{
#define IRPASS_OP(name, text, signature, immediate, traits, description) traits,
#include <irpass/ir/ops.def>
  };
}();

inline constexpr size_t kOpCount = kOpTraits.size();

constexpr Traits TraitsOf(Op op) { return kOpTraits[Raw(op)]; }
const OpInfo& InfoOf(Op op);
std::optional<Op> FindOp(std::string_view name);

enum class Flags : uint8_t {
  kNone = 0,

  // Restrictions on float arithmetic. They bind the device and `fast-math`; `-O` is exact with or without them.
  kNoContraction = 1 << 0,
  kNoReassociation = 1 << 1,  // and no other rewriting by the laws of real numbers
  kKeepNan = 1 << 2,
  kKeepInf = 1 << 3,
  kKeepSignedZero = 1 << 4,
  kPrecise = kNoContraction | kNoReassociation,
  kKeepSpecials = kKeepNan | kKeepInf | kKeepSignedZero,
  kRestrictions = kPrecise | kKeepSpecials,

  kRelaxed = 1 << 5,     // 16 bits of precision would do
  kNonUniform = 1 << 6,  // the resource, or the index that chooses it, differs between lanes
};
template <>
inline constexpr bool kIsBitmask<Flags> = true;

// The immediate of `shuffle`: where each lane of the result comes from.
class Swizzle {
 public:
  constexpr Swizzle() = default;
  constexpr explicit Swizzle(uint32_t immediate) : immediate_(immediate) {}
  constexpr Swizzle(std::initializer_list<uint32_t> sources) {
    uint32_t lane = 0;
    for (const uint32_t source : sources) Set(lane++, source);
  }

  constexpr uint32_t immediate() const { return immediate_; }
  constexpr uint32_t operator[](uint32_t lane) const { return (immediate_ >> (8 * lane)) & 0xFF; }
  constexpr void Set(uint32_t lane, uint32_t source) {
    immediate_ = (immediate_ & ~(0xFFU << (8 * lane))) | (source << (8 * lane));
  }

 private:
  uint32_t immediate_ = 0;
};

// The immediate of `load` and `store`. The bits mean what SPIR-V's memory operands do.
enum class MemoryAccess : uint32_t {
  kNone = 0,
  kVolatile = 0x1,
  kAligned = 0x2,  // see AlignedTo
  kNontemporal = 0x4,
  kAvailable = 0x8,
  kVisible = 0x10,
  kNonPrivate = 0x20,
  kAllBits = 0x3F,
};
template <>
inline constexpr bool kIsBitmask<MemoryAccess> = true;

constexpr MemoryAccess AlignedTo(uint32_t log2_bytes) {
  return MemoryAccess::kAligned | static_cast<MemoryAccess>(log2_bytes << 8);
}
constexpr uint32_t AlignmentOf(MemoryAccess access) { return 1U << ((Raw(access) >> 8) & 31); }

// The immediate of image accesses. The low bits mean what SPIR-V's image operands do.
enum class ImageOptions : uint32_t {
  kNone = 0,
  kBias = 0x1,
  kLod = 0x2,
  kGrad = 0x4,  // brings two operands
  kConstOffset = 0x8,
  kOffset = 0x10,
  kConstOffsets = 0x20,
  kSample = 0x40,
  kMinLod = 0x80,
  kAvailable = 0x100,
  kVisible = 0x200,
  kNonPrivate = 0x400,
  kVolatile = 0x800,
  kSignExtend = 0x1000,
  kZeroExtend = 0x2000,
  kNontemporal = 0x4000,
  kOffsets = 0x10000,
  kWithOperand = 0x103FF,
  kSpirvBits = 0x17FFF,

  kCompare = 1 << 24,
  kProjective = 1 << 25,
  kSparse = 1 << 26,  // the result is a struct of a residency code and the texel
};
template <>
inline constexpr bool kIsBitmask<ImageOptions> = true;

// How many operands an image access has before its optional ones, and how many of those.
uint32_t RequiredImageOperands(Op op, ImageOptions options);
uint32_t OptionalImageOperands(ImageOptions options);

// The immediate of the instruction that opens a construct. No hint changes a result.
enum class Hints : uint32_t {
  kNone = 0,
  kAlways = 1,  // flatten a branch, unroll a loop, inline a function
  kNever = 2,
  kLoopBody = 4,  // on a block in a loop: its end is where SPIR-V's `continue` goes
};
template <>
inline constexpr bool kIsBitmask<Hints> = true;

// The immediate of `spirv`.
struct ForeignOp {
  constexpr ForeignOp(SpirvOpcode code, Traits stated_effects) : opcode(code), effects(stated_effects) {}
  constexpr explicit ForeignOp(uint32_t immediate)
      : opcode(static_cast<SpirvOpcode>(immediate & 0xFFFF)), effects(static_cast<Traits>(immediate >> 16)) {}
  constexpr uint32_t immediate() const { return Raw(opcode) | (uint32_t{Raw(effects)} << 16); }

  SpirvOpcode opcode;
  Traits effects;  // a subset of Traits::kEffects
};

// An op of the user's own, as Shader::DeclareOp returns it. It is the immediate of `custom`, and is good for that
// shader and its copies.
class CustomOp {
 public:
  // Its effects lie where those of a ForeignOp do.
  constexpr CustomOp(uint16_t index, Traits effects) : immediate_(index | (uint32_t{Raw(effects)} << 16)) {}
  constexpr explicit CustomOp(uint32_t immediate) : immediate_(immediate) {}

  constexpr uint32_t immediate() const { return immediate_; }
  constexpr uint32_t index() const { return immediate_ & 0xFFFF; }
  constexpr bool operator==(const CustomOp&) const = default;

 private:
  uint32_t immediate_;
};

}  // namespace irpass
