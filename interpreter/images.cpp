// Image instructions that do not filter.
#include <cmath>

#include "image_access.h"

namespace irpass {

uint64_t ImageData::TexelsBefore(uint32_t level) const {
  uint64_t count = 0;
  for (uint32_t below = 0; below < level; ++below) {
    const std::array<uint32_t, 3> extent = SizeOf(below);
    count += uint64_t{extent[0]} * extent[1] * extent[2] * layers * samples;
  }
  return count;
}

}  // namespace irpass

namespace irpass::interpreter {
namespace {

constexpr uint32_t kChannelBytes = 4;

// Images hold 32-bit channels, whatever the shader reads them as.
Cell ConvertChannel(const Arithmetic& arithmetic, Cell cell, Type from, Type to, bool is_signed) {
  if (from == to) return cell;
  const Op integer = is_signed ? Op::kSConvert : Op::kUConvert;
  return arithmetic.Apply(from.IsFloat() ? Op::kFConvert : integer, to, from, {cell});
}

TexelAddress AddressOf(Machine& m, ImageAccess& access, Value value, uint32_t lane) {
  TexelAddress address{.position = access.Offset()};
  for (uint32_t axis = 0; axis < access.axes(); ++axis) address.position[axis] += access.Integer(1, axis);
  if (access.type().arrayed || access.type().dim == Dim::kCube) address.layer = access.Integer(1, access.axes());
  if (access.Has(ImageOptions::kLod)) address.level = access.Integer(access.IndexOf(ImageOptions::kLod));
  if (access.Has(ImageOptions::kSample)) address.sample = access.Integer(access.IndexOf(ImageOptions::kSample));
  if (m.shader.OpOf(value) == Op::kTexelPointer) address.sample = access.Integer(2);
  if (access.type().dim == Dim::kSubpassData) {
    for (uint32_t axis = 0; axis < 2; ++axis) address.position[axis] += m.lanes[lane].pixel[axis];
  }
  return address;
}

void WriteTexel(Machine& m, ImageAccess& access, Value value, uint32_t lane) {
  if (m.lanes[lane].helper) return;
  if (access.data() == nullptr) return m.Stop(Ending::kUndefined, value, "it writes to an undefined image");
  const uint64_t offset = access.Locate(AddressOf(m, access, value, lane));
  Region& region = m.memory[access.region()];
  if (!access.known()) {
    m.CountResult(kUnknown);
    m.execution.steps += region.size / 256;
    return Memory::Forget(region, lane);
  }
  const ConstCells texel = access.Operand(2);
  const Type channel = access.channel();
  for (size_t index = 0; offset != Pointer::kOutside && index < ChannelCount(access.data()->type.format); ++index) {
    Cell cell = kUnknown;
    if (index < texel.size()) {
      cell = ConvertChannel(m.registers.arithmetic(), texel[index], channel, channel.WithBits(32),
                            access.data()->channel == kS32);
    }
    m.CountResult(cell);
    m.memory.Write(region, offset + (index * kChannelBytes), kChannelBytes, lane, Ordering::kPlain, cell);
  }
}

void Query(Machine& m, ImageAccess& access, Value value, Cells result) {
  const Op op = m.shader.OpOf(value);
  const auto level = static_cast<uint64_t>(op == Op::kImageSizeLod ? access.Integer(1) : 0);
  const ImageData* image = access.data();
  std::ranges::fill(result, kUnknown);
  if (!access.known() || level >= image->levels) return;
  if (op == Op::kImageLevels || op == Op::kImageSamples) {
    result[0] = {op == Op::kImageLevels ? image->levels : image->samples};
    return;
  }
  for (uint32_t axis = 0; axis < access.axes(); ++axis)
    result[axis] = {image->SizeOf(static_cast<uint32_t>(level))[axis]};
  if (access.type().arrayed) result.back() = {image->layers / (access.type().dim == Dim::kCube ? 6 : 1)};
}

}  // namespace

uint32_t ChannelCount(ImageFormat format) {
  if (format == ImageFormat::kUnknown) return 4;
  // Names are such as `rg16_snorm` and `rgb10_a2`, in which these letters stand only for channels.
  const auto is_channel = [](char letter) { return letter == 'g' || letter == 'b' || letter == 'a'; };
  return 1 + static_cast<uint32_t>(std::ranges::count_if(NameOf(format), is_channel));
}

ImageAccess::ImageAccess(Machine& machine, Value value, uint32_t lane) : m_(machine), value_(value), lane_(lane) {
  const Shader& shader = m_.shader;
  const Value operand = shader.Operand(value, 0);
  if (InfoOf(shader.OpOf(value)).immediate == ImmediateKind::kImage) options_ = shader.ImmediateOf<ImageOptions>(value);
  info_ = &shader.Describe(shader.TypeOf(operand));
  Cell handle = Operand(0)[0];
  if (info_->kind == TypeKind::kPointer) Load(m_, operand, lane, Cells(&handle, 1));
  if (info_->kind != TypeKind::kImage) info_ = &shader.Describe(info_->element);

  const uint64_t image = (handle.bits & 0xFFFFFFFF) - 1;
  const uint64_t sampler = (handle.bits >> 32) - 1;
  known_ = handle.known() && image < m_.images.size();
  if (known_) image_ = m_.images[image];
  if (known_ && sampler < m_.samplers.size()) sampler_ = &m_.samplers[sampler];
  if (channel().bits() > 32) m_.Stop(Ending::kCannotRun, value, "the interpreter lacks images with 64-bit channels");
}

uint32_t ImageAccess::axes() const {
  if (type().dim == Dim::k1D || type().dim == Dim::kBuffer) return 1;
  return type().dim == Dim::k3D ? 3 : 2;
}

uint32_t ImageAccess::IndexOf(ImageOptions option) const {
  const auto earlier = static_cast<ImageOptions>(Raw(options_) & (Raw(option) - 1));
  return RequiredImageOperands(m_.shader.OpOf(value_), options_) + OptionalImageOperands(earlier);
}

int64_t ImageAccess::Integer(uint32_t index, size_t component) {
  Type type = m_.shader.TypeOf(m_.shader.Operand(value_, index));
  if (type.IsDescribed()) type = m_.shader.ElementType(type, 0);
  const Cell cell = Operand(index)[component];
  known_ &= cell.known();
  return std::clamp<int64_t>(Signed(cell.bits, type.bits()), INT32_MIN, INT32_MAX);
}

double ImageAccess::FloatIn(uint32_t lane, uint32_t index, size_t component) {
  const Cell cell = m_.registers.Operand(value_, index, lane)[component];
  const double number = SoftFloat(m_.shader.TypeOf(m_.shader.Operand(value_, index)).bits(), cell.bits).ToDouble();
  known_ &= cell.known() && !std::isnan(number);
  return number;
}

std::array<int64_t, 3> ImageAccess::Offset(size_t corner) {
  using enum ImageOptions;
  std::array<int64_t, 3> offset{};
  for (const ImageOptions option : {kConstOffset, kOffset, kConstOffsets, kOffsets}) {
    const bool has_four = option == kConstOffsets || option == kOffsets;
    for (uint32_t axis = 0; Has(option) && axis < (has_four ? 2 : axes()); ++axis) {
      offset[axis] += Integer(IndexOf(option), (has_four ? 2 * corner : 0) + axis);
    }
  }
  return offset;
}

uint64_t ImageAccess::Locate(const TexelAddress& address) const {
  const ImageData* image = data();
  if (image == nullptr || static_cast<uint64_t>(address.level) >= image->levels) return Pointer::kOutside;
  const auto level = static_cast<uint32_t>(address.level);
  const std::array<uint32_t, 3> size = image->SizeOf(level);
  const std::array<int64_t, 5> indices = {address.layer, address.position[2], address.position[1], address.position[0],
                                          address.sample};
  const std::array<uint32_t, 5> counts = {image->layers, size[2], size[1], size[0], image->samples};
  uint64_t texel = 0;
  for (size_t at = 0; at < indices.size(); ++at) {
    if (static_cast<uint64_t>(indices[at]) >= counts[at]) return Pointer::kOutside;
    texel = (texel * counts[at]) + indices[at];
  }
  return (image->TexelsBefore(level) + texel) * 4 * kChannelBytes;
}

Texel ImageAccess::Read(const TexelAddress& address) const {
  const uint64_t offset = Locate(address);
  Texel texel;
  for (size_t index = 0; index < texel.size(); ++index) {
    texel[index] =
        m_.memory.Read(m_.memory[region()], offset + (index * kChannelBytes), kChannelBytes, lane_, Ordering::kPlain);
  }
  // Even outside an image, a format without alpha gives one.
  if (offset == Pointer::kOutside && texel[3].known() && data() != nullptr && ChannelCount(data()->type.format) < 4)
    texel[3] = channel().IsFloat() ? FloatCell(32, 1) : Cell{1};
  return texel;
}

void ImageAccess::Yield(const Texel& texel) const {
  Cells result = m_.registers.Of(value_, lane_);
  if (Has(ImageOptions::kSparse)) {
    result[0] = {};
    result = result.subspan(1);
  }
  for (size_t index = 0; index < result.size(); ++index) {
    result[index] =
        known_ ? ConvertChannel(m_.registers.arithmetic(), texel[index], channel().WithBits(32), channel(), false)
               : kUnknown;
  }
}

void RunTexelOp(Machine& m, Value value, uint32_t lane) {
  ImageAccess access(m, value, lane);
  const Cells result = m.registers.Of(value, lane);
  switch (m.shader.OpOf(value)) {
    case Op::kFetch:
    case Op::kImageRead:
      return access.Yield(access.Read(AddressOf(m, access, value, lane)));
    case Op::kImageWrite:
      return WriteTexel(m, access, value, lane);
    case Op::kTexelPointer:
      result[0] = Pointer::To(access.region(), access.Locate(AddressOf(m, access, value, lane)));
      if (!access.known()) result[0].unknown = access.data() != nullptr ? Pointer::kOutside : kUnknown.unknown;
      return;
    default:
      return Query(m, access, value, result);
  }
}

}  // namespace irpass::interpreter
