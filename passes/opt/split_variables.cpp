// A struct or array that is only indexed by constants becomes a variable for each element that is used. Those can then
// be promoted one by one, and a member that is indexed at run time does not keep the others in memory.
#include <irpass/passes/alias.h>
#include <irpass/passes/builtin.h>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

// Loading or storing a whole variable that has been split takes instructions for each element.
constexpr uint32_t kMaxCopiedElements = 32;

enum class Verdict : uint8_t { kKeep, kOnlyUsedWhole, kSplit };

bool IsCandidate(const Shader& shader, Value value) {
  if (shader.OpOf(value) != Op::kVariable) return false;
  const Storage storage = shader.StorageOf(value);
  const TypeKind kind = shader.KindOf(shader.PointeeOf(value));
  return (storage == Storage::kFunction || storage == Storage::kPrivate) &&
         (kind == TypeKind::kStruct || kind == TypeKind::kArray) && shader.ElementCount(shader.PointeeOf(value)) != 0 &&
         !Has(shader.TraitsOf(shader.PointeeOf(value)), TypeTraits::kPointer) &&
         (shader.OperandCount(value) == 0 || shader.IsConstantOrUndef(shader.Operand(value, 0)));
}

class Splitter {
 public:
  explicit Splitter(Shader& shader) : shader_(shader), verdicts_(shader, 0), candidates_(shader.scratch()) {}

  // Splits one level.
  bool Run() {
    for (const Shader::InstructionRange& range : {shader_.Globals(), shader_.Code()}) {
      for (const Value value : range) Inspect(value);
    }
    std::erase_if(candidates_, [&](Value variable) { return verdicts_.Get(variable) != Verdict::kSplit; });
    if (candidates_.empty()) return false;
    ForEachInstruction(shader_, [&](Builder& b, Value value) { return Rewrite(b, value); });
    for (const Value variable : candidates_) shader_.Remove(variable);
    shader_.ForgetRemovedVariables();
    return true;
  }

 private:
  void Inspect(Value user) {
    if (IsCandidate(shader_, user)) {
      verdicts_[user] = Verdict::kOnlyUsedWhole;
      candidates_.push_back(user);
    }
    if (candidates_.empty()) return;
    uint32_t index = 0;
    for (const Value operand : shader_.Operands(user)) {
      const bool is_first = index++ == 0;
      if (verdicts_.Get(operand) == Verdict::kKeep) continue;
      const Op op = shader_.OpOf(user);
      const uint32_t count = shader_.ElementCount(shader_.PointeeOf(operand));
      if (op == Op::kAccess && shader_.OperandCount(user) > 1 &&
          shader_.SplatBits(shader_.Operand(user, 1)).value_or(count) < count) {
        verdicts_[operand] = Verdict::kSplit;
      } else if (!is_first || (op != Op::kLoad && op != Op::kStore) || !IsPlainAccess(shader_, user) ||
                 count > kMaxCopiedElements) {
        verdicts_[operand] = Verdict::kKeep;
      }
    }
  }

  Value ElementVariable(Value variable, uint32_t index) {
    Value& element = elements_[{variable.index(), index}];
    if (element) return element;
    const Type whole = shader_.PointeeOf(variable);
    const Value initial =
        shader_.OperandCount(variable) != 0 ? shader_.ConstantElement(shader_.Operand(variable, 0), index) : Value();
    element =
        Builder(shader_, variable).Variable(shader_.StorageOf(variable), shader_.ElementType(whole, index), initial);
    const bool is_relaxed_member =
        shader_.KindOf(whole) == TypeKind::kStruct &&
        shader_.Find(shader_.Members(whole)[index].attributes, Decoration::kRelaxedPrecision);
    shader_.SetFlags(element, is_relaxed_member ? Flags::kRelaxed : shader_.FlagsOf(variable));
    return element;
  }

  bool Rewrite(Builder& b, Value value) {
    const Value variable = shader_.OperandCount(value) != 0 ? shader_.Operand(value, 0) : Value();
    if (verdicts_.Get(variable) != Verdict::kSplit) return false;
    const uint32_t count = shader_.ElementCount(shader_.PointeeOf(variable));
    b.SetFlags(shader_.FlagsOf(value));
    if (shader_.OpOf(value) == Op::kAccess) {
      const Values indices = shader_.ResolveOperands(value).subspan(1);
      const llvm::SmallVector<Value, 4> rest(indices.begin() + 1, indices.end());
      const Value element = ElementVariable(variable, static_cast<uint32_t>(shader_.BitsOf(indices[0])));
      shader_.Replace(value, rest.empty() ? element : b.Access(element, rest));
    } else if (shader_.OpOf(value) == Op::kLoad) {
      llvm::SmallVector<Value, 16> elements;
      for (uint32_t index = 0; index < count; ++index) elements.push_back(b.Load(ElementVariable(variable, index)));
      shader_.Replace(value, b.Construct(shader_.TypeOf(value), elements));
    } else {
      for (uint32_t index = 0; index < count; ++index) {
        const Value element = ElementVariable(variable, index);
        b.Store(element, b.Extract(shader_.Operand(value, 1), index));
      }
      shader_.Remove(value);
    }
    return true;
  }

  Shader& shader_;
  ValueMap<Verdict> verdicts_;
  ScratchVector<Value> candidates_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, Value> elements_;
};

// Far cheaper than looking for the variables.
bool HasLocalAggregateType(const Shader& shader) {
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    const TypeInfo& info = shader.Describe(Type(index));
    const bool is_local =
        info.kind == TypeKind::kPointer && (info.storage == Storage::kFunction || info.storage == Storage::kPrivate);
    if (is_local &&
        (shader.KindOf(info.element) == TypeKind::kStruct || shader.KindOf(info.element) == TypeKind::kArray))
      return true;
  }
  return false;
}

PassResult SplitVariables(PassContext& context) {
  constexpr int kMaxLevels = 6;
  if (!HasLocalAggregateType(context.shader())) return false;
  int levels = 0;
  while (levels < kMaxLevels && Splitter(context.shader()).Run()) ++levels;
  return levels != 0;
}

constexpr std::array kPrerequisites = {&passes::kInline};

constexpr std::string_view kExample = R"(
%out = var output f32 @location(0)
entry vertex function {
  %pair = var function array<f32, 2> = (1.0, 2.0)
  %second = access ptr<function, f32> %pair, 1
  %x = load f32 %second
  store %out, %x
})";

}  // namespace

constexpr Pass passes::kSplitVariables{
    .name = "split-variables",
    .summary = "Splits local and private structs and arrays that are indexed by constants into separate variables.",
    .prerequisites = kPrerequisites,
    .example = {.shader = kExample},
    .run = SplitVariables,
};

}  // namespace irpass
