// Signatures: what a stage's input, output and patch constant registers hold.
#pragma once

#include <irpass/formats/dxbc/container.h>
#include <irpass/formats/dxbc/tokens.h>

namespace irpass::dxbc {

enum class SignatureKind : uint8_t { kInput, kOutput, kPatchConstant };

// fxc leaves pixel outputs as kNone, and they are told apart by name.
enum class SystemValue : uint32_t {
  kNone = 0,
  kPosition = 1,
  kClipDistance = 2,
  kCullDistance = 3,
  kRenderTargetArrayIndex = 4,
  kViewportArrayIndex = 5,
  kVertexId = 6,
  kPrimitiveId = 7,
  kInstanceId = 8,
  kIsFrontFace = 9,
  kSampleIndex = 10,
  kQuadEdgeFactor = 11,
  kQuadInsideFactor = 12,
  kTriEdgeFactor = 13,
  kTriInsideFactor = 14,
  kLineDetailFactor = 15,
  kLineDensityFactor = 16,
  kTarget = 64,
  kDepth = 65,
  kCoverage = 66,
  kDepthGreaterEqual = 67,
  kDepthLessEqual = 68,
  kStencilRef = 69,
  kInnerCoverage = 70,
};

enum class ComponentType : uint32_t { kUnknown, kUint, kSint, kFloat };

struct SignatureElement {
  // For depth, coverage and the like, which have operand types of their own.
  static constexpr uint32_t kNoRegister = 0xFFFFFFFF;

  bool operator==(const SignatureElement&) const = default;

  std::string_view name{};
  uint32_t semantic_index = 0;
  SystemValue system_value = SystemValue::kNone;
  ComponentType type = ComponentType::kFloat;
  uint32_t register_index = 0;
  uint8_t mask = 0;
  uint8_t usage = 0;  // of an input, the lanes that are always read; of an output, those never written
  uint32_t stream = 0;
  MinPrecision precision = MinPrecision::kDefault;
};

// Whether it is one of ISGN, OSGN, PCSG, OSG5, ISG1, OSG1 and PSG1, and for what.
std::optional<SignatureKind> SignatureKindOf(Tag tag);

// A view of a signature part.
class Signature {
 public:
  // The tag is a signature's. Errors count bytes from `origin` before the part's data.
  static Result<Signature> Parse(const Part& part, size_t origin = 0);
  // An empty one if the container, which is unedited, has no such part.
  static Result<Signature> Find(const Container& container, SignatureKind kind);

  uint32_t size() const { return size_; }
  SignatureElement operator[](uint32_t index) const;

 private:
  Words ElementWords(uint32_t index) const;

  Bytes data_;
  uint32_t size_ = 0;
  uint32_t first_ = 0;
  uint32_t element_words_ = 0;
};

// The tag that fxc chooses for these elements.
Tag SignatureTag(SignatureKind kind, Version version, std::span<const SignatureElement> elements);
// The data of a part with that signature tag.
std::vector<std::byte> WriteSignature(Tag tag, std::span<const SignatureElement> elements);

}  // namespace irpass::dxbc
