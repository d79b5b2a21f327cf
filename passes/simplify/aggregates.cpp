// Matrices, arrays and structs that are put together only to be taken apart.
#include "composites.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace irpass {
namespace {

// The element if it is at hand, without building anything.
Value KnownElement(Shader& shader, Value aggregate, uint32_t index) {
  if (shader.OpOf(aggregate) == Op::kConstruct) return shader.Operand(aggregate, index);
  if (!shader.IsConstantOrUndef(aggregate)) return {};
  const Value element = shader.ConstantElement(aggregate, index);
  return shader.WithType(element, shader.TypeOf(element).Signless());
}

Value SimplifyExtract(Builder& b, Value value) {
  constexpr uint32_t kMaxSteps = 64;
  Shader& shader = b.shader();
  const uint32_t index = shader.ImmediateOf(value);
  Value source = shader.Operand(value, 0);
  for (uint32_t step = 0; step < kMaxSteps && shader.OpOf(source) == Op::kInsert; ++step) {
    if (shader.ImmediateOf(source) == index) return shader.Operand(source, 1);
    source = shader.Operand(source, 0);
  }
  if (const Value element = KnownElement(shader, source, index)) return element;
  if (shader.OpOf(source) == Op::kCopyLogical) {
    const Value element = b.Extract(shader.Operand(source, 0), index);
    return shader.TypeOf(element) == shader.TypeOf(value) ? element : b.CopyLogical(shader.TypeOf(value), element);
  }
  return source != shader.Operand(value, 0) ? b.Extract(source, index) : Value();
}

Value SimplifyInsert(Builder& b, Value value) {
  constexpr uint32_t kMaxRebuiltElements = 16;
  Shader& shader = b.shader();
  const Type type = shader.TypeOf(value);
  const Value source = shader.Operand(value, 0);
  const Value element = shader.Operand(value, 1);
  const uint32_t index = shader.ImmediateOf(value);
  if (shader.OpOf(element) == Op::kExtract && shader.Operand(element, 0) == source &&
      shader.ImmediateOf(element) == index) {
    return source;
  }
  if (shader.OpOf(source) == Op::kInsert && shader.ImmediateOf(source) == index) {
    return b.Insert(shader.Operand(source, 0), element, index);
  }
  const uint32_t count = shader.ElementCount(type);
  if (count == 0 || count > kMaxRebuiltElements || !KnownElement(shader, source, 0)) return {};
  llvm::SmallVector<Value, kMaxRebuiltElements> elements;
  for (uint32_t at = 0; at < count; ++at) elements.push_back(at == index ? element : KnownElement(shader, source, at));
  return b.Construct(type, elements);
}

Value SimplifyConstruct(Shader& shader, Value value) {
  const Type type = shader.TypeOf(value);
  const uint32_t count = shader.OperandCount(value);
  if (count == 0) return {};
  const Value first = shader.Operand(value, 0);
  const Value source = shader.OpOf(first) == Op::kExtract ? shader.Operand(first, 0) : Value();
  bool is_copy = shader.TypeOf(source) == type;
  bool is_constant = !Has(shader.TraitsOf(type), TypeTraits::kOpaque | TypeTraits::kPointer);
  for (uint32_t at = 0; at < count; ++at) {
    const Value element = shader.Operand(value, at);
    is_constant &= shader.IsConstantOrUndef(element);
    is_copy &= shader.OpOf(element) == Op::kExtract && shader.Operand(element, 0) == source &&
               shader.ImmediateOf(element) == at;
  }
  if (is_copy) return source;
  if (!is_constant) return {};
  llvm::SmallVector<Value, 16> elements;
  for (uint32_t at = 0; at < count; ++at)
    elements.push_back(shader.WithType(shader.Operand(value, at), shader.ElementType(type, at)));
  return shader.Composite(type, elements);
}

}  // namespace

Value SimplifyAggregate(Builder& b, Value value) {
  const Op op = b.shader().OpOf(value);
  if (op == Op::kConstruct) return SimplifyConstruct(b.shader(), value);
  return op == Op::kExtract ? SimplifyExtract(b, value) : SimplifyInsert(b, value);
}

}  // namespace irpass
