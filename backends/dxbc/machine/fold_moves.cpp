// An instruction whose result is only moved, to an output or with saturation, can do that itself.
//
//   add r0.xy, a, b   mov_sat o0.zw, r0.xy   ->   add_sat o0.zw, a, b
#include "code.h"

#include <algorithm>

namespace irpass::dxbc::backend {
namespace {

class MoveFolder {
 public:
  explicit MoveFolder(Code& code) : code_(code), writes_(code.places.size() * 4, code.scratch) {}

  void Run() {
    for (const Operation& operation : code_.operations) {
      has_emit_ |= operation.opcode == Opcode::kEmit || operation.opcode == Opcode::kEmitStream;
      if (operation.opcode != Opcode::kMov) continue;
      for (const Lane& lane : code_.ArgumentsOf(operation)[0].lanes()) {
        if (!lane.IsTemp()) ++WritesTo(lane).count;
      }
    }
    for (uint32_t index = 1; index < code_.operations.size(); ++index) {
      if (code_.operations[index].opcode == Opcode::kMov) Fold(index);
    }
  }

 private:
  struct Writes {
    uint32_t count = 0;
    uint32_t latest = 0;
  };

  Writes& WritesTo(const Lane& lane) { return writes_[(lane.place * 4) + lane.value]; }

  // Whether the target may get its value as early as the definition.
  bool MayWriteEarly(const Lane& target, uint32_t definition, const Operation& move) {
    if (target.IsTemp()) return code_.temps[target.value].pinned == Temp::kAnyComponent;
    if (code_.places[target.place].type != OperandType::kOutput) return false;
    const Writes& writes = WritesTo(target);
    return (writes.count == 1 && !has_emit_) ||
           (code_.operations[definition].block == move.block && writes.latest < definition);
  }

  bool CanAbsorb(uint32_t definition, const Operation& move) {
    const Operation& producer = code_.operations[definition];
    const OpcodeInfo& info = InfoOf(producer.opcode);
    if (definition == 0 || info.destination_count != 1 || info.kind == OpcodeKind::kAtomic) return false;
    const bool is_float = info.TypeOf(0) == 'f' || producer.opcode == Opcode::kMov || producer.opcode == Opcode::kMovC;
    const bool converts = info.operand_count == 2 && info.TypeOf(1) != 'f' && producer.opcode != Opcode::kMov;
    if (move.Has(Control::kSaturate) && (!is_float || converts || info.kind != OpcodeKind::kArithmetic)) return false;
    const std::span<const Argument> moved = code_.ArgumentsOf(move);
    const std::span<const Argument> produced = code_.ArgumentsOf(producer);
    const Lane& first_source = produced[1].storage[0];
    if (first_source.kind == Lane::Kind::kPlace && code_.places[first_source.place].type == OperandType::kIndexableTemp)
      return false;
    return std::ranges::all_of(produced[0].lanes(), [&](const Lane& lane) {
      const auto at = std::ranges::find(moved[1].lanes(), lane) - moved[1].lanes().begin();
      const Temp& temp = code_.temps[lane.value];
      return at < moved[1].count && temp.uses == 1 && temp.pinned == Temp::kAnyComponent &&
             MayWriteEarly(moved[0].storage[at], definition, move);
    });
  }

  void Fold(uint32_t index) {
    Operation& move = code_.operations[index];
    Argument& targets = code_.ArgumentsOf(move)[0];
    Argument& sources = code_.ArgumentsOf(move)[1];
    const Argument written = targets;
    for (uint32_t at = 0; at < sources.count;) {
      const uint32_t definition = sources.storage[at].IsTemp() ? code_.temps[sources.storage[at].value].definition : 0;
      if (sources.storage[at].HasModifier() || !CanAbsorb(definition, move)) {
        ++at;
        continue;
      }
      Operation& producer = code_.operations[definition];
      producer.controls |= move.controls;
      for (Lane& lane : code_.ArgumentsOf(producer)[0].lanes()) {
        const auto from = std::ranges::find(sources.lanes(), lane) - sources.lanes().begin();
        lane = targets.storage[from];
        if (lane.IsTemp()) code_.temps[lane.value].definition = definition;
        for (Argument* side : {&targets, &sources}) {
          std::shift_left(side->storage.begin() + from, side->storage.end(), 1);
          --side->count;
        }
      }
    }
    for (const Lane& lane : written.lanes()) {
      if (!lane.IsTemp()) WritesTo(lane).latest = index;
    }
    if (targets.count == 0) move = {};
  }

  Code& code_;
  ScratchVector<Writes> writes_;
  bool has_emit_ = false;
};

}  // namespace

void FoldMoves(Code& code) { MoveFolder(code).Run(); }

}  // namespace irpass::dxbc::backend
