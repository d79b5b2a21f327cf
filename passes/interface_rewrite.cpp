#include <irpass/passes/interface_rewrite.h>

#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface_uses.h>
#include <irpass/passes/retype.h>

#include <algorithm>

namespace irpass {
namespace {

// The slots of a stage, and the variables that have a chosen one.
struct Choice {
  bool Retires(const Slot& slot) const { return std::ranges::count(retired, slot.variable) != 0; }

  std::vector<Interface> interfaces;
  std::vector<Value> retired;
};

// The variables leave the stage's lists at once, so that nothing which is required later is taken for one of them.
Result<Choice> Choose(PassContext& context, Stage stage, Storage storage, const SlotChoice& chooses) {
  Shader& shader = context.shader();
  Result<std::vector<Interface>> interfaces = FindInterfaces(shader, stage, storage, Slots::kAll);
  if (!interfaces) return interfaces.error();
  Choice choice{std::move(*interfaces), {}};
  for (const Interface& declared : choice.interfaces) {
    for (const Slot& slot : declared.slots) {
      const Result<bool> is_chosen = chooses(slot);
      if (!is_chosen) return is_chosen.error();
      if (!*is_chosen || choice.Retires(slot)) continue;
      if (slot.is_per_vertex) return Error{DescribeSlot(shader, slot) + " has a value for each vertex"};
      if (shader.TraitsOf(shader.PointeeOf(slot.variable)) != TypeTraits::kNone) {
        return Error{DescribeSlot(shader, slot) + " is in an array or a block whose size is not fixed"};
      }
      choice.retired.push_back(slot.variable);
    }
  }
  if (const Status isolated = Isolate(context, stage, choice.retired); !isolated) return isolated.error();
  for (EntryPoint& entry : shader.entry_points()) {
    std::erase_if(entry.variables, [&](Value listed) { return std::ranges::count(choice.retired, listed) != 0; });
  }
  return choice;
}

bool MayInterpolate(const Shader& shader) {
  return shader.MayContain(Op::kInterpolateAtCentroid) || shader.MayContain(Op::kInterpolateAtSample) ||
         shader.MayContain(Op::kInterpolateAtOffset);
}

// The same type, but that its struct is not a block and has no built-ins or locations.
Type PlainType(Shader& shader, Type type) {
  if (!type.IsDescribed()) return type;
  TypeInfo info = shader.Describe(type);
  if (info.kind == TypeKind::kArray) {
    info.element = PlainType(shader, info.element);
    return shader.InternType(info);
  }
  std::vector<Member> members(shader.Members(type).begin(), shader.Members(type).end());
  if (info.attributes.empty() && std::ranges::all_of(members, &AttributeList::empty, &Member::attributes)) return type;
  for (Member& member : members) member.attributes = {};
  const Type plain = shader.DeclareStruct();
  shader.DefineStruct(plain, members);
  return plain;
}

}  // namespace

PassResult RewriteInputs(PassContext& context, Stage stage, const SlotChoice& chooses, const InputCode& build) {
  const Result<Choice> choice = Choose(context, stage, Storage::kInput, chooses);
  if (!choice) return choice.error();
  if (choice->retired.empty()) return false;
  Shader& shader = context.shader();
  for (const Interface& inputs : choice->interfaces) {
    std::optional<InterfaceUses> uses;
    if (MayInterpolate(shader)) uses.emplace(shader, inputs.function);
    Builder b(shader, shader.Next(inputs.function));
    for (const Slot& slot : inputs.slots) {
      if (!choice->Retires(slot)) continue;
      const bool is_chosen = *chooses(slot);
      if (!is_chosen && uses && uses->Interpolates(slot)) {
        return Error{DescribeSlot(shader, slot) + " is interpolated by the code, so its variable cannot be split"};
      }
      const Result<Value> value =
          is_chosen ? build(b, inputs, slot) : b.Load(RequireTwin(shader, inputs.function, slot));
      if (!value) return value.error();
      b.Store(PointerTo(b, slot), *value);
    }
  }
  Retire(shader, choice->retired);
  return true;
}

PassResult RewriteOutputs(PassContext& context, Stage stage, const SlotChoice& chooses, const FinalCode& build) {
  PassResult prepared = AtFinalOutputs(context, {&stage, 1}, [](Builder&, const EntryPoint&) { return Status(); });
  if (!prepared) return prepared;
  const Result<Choice> choice = Choose(context, stage, Storage::kOutput, chooses);
  if (!choice) return choice.error();
  Shader& shader = context.shader();
  bool changed = *prepared || !choice->retired.empty();
  for (const Interface& outputs : choice->interfaces) {
    const InterfaceUses uses(shader, outputs.function);
    Interface chosen{outputs.function};
    std::vector<Slot> others;
    for (const Slot& slot : outputs.slots) {
      if (choice->Retires(slot) && uses.Writes(slot)) (*chooses(slot) ? chosen.slots : others).push_back(slot);
    }
    for (const Value point : FinalOutputPoints(shader, stage, outputs.function)) {
      const Value previous = shader.Previous(point);
      Builder b(shader, point);
      for (const Slot& slot : others) {
        const Value twin = RequireTwin(shader, outputs.function, slot);
        b.Store(twin, b.Load(PointerTo(b, slot)));
      }
      if (const Status status = build(b, chosen); !status) return status.error();
      changed |= shader.Next(previous) != point;
    }
  }
  Retire(shader, choice->retired);
  return changed;
}

Value RequireInPlaceOf(Shader& shader, Value function, const Slot& slot, Type type, uint32_t component) {
  const Type pointer = shader.PointerType(shader.StorageOf(slot.variable), type);
  const Attribute place = slot.builtin ? Attribute{Decoration::kBuiltIn, Raw(*slot.builtin)}
                                       : Attribute{Decoration::kLocation, slot.location};
  for (const Value listed : std::ranges::find(shader.entry_points(), function, &EntryPoint::function)->variables) {
    if (shader.TypeOf(listed) == pointer && shader.Find(listed, place.kind) == place.argument &&
        shader.Find(listed, Decoration::kComponent).value_or(0) == component &&
        shader.Find(listed, Decoration::kIndex) == shader.Find(slot.attributes, Decoration::kIndex)) {
      return listed;
    }
  }
  const Value variable = DeclareInPlaceOf(shader, function, slot, type);
  if (component != 0)
    shader.SetAttributes(variable, shader.With(shader.AttributesOf(variable), {Decoration::kComponent, component}));
  return variable;
}

Value RequireTwin(Shader& shader, Value function, const Slot& slot) {
  const Value twin = RequireInPlaceOf(shader, function, slot, slot.type, slot.component);
  shader.SetFlags(twin, shader.FlagsOf(slot.variable));
  return twin;
}

void Retire(Shader& shader, Values variables) {
  if (variables.empty()) return;
  for (const Value variable : variables) {
    const Type plain = PlainType(shader, shader.PointeeOf(variable));
    shader.SetType(variable, shader.PointerType(shader.StorageOf(variable), plain));
    Builder b(shader, variable);
    if (shader.OperandCount(variable) != 0)
      shader.SetOperand(variable, 0, ConvertWidth(b, shader.Operand(variable, 0), plain));
  }
  MakePrivate(shader, variables);
  if (!MayInterpolate(shader)) return;
  ForEachInstruction(shader, [&](Builder& b, Value value) {
    if (!IsInterpolation(shader.OpOf(value)) || shader.StorageOf(shader.Operand(value, 0)) == Storage::kInput)
      return false;
    shader.Replace(value, b.Load(shader.Operand(value, 0)));
    return true;
  });
}

Value ComponentsOf(Builder& b, Value location, const Slot& slot) {
  const uint32_t lanes = slot.type.lanes();
  if (b.shader().TypeOf(location).lanes() != lanes) {
    Swizzle swizzle;
    for (uint32_t lane = 0; lane < lanes; ++lane) swizzle.Set(lane, slot.component + lane);
    location = lanes == 1 ? b.Extract(location, slot.component) : b.Shuffle(location, location, swizzle, lanes);
  }
  return ConvertWidth(b, location, slot.type);
}

}  // namespace irpass
