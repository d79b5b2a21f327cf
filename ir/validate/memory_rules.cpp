// Rules for the ops that go through a pointer.
#include <irpass/ir/text.h>

#include "concat.h"
#include "validate/checker.h"

namespace irpass::validate {
namespace {

// The first operand's type. Null, with a message, if that is not a pointer.
const TypeInfo* Pointer(Checker& c) {
  const TypeInfo* pointer = c.As(c.type(0), TypeKind::kPointer);
  if (pointer == nullptr) c.Mismatch(0, "a pointer");
  return pointer;
}

bool IsRuntimeArray(const Checker& c, Type type) {
  const TypeInfo* array = c.As(type, TypeKind::kArray);
  return array != nullptr && array->count == 0 && !array->length;
}

bool CheckWritable(Checker& c, const TypeInfo& pointer) {
  const Storage storage = pointer.storage;
  const bool read_only =
      storage == Storage::kInput || storage == Storage::kUniformConstant || storage == Storage::kPushConstant;
  return !read_only || c.Fail(Concat("`", NameOf(storage), "` storage is read-only"));
}

// `scoped` is the one of kAvailable and kVisible that the op may have, and its scope follows `required` operands.
bool CheckMemoryAccess(Checker& c, const TypeInfo& pointer, uint32_t required, MemoryAccess scoped) {
  if (IsRuntimeArray(c, pointer.element)) return c.Fail("a run-time array cannot be copied whole");
  const auto access = static_cast<MemoryAccess>(c.immediate());
  MemoryAccess allowed = Without(MemoryAccess::kAllBits, MemoryAccess::kAvailable | MemoryAccess::kVisible) | scoped;
  if (Has(access, MemoryAccess::kAligned)) allowed |= AlignedTo(31);
  if (Without(access, allowed) != MemoryAccess::kNone) return c.Fail("it has an option that does not apply to it");
  return Has(access, scoped) ? c.CountIs(required + 1) && c.OperandIs(required, kI32) : c.CountIs(required);
}

[[gnu::cold]] bool WrongPointer(Checker& c, Storage storage, Type pointee) {
  return c.Mismatch(Checker::kResult, Concat("ptr<", NameOf(storage), ", ", PrintType(c.shader(), pointee), ">"));
}

}  // namespace

bool CheckAccess(Checker& c) {
  const TypeInfo* base = Pointer(c);
  if (base == nullptr) return false;
  const Shader& shader = c.shader();
  Type type = base->element;
  for (uint32_t index = 1; index < c.count(); ++index) {
    if (!IsScalarInt(c.type(index))) return c.Mismatch(index, "a signless integer scalar");
    uint64_t member = 0;
    if (shader.KindOf(type) == TypeKind::kStruct) {
      if (shader.OpOf(c.operand(index)) != Op::kConstant) return c.Fail("a struct's index must be a constant");
      member = shader.BitsOf(c.operand(index));
    }
    const Type element = member <= UINT32_MAX ? shader.ElementType(type, static_cast<uint32_t>(member)) : kVoid;
    if (element.IsVoid()) return c.NoSuchElement(type, member);
    type = element;
  }
  const TypeInfo* result = c.As(c.result(), TypeKind::kPointer);
  return (result != nullptr && result->storage == base->storage && result->element == type) ||
         WrongPointer(c, base->storage, type);
}

bool CheckLoad(Checker& c) {
  const TypeInfo* pointer = Pointer(c);
  return pointer != nullptr && c.ResultIs(pointer->element.Signless()) &&
         CheckMemoryAccess(c, *pointer, 1, MemoryAccess::kVisible);
}

bool CheckStore(Checker& c) {
  const TypeInfo* pointer = Pointer(c);
  return pointer != nullptr && c.OperandIs(1, pointer->element.Signless()) && CheckWritable(c, *pointer) &&
         CheckMemoryAccess(c, *pointer, 2, MemoryAccess::kAvailable);
}

bool CheckArrayLength(Checker& c) {
  const TypeInfo* pointer = Pointer(c);
  return pointer != nullptr &&
         c.Require(c.As(pointer->element, TypeKind::kStruct) != nullptr, 0, "a pointer to a struct") &&
         c.Require(IsRuntimeArray(c, c.shader().ElementType(pointer->element, c.immediate())),
                   "the member must be a run-time array");
}

bool CheckAtomic(Checker& c) {
  const TypeInfo* pointer = Pointer(c);
  if (pointer == nullptr) return false;
  const Type type = pointer->element.Signless();
  const bool moves_bits = c.op() == Op::kAtomicLoad || c.op() == Op::kAtomicStore || c.op() == Op::kAtomicExchange;
  if (!IsScalarInt(type) && !(moves_bits && type.IsFloat())) {
    return c.Mismatch(0, moves_bits ? "a pointer to an integer scalar or a float" : "a pointer to an integer scalar");
  }
  if (c.op() != Op::kAtomicLoad && !CheckWritable(c, *pointer)) return false;
  for (uint32_t index = c.op() == Op::kAtomicCompareExchange ? 4 : 3; index < c.count(); ++index) {
    if (!c.OperandIs(index, type)) return false;
  }
  return c.op() == Op::kAtomicStore || c.ResultIs(type);
}

bool CheckInterpolation(Checker& c) {
  const TypeInfo* pointer = Pointer(c);
  return pointer != nullptr && c.Require(pointer->storage == Storage::kInput, 0, "a pointer to an input") &&
         c.ResultIs(pointer->element) &&
         (c.op() != Op::kInterpolateAtOffset || c.Require(c.type(1).lanes() == 2, 1, "a vector of 2 lanes"));
}

}  // namespace irpass::validate
