#include "words.h"

#include <irpass/passes/capabilities.h>
#include <irpass/passes/lanes.h>
#include <irpass/passes/retype.h>

#include <algorithm>

namespace irpass::widths {
namespace {

constexpr Type kPair = kI32.WithLanes(2);

}  // namespace

Words ToWords(Builder& b, Value scalar) {
  Shader& shader = b.shader();
  const Type type = shader.TypeOf(scalar);
  if (type.IsBool()) return {b.Select(scalar, shader.Int(1), shader.Int(0))};
  if (type.bits() == 32) return {Reinterpret(b, scalar, kI32)};
  if (type == kF16)
    return {b.PackHalf2x16(b.Construct(kF32.WithLanes(2), b.FConvert(kF32, scalar), shader.Zero(kF32)))};
  // Once lowered, an undefined value may have any upper bits, and they must not reach its neighbours.
  if (type.bits() < 32) return {b.Emit(Op::kIAnd, {b.UConvert(kI32, scalar), shader.Constant(kI32, type.bit_mask())})};
  const Value pair = type == kF64 ? b.UnpackDouble(scalar) : b.Bitcast(kPair, scalar);
  return {b.Extract(pair, 0), b.Extract(pair, 1)};
}

Value FromWords(Builder& b, Type type, Words words) {
  if (type.IsBool()) return b.INe(words.low, b.shader().Int(0));
  if (type.bits() == 32) return Reinterpret(b, words.low, type);
  if (type == kF16) return b.FConvert(kF16, b.Extract(b.UnpackHalf2x16(words.low), 0));
  if (type.bits() < 32) return b.UConvert(type, words.low);
  const Value pair = b.Construct(kPair, words.low, words.high);
  return type == kF64 ? b.PackDouble(pair) : b.Bitcast(type, pair);
}

Value BitcastThroughWords(Builder& b, Value value, Type type) {
  Shader& shader = b.shader();
  const Type from = shader.TypeOf(value).Signless();
  value = Reinterpret(b, value, from);
  std::array<Value, size_t{2} * kMaxLanes> words;
  for (uint32_t lane = 0; lane < from.lanes(); ++lane) {
    const Words part = ToWords(b, LaneOf(b, value, lane));
    const uint32_t bit = lane * from.bits();
    Value& word = words[bit / 32];
    word = bit % 32 == 0 ? part.low : b.IOr(word, b.Shl(part.low, shader.Int(bit % 32)));
    if (part.high) words[(bit / 32) + 1] = part.high;
  }
  const Value result = BuildLanes(b, type.Signless(), [&](uint32_t lane) {
    const uint32_t bit = lane * type.bits();
    const Value low = bit % 32 == 0 ? words[bit / 32] : b.UShr(words[bit / 32], shader.Int(bit % 32));
    return FromWords(b, type.Signless().scalar(), {low, words[(bit / 32) + 1]});
  });
  return Reinterpret(b, result, type);
}

void Undeclare(Shader& shader, std::initializer_list<Capability> capabilities, std::string_view extension) {
  for (const Capability capability : capabilities) DropCapability(shader, capability, extension);
}

}  // namespace irpass::widths
