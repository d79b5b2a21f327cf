#include "registers.h"

namespace irpass::dxbc::frontend {

Registers::Registers(Context& context)
    : c_(context), merges_(c_.shader), cells_(c_.shader.scratch()), scopes_(c_.shader.scratch()) {
  constexpr uint32_t kUsualTemps = 32;
  cells_.reserve(size_t{kFirstTemp + kUsualTemps} * kMaxLanes);
  Reserve(kFirstTemp);
}

Registers::Cell& Registers::Touch(uint32_t cell) {
  Cell& touched = cells_[cell];
  while (touched.scopes < scopes_.size()) {
    scopes_[touched.scopes++].written.push_back({cell, touched.lane});
    c_.Spend(1);
  }
  return touched;
}

void Registers::Set(uint32_t number, uint32_t mask, const LaneList& lanes) {
  for (uint32_t next = 0; mask != 0; mask &= mask - 1) {
    Touch((number * kMaxLanes) + std::countr_zero(mask)).lane = lanes[next++];
  }
}

void Registers::Open(Value opener) {
  scopes_.push_back(
      {opener, merges_.AddJoin(c_.shader.EndOf(opener)), {}, ScratchVector<Written>(c_.shader.scratch())});
  scopes_.back().written.reserve(16);
}

void Registers::WillWrite(uint32_t number, uint32_t mask) {
  for (; mask != 0; mask &= mask - 1) Touch((number * kMaxLanes) + std::countr_zero(mask));
}

void Registers::StartLoop() {
  Scope& loop = scopes_.back();
  loop.start = merges_.AddJoin(loop.opener);
  AddPath(loop, loop.start, loop.opener);
  for (uint32_t position = 0; position < loop.written.size(); ++position) {
    Lane& lane = cells_[loop.written[position].cell].lane;
    lane = merges_.StartLoop(loop.start, position, lane);
  }
}

void Registers::AddPath(const Scope& scope, Merges::JoinId join, Value from) {
  c_.Spend(2 * scope.written.size());
  const std::span<Lane> lanes = merges_.AddPath(join, from, scope.written.size());
  for (size_t at = 0; at < lanes.size(); ++at) lanes[at] = cells_[scope.written[at].cell].lane;
}

void Registers::Break(size_t depth) { AddPath(scopes_[depth], scopes_[depth].exit, c_.b.Break(scopes_[depth].opener)); }

void Registers::Continue(size_t depth) {
  AddPath(scopes_[depth], scopes_[depth].start, c_.b.Jump(scopes_[depth].opener));
}

void Registers::FallThrough(Value next_case) {
  const Merges::JoinId join = merges_.AddJoin(next_case);
  AddPath(scopes_.back(), join, c_.b.Jump(next_case));
  merges_.AddPath(join, scopes_.back().opener, 0);
  Join(join);
}

void Registers::Rewind() {
  c_.Spend(scopes_.back().written.size());
  for (const Written& written : scopes_.back().written) cells_[written.cell].lane = written.on_entry;
}

void Registers::Join(Merges::JoinId join) {
  const ScratchVector<Written>& written = scopes_.back().written;
  c_.Spend(written.size() * merges_.PathCount(join));
  if (c_.error) return;
  const std::span<Lane> defaults = merges_.SetDefaults(join, written.size());
  for (size_t at = 0; at < written.size(); ++at) defaults[at] = written[at].on_entry;
  for (uint32_t at = 0; at < written.size(); ++at) cells_[written[at].cell].lane = merges_.Join(join, at);
}

void Registers::Close() {
  if (HasBreaks()) Join(scopes_.back().exit);
  for (const Written& written : scopes_.back().written) --cells_[written.cell].scopes;
  scopes_.pop_back();
}

}  // namespace irpass::dxbc::frontend
