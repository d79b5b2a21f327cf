#include "branches.h"

#include <irpass/ir/builder.h>
#include <irpass/ir/control_flow.h>

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace irpass {
namespace {

Value ChosenCase(const Shader& shader, Value branch, Value selector) {
  Value fallback;
  for (Value arm = shader.NextMarker(branch); arm != shader.EndOf(branch); arm = shader.NextMarker(arm)) {
    if (shader.CaseValues(arm).empty()) fallback = arm;
    if (std::ranges::count(shader.CaseValues(arm), selector) != 0) return arm;
  }
  return fallback;
}

bool FallsThrough(const Shader& shader, Value first, Value stop, Value label) {
  for (const Value value : shader.Range(first, stop)) {
    if (IsJumpTo(shader, value, label)) return true;
  }
  return false;
}

// Pulls the cases that an arm falls into up into it, each after a block that holds the one before.
void AbsorbFollowingCases(Shader& shader, Value arm) {
  const Value stop = shader.NextMarker(arm);
  Value first = shader.Next(arm);
  for (Value next = stop; shader.OpOf(next) == Op::kCase && FallsThrough(shader, first, stop, next);
       next = shader.NextMarker(next)) {
    Value result = WrapInBlock(shader, first, stop, next);
    for (const Value param : shader.Params(next)) shader.Replace(param, result = shader.Next(result));
    first = shader.Next(next);
    shader.MoveRange(first, shader.NextMarker(next), stop);
  }
}

}  // namespace

Value FoldBranch(Shader& shader, Value branch) {
  const Value selector = shader.Operand(branch, 0);
  const bool is_known = shader.IsConstantOrUndef(selector);
  if (shader.OpOf(branch) == Op::kIf) {
    if (!is_known) return {};
    return shader.ReduceToBlock(shader.SplatBits(selector) == 1U ? branch : shader.NextMarker(branch));
  }
  const bool has_one_case = shader.NextMarker(shader.NextMarker(branch)) == shader.EndOf(branch);
  if (!is_known && !has_one_case) return {};
  const Value arm = ChosenCase(shader, branch, selector);
  for (const Value param : shader.Params(arm)) shader.Replace(param, shader.Operand(param, 0));
  AbsorbFollowingCases(shader, arm);
  return shader.ReduceToBlock(arm);
}

bool UndoNegation(Shader& shader, Value branch) {
  const Value condition = shader.Operand(branch, 0);
  if (shader.OpOf(branch) != Op::kIf || shader.OpOf(condition) != Op::kNot) return false;
  const Value otherwise = shader.NextMarker(branch);
  const Value first_if_true = shader.Next(branch);
  shader.MoveRange(shader.Next(otherwise), shader.EndOf(branch), first_if_true);
  shader.MoveRange(first_if_true, otherwise, shader.EndOf(branch));
  shader.SetOperand(branch, 0, shader.Operand(condition, 0));
  return true;
}

void NestRestOfBlock(Shader& shader, Value exit) {
  const Value block_end = shader.Target(exit);
  const Value end = shader.EndOf(shader.Next(exit));
  const Value branch = shader.OpenerOf(end);
  const Value idle = TerminatorOf(shader, shader.Next(exit) == end ? branch : shader.NextMarker(branch));
  const Value last = shader.Previous(block_end);
  shader.MoveRange(shader.Next(end), block_end, idle);
  shader.Remove(idle);
  const bool both_arrive = IsJumpTo(shader, last, block_end);

  // What both arms pass is from before the `if`, and need not go through it.
  const Value leave = Builder(shader, block_end).Jump(block_end);
  llvm::SmallVector<uint8_t, 32> differs;
  for (const Value param : shader.Params(block_end)) {
    const auto index = static_cast<uint32_t>(differs.size());
    const Value passed = shader.Operand(exit, index);
    differs.push_back(both_arrive && shader.Operand(last, index) == passed ? 0 : 1);
    const Recipe result{.op = Op::kParam, .type = shader.TypeOf(param), .flags = shader.FlagsOf(param)};
    shader.AppendOperand(leave, differs.back() != 0 ? shader.Insert(leave, result) : passed);
  }
  for (const Value jump : {exit, last}) {
    if (!IsJumpTo(shader, jump, block_end)) continue;
    shader.SetTarget(jump, end);
    DropArguments(shader, jump, differs);
  }
}

}  // namespace irpass
