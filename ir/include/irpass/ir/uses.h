// Who uses each value. The IR keeps no use lists, so this is a snapshot: see PassContext::Get.
#pragma once

#include <irpass/ir/shader.h>

#include <span>
#include <vector>

namespace irpass {

struct Use {
  Value user;
  uint32_t operand = 0;
};

class Uses {
 public:
  explicit Uses(const Shader& shader);

  // By globals and then by code, in order. Values made since the snapshot have none.
  std::span<const Use> operator()(Value value) const {
    if (value.index() + 1 >= starts_.size()) return {};
    return {uses_.data() + starts_[value.index()], uses_.data() + starts_[value.index() + 1]};
  }

 private:
  std::vector<uint32_t> starts_;
  std::vector<Use> uses_;
};

// Has the instructions from after `point` to the end of its arm use `replacement` in place of `value`.
void ReplaceUsesAfter(Shader& shader, Value point, Value value, Value replacement);

struct GlobalUse {
  Value global;
  Value user;
};

// The first use of each of Globals() in a function or in those that it calls.
std::vector<GlobalUse> GlobalsUsedBy(const Shader& shader, Value function);

// Those that an entry point must list, and does not.
std::vector<GlobalUse> UnlistedInputsAndOutputs(const Shader& shader, const EntryPoint& entry);

}  // namespace irpass
