#include "memory.h"

#include <algorithm>

namespace irpass::interpreter {
namespace {

uint64_t StartOf(const Region& region, uint32_t lane) {
  return region.kind == Region::Kind::kPerLane ? lane * region.size : 0;
}

Cell Peek(const Contents& contents, uint64_t start, uint32_t bytes) {
  Cell cell;
  for (uint32_t at = 0; at < bytes; ++at) {
    cell.bits |= uint64_t{contents.bytes[start + at]} << (8 * at);
    cell.unknown |= uint64_t{contents.undefined[start + at]} << (8 * at);
  }
  return cell;
}

}  // namespace

uint32_t Memory::Add(Region::Kind kind, uint64_t size, uint32_t lanes) {
  const size_t total = kind == Region::Kind::kPerLane ? size * lanes : size;
  regions_.push_back({kind, size, {std::vector<uint8_t>(total), std::vector<uint8_t>(total, 0xFF)}});
  return static_cast<uint32_t>(regions_.size() - 1);
}

uint32_t Memory::AddResource(std::vector<uint8_t> bytes) {
  const size_t size = bytes.size();
  regions_.push_back({Region::Kind::kResource, size, {std::move(bytes), std::vector<uint8_t>(size)}});
  return static_cast<uint32_t>(regions_.size() - 1);
}

Target Memory::Resolve(Cell pointer, Storage storage) {
  Place place = Pointer::Decode(pointer, storage);
  if (storage == Storage::kPhysicalStorageBuffer) {
    auto found = addresses_.upper_bound(place.offset);
    if (!pointer.known() || found == addresses_.begin()) return {};
    Region& region = regions_[(--found)->second];
    place.offset -= found->first;
    return place.offset < region.size ? Target{&region, place, true} : Target{};
  }
  const uint64_t number = place.offset >> 32;
  if (pointer.unknown >> 32 != 0 || number >= regions_.size()) return {};
  place.offset &= Pointer::kOutside;
  return {&regions_[number], place, pointer.known()};
}

bool Memory::Races(const Region& region, uint64_t offset, uint32_t bytes, uint32_t lane) const {
  return !region.writers.empty() &&
         std::ranges::any_of(std::span(region.writers).subspan(offset, bytes),
                             [&](uint32_t writer) { return writer >= epoch_ && writer != epoch_ + lane; });
}

Cell Memory::Read(const Region& region, uint64_t offset, uint32_t bytes, uint32_t lane, Ordering ordering) const {
  if (offset + bytes > region.size) return robust_ && region.kind == Region::Kind::kResource ? Cell{} : kUnknown;
  if (ordering == Ordering::kPlain && Races(region, offset, bytes, lane)) return kUnknown;
  return Peek(region.contents, StartOf(region, lane) + offset, bytes);
}

void Memory::Write(Region& region, uint64_t offset, uint32_t bytes, uint32_t lane, Ordering ordering, Cell cell) const {
  if (offset + bytes > region.size) return;
  const uint64_t start = StartOf(region, lane) + offset;
  if (region.kind != Region::Kind::kPerLane) {
    region.writers.resize(region.size);

    if (ordering == Ordering::kPlain && Races(region, offset, bytes, lane)) {
      cell = Either(cell, Peek(region.contents, start, bytes));
    }
    std::ranges::fill(std::span(region.writers).subspan(offset, bytes), epoch_ + lane);
  }
  region.contents.written = true;
  for (uint32_t at = 0; at < bytes; ++at) {
    region.contents.bytes[start + at] = static_cast<uint8_t>(cell.bits >> (8 * at));
    region.contents.undefined[start + at] = static_cast<uint8_t>(cell.unknown >> (8 * at));
  }
}

void Memory::Forget(Region& region, uint32_t lane) {
  region.contents.written = true;
  std::ranges::fill(std::span(region.contents.undefined).subspan(StartOf(region, lane), region.size), 0xFF);
}

}  // namespace irpass::interpreter
