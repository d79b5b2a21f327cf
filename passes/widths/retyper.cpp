#include "retyper.h"

#include <irpass/ir/text.h>
#include <irpass/passes/access_path.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include "subgroup_opcodes.h"

#include <algorithm>

namespace irpass::widths {
namespace {

// Whether it passes values on without looking at them.
bool OnlyMoves(const Shader& shader, Value value) {
  // clang-format off
  switch (shader.OpOf(value)) {
    using enum Op;
    case kVariable: case kFunction: case kParam: case kJump: case kReturn: case kCall: case kLoad: case kStore:
    case kCopy: case kOpaque: case kConstruct: case kExtract: case kInsert: case kShuffle: case kSelect:
    case kTranspose: return true;
    default: return false;
  }
  // clang-format on
}

bool IsInterface(Storage storage) { return storage == Storage::kInput || storage == Storage::kOutput; }

bool IsZero(const Shader& shader, Value value) {
  return shader.OpOf(value) == Op::kZero || shader.SplatBits(value) == 0U;
}

class Retyper {
 public:
  Retyper(Shader& shader, const WidthLowering& lowering)
      : shader_(shader),
        lowering_(lowering),
        holds_(shader, lowering.scalars()),
        originals_(shader),
        lowered_(shader) {}

  PassResult Run() {
    for (const Shader::InstructionRange& range : {shader_.Globals(), shader_.Code()}) {
      for (const Value value : range) {
        Visit(value);
        if (error_) return *error_;
      }
    }
    // Only now, since a replacement does not tell what type its users were written for.
    for (const Value value : replaced_) shader_.Replace(value, lowered_.Get(value));
    return changed_;
  }

 private:
  void Refuse(Type type, std::string_view where) {
    if (!error_) error_ = Error{"cannot lower " + PrintType(shader_, type) + " " + std::string(where)};
  }

  Type OriginalType(Value value) const {
    return originals_.Get(value).IsVoid() ? shader_.TypeOf(value) : originals_.Get(value);
  }

  bool IsAffected(Type type) {
    while (shader_.KindOf(type) == TypeKind::kPointer) type = shader_.Describe(type).element;
    return holds_(type);
  }

  Type Map(Type type) {
    if (!IsAffected(type)) return type;
    if (type.IsPrimitive()) return lowering_.MapType(shader_, type);
    if (const auto found = types_.find(type.index()); found != types_.end()) return found->second;
    TypeInfo info = shader_.Describe(type);
    const bool is_laid_out = info.kind == TypeKind::kPointer && (info.storage == Storage::kPhysicalStorageBuffer ||
                                                                 info.storage == Storage::kShaderRecordBufferKHR);
    if (is_laid_out || (info.kind != TypeKind::kPointer && Has(info.traits, TypeTraits::kOpaque))) {
      Refuse(type, is_laid_out ? "since that memory cannot be turned into words" : "since it is opaque");
      return type;
    }
    Type mapped;
    if (info.kind == TypeKind::kStruct) {
      llvm::SmallVector<Member, 8> members(shader_.Members(type).begin(), shader_.Members(type).end());
      for (Member& member : members) member.type = Map(member.type);
      mapped = shader_.DeclareStruct();
      shader_.DefineStruct(mapped, members, info.attributes, info.name);
    } else {
      info.element = Map(info.element);
      mapped = shader_.InternType(info);
    }
    return types_[type.index()] = mapped;
  }

  Value Lowered(Value value) {
    if (const Value known = lowered_.Get(value)) return known;
    const Type type = shader_.TypeOf(value);
    if (!shader_.IsConstantOrUndef(value) || !IsAffected(type)) return value;
    const Op op = shader_.OpOf(value);
    Value constant;
    if (op == Op::kConstant) {
      constant = shader_.WithType(lowering_.MapConstant(shader_, type, shader_.BitsOf(value)), Map(type));
    } else if (op == Op::kComposite) {
      llvm::SmallVector<Value, 16> elements;
      for (uint32_t index = 0; index < shader_.OperandCount(value); ++index)
        elements.push_back(Lowered(shader_.Operand(value, index)));
      constant = shader_.Composite(Map(type), elements);
    } else {
      constant = op == Op::kZero ? shader_.Zero(Map(type)) : shader_.Undef(Map(type));
    }
    return lowered_[value] = constant;
  }

  // `type` is the original of what is loaded or stored.
  Value CrossInterface(Builder& b, Value value, Type type, bool is_load) {
    if (!holds_(type)) return value;
    if (type.IsPrimitive()) {
      return is_load ? lowering_.FromInterface(b, value, type) : lowering_.ToInterface(b, value, type);
    }
    llvm::SmallVector<Value, 16> elements;
    for (uint32_t index = 0; index < shader_.ElementCount(type); ++index)
      elements.push_back(CrossInterface(b, b.Extract(value, index), shader_.ElementType(type, index), is_load));
    return elements.empty() ? value : b.Construct(shader_.TypeOf(value), elements);
  }

  void CheckInterface(Value variable, Type type) {
    if (!holds_(type)) return;
    if (type.IsPrimitive() && !Map(type).IsPrimitive()) Refuse(type, "in an input or output: its locations would move");
    if (type.IsSignedInt() && shader_.OperandCount(variable) != 0 && !IsZero(shader_, shader_.Operand(variable, 0)))
      Refuse(type, "in an output that has an initial value");
    if (shader_.Find(variable, Decoration::kXfbBuffer)) Refuse(type, "in an output for transform feedback");
    if (!type.IsDescribed() || !checked_.try_emplace(type.index()).second) return;
    CheckInterface(variable, shader_.Describe(type).element);
    for (uint32_t index = 0; index < shader_.Members(type).size(); ++index)
      CheckInterface(variable, shader_.ElementType(type, index));
  }

  // Those that are the same instruction afterwards. Returns what stands for the result.
  Value Move(Builder& b, Value value, const WideInstruction& it) {
    for (uint32_t index = 0; index < it.operands.size(); ++index) shader_.SetOperand(value, index, it.operands[index]);
    originals_[value] = it.type;
    shader_.SetType(value, it.retyped.type);
    if (it.op == Op::kVariable && IsInterface(shader_.StorageOf(value)))
      CheckInterface(value, shader_.Describe(it.type).element);
    if ((it.op != Op::kLoad && it.op != Op::kStore) || !IsInterface(shader_.StorageOf(it.operands[0]))) return value;
    const Type declared = shader_.Describe(it.operand_types[0]).element;
    if (it.op == Op::kLoad) return CrossInterface(b, Repeat(b, value), declared, true);
    shader_.SetOperand(value, 1, CrossInterface(b, it.operands[1], declared, false));
    return value;
  }

  Value Rewrite(Value value, const WideInstruction& it) {
    if (shader_.IsGlobal(value) && it.op != Op::kVariable && it.op != Op::kFunction) {
      Refuse(it.type, "as a specialization constant; freeze those first");
      return value;
    }
    Builder b(shader_, value);
    b.SetFlags(shader_.FlagsOf(value));
    const bool is_cast = it.op == Op::kBitcast || it.op == Op::kCopyLogical;
    if (is_cast && shader_.TypeOf(it.operands[0]) == it.retyped.type) return it.operands[0];
    const bool crosses_lanes =
        it.op == Op::kForeign && TakesAnyType(SubgroupOpOf(shader_, value)) &&
        std::ranges::all_of(it.operand_types, [&](Type type) { return !Map(type).IsDescribed(); });
    if (is_cast || crosses_lanes || OnlyMoves(shader_, value)) return Move(b, value, it);
    const bool is_unknown = it.op == Op::kCustom || shader_.Is(value, Traits::kIsAtomic);
    return is_unknown ? Value() : lowering_.Lower(b, it);
  }

  void Visit(Value value) {
    const Type type = shader_.TypeOf(value);
    Type affected = IsAffected(type) ? type : kVoid;
    llvm::SmallVector<Type, 8> types;
    for (const Value operand : shader_.Operands(value)) {
      if (IsAffected(types.emplace_back(OriginalType(operand)))) affected = types.back();
    }
    if (affected.IsVoid()) return;
    changed_ = true;
    llvm::SmallVector<Value, 8> operands;
    for (uint32_t index = 0; index < types.size(); ++index) operands.push_back(Lowered(shader_.Operand(value, index)));
    const Op op = shader_.OpOf(value);
    const Recipe retyped{op, Map(type), operands, shader_.ImmediateOf(value)};
    if (error_) return;
    const Value result = Rewrite(value, {op, type, operands, types, retyped});
    if (!result) {
      const std::string_view name =
          op == Op::kForeign ? NameOf(shader_.ImmediateOf<ForeignOp>(value).opcode) : shader_.OpNameOf(value);
      Refuse(affected, "in `" + std::string(name) + "`");
    } else if (result != value) {
      lowered_[value] = result;
      replaced_.push_back(value);
    }
  }

  Shader& shader_;
  const WidthLowering& lowering_;
  ScalarFinder holds_;
  ValueMap<Type> originals_;  // of the values that were retyped in place
  ValueMap<Value> lowered_;   // of constants, and of replaced_
  std::vector<Value> replaced_;
  llvm::DenseMap<uint32_t, Type> types_;
  llvm::DenseMap<uint32_t, bool> checked_;
  std::optional<Error> error_;
  bool changed_ = false;
};

}  // namespace

PassResult Retype(Shader& shader, const WidthLowering& lowering) { return Retyper(shader, lowering).Run(); }

}  // namespace irpass::widths
