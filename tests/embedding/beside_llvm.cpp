// A host's own use of LLVM. Its templates have the names that ours would have, had we not renamed the namespace.
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdlib>

namespace {

bool ContainersWork() {
  constexpr uint32_t kCount = 1000;
  llvm::DenseMap<uint32_t, uint32_t> map;
  llvm::DenseSet<uint32_t> set;
  llvm::SmallVector<uint32_t, 4> keys;
  for (uint32_t key = 0; key < kCount; ++key) {
    map[key * 7919] = key;
    set.insert(keys.emplace_back(key * 7919));
  }
  uint32_t found = 0;
  for (const uint32_t key : keys) found += map.lookup(key) * 7919 == key && set.contains(key) ? 1 : 0;
  if (found != kCount) std::abort();
  return true;
}

[[maybe_unused]] const bool kChecked = ContainersWork();

}  // namespace
