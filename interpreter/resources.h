// What a variable of a resource declares.
#pragma once

#include <irpass/interpreter/inputs.h>

#include "layout.h"

namespace irpass::interpreter {

struct ResourceVariable {
  ResourceSlot first{};
  Type type{};         // of one descriptor
  uint64_t count = 1;  // Layout::kHuge if it is set at run time
  bool is_array = false;
};

inline bool IsBuffer(Storage storage) { return storage == Storage::kUniform || storage == Storage::kStorageBuffer; }

inline ResourceVariable DescribeResource(const Shader& shader, const Layout& layout, Value variable) {
  ResourceVariable resource{{shader.Find(variable, Decoration::kDescriptorSet).value_or(0),
                             shader.Find(variable, Decoration::kBinding).value_or(0)},
                            shader.PointeeOf(variable)};
  for (; shader.KindOf(resource.type) == TypeKind::kArray; resource.type = shader.ElementType(resource.type, 0)) {
    const uint32_t count = layout.Count(resource.type);
    resource.count = count != 0 ? std::min(resource.count * count, Layout::kHuge) : Layout::kHuge;
    resource.is_array = true;
  }
  return resource;
}

}  // namespace irpass::interpreter
