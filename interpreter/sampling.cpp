// Filtering, by the formulas of Vulkan's chapter on image operations, in double precision.
#include <cmath>

#include "image_access.h"

namespace irpass::interpreter {
namespace {

using enum ImageOptions;
using Point = std::array<double, 3>;
using Filter = SamplerState::Filter;
using Wrap = SamplerState::Wrap;

// How finely devices place a sample within a texel, and between levels.
constexpr double kSubtexel = 0x1p-8;
constexpr double kSublevel = 0x1p-5;

double AsDouble(Cell channel) { return SoftFloat(32, channel.bits).ToDouble(); }

// Of the largest magnitude; z wins a tie, and then y.
uint32_t CubeFace(const Point& direction) {
  uint32_t axis = 0;
  for (uint32_t other = 1; other < 3; ++other) {
    if (std::abs(direction[other]) >= std::abs(direction[axis])) axis = other;
  }
  return (2 * axis) + (direction[axis] < 0 ? 1 : 0);
}

// The coordinates across a face, and the one out of it.
Point TowardFace(const Point& direction, uint32_t face) {
  const auto [x, y, z] = direction;
  const std::array<Point, 6> faces = {{{-z, -y, x}, {z, -y, -x}, {x, z, y}, {x, -z, -y}, {x, -y, z}, {-x, -y, -z}}};
  return faces[face];
}

Point OnCubeFace(const Point& direction, uint32_t face) {
  const auto [s, t, major] = TowardFace(direction, face);
  return {(s / std::abs(major) + 1) / 2, (t / std::abs(major) + 1) / 2, 0};
}

int64_t WrapIndex(int64_t index, int64_t size, Wrap wrap) {
  const auto modulo = [index](int64_t period) { return ((index % period) + period) % period; };
  switch (wrap) {
    case Wrap::kRepeat:
      return modulo(size);
    case Wrap::kMirror:
      return std::min(modulo(2 * size), (2 * size) - 1 - modulo(2 * size));
    case Wrap::kClamp:
      return std::clamp<int64_t>(index, 0, size - 1);
    default:
      return index;
  }
}

// The bits of a Test say whether it passes on less, equal and greater.
bool Passes(SamplerState::Test test, double reference, double depth) {
  if (reference == depth) return (Raw(test) & 2) != 0;
  return (Raw(test) & (reference < depth ? 1 : 4)) != 0;
}

// A weighted sum of texels. One texel alone keeps its bits.
class Blend {
 public:
  void Add(const Texel& texel, double weight) {
    for (size_t index = 0; index < texel.size(); ++index) {
      sum_[index] += weight * AsDouble(texel[index]);
      if (count_ == 0 || !texel[index].known()) first_[index] = texel[index];
    }
    ++count_;
  }

  Texel Result() const {
    Texel texel = first_;
    for (size_t index = 0; count_ > 1 && index < texel.size(); ++index) {
      texel[index] = texel[index].known() ? FloatCell(32, sum_[index]) : kUnknown;
    }
    return texel;
  }

 private:
  std::array<double, 4> sum_{};
  Texel first_{};
  uint32_t count_ = 0;
};

class Sampling {
 public:
  Sampling(Machine& machine, ImageAccess& access, Value value, uint32_t lane)
      : m_(machine), access_(access), image_(*access.data()), sampler_(*access.sampler()), lane_(lane) {
    coordinate_ = CoordinateIn(lane);
    if (IsCube()) face_ = CubeFace(coordinate_);
    layer_ = face_;
    if (access_.type().arrayed && m_.shader.OpOf(value) != Op::kImageLod) {
      const uint32_t faces = IsCube() ? 6 : 1;
      const double last = std::max(image_.layers / faces, 1U) - 1;
      layer_ += faces * ToIndex(std::clamp(std::nearbyint(access_.Float(1, CoordinateLanes())), 0.0, last));
    }
    if (access_.Has(kCompare)) reference_ = access_.Float(2) / Divisor(lane);
  }

  Texel Sample() {
    const double level = image_.levels > 1 ? ClampLevel(LevelOfDetail()) : 0;
    const int64_t lower = ToIndex(std::floor(level));
    const double fraction = level - std::floor(level);
    Blend blend;
    if (Linear(sampler_.level_filter) && fraction > 0) {
      FilterLevel(lower, 1 - fraction, blend);
      FilterLevel(lower + 1, fraction, blend);
    } else {
      FilterLevel(lower + (fraction > 0.5 ? 1 : 0), 1, blend);
    }
    return blend.Result();
  }

  Texel Gather() {
    constexpr std::array<uint32_t, 4> kCorners = {2, 3, 1, 0};
    const auto channel = static_cast<uint64_t>(access_.Has(kCompare) ? 0 : access_.Integer(2));
    const int64_t level = access_.Has(kLod | kBias) ? ToIndex(std::ceil(ClampLevel(LevelOfDetail()) - 0.5)) : 0;
    const Point at = InTexels(level, 0.5);
    Texel result;
    for (size_t index = 0; index < result.size(); ++index) {
      const Texel texel =
          Tap(level, at, access_.Has(kConstOffsets | kOffsets) ? 0 : kCorners[index], access_.Offset(index));
      result[index] = channel < texel.size() ? texel[channel] : kUnknown;
    }
    return result;
  }

  std::array<double, 2> QueryLevel() {
    const double detail = LevelOfDetail();
    return {sampler_.level_filter == Filter::kLinear ? ClampLevel(detail) : std::ceil(ClampLevel(detail) + 0.5) - 1,
            detail};
  }

 private:
  bool IsCube() const { return access_.type().dim == Dim::kCube; }
  uint32_t CoordinateLanes() const { return IsCube() ? 3 : access_.axes(); }
  bool Linear(Filter filter) const { return filter == Filter::kLinear && access_.channel().IsFloat(); }
  double ClampLevel(double level) const { return std::clamp(level, 0.0, image_.levels - 1.0); }
  double Divisor(uint32_t lane) { return access_.Has(kProjective) ? access_.FloatIn(lane, 1, CoordinateLanes()) : 1; }

  // Devices have no precision left far outside an image.
  int64_t ToIndex(double whole) {
    if (std::abs(whole) < 0x1p24) return static_cast<int64_t>(whole);
    access_.SetUnknown();
    return 0;
  }

  Point CoordinateIn(uint32_t lane) {
    Point point{};
    for (uint32_t axis = 0; axis < CoordinateLanes(); ++axis)
      point[axis] = access_.FloatIn(lane, 1, axis) / Divisor(lane);
    return point;
  }

  Point Gradient(Axis along) {
    Point gradient{};
    if (access_.Has(kGrad)) {
      for (uint32_t axis = 0; axis < CoordinateLanes(); ++axis)
        gradient[axis] = access_.Float(access_.IndexOf(kGrad) + Raw(along), axis);
    } else if (const auto pair = DerivativeLanes(m_, lane_, along, m_.options.error_seed % 2 == 0)) {
      const Point from = CoordinateIn((*pair)[0]);
      const Point to = CoordinateIn((*pair)[1]);
      for (uint32_t axis = 0; axis < 3; ++axis) gradient[axis] = to[axis] - from[axis];
    } else {
      access_.SetUnknown();
    }
    return gradient;
  }

  // How many texels of level 0 a step of one pixel spans.
  double Footprint(Axis along) {
    Point step = Gradient(along);
    if (IsCube()) {
      const auto [s, t, major] = TowardFace(coordinate_, face_);
      const auto [ds, dt, dmajor] = TowardFace(step, face_);
      step = {((major * ds) - (s * dmajor)) / (2 * major * major), ((major * dt) - (t * dmajor)) / (2 * major * major),
              0};
    }
    return std::hypot(step[0] * image_.size[0], step[1] * image_.size[1], step[2] * image_.size[2]);
  }

  double LevelOfDetail() {
    const auto option = [&](ImageOptions which) { return access_.Float(access_.IndexOf(which)); };
    double level = access_.Has(kLod) ? option(kLod) : std::log2(std::max(Footprint(Axis::kX), Footprint(Axis::kY)));
    level += m_.registers.arithmetic().ErrorFor(level) * kSublevel;
    if (access_.Has(kBias)) level += option(kBias);
    if (access_.Has(kMinLod)) level = std::max(level, option(kMinLod));
    if (std::isnan(level)) access_.SetUnknown();
    return access_.known() ? level : 0;
  }

  Point InTexels(int64_t level, double shift) const {
    Point point = IsCube() ? OnCubeFace(coordinate_, face_) : coordinate_;
    for (uint32_t axis = 0; axis < access_.axes(); ++axis) {
      point[axis] =
          (point[axis] * (access_.type().dim == Dim::kRect ? 1 : image_.SizeOf(static_cast<uint32_t>(level))[axis])) -
          shift;
      point[axis] += m_.registers.arithmetic().ErrorFor(point[axis]) * kSubtexel;
    }
    return point;
  }

  // The bits of `corner` say along which axes it is the texel after the one at `at`.
  Texel Tap(int64_t level, const Point& at, uint32_t corner, const std::array<int64_t, 3>& offset) {
    TexelAddress address{.layer = layer_, .level = level};
    for (uint32_t axis = 0; axis < access_.axes(); ++axis) {
      const int64_t index = ToIndex(std::floor(at[axis])) + offset[axis] + ((corner >> axis) & 1);
      address.position[axis] =
          WrapIndex(index, image_.SizeOf(static_cast<uint32_t>(level))[axis], IsCube() ? Wrap::kClamp : sampler_.wrap);
    }
    Texel texel = access_.Locate(address) == Pointer::kOutside ? Texel{} : access_.Read(address);
    if (access_.Has(kCompare) && texel[0].known())
      texel[0] = FloatCell(32, Passes(sampler_.compare, reference_, AsDouble(texel[0])) ? 1 : 0);
    return texel;
  }

  void FilterLevel(int64_t level, double weight, Blend& blend) {
    const bool linear = Linear(sampler_.filter);
    const Point at = InTexels(level, linear ? 0.5 : 0);
    const std::array<int64_t, 3> offset = access_.Offset();
    for (uint32_t corner = 0; corner < (linear ? 1U << access_.axes() : 1); ++corner) {
      double share = weight;
      for (uint32_t axis = 0; linear && axis < access_.axes(); ++axis) {
        const double fraction = at[axis] - std::floor(at[axis]);
        share *= ((corner >> axis) & 1) != 0 ? fraction : 1 - fraction;
      }
      blend.Add(Tap(level, at, corner, offset), share);
    }
  }

  Machine& m_;
  ImageAccess& access_;
  const ImageData& image_;
  const SamplerState& sampler_;
  uint32_t lane_;
  Point coordinate_{};
  uint32_t face_ = 0;
  int64_t layer_ = 0;
  double reference_ = 0;
};

}  // namespace

void RunSamplingOp(Machine& m, Value value, uint32_t lane) {
  ImageAccess access(m, value, lane);
  const Cells result = m.registers.Of(value, lane);
  std::ranges::fill(result, kUnknown);
  // Devices differ in their weights, in their choice of level, and in which texel is nearest.
  if (access.sampler() == nullptr || m.options.exact_only) return;
  Sampling sampling(m, access, value, lane);
  const Op op = m.shader.OpOf(value);
  if (op != Op::kImageLod) return access.Yield(op == Op::kGather ? sampling.Gather() : sampling.Sample());
  const std::array levels = sampling.QueryLevel();
  for (size_t index = 0; access.known() && index < levels.size(); ++index) {
    result[index] = FloatCell(m.shader.TypeOf(value).bits(), levels[index]);
  }
}

}  // namespace irpass::interpreter
