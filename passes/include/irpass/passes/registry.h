// The passes that a pipeline may name.
#pragma once

#include <irpass/passes/pass.h>

#include <span>
#include <string_view>
#include <vector>

namespace irpass {

class PassRegistry {
 public:
  // Starts with the built-in passes.
  PassRegistry();

  // `pass` must outlive the registry and the pipelines parsed with it. A name that is taken or that a pipeline could
  // not spell is refused, and so is a default that does not suit its parameter.
  Status Add(const Pass& pass);

  // The error suggests a similar name.
  Result<const Pass*> Find(std::string_view name) const;

  // In the order in which they were added.
  std::span<const Pass* const> passes() const { return passes_; }

 private:
  std::vector<const Pass*> passes_;
};

}  // namespace irpass
