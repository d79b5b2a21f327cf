#pragma once

#include <irpass/compile.h>
#include <irpass/irpass.h>

#include <deque>
#include <memory>

namespace irpass {

// A compiler's latest reflection as C structs, which point into the compiler and into this.
class ReflectionView {
 public:
  ReflectionView(Compiler& compiler, Format output);

  const irpass_reflection& root() const { return root_; }

 private:
  // Returns the first of what `convert` makes of the items.
  template <class Items, class Convert>
  auto Keep(const Items& items, Convert convert);
  const char* Spell(Type type);
  const irpass_varying* View(const std::vector<Reflection::Varying>& varyings);
  irpass_entry_point View(const Reflection::Entry& entry);
  irpass_resource View(const Reflection::Resource& resource);

  const Shader& shader_;
  std::vector<std::shared_ptr<const void>> arrays_;
  std::deque<std::string> texts_;
  irpass_reflection root_{};
};

}  // namespace irpass
