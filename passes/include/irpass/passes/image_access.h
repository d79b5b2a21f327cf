// An instruction that samples, gathers, fetches, reads or writes an image, with its operands by name.
//
//   ImageAccess access(shader, value);
//   access.Set(ImageOptions::kBias, {});
//   shader.Replace(value, access.Build(b));
#pragma once

#include <irpass/ir/builder.h>

namespace irpass {

inline bool IsImageAccess(const Shader& shader, Value value) {
  return shader.OpOf(value) >= Op::kSample && shader.OpOf(value) <= Op::kImageWrite;
}

class ImageAccess {
 public:
  ImageAccess(const Shader& shader, Value instruction);

  // The operand of an option, or none. For `grad` it is the derivative along x.
  Value Get(ImageOptions option) const { return optional_[SlotOf(option)]; }
  Value gradient_y() const { return gradient_y_; }
  // None takes the option away.
  void Set(ImageOptions option, Value operand, Value gradient_y = {});
  Value Build(Builder& b) const;

  // Whether its coordinate is in floats.
  bool is_filtered() const { return op == Op::kSample || op == Op::kSampleLod || op == Op::kGather; }
  // The lanes of the coordinate that give a place or a direction, without the layer.
  uint32_t plane_lanes() const;
  Value Plane(Builder& b) const;
  void SetPlane(Builder& b, Value plane);
  // The size of a level along those lanes, in f32. Not for cubes.
  Value SizeAt(Builder& b, Value level) const;
  // Without its sampler.
  Value Image(Builder& b) const;

  // Divides by the projective lane, if there is one, so that the access has none.
  void Project(Builder& b);
  // Turns a `sample` into one with `grad`, from derivatives that are taken at the cursor.
  void MakeGradientsExplicit(Builder& b);

  Op op;
  Type type;
  Flags flags;
  ImageOptions options;
  ImageInfo info;
  Value image;
  Value coordinate;
  Value third;  // a reference, a channel, a texel to write, or none

 private:
  static constexpr size_t SlotOf(ImageOptions option) { return std::countr_zero(Raw(option)); }

  std::array<Value, 17> optional_{};  // by the option's bit
  Value gradient_y_;
};

}  // namespace irpass
