// `-O` keeps whatever a shader declares, since the host may count on it. This is for hosts that do not.
#include <irpass/passes/builtin.h>
#include <irpass/passes/entry_code.h>

#include <algorithm>

namespace irpass {
namespace {

// Whether declaring it has an effect, even if no code touches it.
bool MattersUnused(const Shader& shader, Value value) {
  const std::optional<uint32_t> built_in = shader.Find(value, Decoration::kBuiltIn);
  if (shader.OpOf(value) != Op::kVariable) return built_in.has_value();
  const auto has = [&](Decoration kind) { return shader.Find(value, kind).has_value(); };
  switch (shader.StorageOf(value)) {
    case Storage::kInput:  // These turn on sample shading, or are copied to the outputs.
      return built_in == Raw(BuiltIn::kSampleId) || built_in == Raw(BuiltIn::kSamplePosition) ||
             has(Decoration::kSample) || has(Decoration::kPassthroughNV);
    case Storage::kOutput:  // An initial value is a write, and blend colours come in pairs.
      return shader.OperandCount(value) != 0 || has(Decoration::kIndex) || has(Decoration::kXfbStride);
    case Storage::kRayPayloadKHR:
    case Storage::kCallableDataKHR:  // This extension's instructions name them by location.
      return shader.info().Declares(Capability::kRayTracingNV);
    default:
      return false;
  }
}

// The globals that something refers to, however indirectly.
class Needed {
 public:
  explicit Needed(Shader& shader) : shader_(&shader), needed_(shader), work_(shader.scratch()) {}

  bool Contains(Value value) const { return needed_.Get(value) != 0; }

  void Add(Value value) {
    Push(value);
    Drain();
  }

  void Add(AttributeList attributes) {
    Push(attributes);
    Drain();
  }

 private:
  void Push(Value value) {
    value = shader_->Resolve(value);
    if (!shader_->IsGlobal(value) || Contains(value)) return;
    needed_[value] = 1;
    work_.push_back(value);
  }

  void Push(AttributeList attributes) {
    for (const Attribute& attribute : shader_->View(attributes)) {
      if (TermOf(attribute.kind)->argument == Argument::kValue) Push(Value(attribute.argument));
    }
  }

  void Drain() {
    while (!work_.empty()) {
      const Value value = work_.back();
      work_.pop_back();
      for (const Value operand : shader_->Operands(value)) Push(operand);
      Push(shader_->AttributesOf(value));
    }
  }

  const Shader* shader_;
  ValueMap<uint8_t> needed_;
  ScratchVector<Value> work_;
};

void AddUsedByFunction(const Shader& shader, Value function, Needed& needed) {
  for (const Value value : shader.Inside(function)) {
    for (const Value operand : shader.Operands(value)) needed.Add(operand);
    needed.Add(shader.AttributesOf(value));
  }
}

void AddUsedByTypes(const Shader& shader, Needed& needed) {
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    const Type type(index);
    needed.Add(shader.Describe(type).length);
    needed.Add(shader.Describe(type).attributes);
    for (const Value operand : shader.TypeOperands(type)) needed.Add(operand);
    for (const Member& member : shader.Members(type)) needed.Add(member.attributes);
  }
}

void AddUsedByEntry(const EntryPoint& entry, Needed& needed) {
  for (const Value variable : entry.variables) needed.Add(variable);
  for (const Mode& mode : entry.modes) {
    const Term& term = *TermOf(mode.kind);
    if (term.argument != Argument::kValue) continue;
    for (uint32_t index = 0; index < term.argument_count; ++index) needed.Add(Value(mode.arguments[index]));
  }
}

// One entry point may list a variable that only another uses.
bool TrimVariables(Shader& shader, EntryPoint& entry) {
  Needed needed(shader);
  for (const Value function : ReachableFunctions(shader, entry.function)) AddUsedByFunction(shader, function, needed);
  const auto unused = [&](Value variable) { return !needed.Contains(variable) && !MattersUnused(shader, variable); };
  return std::erase_if(entry.variables, unused) != 0;
}

PassResult RemoveUnusedInterface(PassContext& context) {
  Shader& shader = context.shader();
  bool changed = false;
  for (EntryPoint& entry : shader.entry_points()) changed |= TrimVariables(shader, entry);

  Needed needed(shader);
  for (const EntryPoint& entry : shader.entry_points()) AddUsedByEntry(entry, needed);
  for (Value function = shader.FirstFunction(); function; function = shader.NextFunction(function)) {
    AddUsedByFunction(shader, function, needed);
  }
  AddUsedByTypes(shader, needed);
  for (const Value value : shader.Globals()) {
    if (MattersUnused(shader, value)) needed.Add(value);
  }
  for (const Value value : shader.Globals()) {
    if (needed.Contains(value)) continue;
    shader.Remove(value);
    changed = true;
  }
  return changed;
}

constexpr std::array kPrerequisites = {&passes::kOptimize};

constexpr std::string_view kExample = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  store %out, 1.0
})";

}  // namespace

constexpr Pass passes::kRemoveUnusedInterface{
    .name = "remove-unused-interface",
    .summary =
        "Removes the inputs, outputs, resources and specialization constants that the optimized code does not use.",
    .details =
        "An output stays if it is written, has an initial value, is a blend colour or sets a transform feedback "
        "stride. An input stays if it turns on sample shading. A constant stays if a mode, a type or an attribute "
        "refers to it.",
    .prerequisites = kPrerequisites,
    .example = {.shader = kExample},
    .run = RemoveUnusedInterface,
};

}  // namespace irpass
