// All that pointers can point to, as bytes.
#pragma once

#include <irpass/interpreter/outputs.h>

#include "cell.h"
#include "layout.h"

namespace irpass::interpreter {

struct Region {
  enum class Kind : uint8_t {
    kPerLane,
    kShared,    // by the lanes that run together
    kResource,  // a buffer or an image
    kTable,     // an array of buffers, as their pointers
  };

  Kind kind = Kind::kShared;
  uint64_t size = 0;  // for one lane
  Contents contents{};
  std::vector<uint32_t> writers{};  // for each byte, who wrote it last and when; empty until one is written
};

// A pointer's cell holds, from the top: whether matrices are row-major, their stride in 11 bits, and a 52-bit address.
// But for physical pointers, that is a region's number and a 32-bit offset.
struct Pointer {
  static constexpr uint64_t kAddressMask = (uint64_t{1} << 52) - 1;
  static constexpr uint64_t kOutside = 0xFFFFFFFF;  // the offset after an index that is out of bounds
  static constexpr uint32_t kMaxMatrixStride = 2047;
  static constexpr uint32_t kMaxRegions = 1 << 20;

  static Place Decode(Cell cell, Storage storage) {
    return {cell.bits & kAddressMask, HasExplicitLayout(storage), cell.bits >> 63 != 0,
            static_cast<uint32_t>(cell.bits >> 52) & kMaxMatrixStride};
  }
  static Cell Encode(Place place) {
    return {(place.offset & kAddressMask) | (uint64_t{place.matrix_stride & kMaxMatrixStride} << 52) |
            (place.row_major ? SignBit(64) : 0)};
  }
  static Cell To(uint32_t region, uint64_t offset = 0) { return {(uint64_t{region} << 32) | offset}; }
};

// Where a pointer leads.
struct Target {
  Region* region = nullptr;  // none if it is not known
  Place place{};
  bool exact = false;  // whether the offset is known
};

enum class Ordering : uint8_t { kPlain, kAtomic };

class Memory {
 public:
  // It is empty, and stands for a resource that was not given.
  static constexpr uint32_t kNoRegion = 0;

  explicit Memory(bool robust) : regions_(1, Region{Region::Kind::kResource}), robust_(robust) {}

  // Both return the region's number. A new variable is undefined.
  uint32_t Add(Region::Kind kind, uint64_t size, uint32_t lanes);
  uint32_t AddResource(std::vector<uint8_t> bytes);
  void SetAddress(uint32_t region, uint64_t address) { addresses_[address] = region; }
  Region& operator[](uint32_t region) { return regions_[region]; }
  size_t region_count() const { return regions_.size(); }

  Target Resolve(Cell pointer, Storage storage);
  // Plain accesses race with what another lane has written since the last barrier, and the data is then undefined.
  Cell Read(const Region& region, uint64_t offset, uint32_t bytes, uint32_t lane, Ordering ordering) const;
  // Outside the region it does nothing.
  void Write(Region& region, uint64_t offset, uint32_t bytes, uint32_t lane, Ordering ordering, Cell cell) const;
  // Makes all that the lane sees of it undefined.
  static void Forget(Region& region, uint32_t lane);
  void Barrier(uint32_t lanes) { epoch_ += lanes; }

 private:
  bool Races(const Region& region, uint64_t offset, uint32_t bytes, uint32_t lane) const;

  std::vector<Region> regions_;
  std::map<uint64_t, uint32_t> addresses_;
  uint32_t epoch_ = 1;  // a writer is this plus its lane
  bool robust_;
};

}  // namespace irpass::interpreter
