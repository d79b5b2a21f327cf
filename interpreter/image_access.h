// What all image instructions have in common.
#pragma once

#include "machine.h"

namespace irpass::interpreter {

using Texel = std::array<Cell, 4>;

struct TexelAddress {
  std::array<int64_t, 3> position{};
  int64_t layer = 0;
  int64_t level = 0;
  int64_t sample = 0;
};

// One instruction in one lane.
class ImageAccess {
 public:
  ImageAccess(Machine& machine, Value value, uint32_t lane);

  const ImageInfo& type() const { return info_->image; }
  Type channel() const { return info_->element.Signless(); }
  // Null if the handle is undefined.
  const ImageData* data() const { return image_.data; }
  const SamplerState* sampler() const { return sampler_; }
  uint32_t region() const { return image_.region; }
  // How many axes a layer has. A cube's layers are its faces.
  uint32_t axes() const;

  bool Has(ImageOptions option) const { return irpass::Has(options_, option); }
  // Of the operand that an option brings.
  uint32_t IndexOf(ImageOptions option) const;
  Cells Operand(uint32_t index) const { return m_.registers.Operand(value_, index, lane_); }
  // Reading an undefined one is remembered.
  int64_t Integer(uint32_t index, size_t component = 0);
  double Float(uint32_t index, size_t component = 0) { return FloatIn(lane_, index, component); }
  double FloatIn(uint32_t lane, uint32_t index, size_t component);
  // Zero without an offset. `corner` chooses among the four of a gather.
  std::array<int64_t, 3> Offset(size_t corner = 0);
  bool known() const { return known_; }
  void SetUnknown() { known_ = false; }

  // In bytes. Pointer::kOutside if there is no such texel.
  uint64_t Locate(const TexelAddress& address) const;
  Texel Read(const TexelAddress& address) const;
  // Converts 32-bit channels to the result's. All are undefined unless known().
  void Yield(const Texel& texel) const;

 private:
  Machine& m_;
  Value value_;
  uint32_t lane_;
  ImageOptions options_ = ImageOptions::kNone;
  const TypeInfo* info_ = nullptr;
  BoundImage image_;
  const SamplerState* sampler_ = nullptr;
  bool known_ = true;
};

// How many channels a texel of that format has.
uint32_t ChannelCount(ImageFormat format);

}  // namespace irpass::interpreter
