#include <irpass/passes/argument_values.h>

#include <irpass/ir/declare.h>

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace irpass {
namespace {

constexpr uint32_t kWordSize = 4;
constexpr uint64_t kEndless = UINT32_MAX;

// A type in a block, with the attributes of the member that it is in, which lay out its matrices.
struct Laid {
  Type type;
  AttributeList attributes;
};

uint32_t OffsetOf(const Shader& shader, const Member& member) {
  return shader.Find(member.attributes, Decoration::kOffset).value_or(0);
}

// Between the elements of an array, or the columns or rows of a matrix.
uint32_t StrideOf(const Shader& shader, Laid laid) {
  const TypeInfo& info = shader.Describe(laid.type);
  const bool is_array = info.kind == TypeKind::kArray;
  return shader
      .Find(is_array ? info.attributes : laid.attributes,
            is_array ? Decoration::kArrayStride : Decoration::kMatrixStride)
      .value_or(0);
}

// With the padding after it, in which no other member may lie.
uint64_t ExtentOf(const Shader& shader, Laid laid) {
  if (laid.type.IsPrimitive()) return laid.type.lanes() * laid.type.bits() / 8;
  const TypeInfo& info = shader.Describe(laid.type);
  if (info.kind == TypeKind::kPointer) return sizeof(uint64_t);
  if (info.kind == TypeKind::kStruct) {
    uint64_t end = 0;
    for (const Member& member : shader.Members(laid.type)) {
      end = std::max(end, OffsetOf(shader, member) + ExtentOf(shader, {member.type, member.attributes}));
    }
    return std::min((end + 15) / 16 * 16, kEndless);
  }
  const bool by_rows = info.kind == TypeKind::kMatrix && shader.Find(laid.attributes, Decoration::kRowMajor);
  const uint64_t count = by_rows ? info.element.lanes() : info.count;
  return count == 0 ? kEndless : std::min(count * StrideOf(shader, laid), kEndless);
}

// The members that have a byte of that range.
auto Overlapping(const Shader& shader, uint32_t offset, uint32_t size) {
  return [&shader, offset, size](const Member& member) {
    const uint32_t start = OffsetOf(shader, member);
    return start < offset + size && offset < start + ExtentOf(shader, {member.type, member.attributes});
  };
}

// Adds the indices that lead to the 32-bit scalar at an offset. Returns whether there is one.
bool FindWord(Shader& shader, Laid laid, uint32_t offset, llvm::SmallVectorImpl<Value>& path) {
  if (laid.type.IsPrimitive()) {
    if (laid.type.IsVector()) path.push_back(shader.Int(offset / kWordSize));
    return laid.type.bits() == 32 && offset % kWordSize == 0 && offset / kWordSize < laid.type.lanes();
  }
  const TypeInfo info = shader.Describe(laid.type);
  if (info.kind == TypeKind::kStruct) {
    const std::span<const Member> members = shader.Members(laid.type);
    const auto member = std::ranges::find_if(members, Overlapping(shader, offset, 1));
    if (member == members.end()) return false;
    path.push_back(shader.Int(static_cast<uint32_t>(member - members.begin())));
    return FindWord(shader, {member->type, member->attributes}, offset - OffsetOf(shader, *member), path);
  }
  const uint32_t stride = StrideOf(shader, laid);
  if (stride == 0) return false;
  uint32_t index = offset / stride;
  uint32_t rest = offset % stride;
  if (info.kind == TypeKind::kMatrix && shader.Find(laid.attributes, Decoration::kRowMajor)) {
    rest = kWordSize * std::exchange(index, rest / kWordSize);
  }
  path.push_back(shader.Int(index));
  return (info.count == 0 || index < info.count) && FindWord(shader, {info.element, laid.attributes}, rest, path);
}

// Gives the block in a variable a last member. Code that loaded it whole gets the members that it had.
Status AddMember(Shader& shader, Value variable, const Member& added) {
  const Type old_block = shader.PointeeOf(variable);
  for (const Value user : shader.Code()) {
    const Op op = shader.OpOf(user);
    if (std::ranges::count(shader.ResolveOperands(user), variable) == 0) continue;
    if (op == Op::kAccess && shader.OperandCount(user) > 1) continue;
    if (op != Op::kLoad) return Error{"the shader passes a pointer to the whole block on, so it cannot be extended"};
    Builder b(shader, user);
    llvm::SmallVector<Value, 8> members;
    for (uint32_t index = 0; index < shader.ElementCount(old_block); ++index) {
      members.push_back(b.Load(b.Access(variable, shader.Int(index))));
    }
    shader.Replace(user, b.Construct(old_block, members));
  }
  std::vector<Member> members(shader.Members(old_block).begin(), shader.Members(old_block).end());
  members.push_back(added);
  const Type block = shader.DeclareStruct();
  shader.DefineStruct(block, members, shader.Describe(old_block).attributes, shader.Describe(old_block).name);
  shader.SetType(variable, shader.PointerType(shader.StorageOf(variable), block));
  return {};
}

Result<Value> RequireBlock(Shader& shader, const Source& source) {
  const Storage storage = source.kind == Source::Kind::kUniform ? Storage::kUniform : Storage::kPushConstant;
  Value variable = storage == Storage::kUniform ? FindResource(shader, source.block) : Value();
  for (const Value global : shader.Globals()) {
    if (storage != Storage::kPushConstant || shader.OpOf(global) != Op::kVariable ||
        shader.StorageOf(global) != storage)
      continue;
    if (std::exchange(variable, global)) return Error{"the shader has several blocks of push constants"};
  }
  if (variable) {
    if (shader.StorageOf(variable) == storage && shader.KindOf(shader.PointeeOf(variable)) == TypeKind::kStruct)
      return variable;
    return Error{"the shader has something other than one uniform buffer at that binding"};
  }
  const Type block = shader.DeclareStruct();
  shader.DefineStruct(block, {}, shader.With({}, {Decoration::kBlock}), shader.AddText("PassArguments"));
  return storage == Storage::kUniform ? RequireResource(shader, source.block, storage, block)
                                      : Builder(shader).Variable(storage, block);
}

class ArgumentLoader {
 public:
  ArgumentLoader(Builder& b, const PassArgument& argument) : b_(b), shader_(b.shader()), argument_(argument) {}

  Result<Value> Load() {
    const Parameter& parameter = *argument_.parameter;
    const Type type = (parameter.type == ParameterType::kFloat ? kF32 : kI32).WithLanes(parameter.lanes);
    if (argument_.source.kind >= Source::Kind::kPushConstant) {
      Result<Value> block = RequireBlock(shader_, argument_.source);
      if (!block) return block;
      block_ = *block;
      if (const Status status = Reserve(type, argument_.source.position, ""); !status) return status.error();
    }
    llvm::SmallVector<Value, kMaxLanes> lanes;
    for (uint32_t lane = 0; lane < type.lanes(); ++lane) {
      const Result<Value> loaded = LoadLane(parameter.type == ParameterType::kBool ? kBool : type.scalar(), lane);
      if (!loaded) return loaded;
      lanes.push_back(*loaded);
    }
    if (type.IsScalar()) return lanes[0];
    return argument_.is_literal() ? shader_.Composite(type, lanes) : b_.Construct(type, lanes);
  }

 private:
  Text Name(std::string_view suffix) {
    const bool is_numbered = argument_.key() == Parameter::kNumbered;
    std::string name = is_numbered ? "argument_" + std::to_string(argument_.number) : std::string(argument_.key());
    std::ranges::replace(name, '-', '_');
    return shader_.AddText(name.append(suffix));
  }

  std::string_view SuffixOf(uint32_t lane) const {
    return argument_.parameter->lanes == 1 ? "" : std::string_view("_x_y_z_w").substr(size_t{2} * lane, 2);
  }

  // Adds a member if there is room for it, and it would be aligned.
  Status Reserve(Type type, uint32_t offset, std::string_view suffix) {
    const uint32_t size = type.lanes() * kWordSize;
    const std::span<const Member> members = shader_.Members(shader_.PointeeOf(block_));
    if (offset % std::bit_ceil(size) != 0 || std::ranges::any_of(members, Overlapping(shader_, offset, size)))
      return {};
    return AddMember(shader_, block_, {type, Name(suffix), shader_.With({}, {Decoration::kOffset, offset})});
  }

  Result<Value> LoadLane(Type type, uint32_t lane) {
    if (argument_.is_literal()) {
      return type == kF32 ? shader_.Float(type, argument_.reals[lane])
                          : shader_.Constant(type, static_cast<uint32_t>(argument_.integers[lane]));
    }
    Result<Value> word = block_ ? LoadSlot(type == kBool ? kI32 : type, lane) : RequireSpecialization(type, lane);
    if (!word || shader_.TypeOf(*word) == type) return word;
    if (shader_.TypeOf(*word).bits() != 32)
      return Error{"the shader's specialization constant of that id has another type"};
    const Value bits = shader_.TypeOf(*word) == kI32 ? *word : b_.Bitcast(kI32, *word);
    if (type == kBool) return b_.INe(bits, shader_.Int(0));
    return type == kI32 ? bits : b_.Bitcast(type, bits);
  }

  Result<Value> LoadSlot(Type type, uint32_t lane) {
    const uint32_t offset = argument_.source.position + (lane * kWordSize);
    if (const Status status = Reserve(type, offset, SuffixOf(lane)); !status) return status.error();
    llvm::SmallVector<Value, 4> path;
    if (FindWord(shader_, {shader_.PointeeOf(block_), {}}, offset, path)) return b_.Load(b_.Access(block_, path));
    return Error{"at offset " + std::to_string(offset) +
                 ", the shader's block has padding or a member that is not 32 bits wide"};
  }

  Value RequireSpecialization(Type type, uint32_t lane) {
    const uint32_t id = argument_.source.position + lane;
    for (const Value global : shader_.Globals()) {
      if (shader_.OpOf(global) == Op::kSpecialization && shader_.Find(global, Decoration::kSpecId) == id) return global;
    }
    const Value constant = Builder(shader_).Specialization(type, shader_.Zero(type));
    shader_.SetAttributes(constant, shader_.With({}, {Decoration::kSpecId, id}));
    shader_.SetName(constant, Name(SuffixOf(lane)));
    return constant;
  }

  Builder& b_;
  Shader& shader_;
  const PassArgument& argument_;
  Value block_;
};

}  // namespace

Result<Value> LoadArgument(Builder& b, const PassArgument& argument) {
  Result<Value> value = ArgumentLoader(b, argument).Load();
  if (value) return value;
  const std::string key =
      argument.key() == Parameter::kNumbered ? std::to_string(argument.number) : std::string(argument.key());
  return Error{"cannot load `" + key + "`: " + value.error().message};
}

Value SelectChoice(Builder& b, Value choice, uint32_t count, const std::function<Value(uint32_t)>& build) {
  Shader& shader = b.shader();
  if (shader.IsConstant(choice)) return build(static_cast<uint32_t>(shader.BitsOf(choice)));
  Value chosen = build(0);
  for (uint32_t index = 1; index < count; ++index) {
    const Value candidate = build(index);
    chosen = b.Select(b.IEq(choice, shader.Int(index)), candidate, chosen);
  }
  return chosen;
}

const PassArgument* NumberedArgument(const PassContext& context, uint32_t number) {
  for (const PassArgument& argument : context.arguments()) {
    if (argument.number == number && argument.key() == Parameter::kNumbered) return &argument;
  }
  return nullptr;
}

Status CheckArguments(const PassContext& context, std::initializer_list<std::string_view> keys, int64_t least,
                      int64_t most) {
  for (const PassArgument& argument : context.arguments()) {
    if (!argument.is_literal() || std::ranges::count(keys, argument.key()) == 0) continue;
    for (const int64_t number : std::span(argument.integers).first(argument.parameter->lanes)) {
      if (number >= least && number <= most) continue;
      const bool is_numbered = argument.key() == Parameter::kNumbered;
      return Error{"`" + (is_numbered ? std::to_string(argument.number) : std::string(argument.key())) +
                   "` must be from " + std::to_string(least) + " to " + std::to_string(most) + ", not " +
                   std::to_string(number)};
    }
  }
  return {};
}

Result<Descriptor> DescriptorArgument(const PassContext& context) {
  if (const Status status = CheckArguments(context, {"set", "binding"}, 0, INT32_MAX); !status) return status.error();
  return Descriptor{static_cast<uint32_t>(context.argument("set").integer()),
                    static_cast<uint32_t>(context.argument("binding").integer())};
}

}  // namespace irpass
