// Names and decorations. SPIR-V gives them before what they describe, so they wait here until that is read.
#pragma once

#include "module.h"

namespace irpass::spirv::frontend {

class Annotations {
 public:
  struct Found {
    Text name{};
    AttributeList attributes{};
  };

  explicit Annotations(Module& module) : module_(module), notes_(1, Note{}, module.shader().scratch()) {}

  // The current instruction, if it is a name or a decoration.
  bool Read();

  // Those of an id, and of the struct's members if any are given.
  Found Take(const Id& id, std::span<Member> members = {});
  // Gives a value its id's name and attributes.
  void Apply(const Id& id, Value value);
  void ApplyName(const Id& id, Value value);
  // Whether it has a decoration that the IR keeps as an attribute.
  bool HasAttributes(const Id& id) const {
    return id.last_note != 0 && Find(id, [](const Note& note) { return !note.is_name; });
  }
  bool Has(const Id& id, Decoration kind) const {
    return Find(id, [kind](const Note& note) { return !note.is_name && note.attribute.kind == kind; });
  }

 private:
  static constexpr uint32_t kNoMember = ~0U;

  // The notes of one id form a list, from the last to the first.
  struct Note {
    uint32_t previous = 0;
    uint32_t member = kNoMember;
    bool is_name = false;
    Text name{};
    Attribute attribute{};
    uint32_t id_offset = 0;  // of an instruction whose last word is the argument, an id that is not defined yet
  };

  template <class Predicate>
  bool Find(const Id& id, Predicate predicate) const {
    for (uint32_t at = id.last_note; at != 0; at = notes_[at].previous) {
      if (predicate(notes_[at])) return true;
    }
    return false;
  }

  void Add(Id& id, Note note);
  void ReadDecoration(uint32_t member, uint32_t kind_index);
  void CopyGroup(const Id& group, Id& target, uint32_t member);
  Attribute Resolve(const Note& note);

  Module& module_;
  ScratchVector<Note> notes_;
};

}  // namespace irpass::spirv::frontend
