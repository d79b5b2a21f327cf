// The variable is retyped where it stands, and not shadowed, because the invocations of a tessellation control or
// mesh shader share their outputs.
//
//   store f16x4 %position, %p  ->  store f32x4 %position, fconvert(%p)
#include <irpass/passes/widen_position.h>

#include <irpass/passes/builtin.h>
#include <irpass/passes/retype.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

constexpr Type kPositionType = kF32.WithLanes(4);

bool IsPosition(const Shader& shader, AttributeList attributes) {
  return shader.Find(attributes, Decoration::kBuiltIn) == Raw(BuiltIn::kPosition);
}

Type InsideArrays(const Shader& shader, Type type) {
  while (shader.KindOf(type) == TypeKind::kArray) type = shader.Describe(type).element;
  return type;
}

// The same arrays, of another element.
Type WithInnermost(Shader& shader, Type type, Type element) {
  if (shader.KindOf(type) != TypeKind::kArray) return element;
  TypeInfo array = shader.Describe(type);
  array.element = WithInnermost(shader, array.element, element);
  return shader.InternType(array);
}

bool HasNarrowPosition(const Shader& shader, Value variable) {
  const Storage storage = shader.StorageOf(variable);
  if (storage != Storage::kInput && storage != Storage::kOutput) return false;
  const Type type = InsideArrays(shader, shader.PointeeOf(variable));
  const bool relaxed = Has(shader.FlagsOf(variable), Flags::kRelaxed);
  if (shader.KindOf(type) != TypeKind::kStruct) {
    return (relaxed || type != kPositionType) && IsPosition(shader, shader.AttributesOf(variable));
  }
  for (const Member& member : shader.Members(type)) {
    if (!IsPosition(shader, member.attributes)) continue;
    return relaxed || InsideArrays(shader, member.type) != kPositionType ||
           shader.Find(member.attributes, Decoration::kRelaxedPrecision);
  }
  return false;
}

// Returns a copy of the block with a wide Position. Values may still have the old type, so it becomes a plain struct.
Type WidenBlock(Shader& shader, Type block) {
  const TypeInfo info = shader.Describe(block);
  const std::span<const Member> members = shader.Members(block);
  llvm::SmallVector<Member, 4> wide(members.begin(), members.end());
  llvm::SmallVector<Member, 4> plain(members.begin(), members.end());
  for (Member& member : wide) {
    if (!IsPosition(shader, member.attributes)) continue;
    member.type = WithInnermost(shader, member.type, kPositionType);
    member.attributes = shader.Without(member.attributes, Decoration::kRelaxedPrecision);
  }
  for (Member& member : plain) member.attributes = {};
  const Type widened = shader.DeclareStruct();
  shader.DefineStruct(widened, wide, info.attributes, info.name);
  shader.DefineStruct(block, plain);
  return widened;
}

void Retype(Shader& shader, Value variable, Type innermost) {
  const Type type = WithInnermost(shader, shader.PointeeOf(variable), innermost);
  shader.SetType(variable, shader.PointerType(shader.StorageOf(variable), type));
  shader.SetFlags(variable, Without(shader.FlagsOf(variable), Flags::kRelaxed));
  if (shader.OperandCount(variable) == 0) return;
  Builder b(shader, variable);
  shader.SetOperand(variable, 0, ConvertWidth(b, shader.Operand(variable, 0), type));
}

// An input and an output may share a block's type, and then both must leave it.
void RetypeUsersOfBlock(Shader& shader, Type block) {
  const Type widened = WidenBlock(shader, block);
  for (const Value value : shader.Globals()) {
    if (shader.OpOf(value) != Op::kVariable || InsideArrays(shader, shader.PointeeOf(value)) != block) continue;
    const Storage storage = shader.StorageOf(value);
    if (storage == Storage::kInput || storage == Storage::kOutput) Retype(shader, value, widened);
  }
}

constexpr std::string_view kExample = R"(
%position = var output f16x4 @builtin(position)
entry vertex function {
  store %position, 1.0
})";

}  // namespace

bool WidenPosition(Shader& shader) {
  bool changed = false;
  for (const Value value : shader.Globals()) {
    if (shader.OpOf(value) != Op::kVariable || !HasNarrowPosition(shader, value)) continue;
    const Type type = InsideArrays(shader, shader.PointeeOf(value));
    if (shader.KindOf(type) == TypeKind::kStruct) {
      RetypeUsersOfBlock(shader, type);
    } else {
      Retype(shader, value, kPositionType);
    }
    changed = true;
  }
  if (changed) FollowRetypedVariables(shader);
  return changed;
}

constexpr Pass passes::kWidenPosition{
    .name = "widen-position",
    .summary = "Makes Position a full-precision f32x4.",
    .details =
        "Covers inputs and outputs, variables and block members, arrayed or not. Loads and stores convert, and relaxed "
        "precision is cleared. Every backend does this by itself.",
    .example = {.shader = kExample},
    .run = [](PassContext& context) -> PassResult { return WidenPosition(context.shader()); },
};

}  // namespace irpass
