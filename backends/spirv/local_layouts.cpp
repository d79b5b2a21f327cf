#include "local_layouts.h"

#include <irpass/ir/builder.h>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass::spirv::backend {
namespace {

class LayoutStripper {
 public:
  explicit LayoutStripper(Shader& shader) : shader_(shader) {}

  void Run() {
    bool changes = false;
    for (uint32_t index = Type::kFirstDescribed, stop = shader_.type_count(); index < stop; ++index)
      changes |= IsLocalPointer(Type(index)) && Plain(Type(index)) != Type(index);
    if (!changes) return;
    for (const Shader::InstructionRange& range : {shader_.Globals(), shader_.Code()}) {
      for (const Value value : range) Follow(value);
    }
  }

 private:
  bool IsLocalPointer(Type type) const {
    if (shader_.KindOf(type) != TypeKind::kPointer) return false;
    const Storage storage = shader_.Describe(type).storage;
    return storage == Storage::kFunction || storage == Storage::kPrivate ||
           (storage == Storage::kWorkgroup && !shader_.info().Declares(Capability::kWorkgroupMemoryExplicitLayoutKHR));
  }

  // Notes in `changed` whether there was any.
  AttributeList WithoutLayout(AttributeList list, bool& changed) {
    using enum Decoration;
    for (const Decoration kind : {kOffset, kArrayStride, kMatrixStride, kRowMajor, kColMajor, kBlock, kBufferBlock}) {
      if (!shader_.Find(list, kind)) continue;
      list = shader_.Without(list, kind);
      changed = true;
    }
    return list;
  }

  Type Plain(Type type) {
    const TypeKind kind = shader_.KindOf(type);
    if (kind != TypeKind::kStruct && kind != TypeKind::kArray && !IsLocalPointer(type)) return type;
    if (const auto known = types_.find(type.index()); known != types_.end()) return known->second;
    const Type plain = kind == TypeKind::kStruct ? PlainStruct(type) : PlainArrayOrPointer(type);
    types_[plain.index()] = plain;
    return types_[type.index()] = plain;
  }

  Type PlainArrayOrPointer(Type type) {
    TypeInfo info = shader_.Describe(type);
    const Type element = Plain(info.element);
    bool changed = std::exchange(info.element, element) != element;
    if (info.kind == TypeKind::kArray) info.attributes = WithoutLayout(info.attributes, changed);
    return changed ? shader_.InternType(info) : type;
  }

  Type PlainStruct(Type type) {
    const TypeInfo info = shader_.Describe(type);
    llvm::SmallVector<Member, 8> members(shader_.Members(type).begin(), shader_.Members(type).end());
    bool changed = false;
    for (Member& member : members) {
      const Type plain = Plain(member.type);
      changed |= std::exchange(member.type, plain) != plain;
      member.attributes = WithoutLayout(member.attributes, changed);
    }
    const AttributeList attributes = WithoutLayout(info.attributes, changed);
    if (!changed) return type;
    const Type plain = shader_.DeclareStruct();
    shader_.DefineStruct(plain, members, attributes, info.name);
    return plain;
  }

  // A global can be no `copy_logical`, so it is built again.
  Value PlainInitializer(Value value, Value before) {
    const Type type = Plain(shader_.TypeOf(value));
    const Op op = shader_.OpOf(value);
    if (type == shader_.TypeOf(value)) return value;
    if (op == Op::kZero || op == Op::kUndef) return op == Op::kZero ? shader_.Zero(type) : shader_.Undef(type);
    if (const Value known = initializers_.lookup(value.index())) return known;
    llvm::SmallVector<Value, 16> elements;
    for (uint32_t index = 0; index < shader_.OperandCount(value); ++index)
      elements.push_back(PlainInitializer(shader_.Operand(value, index), before));
    const Value plain = op == Op::kComposite
                            ? shader_.Composite(type, elements)
                            : Builder(shader_, before).Emit(op, type, elements, shader_.ImmediateOf(value));
    return initializers_[value.index()] = plain;
  }

  void Follow(Value value) {
    const Op op = shader_.OpOf(value);
    const Type type = shader_.TypeOf(value);
    if (op == Op::kVariable && IsLocalPointer(type) && shader_.OperandCount(value) != 0) {
      const Value initial = shader_.Operand(value, 0);
      const Value before = shader_.IsGlobal(value) ? value : Shader::kEndOfGlobals;
      shader_.SetOperand(value, 0,
                         shader_.IsGlobal(initial) ? PlainInitializer(initial, before) : Convert(initial, value));
    }
    if (IsLocalPointer(type)) return shader_.SetType(value, Plain(type));
    if ((op != Op::kLoad && op != Op::kStore) || !IsLocalPointer(shader_.TypeOf(shader_.Operand(value, 0)))) return;
    if (op == Op::kStore) return shader_.SetOperand(value, 1, Convert(shader_.Operand(value, 1), value));
    if (Plain(type) == type) return;
    Builder b(shader_, value);
    const Values operands = shader_.ResolveOperands(value);
    const Value loaded = b.Emit(Op::kLoad, Plain(type), llvm::SmallVector<Value, 2>(operands.begin(), operands.end()),
                                shader_.ImmediateOf(value));
    shader_.Replace(value, b.CopyLogical(type, loaded));
  }

  Value Convert(Value source, Value user) {
    const Type plain = Plain(shader_.TypeOf(source));
    return plain == shader_.TypeOf(source) ? source : Builder(shader_, user).CopyLogical(plain, source);
  }

  Shader& shader_;
  llvm::SmallDenseMap<uint32_t, Type, 32> types_;
  llvm::SmallDenseMap<uint32_t, Value> initializers_;
};

}  // namespace

void StripLocalLayouts(Shader& shader) { LayoutStripper(shader).Run(); }

}  // namespace irpass::spirv::backend
