// Rules for images.
#include <irpass/ir/text.h>

#include "concat.h"
#include "validate/checker.h"

namespace irpass::validate {
namespace {

using enum ImageOptions;

// The image in the first operand. Null, with a message, if that is of another kind.
const TypeInfo* Image(Checker& c, bool sampled) {
  const TypeInfo* info = c.As(c.type(0), sampled ? TypeKind::kSampledImage : TypeKind::kImage);
  if (info != nullptr && sampled) info = c.As(info->element, TypeKind::kImage);
  if (info == nullptr) c.Mismatch(0, sampled ? "a sampled image" : "an image");
  return info;
}

// The lanes of a direction or an offset.
uint32_t PlaneLanes(const ImageInfo& image) {
  if (image.dim == Dim::k1D || image.dim == Dim::kBuffer) return 1;
  return image.dim == Dim::k3D || image.dim == Dim::kCube ? 3 : 2;
}

// A texel of a cube is named by its face and layer together, not by a direction.
uint32_t TexelLanes(const ImageInfo& image) {
  return PlaneLanes(image) + (image.arrayed && image.dim != Dim::kCube ? 1 : 0);
}

enum class Lanes : uint8_t { kExactly, kAtLeast };

bool CheckNumbers(Checker& c, uint32_t index, ScalarKind kind, uint32_t lanes, Lanes bound = Lanes::kExactly) {
  const Type type = index == Checker::kResult ? c.result() : c.type(index);
  const bool enough = bound == Lanes::kAtLeast ? type.lanes() >= lanes : type.lanes() == lanes;
  return (type.IsPrimitive() && type.scalar_kind() == kind && enough) ||
         c.Mismatch(index, Concat(bound == Lanes::kAtLeast ? "at least " : "", lanes,
                                  kind == ScalarKind::kFloat ? " float" : " signless integer", lanes > 1 ? "s" : ""));
}

bool IsFiltered(Op op) { return op == Op::kSample || op == Op::kSampleLod || op == Op::kGather; }

ImageOptions AllowedOptions(Op op) {
  constexpr ImageOptions kCommon =
      kConstOffset | kOffset | kNonPrivate | kVolatile | kSignExtend | kZeroExtend | kNontemporal;
  switch (op) {
    case Op::kSample:
      return kCommon | kSparse | kCompare | kProjective | kBias | kMinLod;
    case Op::kSampleLod:
      return kCommon | kSparse | kCompare | kProjective | kLod | kGrad | kMinLod;
    case Op::kGather:
      return kCommon | kSparse | kCompare | kBias | kLod | kMinLod | kConstOffsets | kOffsets;
    case Op::kFetch:
      return kCommon | kSparse | kLod | kSample;
    case Op::kImageRead:
      return kCommon | kSparse | kLod | kSample | kVisible;
    default:
      return kCommon | kLod | kSample | kAvailable;
  }
}

bool CheckFourOffsets(Checker& c, uint32_t index) {
  const TypeInfo* array = c.As(c.type(index), TypeKind::kArray);
  const bool fits =
      array != nullptr && array->count == 4 && array->element.Signless().IsInt() && array->element.lanes() == 2;
  return c.Require(fits, index, "an array of 4 integer vectors of 2 lanes");
}

bool CheckOptionalOperand(Checker& c, uint32_t index, ImageOptions option, const ImageInfo& image) {
  if (Has(option, kConstOffset | kConstOffsets) && !c.shader().IsGlobal(c.operand(index))) {
    return c.Fail("the operand of `const_offset` or `const_offsets` must be a constant");
  }
  switch (option) {
    case kLod:
      return CheckNumbers(c, index, IsFiltered(c.op()) ? ScalarKind::kFloat : ScalarKind::kInt, 1);
    case kGrad:
      return CheckNumbers(c, index, ScalarKind::kFloat, PlaneLanes(image)) &&
             CheckNumbers(c, index + 1, ScalarKind::kFloat, PlaneLanes(image));
    case kConstOffset:
    case kOffset:
      return CheckNumbers(c, index, ScalarKind::kInt, PlaneLanes(image));
    case kConstOffsets:
    case kOffsets:
      return CheckFourOffsets(c, index);
    case kBias:
    case kMinLod:
      return CheckNumbers(c, index, ScalarKind::kFloat, 1);
    default:
      return CheckNumbers(c, index, ScalarKind::kInt, 1);
  }
}

bool CheckOptions(Checker& c, ImageOptions options, const ImageInfo& image) {
  if (Without(options, AllowedOptions(c.op())) != kNone) return c.Fail("it has an option that does not apply to it");
  if (c.op() == Op::kSampleLod && Has(options, kLod) == Has(options, kGrad)) {
    return c.Fail("needs one of `lod` and `grad`");
  }
  uint32_t index = RequiredImageOperands(c.op(), options);
  if (!c.CountIs(index + OptionalImageOperands(options))) return false;
  for (uint32_t rest = Raw(options & kWithOperand); rest != 0; rest &= rest - 1) {
    const auto option = static_cast<ImageOptions>(1U << std::countr_zero(rest));
    if (!CheckOptionalOperand(c, index, option, image)) return false;
    index += option == kGrad ? 2 : 1;
  }
  if (Has(options, kCompare)) return CheckNumbers(c, 2, ScalarKind::kFloat, 1);
  return c.op() != Op::kGather || CheckNumbers(c, 2, ScalarKind::kInt, 1);
}

bool CheckTexel(Checker& c, ImageOptions options, Type channel) {
  const bool writes = c.op() == Op::kImageWrite;
  Type texel = writes ? c.type(2) : c.result();
  if (Has(options, kSparse)) {
    const TypeInfo* pair = c.As(texel, TypeKind::kStruct);
    if (pair == nullptr || pair->count != 2 || !IsScalarInt(c.shader().ElementType(texel, 0).Signless())) {
      return c.Mismatch(Checker::kResult, "a struct of an integer and a texel");
    }
    texel = c.shader().ElementType(texel, 1).Signless();
  }
  uint32_t lanes = Has(options, kCompare) && c.op() != Op::kGather ? 1 : kMaxLanes;
  if (writes || c.op() == Op::kImageRead) lanes = texel.lanes();
  const Type expected = channel.Signless().WithLanes(lanes);
  return texel == expected || c.Fail(Concat("the texel must be ", PrintType(c.shader(), expected), ", but is ",
                                            PrintType(c.shader(), texel)));
}

}  // namespace

bool CheckCombine(Checker& c) {
  const TypeInfo* image = Image(c, false);
  if (image == nullptr || !c.Require(c.As(c.type(1), TypeKind::kSampler) != nullptr, 1, "a sampler")) return false;
  const TypeInfo* result = c.As(c.result(), TypeKind::kSampledImage);
  const TypeInfo* inner = result != nullptr ? c.As(result->element, TypeKind::kImage) : nullptr;
  // It is the sampler that makes a depth comparison, so the two may disagree about that.
  ImageInfo expected = image->image;
  if (inner != nullptr) expected.depth = inner->image.depth;
  return c.Require(inner != nullptr && inner->element == image->element && inner->image == expected, Checker::kResult,
                   "a sampled image of the operand's type");
}

bool CheckImageOf(Checker& c) {
  return Image(c, true) != nullptr && c.ResultIs(c.shader().Describe(c.type(0)).element);
}

bool CheckImageAccess(Checker& c) {
  const bool filtered = IsFiltered(c.op());
  const TypeInfo* info = Image(c, filtered);
  if (info == nullptr) return false;
  const ImageInfo& image = info->image;
  const auto options = static_cast<ImageOptions>(c.immediate());
  const uint32_t lanes =
      filtered ? PlaneLanes(image) + (image.arrayed ? 1 : 0) + (Has(options, kProjective) ? 1 : 0) : TexelLanes(image);
  return CheckNumbers(c, 1, filtered ? ScalarKind::kFloat : ScalarKind::kInt, lanes, Lanes::kAtLeast) &&
         CheckOptions(c, options, image) && CheckTexel(c, options, info->element);
}

bool CheckTexelPointer(Checker& c) {
  const TypeInfo* pointer = c.As(c.type(0), TypeKind::kPointer);
  const TypeInfo* image = pointer != nullptr ? c.As(pointer->element, TypeKind::kImage) : nullptr;
  if (image == nullptr) return c.Mismatch(0, "a pointer to an image");
  const TypeInfo* result = c.As(c.result(), TypeKind::kPointer);
  const bool fits = result != nullptr && result->storage == Storage::kImage && result->element.IsPrimitive() &&
                    (result->element == image->element || result->element.scalar() == kF16);
  return CheckNumbers(c, 1, ScalarKind::kInt, TexelLanes(image->image)) &&
         c.Require(fits, Checker::kResult, "a pointer in `image` storage to the image's channel");
}

bool CheckImageQuery(Checker& c) {
  const TypeInfo* info = Image(c, false);
  if (info == nullptr) return false;
  if (c.op() != Op::kImageSize && c.op() != Op::kImageSizeLod) return true;
  const uint32_t extent = info->image.dim == Dim::kCube ? 2 : PlaneLanes(info->image);
  return CheckNumbers(c, Checker::kResult, ScalarKind::kInt, extent + (info->image.arrayed ? 1 : 0));
}

bool CheckImageLod(Checker& c) {
  const TypeInfo* info = Image(c, true);
  return info != nullptr && CheckNumbers(c, 1, ScalarKind::kFloat, PlaneLanes(info->image), Lanes::kAtLeast) &&
         CheckNumbers(c, Checker::kResult, ScalarKind::kFloat, 2);
}

}  // namespace irpass::validate
