#include "lower/value_flow.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace irpass {
namespace {

constexpr uint32_t kSetSize = 64;

constexpr Scalars Only(int offset) { return std::rotl(Scalars{1}, offset); }

template <class Visit>
void ForEachOffset(Scalars offsets, Visit visit) {
  for (; offsets != 0; offsets &= offsets - 1) visit(std::countr_zero(offsets));
}

// Keeps a size's remainder and whether it fills a set, which is all that matters, and so never overflows.
constexpr uint32_t Reduce(uint64_t size) {
  return static_cast<uint32_t>(size < kSetSize ? size : kSetSize + (size % kSetSize));
}

constexpr uint32_t kUnknownSize = ~0U;

uint32_t Measure(const Shader& shader, Type type, ScratchVector<uint32_t>& sizes) {
  if (!type.IsDescribed()) return type.IsVoid() ? 0 : type.lanes();
  uint32_t& size = sizes[type.index() - Type::kFirstDescribed];
  if (size != kUnknownSize) return size;
  const TypeInfo& info = shader.Describe(type);
  size = 0;
  if (info.kind == TypeKind::kArray || info.kind == TypeKind::kMatrix) {
    size = Reduce(uint64_t{info.count != 0 ? info.count : kSetSize} * Measure(shader, info.element, sizes));
  }
  for (const Member& member : shader.Members(type)) size = Reduce(size + Measure(shader, member.type, sizes));
  return size;
}

}  // namespace

ValueFlow::ValueFlow(Shader& shader, Op also_through)
    : shader_(&shader),
      also_through_(also_through),
      edges_(1, shader.scratch()),
      sizes_(shader.type_count() - Type::kFirstDescribed, kUnknownSize, shader.scratch()),
      first_edges_(shader),
      places_(shader) {
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index)
    Measure(shader, Type(index), sizes_);
  for (uint32_t index = 0; index < shader.value_count(); ++index) {
    if (shader.OpOf(Value(index)) == Op::kComposite) AddComposite(Value(index));
  }
  for (const Value value : shader.Globals()) Add(value);
  for (const Value value : shader.Code()) Add(value);
}

uint32_t ValueFlow::SizeOf(Type type) const {
  if (type.IsDescribed()) return sizes_[type.index() - Type::kFirstDescribed];
  return type.IsVoid() ? 0 : type.lanes();
}

Scalars ValueFlow::AllOf(Type type) const {
  return SizeOf(type) < kSetSize ? (Scalars{1} << SizeOf(type)) - 1 : ~Scalars{0};
}

int ValueFlow::OffsetOf(Type type, uint32_t index) const {
  uint32_t offset = 0;
  if (shader_->KindOf(type) == TypeKind::kStruct) {
    for (const Member& member : shader_->Members(type).first(index)) offset += SizeOf(member.type);
  } else {
    offset = index * SizeOf(shader_->ElementType(type, 0));
  }
  return static_cast<int>(offset % kSetSize);
}

Scalars ValueFlow::OffsetsOf(Type type, Value index) const {
  if (shader_->OpOf(index) == Op::kConstant) return Only(OffsetOf(type, static_cast<uint32_t>(shader_->BitsOf(index))));
  const uint32_t count = shader_->ElementCount(type);
  Scalars offsets = 0;
  for (uint32_t element = 0; element < kSetSize && (element < count || count == 0); ++element) {
    offsets |= Only(OffsetOf(type, element));
  }
  return offsets;
}

void ValueFlow::Connect(Value from, Value to, Scalars scalars, int shift) {
  const auto added = static_cast<uint32_t>(edges_.size());
  const uint32_t next_out = std::exchange(first_edges_[from][kForward], added);
  const uint32_t next_in = std::exchange(first_edges_[to][kBackward], added);
  edges_.push_back({{from, to}, {next_out, next_in}, scalars, shift});
}

void ValueFlow::ConnectPart(Value part, Value whole, Scalars offsets) {
  ForEachOffset(offsets, [&](int offset) { Connect(part, whole, AllOf(part), offset); });
}

void ValueFlow::ConnectWhole(Value whole, Value part, Scalars offsets) {
  ForEachOffset(offsets, [&](int offset) { Connect(whole, part, std::rotl(AllOf(part), offset), -offset); });
}

void ValueFlow::ConnectParams(Value label, Value user, uint32_t first_operand) {
  for (const Value param : shader_->Params(label)) Connect(shader_->Operand(user, first_operand++), param);
}

void ValueFlow::AddComposite(Value value) {
  uint32_t offset = 0;
  for (const Value element : shader_->Operands(value)) {
    Connect(element, value, AllOf(element), static_cast<int>(offset));
    offset = (offset + SizeOf(shader_->TypeOf(element))) % kSetSize;
  }
}

void ValueFlow::AddAccess(Value value) {
  const Shader& shader = *shader_;
  const Value pointer = shader.Operand(value, 0);
  Place place = places_.Get(pointer);
  if (!place.variable) return;
  Type type = shader.PointeeOf(pointer);
  for (uint32_t step = 1; step < shader.OperandCount(value); ++step) {
    const Value index = shader.Operand(value, step);
    const Scalars outer = std::exchange(place.offsets, 0);
    ForEachOffset(OffsetsOf(type, index), [&](int offset) { place.offsets |= std::rotl(outer, offset); });
    const bool is_member = shader.KindOf(type) == TypeKind::kStruct;
    type = shader.ElementType(type, is_member ? static_cast<uint32_t>(shader.BitsOf(index)) : 0);
  }
  places_[value] = place;
}

void ValueFlow::Add(Value value) {
  const Shader& shader = *shader_;
  const Shader::OperandRange operands = shader.Operands(value);
  const Type type = shader.TypeOf(value);
  switch (shader.OpOf(value)) {
    case Op::kVariable: {  // It stands for all that is ever stored in it. Promotion has seen to the order of most
                           // stores.
      const Storage storage = shader.StorageOf(value);
      if (storage == Storage::kFunction || storage == Storage::kPrivate || storage == Storage::kOutput) {
        places_[value] = {value, Only(0)};
      }
      [[fallthrough]];
    }
    case Op::kParam:
    case Op::kSpecialization:
    case Op::kCopy:
    case Op::kCopyLogical:
    case Op::kFNeg:
    case Op::kFAbs:
    case Op::kFConvert:
    case Op::kQuantizeToF16:
      if (operands.size() != 0) Connect(operands[0], value);
      break;
    case Op::kBitcast:  // Recompilers keep floats in integer registers.
      if (SizeOf(type) == SizeOf(shader.TypeOf(operands[0]))) Connect(operands[0], value);
      break;
    case Op::kSelect:
      Connect(operands[1], value);
      Connect(operands[2], value);
      break;
    case Op::kAccess:
      AddAccess(value);
      break;
    case Op::kLoad:
      ConnectWhole(places_.Get(operands[0]).variable, value, places_.Get(operands[0]).offsets);
      break;
    case Op::kStore:
      ConnectPart(operands[1], places_.Get(operands[0]).variable, places_.Get(operands[0]).offsets);
      break;
    case Op::kConstruct:
      AddComposite(value);
      break;
    case Op::kExtract:
      ConnectWhole(operands[0], value, Only(OffsetOf(shader.TypeOf(operands[0]), shader.ImmediateOf(value))));
      break;
    case Op::kExtractDynamic:
      ConnectWhole(operands[0], value, OffsetsOf(shader.TypeOf(operands[0]), operands[1]));
      break;
    case Op::kInsert: {
      const int offset = OffsetOf(type, shader.ImmediateOf(value));
      const Scalars replaced = SizeOf(type) < kSetSize ? std::rotl(AllOf(operands[1]), offset) : 0;
      Connect(operands[0], value, ~replaced);
      ConnectPart(operands[1], value, Only(offset));
      break;
    }
    case Op::kInsertDynamic:
      Connect(operands[0], value);
      ConnectPart(operands[1], value, OffsetsOf(type, operands[2]));
      break;
    case Op::kShuffle:
      for (uint32_t lane = 0; lane < type.lanes(); ++lane) {
        const uint32_t source = shader.ImmediateOf<Swizzle>(value)[lane];
        const uint32_t split = shader.TypeOf(operands[0]).lanes();
        const auto from = static_cast<int>(source < split ? source : source - split);
        Connect(operands[source < split ? 0 : 1], value, Only(from), static_cast<int>(lane) - from);
      }
      break;
    case Op::kJump:
      ConnectParams(shader.Target(value), value, 0);
      break;
    case Op::kFunction:  // It stands for what it returns.
      function_ = value;
      break;
    case Op::kReturn:
      if (operands.size() != 0) Connect(operands[0], function_);
      break;
    case Op::kCall:
      Connect(operands[0], value);
      ConnectParams(operands[0], value, 1);
      break;
    default:
      if (shader.OpOf(value) == also_through_) Connect(operands[0], value);
  }
}

void ValueFlow::Spread(ValueMap<Scalars>& marks, size_t direction) const {
  ScratchVector<Value> work(shader_->scratch());
  for (uint32_t index = 0; index < shader_->value_count(); ++index) {
    if (marks.Get(Value(index)) != 0) work.emplace_back(index);
  }
  while (!work.empty()) {
    const Value value = work.back();
    work.pop_back();
    for (uint32_t at = first_edges_.Get(value)[direction]; at != 0; at = edges_[at].next[direction]) {
      const Edge& edge = edges_[at];
      const Scalars reached = direction == kForward ? std::rotl(marks[value] & edge.scalars, edge.shift)
                                                    : std::rotr(marks[value], edge.shift) & edge.scalars;
      const Value other = edge.value[1 - direction];
      if ((reached & ~marks[other]) == 0) continue;
      marks[other] |= reached;
      work.push_back(other);
    }
  }
}

}  // namespace irpass
