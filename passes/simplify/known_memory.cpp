#include "known_memory.h"

namespace irpass {

KnownMemory::KnownMemory(Shader& shader, VisibleValues& visible)
    : shader_(shader), visible_(visible), facts_(shader, 0), kinds_(shader), log_(shader.scratch()) {}

MemoryKind KnownMemory::KindOf(Value access) {
  if (!IsPlainAccess(shader_, access)) return MemoryKind::kVolatile;
  const Value root = RootOf(shader_, shader_.Operand(access, 0));
  uint8_t& kind = kinds_[root];
  if (kind == 0) kind = Raw(KindOfMemory(shader_, root)) + 1;
  return static_cast<MemoryKind>(kind - 1);
}

// An event that is no access needs a time, but no entry of its own.
uint32_t KnownMemory::Tick(Value access) {
  if (access) log_.push_back(access);
  return static_cast<uint32_t>(log_.size());
}

bool KnownMemory::IsUndisturbed(Value pointer, const Fact& fact, Op by) const {
  constexpr size_t kMaxDistance = 48;
  if (log_.size() - fact.time > kMaxDistance) return false;
  for (size_t time = fact.time; time < log_.size(); ++time) {
    const Value access = log_[time];
    if (shader_.OpOf(access) == by && MayAlias(shader_, pointer, shader_.Operand(access, 0))) return false;
  }
  return true;
}

Value KnownMemory::Contents(Value pointer, MemoryKind kind) const {
  const Fact fact = facts_.Get(pointer);
  if (fact.time <= clobbered_at_ || !visible_.Contains(fact.access) || !IsUndisturbed(pointer, fact, Op::kStore))
    return {};
  if (shader_.OpOf(fact.access) == Op::kLoad) return fact.access;
  // With robust access, a buffer does not give back what was stored out of bounds.
  return kind == MemoryKind::kOwn ? shader_.Operand(fact.access, 1) : Value();
}

void KnownMemory::Record(Value access) {
  facts_[shader_.Operand(access, 0)] = {access, Tick(access)};
  visible_.Add(access);
}

Value KnownMemory::Load(Value load, MemoryKind kind) {
  const Value known = Contents(shader_.Operand(load, 0), kind);
  const bool loses_precision =
      shader_.OpOf(known) == Op::kLoad && Has(Without(shader_.FlagsOf(known), shader_.FlagsOf(load)), Flags::kRelaxed);
  if (known && !loses_precision && !Has(shader_.FlagsOf(load), Flags::kNonUniform)) return known;
  Record(load);
  return {};
}

bool KnownMemory::Store(Value store, MemoryKind kind) {
  const Value pointer = shader_.Operand(store, 0);
  if (kind == MemoryKind::kOwn && Contents(pointer, kind) == shader_.Operand(store, 1)) {
    shader_.Remove(store);
    return true;
  }
  const Fact fact = facts_.Get(pointer);
  const bool overwrites =
      fact.time > observed_at_ && shader_.OpOf(fact.access) == Op::kStore && IsUndisturbed(pointer, fact, Op::kLoad);
  if (overwrites) shader_.Remove(fact.access);
  Record(store);
  return overwrites;
}

}  // namespace irpass
