// Between which invocations a value, or whether an instruction runs, may differ. It is an analysis: see
// PassContext::Get. It errs toward differing, and takes all writable memory to differ, so promote variables first.
#pragma once

#include <irpass/ir/shader.h>

#include <vector>

namespace irpass {

// Each includes those before it.
enum class Spread : uint8_t {
  kNone,  // the same in a whole draw or dispatch
  kWorkgroups,
  kSubgroups,
  kQuads,
  kLanes,
};

class Divergence {
 public:
  explicit Divergence(const Shader& shader);

  // Among the invocations that reach it together. Values made since the snapshot count as kLanes.
  Spread OfValue(Value value) const { return At(value).value; }
  // A derivative needs less than kLanes here, and a workgroup's barrier less than kSubgroups.
  Spread OfFlow(Value instruction) const { return At(instruction).flow; }

 private:
  class Walk;

  struct Facts {
    Spread value = Spread::kNone;  // of a pointer: of what is read through it; of a function: of its result
    Spread flow = Spread::kNone;
    Spread exits = Spread::kNone;  // of a loop: of the jumps that leave it; of a function: of its discards
  };

  Facts At(Value value) const {
    return value.index() < facts_.size() ? facts_[value.index()] : Facts{Spread::kLanes, Spread::kLanes};
  }

  std::vector<Facts> facts_;
};

}  // namespace irpass
