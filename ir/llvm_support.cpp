// The few out-of-line functions that LLVM's containers call. Defining them here, in a renamed namespace, keeps
// irpass free of libLLVM and safe beside whichever LLVM the host has.
#include <llvm/ADT/SmallVector.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/MemAlloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace llvm {
namespace {

size_t GrownCapacity(size_t capacity, size_t minimum) { return std::max((2 * capacity) + 1, minimum); }

// SmallVector releases its buffer with free.
void* AllocateOrAbort(size_t bytes) {
  void* memory = std::malloc(bytes);
  if (memory == nullptr) std::abort();
  return memory;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
void* allocate_buffer(size_t size, size_t alignment) { return ::operator new(size, std::align_val_t(alignment)); }

void deallocate_buffer(void* memory, size_t /*size*/, size_t alignment) {
  ::operator delete(memory, std::align_val_t(alignment));
}

template <class SizeType>
#if LLVM_VERSION_MAJOR >= 16
void* SmallVectorBase<SizeType>::mallocForGrow(void* /*inline_buffer*/, size_t minimum, size_t element_size,
                                               size_t& new_capacity) {
#else
void* SmallVectorBase<SizeType>::mallocForGrow(size_t minimum, size_t element_size, size_t& new_capacity) {
#endif
  new_capacity = GrownCapacity(capacity(), minimum);
  return AllocateOrAbort(new_capacity * element_size);
}

template <class SizeType>
void SmallVectorBase<SizeType>::grow_pod(void* inline_buffer, size_t minimum, size_t element_size) {
  const size_t new_capacity = GrownCapacity(capacity(), minimum);
  void* grown = AllocateOrAbort(new_capacity * element_size);
  std::memcpy(grown, BeginX, size() * element_size);
  if (BeginX != inline_buffer) std::free(BeginX);
  BeginX = grown;
  Capacity = static_cast<SizeType>(new_capacity);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

template class SmallVectorBase<uint32_t>;
#if SIZE_MAX > UINT32_MAX
template class SmallVectorBase<uint64_t>;
#endif

}  // namespace llvm
