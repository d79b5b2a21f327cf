#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

// Copies code within a shader.
class Cloner {
 public:
  explicit Cloner(Shader& shader) : shader_(shader), copies_(shader), operands_(shader.scratch()) {}

  // Has later copies use `copy` where the original uses `original`.
  void Map(Value original, Value copy) { copies_[original] = copy; }
  // The latest copy of a value, or the value itself if it has none.
  Value Lookup(Value original) const {
    const Value copy = copies_.Get(original);
    return copy ? copy : original;
  }

  // Copies whole constructs and instructions, from `first` up to `stop`, to before `before`, which is outside them.
  void Clone(Value first, Value stop, Value before);
  // How many instructions it has copied, where each four operands or case values count as one more.
  uint64_t copied() const { return copied_; }

 private:
  Value CloneConstruct(Value opener, const Recipe& recipe, Value before);

  Shader& shader_;
  ValueMap<Value> copies_;
  ScratchVector<Value> operands_;
  uint64_t copied_ = 0;
};

}  // namespace irpass
