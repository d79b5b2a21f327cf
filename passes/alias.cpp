#include <irpass/passes/alias.h>

#include <algorithm>

namespace irpass {
namespace {

bool IsBuffer(Storage storage) {
  return storage == Storage::kStorageBuffer || storage == Storage::kPhysicalStorageBuffer || storage == Storage::kImage;
}

bool IsVolatile(const Attribute& attribute) {
  const auto builtin = static_cast<BuiltIn>(attribute.argument);
  return attribute.kind == Decoration::kVolatile || attribute.kind == Decoration::kCoherent ||
         (attribute.kind == Decoration::kBuiltIn &&
          (builtin == BuiltIn::kHelperInvocation || builtin == BuiltIn::kRayTmaxKHR));
}

// Workgroup variables that are blocks all start at the same address.
bool HasOwnMemory(const Shader& shader, Value root) {
  if (shader.OpOf(root) != Op::kVariable || IsBuffer(shader.StorageOf(root))) return false;
  const Type type = shader.PointeeOf(root);
  return shader.StorageOf(root) != Storage::kWorkgroup || !type.IsDescribed() ||
         !shader.Find(shader.Describe(type).attributes, Decoration::kBlock);
}

bool PathsDiverge(const Shader& shader, Value a, Value b) {
  if (shader.OpOf(a) != Op::kAccess || shader.OpOf(b) != Op::kAccess) return false;
  const Shader::OperandRange first = shader.Operands(a);
  const Shader::OperandRange second = shader.Operands(b);
  if (first[0] != second[0]) return false;
  for (uint32_t at = 1; at < std::min(first.size(), second.size()); ++at) {
    const bool are_constant = shader.OpOf(first[at]) == Op::kConstant && shader.OpOf(second[at]) == Op::kConstant;
    if (are_constant && shader.BitsOf(first[at]) != shader.BitsOf(second[at])) return true;
  }
  return false;
}

}  // namespace

bool IsCoherent(const Shader& shader, Value root) {
  return std::ranges::any_of(shader.View(shader.AttributesOf(root)), IsVolatile) ||
         Has(shader.TraitsOf(shader.PointeeOf(root)), TypeTraits::kCoherent);
}

MemoryKind KindOfMemory(const Shader& shader, Value root) {
  const Storage storage = shader.StorageOf(root);
  // For an image, these describe its texels and not the handle.
  if (storage == Storage::kUniformConstant) return MemoryKind::kReadOnly;
  if (IsCoherent(shader, root)) return MemoryKind::kVolatile;
  const bool is_declared = shader.OpOf(root) == Op::kVariable;
  switch (storage) {
    case Storage::kInput:
    case Storage::kUniform:
    case Storage::kPushConstant:
    case Storage::kShaderRecordBufferKHR:
      return is_declared ? MemoryKind::kReadOnly : MemoryKind::kVolatile;
    case Storage::kFunction:
    case Storage::kPrivate:
    case Storage::kOutput:
    case Storage::kWorkgroup:
    case Storage::kRayPayloadKHR:
    case Storage::kIncomingRayPayloadKHR:
    case Storage::kHitAttributeKHR:
      return MemoryKind::kOwn;
    case Storage::kStorageBuffer:
      return is_declared ? MemoryKind::kBuffer : MemoryKind::kVolatile;
    case Storage::kPhysicalStorageBuffer:
      return shader.KindOf(shader.PointeeOf(root)) == TypeKind::kStruct ? MemoryKind::kBuffer : MemoryKind::kVolatile;
    default:
      return MemoryKind::kVolatile;
  }
}

bool MayAlias(const Shader& shader, Value a, Value b) {
  const Storage storage = shader.StorageOf(a);
  if (storage != shader.StorageOf(b)) return IsBuffer(storage) && IsBuffer(shader.StorageOf(b));
  const Value root = RootOf(shader, a);
  const Value other_root = RootOf(shader, b);
  if (root != other_root) return !HasOwnMemory(shader, root) || !HasOwnMemory(shader, other_root);
  // Elements of an array of buffers may be bound to overlapping memory.
  if (IsBuffer(storage) && shader.KindOf(shader.PointeeOf(root)) == TypeKind::kArray) return true;
  return !PathsDiverge(shader, a, b);
}

}  // namespace irpass
