#include <irpass/ir/control_flow.h>

namespace irpass {

std::optional<Guard> AsGuard(const Shader& shader, Value value) {
  if (shader.OpOf(value) != Op::kIf) return std::nullopt;
  const Value end = shader.EndOf(value);
  const Value if_true = LoneJump(shader, value);
  const Value if_false = LoneJump(shader, shader.NextMarker(value));
  if (!if_true || !if_false || !shader.Params(end).empty()) return std::nullopt;
  const bool taken_if = shader.Target(if_false) == end;
  if (taken_if == (shader.Target(if_true) == end)) return std::nullopt;
  return Guard{taken_if ? if_true : if_false, taken_if};
}

void ForwardArguments(Shader& shader, Value jump) {
  uint32_t index = 0;
  for (const Value param : shader.Params(shader.Target(jump))) shader.Replace(param, shader.Operand(jump, index++));
  shader.Remove(jump);
}

void DissolveBlock(Shader& shader, Value block) {
  const Value end = shader.EndOf(block);
  const Value terminator = shader.Previous(end);
  if (IsJumpTo(shader, terminator, end)) ForwardArguments(shader, terminator);
  shader.Remove(block);
  shader.Remove(end);
}

Value WrapInBlock(Shader& shader, Value first, Value stop, Value label) {
  const Value block = shader.InsertConstruct(stop, {.op = Op::kBlock});
  const Value end = shader.EndOf(block);
  shader.MoveRange(first, block, end);
  for (const Value value : shader.Inside(block)) {
    if (IsJumpTo(shader, value, label)) shader.SetTarget(value, end);
  }
  for (const Value param : shader.Params(label)) {
    shader.Insert(stop, {.op = Op::kParam, .type = shader.TypeOf(param), .flags = shader.FlagsOf(param)});
  }
  return end;
}

void DropArguments(Shader& shader, Value jump, std::span<const uint8_t> keep) {
  uint32_t kept = 0;
  for (uint32_t index = 0; index < keep.size(); ++index) {
    if (keep[index] != 0) shader.SetOperand(jump, kept++, shader.Operand(jump, index));
  }
  shader.TruncateOperands(jump, kept);
}

void RemoveRestOfArm(Shader& shader, Value first) {
  Value stop = first;
  while (!shader.Is(stop, Traits::kStructural) || shader.Is(stop, Traits::kOpens)) {
    stop = shader.Next(shader.Is(stop, Traits::kOpens) ? shader.EndOf(stop) : stop);
  }
  shader.RemoveRange(first, stop);
}

}  // namespace irpass
