// A shader's instructions: creating, linking and editing them.
#include <irpass/ir/shader.h>

#include <algorithm>

namespace irpass {

void Shader::Clear() {
  // Both lists are rings through a sentinel, which reads as an `end` so that walks stop there.
  records_.assign(2, Record{.op = Op::kEnd});
  At(kEndOfGlobals).previous = At(kEndOfGlobals).next = kEndOfGlobals;
  At(kEndOfGlobals).global = true;
  operands_.clear();
  annotations_.clear();
  addresses_.clear();
  types_.clear();
  members_.clear();
  attributes_.clear();
  text_.clear();
  interned_values_.Reset(0);
  interned_types_.Reset(0);
  ops_seen_ = {};
  info_.capabilities.clear();
  info_ = {.capabilities = std::move(info_.capabilities)};
  entry_points_.clear();
  custom_ops_.clear();
}

Slice<Value> Shader::AddOperands(Values operands) {
  const Slice<Value> slice{static_cast<uint32_t>(operands_.size()), static_cast<uint32_t>(operands.size())};
  operands_.insert(operands_.end(), operands.begin(), operands.end());
  return slice;
}

Value Shader::Create(const Recipe& recipe) {
  const Value value(value_count());
  Record& record = records_.emplace_back();
  record.op = recipe.op;
  record.flags = recipe.flags;
  record.type = recipe.type;
  record.immediate = recipe.immediate;
  const size_t count = recipe.operands.size();
  if (count <= kInlineOperands) {
    record.operand_count = count & kInlineOperands;
    for (size_t index = 0; index < kInlineOperands; ++index) {
      if (index < count) record.slots[index] = recipe.operands[index];
    }
  } else {
    const Slice<Value> slice = AddOperands(recipe.operands);
    record.operand_count = kPooled;
    record.slots = {Value(slice.offset), Value(slice.size), Value(slice.size)};
  }
  ops_seen_[Raw(recipe.op)] = true;
  return value;
}

Value Shader::Insert(Value before, const Recipe& recipe) {
  const Value value = Create(recipe);
  Record& record = At(value);
  Record& next = At(before);
  record.global = recipe.op == Op::kFunction || (next.global && next.op != Op::kFunction);
  record.next = before;
  record.previous = next.previous;
  At(next.previous).next = value;
  next.previous = value;
  return value;
}

Value Shader::InsertConstruct(Value before, const Recipe& opener) {
  const Value first = Insert(before, opener);
  const Value last = opener.op == Op::kIf ? Insert(before, {.op = Op::kElse}) : first;
  const Value end = Insert(before, {.op = Op::kEnd});
  At(first).slots[1] = last;
  At(last).slots[1] = end;
  At(end).slots[1] = first;
  At(first).slots[2] = At(last).slots[2] = At(end).slots[2] = end;
  return first;
}

Value Shader::InsertCase(Value after_marker, Values values) {
  const Slice<Value> slice = AddOperands(values);
  const Value marker = Insert(NextMarker(after_marker), {.op = Op::kCase, .immediate = slice.size});
  At(marker).slots = {Value(slice.offset), NextMarker(after_marker), EndOf(after_marker)};
  At(after_marker).slots[1] = marker;
  return marker;
}

Value Shader::ReduceToBlock(Value arm) {
  const Value end = EndOf(arm);
  RemoveRange(NextMarker(arm), end);
  RemoveRange(OpenerOf(arm), arm);
  SetOp(arm, Op::kBlock);
  At(arm).operand_count = 0;
  At(arm).immediate = 0;
  At(arm).slots[1] = end;
  At(end).slots[1] = arm;
  return arm;
}

void Shader::RemoveRange(Value first, Value stop) {
  for (const Value value : Range(first, stop)) Remove(value);
}

void Shader::MoveRange(Value first, Value stop, Value before) {
  if (first == stop || before == stop || before == first) return;
  const Value last = Previous(stop);
  At(Previous(first)).next = stop;
  At(stop).previous = Previous(first);
  At(Previous(before)).next = first;
  At(first).previous = Previous(before);
  At(last).next = before;
  At(before).previous = last;
}

void Shader::AppendOperand(Value value, Value operand) {
  Record& record = At(value);
  const uint32_t count = OperandCount(value);
  if (record.operand_count < kInlineOperands) {
    record.slots[count] = operand;
    record.operand_count = (count + 1) & kInlineOperands;
    return;
  }
  if (record.operand_count != kPooled || count == record.slots[2].index()) {
    const auto offset = static_cast<uint32_t>(operands_.size());
    operands_.resize(offset + (2 * count));
    std::ranges::copy(StoredOperands(value), operands_.begin() + offset);
    record.operand_count = kPooled;
    record.slots = {Value(offset), Value(count), Value(2 * count)};
  }
  operands_[record.slots[0].index() + count] = operand;
  record.slots[1] = Value(count + 1);
}

void Shader::ForgetRemovedVariables() {
  for (EntryPoint& entry : entry_points_)
    std::erase_if(entry.variables, [this](Value variable) { return IsGone(variable); });
}

void Shader::TruncateOperands(Value value, uint32_t count) {
  Record& record = At(value);
  if (record.operand_count == kPooled) {
    record.slots[1] = Value(count);
  } else {
    record.operand_count = count & kInlineOperands;
  }
}

}  // namespace irpass
