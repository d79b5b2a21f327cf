// Which values are in scope at the current point of a forward walk.
#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

class VisibleValues {
 public:
  explicit VisibleValues(Shader& shader) : shader_(shader), is_visible_(shader), added_(shader.scratch()) {
    added_.reserve(shader.value_count());
  }

  bool Contains(Value value) const { return is_visible_.Get(value) != 0 || shader_.IsGlobal(value); }
  void Add(Value value) {
    is_visible_[value] = 1;
    added_.push_back(value);
  }

  size_t mark() const { return added_.size(); }
  // Hides what was added since the mark.
  void Rewind(size_t mark) {
    for (size_t index = mark; index < added_.size(); ++index) is_visible_[added_[index]] = 0;
    added_.resize(mark);
  }

 private:
  const Shader& shader_;
  ValueMap<uint8_t> is_visible_;
  ScratchVector<Value> added_;
};

}  // namespace irpass
