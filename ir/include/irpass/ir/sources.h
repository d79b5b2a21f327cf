// Where a value comes from, such as the slot of a constant buffer behind a guest's texture handle. It is an analysis:
// see PassContext::Get.
#pragma once

#include <irpass/ir/shader.h>

#include <functional>
#include <span>
#include <vector>

namespace irpass {

class Sources {
 public:
  explicit Sources(const Shader& shader);

  // What a parameter may be given: on entry, by jumps, or by calls. For a call, what its function may return.
  std::span<const Value> Incoming(Value value) const;

  // Goes back from `value` through parameters, calls, the choices of selects, and the operands of all else that has no
  // effects. Returns, once each, the values at which that ends: those for which `is_source` holds, and those that it
  // cannot look through, such as loads. Constants count only where they are chosen, and not merely computed with. So
  // a handle is known if there is exactly one.
  std::vector<Value> Trace(Value value, const std::function<bool(Value)>& is_source = {}) const;

 private:
  const Shader* shader_;
  std::vector<uint32_t> starts_;
  std::vector<Value> incoming_;
};

}  // namespace irpass
