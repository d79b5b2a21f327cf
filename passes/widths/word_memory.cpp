#include "word_memory.h"

#include "words.h"

namespace irpass::widths {

WordMemory::WordMemory(Builder& b, ByteLayout& layout, const PackedVariable& variable, Value instruction)
    : b_(b),
      shader_(b.shader()),
      layout_(layout),
      variable_(variable),
      instruction_(instruction),
      path_(shader_, shader_.Operand(instruction, 0)),
      part_{variable.is_arrayed ? shader_.ElementType(variable.original, 0) : variable.original,
            0 - variable.first_byte} {
  const size_t descriptors = variable.is_arrayed ? 1 : 0;
  for (const Value index : Values(path_.indices).subspan(descriptors)) {
    const std::optional<uint64_t> constant = shader_.SplatBits(index);
    if (!constant) {
      const uint32_t stride = layout_.StrideOf(part_);
      const uint32_t factor = stride % 4 == 0 ? stride / 4 : stride;
      Value& sum = stride % 4 == 0 ? words_ : bytes_;
      sum = Add(sum, factor == 1 ? AsWord(b_, index) : b_.IMul(AsWord(b_, index), shader_.Int(factor)));
    }
    part_ = layout_.ElementOf(part_, static_cast<uint32_t>(constant.value_or(0)));
  }
  path_.root = variable.words;
  path_.indices.resize(descriptors);
}

Value WordMemory::Add(Value dynamic, Value more) {
  if (!dynamic) return more;
  return shader_.SplatBits(more) == 0U ? dynamic : b_.IAdd(dynamic, more);
}

WordMemory::Word WordMemory::Locate(uint32_t offset) {
  Value index = shader_.Int(offset / 4);
  Value shift = offset % 4 != 0 ? shader_.Int(8 * (offset % 4)) : Value();
  if (bytes_) {
    const Value byte = Add(bytes_, shader_.Int(offset));
    index = b_.UShr(byte, shader_.Int(2));
    shift = b_.Shl(b_.IAnd(byte, shader_.Int(3)), shader_.Int(3));
  }
  index = Add(words_, index);

  AccessPath path = path_;
  const Storage storage = shader_.StorageOf(path.root);
  if (storage != Storage::kWorkgroup) path.indices.push_back(shader_.Int(0));
  if (storage != Storage::kUniform) {
    path.indices.push_back(index);
  } else if (words_ || bytes_) {
    path.indices.insert(path.indices.end(), {b_.UShr(index, shader_.Int(2)), b_.IAnd(index, shader_.Int(3))});
  } else {
    path.indices.insert(path.indices.end(), {shader_.Int(offset / 16), shader_.Int(offset / 4 % 4)});
  }
  return {path.Build(b_), shift};
}

// With the options of the original load or store, but for its alignment.
Value WordMemory::Access(Op op, Type type, llvm::SmallVector<Value, 3> operands, MemoryAccess more) {
  if (shader_.OperandCount(instruction_) > operands.size())
    operands.push_back(shader_.Operand(instruction_, static_cast<uint32_t>(operands.size())));
  const MemoryAccess options = Without(shader_.ImmediateOf<MemoryAccess>(instruction_), AlignedTo(31));
  return b_.Emit(op, type, operands, Raw(options | more));
}

Value WordMemory::Load(const Part& part) {
  if (!part.type.IsScalar()) {
    llvm::SmallVector<Value, 16> elements;
    for (uint32_t index = 0; index < layout_.CountOf(part.type); ++index)
      elements.push_back(Load(layout_.ElementOf(part, index)));
    return b_.Construct(part.type.Signless(), elements);
  }
  const uint32_t size = BytesOf(part.type);
  const Word word = Locate(part.offset);
  // Other invocations may be changing the rest of the word.
  const MemoryAccess options = size < 4 && variable_.is_written ? MemoryAccess::kVolatile : MemoryAccess::kNone;
  Words words{Access(Op::kLoad, kI32, {word.pointer}, options)};
  if (size < 4 && word.shift) words.low = b_.UShr(words.low, word.shift);
  if (size == 8) words.high = Access(Op::kLoad, kI32, {Locate(part.offset + 4).pointer});
  return FromWords(b_, part.type.Signless(), words);
}

void WordMemory::Split(const Part& part, Value value, llvm::SmallVectorImpl<Piece>& pieces) {
  if (!part.type.IsScalar()) {
    for (uint32_t index = 0; index < layout_.CountOf(part.type); ++index)
      Split(layout_.ElementOf(part, index), b_.Extract(value, index), pieces);
    return;
  }
  const Words words = ToWords(b_, value);
  const uint32_t mask = BytesOf(part.type) < 4 ? static_cast<uint32_t>(part.type.bit_mask()) : ~0U;
  Piece* last = pieces.empty() ? nullptr : &pieces.back();
  if (!bytes_ && last != nullptr && last->offset / 4 == part.offset / 4 && last->offset < part.offset) {
    const uint32_t shift = 8 * (part.offset - last->offset);
    last->mask |= mask << shift;
    last->bits = b_.IOr(last->bits, b_.Shl(words.low, shader_.Int(shift)));
  } else {
    pieces.push_back({part.offset, mask, words.low});
  }
  if (words.high) pieces.push_back({part.offset + 4, mask, words.high});
}

void WordMemory::Store(const Piece& piece) {
  const Word word = Locate(piece.offset);
  if (piece.mask == ~0U) {
    Access(Op::kStore, kVoid, {word.pointer, piece.bits});
    return;
  }
  // Under Vulkan's memory model the device's scope is optional, and the other models have no queue family's.
  const Scope everyone = shader_.info().memory_model == MemoryModel::kVulkan ? Scope::kQueueFamily : Scope::kDevice;
  const Value scope =
      shader_.Int(Raw(shader_.StorageOf(path_.root) == Storage::kWorkgroup ? Scope::kWorkgroup : everyone));
  const Value relaxed = shader_.Int(0);
  const auto placed = [&](Value bits) { return word.shift ? b_.Shl(bits, word.shift) : bits; };
  b_.AtomicAnd(word.pointer, scope, relaxed, b_.INot(placed(shader_.Int(piece.mask))));
  b_.AtomicOr(word.pointer, scope, relaxed, placed(piece.bits));
}

void WordMemory::Store(Value value) {
  llvm::SmallVector<Piece, 4> pieces;
  Split(part_, value, pieces);
  for (const Piece& piece : pieces) Store(piece);
}

Value WordMemory::ArrayLength(uint32_t member) {
  const Part array = layout_.ElementOf(part_, member);
  const Value bytes = b_.Shl(b_.Emit(Op::kArrayLength, kI32, {path_.Build(b_)}, 0), shader_.Int(2));
  const Value start = shader_.Int(array.offset);
  return b_.Emit(Op::kUDiv, {b_.ISub(b_.UMax(bytes, start), start), shader_.Int(layout_.StrideOf(array))});
}

}  // namespace irpass::widths
