#include <irpass/ir/scratch.h>

namespace irpass {

void Scratch::AddChunk(size_t bytes) {
  constexpr size_t kFirstChunk = size_t{64} << 10;
  capacity_ = std::max({kFirstChunk, 2 * capacity_, 2 * bytes});
  used_ = 0;
  chunks_.push_back(std::make_unique_for_overwrite<Chunk>(capacity_));
}

// Chunks double, so keeping only the last soon leaves one that is enough for everything.
void Scratch::Rewind() {
  if (chunks_.size() > 1) chunks_.erase(chunks_.begin(), chunks_.end() - 1);
  used_ = 0;
}

}  // namespace irpass
