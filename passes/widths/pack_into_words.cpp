#include <irpass/passes/widths.h>

#include "word_memory.h"
#include "words.h"

#include <algorithm>

namespace irpass {
namespace widths {
namespace {

// Loading or storing an aggregate takes instructions for each of its scalars.
constexpr uint64_t kMaxCopiedElements = uint64_t{1} << 18;

bool IsSharedBlock(const Shader& shader, Value variable) {
  const Type type = shader.PointeeOf(variable);
  return shader.StorageOf(variable) == Storage::kWorkgroup && type.IsDescribed() &&
         shader.Find(shader.Describe(type).attributes, Decoration::kBlock);
}

class Packer {
 public:
  explicit Packer(Shader& shader) : shader_(shader), layout_(shader), numbers_(shader), variables_(1) {}

  Status Run(Values chosen) {
    for (const Value variable : chosen) {
      if (Status status = Declare(variable); !status) return status;
    }
    std::vector<Value> pointers;
    for (const Value value : shader_.Code()) {
      const Op op = shader_.OpOf(value);
      const uint32_t number = shader_.OperandCount(value) != 0 ? numbers_.Get(shader_.Operand(value, 0)) : 0;
      if (number == 0) continue;
      variables_[number].is_written |= shader_.Is(value, Traits::kWrites);
      if (op != Op::kAccess && op != Op::kCopy) continue;
      numbers_[value] = number;
      pointers.push_back(value);
    }
    for (const Value value : shader_.Code()) {
      if (Status status = numbers_.Get(value) == 0 ? Rewrite(value) : Status(); !status) return status;
    }
    for (const Value pointer : pointers) shader_.Remove(pointer);
    for (const Value variable : chosen) {
      if (variables_[numbers_.Get(variable)].words != variable) shader_.Remove(variable);
    }
    shader_.ForgetRemovedVariables();
    return {};
  }

 private:
  Status Declare(Value variable) {
    const Storage storage = shader_.StorageOf(variable);
    PackedVariable packed{.words = variable, .original = shader_.PointeeOf(variable)};
    packed.is_arrayed = storage != Storage::kWorkgroup && shader_.KindOf(packed.original) == TypeKind::kArray;
    const Type block = packed.is_arrayed ? shader_.ElementType(packed.original, 0) : packed.original;
    if (Has(shader_.TraitsOf(block), TypeTraits::kPointer | TypeTraits::kOpaque))
      return Error{"memory that holds pointers cannot be turned into words"};
    const uint32_t size = storage == Storage::kStorageBuffer ? 0 : std::max(layout_.SizeOf({block}), 1U);
    if (size >= ByteLayout::kHuge)
      return Error{
          "memory of huge or specialized size cannot be turned into words; freeze specialization constants first"};
    if (storage == Storage::kWorkgroup) {
      DeclareShared(packed, (size + 3) / 4);
    } else if (shader_.KindOf(block) == TypeKind::kStruct) {
      DeclareBuffer(packed, block, size);
    } else {
      return Error{"a buffer is not a block, or an array of blocks"};
    }
    numbers_[variable] = static_cast<uint32_t>(variables_.size());
    variables_.push_back(packed);
    return {};
  }

  void DeclareShared(PackedVariable& packed, uint32_t count) {
    const bool is_zeroed = shader_.OperandCount(packed.words) != 0;
    if (IsSharedBlock(shader_, packed.words)) {
      if (shared_) count = std::max(count, shader_.ElementCount(shader_.PointeeOf(shared_)));
      packed.words = shared_ = shared_ ? shared_ : packed.words;
      packed.is_written = true;
      shader_.SetAttributes(shared_, shader_.Without(shader_.AttributesOf(shared_), Decoration::kAliased));
      using enum Capability;
      Undeclare(shader_,
                {kWorkgroupMemoryExplicitLayoutKHR, kWorkgroupMemoryExplicitLayout8BitAccessKHR,
                 kWorkgroupMemoryExplicitLayout16BitAccessKHR},
                "SPV_KHR_workgroup_memory_explicit_layout");
    }
    const Type array = shader_.ArrayType(kI32, count);
    shader_.SetType(packed.words, shader_.PointerType(Storage::kWorkgroup, array));
    if (!is_zeroed && shader_.OperandCount(packed.words) == 0) return;
    shader_.TruncateOperands(packed.words, 0);
    shader_.AppendOperand(packed.words, shader_.Zero(array));
  }

  void DeclareBuffer(PackedVariable& packed, Type block, uint32_t size) {
    const Storage storage = shader_.StorageOf(packed.words);
    const uint32_t members = shader_.ElementCount(block);
    // A stage's range of push constants need not start at zero.
    if (storage == Storage::kPushConstant && members != 0) {
      packed.first_byte = size;
      for (uint32_t index = 0; index < members; ++index)
        packed.first_byte = std::min(packed.first_byte, layout_.ElementOf({block}, index).offset & ~3U);
    }
    const uint32_t stride = storage == Storage::kUniform ? 16 : 4;
    const Type array = shader_.InternType({.kind = TypeKind::kArray,
                                           .element = kI32.WithLanes(stride / 4),
                                           .count = (size - packed.first_byte + stride - 1) / stride,
                                           .attributes = shader_.With({}, {Decoration::kArrayStride, stride})});
    std::array words = {
        Member{array, shader_.AddText("words"), shader_.With({}, {Decoration::kOffset, packed.first_byte})}};
    for (const Decoration kind : {Decoration::kNonWritable, Decoration::kCoherent, Decoration::kVolatile}) {
      const auto count = std::ranges::count_if(shader_.Members(block), [&](const Member& member) {
        return shader_.Find(member.attributes, kind).has_value();
      });
      if (kind == Decoration::kNonWritable ? count == members : count != 0)
        words[0].attributes = shader_.With(words[0].attributes, {kind});
    }
    Type type = shader_.DeclareStruct();
    shader_.DefineStruct(type, words, shader_.Describe(block).attributes, shader_.Describe(block).name);
    if (packed.is_arrayed) {
      TypeInfo descriptors = shader_.Describe(packed.original);
      descriptors.element = type;
      type = shader_.InternType(descriptors);
    }
    shader_.SetType(packed.words, shader_.PointerType(storage, type));
    // An atomic reads.
    shader_.SetAttributes(packed.words, shader_.Without(shader_.AttributesOf(packed.words), Decoration::kNonReadable));
  }

  // Counts against the limit, and stops there.
  bool CanCopy(Type type) {
    const uint32_t count = type.IsDescribed() ? layout_.CountOf(type) : 0;
    if (type.IsDescribed() && shader_.ElementCount(type) == 0 && shader_.KindOf(type) != TypeKind::kStruct)
      return false;
    for (uint32_t index = 0; index < count; ++index) {
      if (++copied_ > kMaxCopiedElements || !CanCopy(shader_.ElementType(type, index))) return false;
    }
    return true;
  }

  Status Rewrite(Value value) {
    uint32_t uses = 0;
    for (const Value operand : shader_.Operands(value)) uses += numbers_.Get(operand) != 0 ? 1 : 0;
    if (uses == 0) return {};
    const Op op = shader_.OpOf(value);
    const Value pointer = shader_.Operand(value, 0);
    const PackedVariable& variable = variables_[numbers_.Get(pointer)];
    const bool copies = op == Op::kLoad || op == Op::kStore;
    const bool is_known = uses == 1 && variable.words &&

                          (copies || op == Op::kArrayLength || shader_.Is(value, Traits::kIsAtomic));
    const auto refusal = [&] {
      return Error{"`" + std::string(shader_.OpNameOf(value)) + "` cannot use memory that has been turned into words"};
    };
    if (!is_known || (variable.is_arrayed && AccessPath(shader_, pointer).indices.empty())) return refusal();

    Builder b(shader_, value);
    WordMemory memory(b, layout_, variable, value);
    if (copies && !CanCopy(memory.part().type))
      return Error{"an array that is copied whole is too long, or has a specialized length"};
    if (op == Op::kLoad) {
      shader_.Replace(value, memory.Load());
    } else if (op == Op::kStore) {
      memory.Store(shader_.Operand(value, 1));
      shader_.Remove(value);
    } else if (op == Op::kArrayLength) {
      shader_.Replace(value, memory.ArrayLength(shader_.ImmediateOf(value)));
    } else if (memory.part().type.Signless() == kI32) {
      shader_.SetOperand(value, 0, memory.Pointer());
    } else {
      return Error{"only atomics on 32-bit integers can use memory that has been turned into words"};
    }
    return {};
  }

  Shader& shader_;
  ByteLayout layout_;
  ValueMap<uint32_t> numbers_;  // of pointers: an index into variables_, or zero
  std::vector<PackedVariable> variables_;
  Value shared_;  // what all workgroup blocks become
  uint64_t copied_ = 0;
};

std::vector<Value> Choose(const Shader& shader, const std::function<bool(Value variable)>& chosen) {
  std::vector<Value> variables;
  std::vector<Value> blocks;
  for (const Value global : shader.Globals()) {
    if (shader.OpOf(global) != Op::kVariable) continue;
    if (IsSharedBlock(shader, global)) {
      blocks.push_back(global);
    } else if (chosen(global)) {
      variables.push_back(global);
    }
  }
  if (std::ranges::any_of(blocks, chosen)) variables.insert(variables.end(), blocks.begin(), blocks.end());
  return variables;
}

}  // namespace
}  // namespace widths

PassResult PackIntoWords(PassContext& context, const std::function<bool(Value variable)>& chosen) {
  const Shader& shader = context.view();
  if (widths::Choose(shader, chosen).empty()) return false;
  const Status inlined = InlineIfPassed(context, [&](Value argument) {
    return shader.KindOf(shader.TypeOf(argument)) == TypeKind::kPointer &&
           shader.StorageOf(argument) != Storage::kFunction;
  });
  if (!inlined) return inlined.error();
  const Status packed = widths::Packer(context.shader()).Run(widths::Choose(shader, chosen));
  return packed ? PassResult(true) : packed.error();
}

}  // namespace irpass
