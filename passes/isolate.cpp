// rust-gpu, for one, declares a single variable for the equal inputs or outputs of several stages.
#include <irpass/passes/builtin.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface.h>

#include <algorithm>

namespace irpass {
namespace {

// Which entry points reach a function: those of the stage, or the others.
struct Reach {
  bool ours = false;
  bool theirs = false;
};

ValueMap<Reach> FindReach(Shader& shader, Stage stage) {
  ValueMap<Reach> reach(shader);
  for (const EntryPoint& entry : shader.entry_points()) {
    for (const Value function : ReachableFunctions(shader, entry.function)) {
      (entry.stage == stage ? reach[function].ours : reach[function].theirs) = true;
    }
  }
  return reach;
}

bool NeedsInlining(Shader& shader, Stage stage, Values variables) {
  if (!shader.MayContain(Op::kCall)) return false;
  const ValueMap<Reach> reach = FindReach(shader, stage);
  for (Value function = shader.FirstFunction(); function; function = shader.NextFunction(function)) {
    for (const Value param : shader.Params(function)) {
      if (shader.KindOf(shader.TypeOf(param)) != TypeKind::kPointer) continue;
      if (shader.StorageOf(param) == shader.StorageOf(variables[0])) return true;
    }
    if (!reach.Get(function).ours || !reach.Get(function).theirs) continue;
    for (const Value value : shader.Inside(function)) {
      for (const Value operand : shader.Operands(value)) {
        if (std::ranges::count(variables, operand) != 0) return true;
      }
    }
  }
  return false;
}

Value DeclareTwin(Shader& shader, Value variable) {
  const Value initial = shader.OperandCount(variable) != 0 ? shader.Operand(variable, 0) : Value();
  const Value twin = Builder(shader).Variable(shader.StorageOf(variable), shader.PointeeOf(variable), initial);
  shader.SetFlags(twin, shader.FlagsOf(variable));
  shader.SetName(twin, shader.NameOf(variable));
  shader.SetAttributes(twin, shader.AttributesOf(variable));
  return twin;
}

void UseTwins(Shader& shader, Stage stage, const ValueMap<Value>& twins) {
  const ValueMap<Reach> reach = FindReach(shader, stage);
  for (Value function = shader.FirstFunction(); function; function = shader.NextFunction(function)) {
    if (!reach.Get(function).theirs) continue;
    for (const Value value : shader.Inside(function)) {
      for (uint32_t index = 0; index < shader.OperandCount(value); ++index) {
        if (const Value twin = twins.Get(shader.Operand(value, index))) shader.SetOperand(value, index, twin);
      }
    }
  }
}

}  // namespace

Status Isolate(PassContext& context, Stage stage, Values variables) {
  Shader& shader = context.shader();
  if (variables.empty()) return {};
  if (NeedsInlining(shader, stage, variables)) {
    if (const PassResult inlined = context.Run(passes::kInline); !inlined) return inlined.error();
  }
  ValueMap<Value> twins(shader);
  bool shared = false;
  for (EntryPoint& entry : shader.entry_points()) {
    if (entry.stage == stage) continue;
    const auto is_same_code = [&](const EntryPoint& other) {
      return other.stage == stage && other.function == entry.function;
    };
    if (std::ranges::any_of(shader.entry_points(), is_same_code)) {
      return Error{"`" + entry.name + "` is a " + std::string(NameOf(entry.stage)) +
                   " shader, and has the same function as a " + std::string(NameOf(stage)) + " shader"};
    }
    for (Value& variable : entry.variables) {
      if (std::ranges::count(variables, variable) == 0) continue;
      if (!twins[variable]) twins[variable] = DeclareTwin(shader, variable);
      variable = twins[variable];
      shared = true;
    }
  }
  if (shared) UseTwins(shader, stage, twins);
  return {};
}

}  // namespace irpass
