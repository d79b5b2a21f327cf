#include "reduce/cuts.h"

#include <irpass/ir/control_flow.h>
#include <irpass/ir/uses.h>

#include <algorithm>
#include <array>

namespace irpass::tool {
namespace {

// Last first, so that users go before what they use.
template <bool (*kIsSite)(const Shader&, Value)>
std::vector<Value> Where(const Shader& shader) {
  std::vector<Value> sites;
  for (const Value value : shader.Code()) {
    if (kIsSite(shader, value)) sites.push_back(value);
  }
  std::ranges::reverse(sites);
  return sites;
}

bool HasZero(const Shader& shader, Type type) {
  return !type.IsVoid() && !shader.info().IsStorageOnly(type) && shader.KindOf(type) != TypeKind::kPointer &&
         !Has(shader.TraitsOf(type), TypeTraits::kOpaque | TypeTraits::kUnsized | TypeTraits::kPointer);
}

bool IsPlain(const Shader& shader, Value value) {
  return !shader.Is(value, Traits::kStructural | Traits::kTerminator) && shader.OpOf(value) != Op::kParam;
}

// ---- Entry points.

std::vector<Value> EntryFunctions(const Shader& shader) {
  std::vector<Value> functions;
  for (const EntryPoint& entry : shader.entry_points()) functions.push_back(entry.function);
  return functions;
}

bool DropEntry(Shader& shader, Value function) {
  std::vector<EntryPoint>& entries = shader.entry_points();
  const auto found = std::ranges::find(entries, function, &EntryPoint::function);
  if (entries.size() == 1 || found == entries.end()) return false;
  entries.erase(found);
  return true;
}

// ---- Constructs.

bool IsConstructWithZeros(const Shader& shader, Value value) {
  if (!shader.Is(value, Traits::kOpens) || shader.OpOf(value) == Op::kFunction) return false;
  for (const Value result : shader.Params(shader.EndOf(value))) {
    if (!HasZero(shader, shader.TypeOf(result))) return false;
  }
  return true;
}

bool RemoveConstruct(Shader& shader, Value opener) {
  const Value end = shader.EndOf(opener);
  for (const Value result : shader.Params(end)) shader.Replace(result, shader.Zero(shader.TypeOf(result)));
  shader.RemoveRange(opener, shader.Next(end));
  return true;
}

bool IsArmOfChoice(const Shader& shader, Value value) {
  const Op op = shader.OpOf(value);
  return op == Op::kIf || op == Op::kElse || (op == Op::kCase && shader.Params(value).empty());
}

bool KeepOnlyArm(Shader& shader, Value arm) {
  if (!IsArmOfChoice(shader, arm)) return false;
  shader.ReduceToBlock(arm);
  return true;
}

bool IsLoop(const Shader& shader, Value value) {
  return shader.OpOf(value) == Op::kLoop && IsConstructWithZeros(shader, value);
}

bool RunLoopOnce(Shader& shader, Value loop) {
  const Value end = shader.EndOf(loop);
  for (const Value param : shader.Params(loop)) shader.Replace(param, shader.Operand(param, 0));
  for (const Value value : shader.Inside(loop)) {
    if (shader.OpOf(value) == Op::kBlock) shader.SetImmediate(value, Raw(Hints::kNone));
    if (!IsJumpTo(shader, value, loop)) continue;
    shader.SetTarget(value, end);
    shader.TruncateOperands(value, 0);
    for (const Value result : shader.Params(end)) shader.AppendOperand(value, shader.Zero(shader.TypeOf(result)));
  }
  shader.SetOp(loop, Op::kBlock);
  shader.SetImmediate(loop, Raw(Hints::kNone));
  return true;
}

bool IsBlock(const Shader& shader, Value value) { return shader.OpOf(value) == Op::kBlock; }

bool Unwrap(Shader& shader, Value block) {
  const Value end = shader.EndOf(block);
  for (const Value value : shader.Inside(block)) {
    if (IsJumpTo(shader, value, end) && value != shader.Previous(end)) return false;
  }
  if (!IsJumpTo(shader, shader.Previous(end), end)) RemoveRestOfArm(shader, shader.Next(end));
  DissolveBlock(shader, block);
  return true;
}

// ---- Instructions.

bool IsStatement(const Shader& shader, Value value) { return IsPlain(shader, value) && shader.TypeOf(value).IsVoid(); }

bool IsExpression(const Shader& shader, Value value) {
  return IsPlain(shader, value) && HasZero(shader, shader.TypeOf(value));
}

bool MakeZero(Shader& shader, Value value) {
  shader.Replace(value, shader.Zero(shader.TypeOf(value)));
  return true;
}

bool MakeOperand(Shader& shader, Value value) {
  for (const Value operand : shader.Operands(value)) {
    if (shader.TypeOf(operand) != shader.TypeOf(value) || shader.IsGlobal(operand)) continue;
    shader.Replace(value, operand);
    return true;
  }
  return false;
}

// Instructions, functions, and variables of any storage, the interface included.
std::vector<Value> Unused(const Shader& shader) {
  const Uses uses(shader);
  const std::vector<Value> entries = EntryFunctions(shader);
  std::vector<Value> sites;
  for (const Value value : shader.Globals()) {
    if (shader.OpOf(value) == Op::kVariable) sites.push_back(value);
  }
  for (const Value value : shader.Code()) {
    const bool is_helper = shader.OpOf(value) == Op::kFunction && std::ranges::count(entries, value) == 0;
    if (is_helper || (IsPlain(shader, value) && !shader.TypeOf(value).IsVoid())) sites.push_back(value);
  }
  std::erase_if(sites, [&](Value value) { return !uses(value).empty(); });
  return sites;
}

bool Remove(Shader& shader, Value value) {
  shader.RemoveRange(value, shader.Next(shader.OpOf(value) == Op::kFunction ? shader.EndOf(value) : value));
  if (shader.IsGlobal(value)) shader.ForgetRemovedVariables();
  return true;
}

constexpr std::array kCuts = {
    Cut{EntryFunctions, DropEntry},        Cut{Where<IsConstructWithZeros>, RemoveConstruct},
    Cut{Where<IsStatement>, Remove},       Cut{Unused, Remove},
    Cut{Where<IsExpression>, MakeZero},    Cut{Where<IsArmOfChoice>, KeepOnlyArm},
    Cut{Where<IsLoop>, RunLoopOnce},       Cut{Where<IsBlock>, Unwrap},
    Cut{Where<IsExpression>, MakeOperand}, Cut{Unused, Remove},
};

}  // namespace

std::span<const Cut> Cuts() { return kCuts; }

}  // namespace irpass::tool
