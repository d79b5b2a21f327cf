#include "usage.h"

#include <irpass/passes/entry_code.h>

namespace irpass {
namespace {

// Of its first operand. What is not known may do anything.
Access AccessBy(Op op) {
  if (Has(TraitsOf(op), Traits::kIsAtomic)) return Access::kRead | Access::kWrite | Access::kAtomic;
  // clang-format off
  switch (op) {
    case Op::kLoad: case Op::kSample: case Op::kSampleLod: case Op::kGather: case Op::kFetch: case Op::kImageRead:
    case Op::kInterpolateAtCentroid: case Op::kInterpolateAtSample: case Op::kInterpolateAtOffset: return Access::kRead;
    case Op::kStore: case Op::kImageWrite: return Access::kWrite;
    case Op::kArrayLength: case Op::kImageSize: case Op::kImageSizeLod: case Op::kImageLevels: case Op::kImageSamples: case Op::kImageLod:
      return Access::kQuery;
    default: return Access::kNone;
  }
  // clang-format on
}

bool IsWritable(const Shader& shader, Value variable) {
  Type type = shader.PointeeOf(variable);
  while (shader.KindOf(type) == TypeKind::kArray) type = shader.Describe(type).element;
  const Storage storage = shader.StorageOf(variable);
  if (shader.Find(variable, Decoration::kNonWritable)) return false;
  if (shader.KindOf(type) == TypeKind::kImage) return shader.Describe(type).image.usage != ImageInfo::Usage::kSampled;
  return storage == Storage::kStorageBuffer || storage == Storage::kOutput;
}

}  // namespace

Usage::Usage(const Shader& shader, Value function) : shader_(shader) {
  for (const Value reached : ReachableFunctions(shader, function)) {
    for (const Value user : shader.Inside(reached)) {
      const Op op = shader.OpOf(user);
      discards_ |= op == Op::kKill || op == Op::kTerminate || op == Op::kDemote;
      for (uint32_t index = 0; index < shader.OperandCount(user); ++index) {
        const Value operand = shader.Operand(user, index);
        const Origin origin = OriginOf(operand);
        if (origin.variable)
          shader.TypeOf(operand).IsVector() ? VisitLoaded(user, index, origin) : Visit(user, index, origin);
      }
    }
  }
  for (const Value global : shader.Globals()) {
    if (shader.OpOf(global) == Op::kVariable && shader.OperandCount(global) != 0) Note({global}, Access::kWrite);
  }
}

uint32_t Usage::LanesOf(Value variable, std::optional<uint32_t> member) const {
  if (!member) return all_lanes_.lookup(variable.index());
  return lanes_.lookup({variable.index(), *member}) | lanes_.lookup({variable.index(), kAnyMember});
}

Usage::Origin Usage::OriginOf(Value value) const {
  if (!shader_.IsGlobal(value)) return origins_.lookup(value.index());
  return {shader_.OpOf(value) == Op::kVariable ? value : Value()};
}

void Usage::Note(const Origin& origin, Access access) {
  access_[origin.variable.index()] |= access;
  const Storage storage = shader_.StorageOf(origin.variable);
  if (storage != Storage::kInput && (storage != Storage::kOutput || !Has(access, Access::kWrite))) return;
  lanes_[{origin.variable.index(), origin.member}] |= origin.lanes;
  all_lanes_[origin.variable.index()] |= origin.lanes;
}

Usage::Origin Usage::Narrowed(Value access, Origin origin) const {
  Type type = shader_.PointeeOf(shader_.Operand(access, 0));
  for (uint32_t at = 1; at < shader_.OperandCount(access); ++at) {
    const std::optional<uint64_t> index = shader_.SplatBits(shader_.Operand(access, at));
    const bool is_struct = shader_.KindOf(type) == TypeKind::kStruct;
    if (is_struct && origin.member == kAnyMember) origin.member = static_cast<uint32_t>(index.value_or(0));
    if (type.IsVector() && index && *index < kMaxLanes) origin.lanes = 1U << *index;
    type = shader_.ElementType(type, is_struct ? static_cast<uint32_t>(index.value_or(0)) : 0);
  }
  return origin;
}

void Usage::Visit(Value user, uint32_t index, Origin origin) {
  const Op op = shader_.OpOf(user);
  const Type type = shader_.TypeOf(user);
  const bool loads_handle = op == Op::kLoad && Has(shader_.TraitsOf(type), TypeTraits::kOpaque);
  const bool loads_input = op == Op::kLoad && type.IsVector() && shader_.StorageOf(origin.variable) == Storage::kInput;
  const bool passes_on = op == Op::kCopy || op == Op::kImageOf || op == Op::kTexelPointer || op == Op::kCombine;
  if (op == Op::kAccess) {
    origins_[user.index()] = Narrowed(user, origin);
  } else if (index == 0 && (loads_handle || loads_input || passes_on)) {
    origins_[user.index()] = origin;
  } else if (index == 0 && AccessBy(op) != Access::kNone) {
    Note(origin, AccessBy(op));
  } else {
    Note(origin, IsWritable(shader_, origin.variable) ? Access::kRead | Access::kWrite : Access::kRead);
  }
}

void Usage::VisitLoaded(Value user, uint32_t index, Origin origin) {
  const uint32_t immediate = shader_.ImmediateOf(user);
  if (shader_.OpOf(user) == Op::kExtract) origin.lanes = 1U << immediate;
  if (shader_.OpOf(user) == Op::kShuffle) {
    const uint32_t first_lanes = shader_.TypeOf(shader_.Operand(user, 0)).lanes();
    uint32_t chosen = 0;
    for (uint32_t lane = 0; lane < shader_.TypeOf(user).lanes(); ++lane) chosen |= 1U << Swizzle(immediate)[lane];
    origin.lanes = index == 0 ? chosen & ((1U << first_lanes) - 1) : chosen >> first_lanes;
  }
  Note(origin, Access::kRead);
}

}  // namespace irpass
