#include <irpass/passes/image_access.h>

#include <irpass/passes/lanes.h>
#include <irpass/passes/retype.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

using enum ImageOptions;

Value ToF32(Builder& b, Value x) { return ConvertWidth(b, x, b.shader().TypeOf(x).WithBits(32)); }

}  // namespace

ImageAccess::ImageAccess(const Shader& shader, Value instruction)
    : op(shader.OpOf(instruction)),
      type(shader.TypeOf(instruction)),
      flags(shader.FlagsOf(instruction)),
      options(shader.ImmediateOf<ImageOptions>(instruction)),
      image(shader.Operand(instruction, 0)),
      coordinate(shader.Operand(instruction, 1)) {
  const TypeInfo& handle = shader.Describe(shader.TypeOf(image));
  info = handle.kind == TypeKind::kImage ? handle.image : shader.Describe(handle.element).image;
  uint32_t index = op == Op::kImageLod ? 2 : RequiredImageOperands(op, options);
  if (index > 2) third = shader.Operand(instruction, 2);
  for (uint32_t rest = Raw(options & kWithOperand); rest != 0; rest &= rest - 1) {
    const auto slot = static_cast<size_t>(std::countr_zero(rest));
    optional_[slot] = shader.Operand(instruction, index++);
    if (slot == SlotOf(kGrad)) gradient_y_ = shader.Operand(instruction, index++);
  }
}

void ImageAccess::Set(ImageOptions option, Value operand, Value gradient_y) {
  options = operand ? options | option : Without(options, option);
  optional_[SlotOf(option)] = operand;
  if (option == kGrad) gradient_y_ = gradient_y;
}

Value ImageAccess::Build(Builder& b) const {
  llvm::SmallVector<Value, 8> operands = {image, coordinate};
  if (third) operands.push_back(third);
  for (size_t slot = 0; slot < optional_.size(); ++slot) {
    if (optional_[slot]) operands.push_back(optional_[slot]);
    if (slot == SlotOf(kGrad) && gradient_y_) operands.push_back(gradient_y_);
  }
  const Value value = b.Emit(op, type, operands, Raw(options));
  b.shader().SetFlags(value, flags);
  return value;
}

uint32_t ImageAccess::plane_lanes() const {
  if (info.dim == Dim::k1D || info.dim == Dim::kBuffer) return 1;
  return info.dim == Dim::k3D || info.dim == Dim::kCube ? 3 : 2;
}

Value ImageAccess::Plane(Builder& b) const {
  const Value plane = FirstLanes(b, coordinate, plane_lanes());
  return is_filtered() || op == Op::kImageLod ? ToF32(b, plane) : plane;
}

void ImageAccess::SetPlane(Builder& b, Value plane) {
  const Type whole = b.shader().TypeOf(coordinate);
  plane = ConvertWidth(b, plane, whole.WithLanes(plane_lanes()));
  if (whole.lanes() == plane_lanes()) {
    coordinate = plane;
    return;
  }
  llvm::SmallVector<Value, kMaxLanes> parts = {plane};
  for (uint32_t lane = plane_lanes(); lane < whole.lanes(); ++lane) parts.push_back(LaneOf(b, coordinate, lane));
  coordinate = b.Construct(whole, parts);
}

Value ImageAccess::Image(Builder& b) const {
  Shader& shader = b.shader();
  if (shader.KindOf(shader.TypeOf(image)) == TypeKind::kImage) return image;
  const Value bare = b.ImageOf(shader.Describe(shader.TypeOf(image)).element, image);
  shader.SetFlags(bare, shader.FlagsOf(image) & Flags::kNonUniform);
  return bare;
}

Value ImageAccess::SizeAt(Builder& b, Value level) const {
  const Value size = b.ImageSizeLod(kI32.WithLanes(plane_lanes() + (info.arrayed ? 1 : 0)), Image(b), level);
  return b.UToF(kF32.WithLanes(plane_lanes()), FirstLanes(b, size, plane_lanes()));
}

void ImageAccess::Project(Builder& b) {
  if (!Has(options, kProjective)) return;
  options = Without(options, kProjective);
  const Value divisor = ToF32(b, LaneOf(b, coordinate, plane_lanes()));
  const Value plane = Plane(b);
  coordinate = b.FDiv(plane, b.Splat(divisor, plane_lanes()));
  if (Has(options, kCompare)) third = b.FDiv(ToF32(b, third), divisor);
}

void ImageAccess::MakeGradientsExplicit(Builder& b) {
  Project(b);
  const Value plane = Plane(b);
  std::array gradients = {b.Ddx(plane), b.Ddy(plane)};
  if (const Value bias = Get(kBias)) {
    const Value scale = b.Splat(b.Exp2(ToF32(b, bias)), plane_lanes());
    for (Value& gradient : gradients) gradient = b.FMul(gradient, scale);
  }
  op = Op::kSampleLod;
  Set(kBias, {});
  Set(kGrad, gradients[0], gradients[1]);
}

}  // namespace irpass
