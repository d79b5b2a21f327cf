#include "annotations.h"

#include <algorithm>

#include <irpass/ir/limits.h>

namespace irpass::spirv::frontend {
namespace {}  // namespace

bool Annotations::Read() {
  Module& m = module_;
  switch (m.opcode()) {
    case Opcode::kName:
      Add(m.IdAt(1), {.is_name = true, .name = m.shader().AddText(m.String(2))});
      return true;
    case Opcode::kMemberName:
      Add(m.IdAt(1), {.member = m.Word(2), .is_name = true, .name = m.shader().AddText(m.String(3))});
      return true;
    case Opcode::kDecorate:
    case Opcode::kDecorateId:
    case Opcode::kDecorateString:
      ReadDecoration(kNoMember, 2);
      return true;
    case Opcode::kMemberDecorate:
    case Opcode::kMemberDecorateIdEXT:
    case Opcode::kMemberDecorateString:
      ReadDecoration(m.Word(2), 3);
      return true;
    case Opcode::kDecorationGroup:
      m.NewIdAt(1).kind = Id::Kind::kDropped;
      return true;
    case Opcode::kGroupDecorate:
      for (uint32_t at = 2; at < m.size(); ++at) CopyGroup(m.IdAt(1), m.IdAt(at), kNoMember);
      return true;
    case Opcode::kGroupMemberDecorate:
      for (uint32_t at = 2; at < m.size(); at += 2) CopyGroup(m.IdAt(1), m.IdAt(at), m.Word(at + 1));
      return true;
    default:
      return false;
  }
}

void Annotations::Add(Id& id, Note note) {
  note.previous = id.last_note;
  id.last_note = static_cast<uint32_t>(notes_.size());
  notes_.push_back(note);
}

void Annotations::ReadDecoration(uint32_t member, uint32_t kind_index) {
  Module& m = module_;
  Id& id = m.IdAt(1);
  const auto kind = static_cast<Decoration>(m.Word(kind_index));
  if (member == kNoMember) {
    switch (kind) {
      case Decoration::kRelaxedPrecision:
        id.flags |= Flags::kRelaxed;
        return;
      case Decoration::kNoContraction:
        id.flags |= Flags::kPrecise;
        return;
      case Decoration::kNonUniform:
        id.flags |= Flags::kNonUniform;
        return;
      case Decoration::kFPFastMathMode:
        id.flags |= RestrictionsOfMask(m.Word(kind_index + 1));
        id.own_float_mode = true;
        return;
      // Promises that rewriting could break, and that change no result.
      case Decoration::kNoSignedWrap:
      case Decoration::kNoUnsignedWrap:
      case Decoration::kUniform:
      case Decoration::kUniformId:
        return;
      default:
        break;
    }
  }

  const Term* term = TermOf(kind);
  if (term == nullptr) return m.Fail("unknown decoration " + std::to_string(Raw(kind)));
  if (term->argument_count > 1) return m.Fail("the decoration " + std::string(term->name) + " is not Vulkan's");
  Note note{.member = member, .attribute = {kind}};
  switch (term->argument) {
    case Argument::kNone:
      break;
    case Argument::kNumber:
      note.attribute.argument = m.Word(kind_index + 1);
      break;
    case Argument::kBuiltIn:
      note.attribute.argument = Raw(m.Enumerant<BuiltIn>(kind_index + 1, "built-in"));
      break;
    case Argument::kString:
      note.attribute.argument = m.shader().String(m.String(kind_index + 1)).index();
      break;
    case Argument::kValue:
      note.id_offset = m.offset();
      break;
  }
  Add(id, note);
}

void Annotations::CopyGroup(const Id& group, Id& target, uint32_t member) {
  if (group.kind != Id::Kind::kDropped) return module_.Fail("the first operand is not a decoration group");
  if (member == kNoMember) {
    target.flags |= group.flags;
    target.own_float_mode |= group.own_float_mode;
  } else if (irpass::Has(group.flags, Flags::kRelaxed)) {
    Add(target, {.member = member, .attribute = {Decoration::kRelaxedPrecision}});
  }
  uint32_t count = 0;
  for (uint32_t at = group.last_note; at != 0 && !module_.failed(); at = notes_[at].previous) {
    if (++count > limits::kDecorations) return module_.Fail("the group has more than 64 decorations");
    Note note = notes_[at];
    note.member = member;
    if (!note.is_name) Add(target, note);
  }
}

Attribute Annotations::Resolve(const Note& note) {
  if (note.id_offset == 0) return note.attribute;
  const uint32_t resume = module_.offset();
  if (!module_.Seek(note.id_offset)) return note.attribute;
  const Value argument = module_.ValueAt(module_.size() - 1);
  if (!module_.shader().IsGlobal(argument)) module_.Fail("the argument is not a constant or a global");
  module_.Seek(resume);
  return {note.attribute.kind, argument.index()};
}

Annotations::Found Annotations::Take(const Id& id, std::span<Member> members) {
  Found found;
  if (id.last_note == 0) return found;
  llvm::SmallVector<uint32_t, 32> decorations;
  for (uint32_t at = id.last_note; at != 0; at = notes_[at].previous) {
    const Note& note = notes_[at];
    const bool is_known = note.member == kNoMember || note.member < members.size();
    if (!note.is_name) {
      if (!is_known) module_.Fail("it has no member " + std::to_string(note.member) + ", which is decorated");
      decorations.push_back(at);
    } else if (is_known) {
      (note.member == kNoMember ? found.name : members[note.member].name) = note.name;
    }
  }
  if (module_.failed()) return found;

  // Each member's decorations must be one run, in the order given.
  std::ranges::reverse(decorations);
  const auto position = [&](uint32_t at) { return std::pair(notes_[at].member + 1, at); };
  if (!std::ranges::is_sorted(decorations, {}, position)) std::ranges::sort(decorations, {}, position);
  for (const uint32_t at : decorations) {
    const Note& note = notes_[at];
    const Attribute attribute = Resolve(note);
    AttributeList& list = note.member == kNoMember ? found.attributes : members[note.member].attributes;
    // Groups may overlap, but a decoration must not be written twice.
    if (std::ranges::count(module_.shader().View(list), attribute) != 0) continue;
    if (list.size == limits::kDecorations) {
      module_.Fail("it has more than 64 decorations");
      break;
    }
    const AttributeList added = module_.shader().AddAttributes({&attribute, 1});
    list = {list.empty() ? added.offset : list.offset, list.size + 1};
  }
  return found;
}

void Annotations::Apply(const Id& id, Value value) {
  if (id.last_note == 0 || module_.failed()) return;
  const Found found = Take(id);
  module_.shader().SetName(value, found.name);
  module_.shader().SetAttributes(value, found.attributes);
}

void Annotations::ApplyName(const Id& id, Value value) {
  for (uint32_t at = id.last_note; at != 0 && !module_.failed(); at = notes_[at].previous) {
    if (notes_[at].is_name) return module_.shader().SetName(value, notes_[at].name);
  }
}

}  // namespace irpass::spirv::frontend
