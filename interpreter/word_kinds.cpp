#include "word_kinds.h"

#include "resources.h"

namespace irpass::interpreter {

// Follows each loaded word through moves, to the first arithmetic on it.
class WordTracer {
 public:
  WordTracer(const Shader& shader, Layout& layout, WordKinds& kinds)
      : shader_(shader), layout_(layout), kinds_(kinds), origins_(shader.value_count()) {}

  void Visit(Value value) {
    const Op op = shader_.OpOf(value);
    const Type type = shader_.TypeOf(value);
    const auto of = [&](uint32_t index) -> const Origins& { return origins_[shader_.Operand(value, index).index()]; };
    const auto lanes_of = [&](uint32_t index) { return shader_.TypeOf(shader_.Operand(value, index)).lanes(); };
    Origins& result = origins_[value.index()];
    switch (op) {
      case Op::kLoad:
        if (type.IsPrimitive()) result = Locate(shader_.Operand(value, 0));
        return;
      case Op::kBitcast:
      case Op::kCopy:
        result = of(0);
        return;
      case Op::kSelect:
        result = of(1)[0] ? of(1) : of(2);
        return;
      case Op::kExtract:
        result[0] = of(0)[shader_.ImmediateOf(value) % kMaxLanes];
        return;
      case Op::kShuffle:
        for (uint32_t lane = 0; lane < type.lanes(); ++lane) {
          const uint32_t source = shader_.ImmediateOf<Swizzle>(value)[lane];
          result[lane] = source < lanes_of(0) ? of(0)[source] : of(1)[source - lanes_of(0)];
        }
        return;
      case Op::kConstruct:
        for (uint32_t at = 0, lane = 0; type.IsPrimitive() && at < shader_.OperandCount(value); ++at) {
          for (uint32_t part = 0; part < lanes_of(at); ++part) result[lane++] = of(at)[part];
        }
        return;
      default:
        if (op != Op::kStore && op != Op::kJump && op != Op::kParam && op != Op::kInsert) NoteUses(value);
    }
  }

 private:
  using Origins = std::array<std::optional<WordKinds::Word>, kMaxLanes>;

  Origins Locate(Value pointer) {
    if (shader_.OpOf(pointer) != Op::kAccess || !IsBuffer(shader_.StorageOf(pointer))) return {};
    const Value variable = shader_.Operand(pointer, 0);
    if (shader_.OpOf(variable) != Op::kVariable) return {};
    Type type = shader_.PointeeOf(variable);
    const ResourceVariable resource = DescribeResource(shader_, layout_, variable);
    Place place{.is_explicit = true};
    bool varies = false;
    for (uint32_t at = 1; at < shader_.OperandCount(pointer); ++at) {
      const std::optional<uint64_t> index = shader_.SplatBits(shader_.Operand(pointer, at));
      if (at > 1 || !resource.is_array) {
        varies |= !index;
        place = layout_.Step(type, index.value_or(0), place);
      }
      type = shader_.ElementType(type, shader_.KindOf(type) == TypeKind::kStruct ? static_cast<uint32_t>(*index) : 0);
    }
    Origins origins;
    for (uint64_t lane = 0; lane < type.lanes(); ++lane) {
      const uint64_t offset = place.offset + (4 * lane);
      origins[lane] = {resource.first.set, resource.first.binding,
                       varies ? WordKinds::kAnyRow + (offset % 16) : offset};
    }
    return origins;
  }

  // A word that is used in both ways becomes an integer, which as a float is harmless.
  void NoteUses(Value value) {
    for (const Value operand : shader_.Operands(value)) {
      const Type type = shader_.TypeOf(operand);
      for (uint32_t lane = 0; type.IsPrimitive() && lane < type.lanes(); ++lane) {
        const std::optional<WordKinds::Word>& word = origins_[operand.index()][lane];
        if (word && type.IsFloat()) kinds_.kinds_.emplace(*word, kF32);
        if (word && !type.IsFloat()) kinds_.kinds_[*word] = kI32;
      }
    }
  }

  const Shader& shader_;
  Layout& layout_;
  WordKinds& kinds_;
  std::vector<Origins> origins_;
};

WordKinds::WordKinds(const Shader& shader, Layout& layout) {
  WordTracer tracer(shader, layout, *this);
  for (const Value value : shader.Code()) tracer.Visit(value);
}

Type WordKinds::Of(ResourceSlot slot, uint64_t offset, Type declared) const {
  for (const uint64_t key : {offset, kAnyRow + (offset % 16), kAnyRow}) {
    const auto found = kinds_.find({slot.set, slot.binding, key});
    if (found != kinds_.end() && declared.bits() == 32) return found->second;
  }
  return declared;
}

}  // namespace irpass::interpreter
