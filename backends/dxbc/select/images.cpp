// Sampling, loading, storing and querying images.
#include "selector.h"

#include <irpass/passes/alias.h>

namespace irpass::dxbc::backend {
namespace {

using enum Opcode;

// The form that also gives a status. Those that can, also take a clamp on the level of detail.
constexpr Opcode WithStatus(Opcode opcode) {
  // clang-format off
  switch (opcode) {
    case kSample: return kSampleClS;
    case kSampleB: return kSampleBClS;
    case kSampleC: return kSampleCClS;
    case kSampleD: return kSampleDClS;
    case kSampleL: return kSampleLS;
    case kSampleCLz: return kSampleCLzS;
    case kGather4: return kGather4S;
    case kGather4C: return kGather4CS;
    case kGather4Po: return kGather4PoS;
    case kGather4PoC: return kGather4PoCS;
    case kLd: return kLdS;
    case kLdMs: return kLdMsS;
    default: return kLdUavTypedS;
  }
  // clang-format on
}

// Without the layer.
uint32_t PlaneLanes(const ImageInfo& image) {
  if (image.dim == Dim::k1D || image.dim == Dim::kBuffer) return 1;
  return image.dim == Dim::k3D || image.dim == Dim::kCube ? 3 : 2;
}

bool CanFilter(const ImageInfo& image) {
  return image.usage != ImageInfo::Usage::kStorage && !image.multisampled && image.dim != Dim::kBuffer;
}

bool FitsImmediate(LaneView offset) {
  return std::ranges::all_of(offset, [](const Lane& lane) { return lane.IsConstant() && lane.value + 8 < 16; });
}

}  // namespace

struct Selector::ImageOperands {
  ImageOptions options = ImageOptions::kNone;
  Lanes coordinate{};
  Lanes third{};  // the reference, the channel or the texel
  Lanes bias{};
  Lanes lod{};
  std::array<Lanes, 2> gradients{};
  Lanes offset{};
  Lanes four_offsets{};
  Lanes sample{};
  Lanes min_lod{};
};

Address Selector::HandleOf(Value handle, bool wants_sampler) {
  bool non_uniform = false;
  for (;; handle = shader_.Operand(handle, shader_.OpOf(handle) == Op::kCombine && wants_sampler ? 1 : 0)) {
    const Op op = shader_.OpOf(handle);
    non_uniform |= Has(shader_.FlagsOf(handle), Flags::kNonUniform);
    if (op == Op::kCombine || op == Op::kImageOf || op == Op::kCopy) continue;
    Address address = op == Op::kLoad ? AddressOf(shader_.Operand(handle, 0)) : Address{};
    if (address.space != Address::Space::kHandle) {
      target_.Fail("DXBC cannot choose an image or sampler at run time, other than by an index into one array");
      return {};
    }
    address.subscript.non_uniform |= non_uniform;
    if (wants_sampler && shader_.KindOf(shader_.TypeOf(handle)) == TypeKind::kSampledImage)
      address.id = resources_.SamplerOf(RootOf(shader_, shader_.Operand(handle, 0)));
    return address;
  }
}

Selector::View Selector::ViewOf(Value handle) {
  const TypeInfo* info = &shader_.Describe(shader_.TypeOf(handle));
  if (info->kind == TypeKind::kSampledImage) info = &shader_.Describe(info->element);
  return {BufferLane(HandleOf(handle, false), 0), info->image};
}

Lane Selector::SamplerOf(Value handle, bool compares) {
  const Address address = HandleOf(handle, true);
  (compares ? resources_[address.id].compares : resources_[address.id].filters) = true;
  return BufferLane(address, 0);
}

Argument Selector::Channels(const View& view, uint32_t count) {
  Lanes channels(count, view.lane);
  for (uint32_t channel = 0; channel < count; ++channel) channels[channel].value = channel;
  return Lanewise(channels);
}

Selector::ImageOperands Selector::ImageOperandsOf(Value value) {
  using enum ImageOptions;
  ImageOperands operands{shader_.ImmediateOf<ImageOptions>(value), OperandLanes(value, 1)};
  uint32_t next = 2;
  if (RequiredImageOperands(shader_.OpOf(value), operands.options) == 3) operands.third = OperandLanes(value, next++);
  const auto take = [&](ImageOptions option, Lanes& lanes) {
    if (Has(operands.options, option)) lanes = OperandLanes(value, next++);
  };
  take(kBias, operands.bias);
  take(ImageOptions::kLod, operands.lod);
  for (Lanes& gradient : operands.gradients) take(kGrad, gradient);
  take(kConstOffset, operands.offset);
  take(kOffset, operands.offset);
  take(kConstOffsets, operands.four_offsets);
  take(ImageOptions::kSample, operands.sample);
  take(kMinLod, operands.min_lod);
  if (Has(operands.options, kOffsets)) operands.four_offsets = OperandLanes(value, shader_.OperandCount(value) - 1);
  return operands;
}

// A sparse result is the status and then the texel.
Lanes Selector::ReadTexel(Opcode opcode, llvm::SmallVector<Argument, 8> sources, const ImageOperands& operands) {
  const Argument* channels = std::ranges::find(sources, Argument::Shape::kLanewise, &Argument::shape);
  Lanes result = e_.NewTemps(channels->count);
  llvm::SmallVector<Argument, 8> arguments = {Into(result)};
  const bool is_sparse = Has(operands.options, ImageOptions::kSparse);
  if (is_sparse || !operands.min_lod.empty()) {
    opcode = WithStatus(opcode);
    if (is_sparse) result.insert(result.begin(), code_.NewTemp());
    arguments.push_back(is_sparse ? Into(result[0]) : Into({}));
    if (InfoOf(opcode).operand_count > sources.size() + 2)
      sources.push_back(Scalar(operands.min_lod.empty() ? FloatLane(0) : operands.min_lod[0]));
    target_.features |= Features::kTiledResources;
  }
  arguments.append(sources);
  Operation& operation = e_.Add(opcode, arguments);
  for (size_t axis = 0; axis < std::min<size_t>(operands.offset.size(), 3); ++axis)
    operation.texel_offset[axis] = static_cast<int8_t>(operands.offset[axis].value);
  return result;
}

void Selector::SelectImage(Value value) {
  const View view = ViewOf(shader_.Operand(value, 0));
  ImageOperands operands = ImageOperandsOf(value);
  if (target_.error) return;
  const Op op = shader_.OpOf(value);
  if (op == Op::kImageWrite && code_.places[view.lane.place].type != OperandType::kUav)
    return target_.Fail("an image that is not a storage image is written");
  if ((op == Op::kSample || op == Op::kSampleLod || op == Op::kGather) && !CanFilter(view.image))
    return target_.Fail("a storage image, a multisampled image or a buffer is sampled");
  const bool is_cube_of_layers = view.image.dim == Dim::kCube && view.image.usage == ImageInfo::Usage::kStorage;
  const size_t count = PlaneLanes(view.image) + (view.image.arrayed && !is_cube_of_layers ? 1 : 0);
  if (Has(operands.options, ImageOptions::kProjective) && operands.coordinate.size() > count) {
    const Lane divisor = operands.coordinate[count];
    operands.coordinate = e_.Compute(kDiv, {LaneView(operands.coordinate).take_front(count), divisor});
    if (!operands.third.empty()) operands.third = e_.Compute(kDiv, {operands.third, divisor});
  }
  operands.coordinate.resize(count);
  if (op == Op::kSample || op == Op::kSampleLod) return SelectSample(value, view, operands);
  if (op == Op::kGather) return SelectGather(value, view, operands);
  last_load_ = last_store_ = {};
  if (Has(operands.options, ImageOptions::kNonPrivate | ImageOptions::kVolatile))
    resources_[HandleOf(shader_.Operand(value, 0), false).id].is_coherent = true;
  if (op != Op::kImageWrite) return SelectFetch(value, view, operands);
  operands.third.resize(4);
  Argument target = Channels(view, 4);
  target.shape = Argument::Shape::kResult;
  e_.Add(kStoreUavTyped, {target, Vector(operands.coordinate), Lanewise(operands.third)});
}

void Selector::SelectSample(Value value, const View& view, ImageOperands operands) {
  const bool compares = Has(operands.options, ImageOptions::kCompare);
  const bool is_level_zero = !operands.lod.empty() && operands.lod[0].IsConstant() && (operands.lod[0].value << 1) == 0;
  const Type texel = Has(operands.options, ImageOptions::kSparse) ? shader_.ElementType(shader_.TypeOf(value), 1)
                                                                  : shader_.TypeOf(value);
  if (!texel.IsFloat() && !target_.FromDxbc()) return target_.Fail("DXBC cannot sample an image of integers");
  if (!FitsImmediate(operands.offset)) return target_.Fail("DXBC samples only with constant offsets from -8 to 7");
  if (shader_.OpOf(value) == Op::kSample && !target_.Is(ProgramType::kPixel)) return Refuse(value);
  if (compares && (shader_.OpOf(value) == Op::kSample ? !operands.bias.empty() : !is_level_zero)) {
    return target_.Fail("DXBC compares depths only at the implicit level of detail, or at level zero");
  }
  llvm::SmallVector<Argument, 8> sources = {Vector(operands.coordinate), Channels(view, compares ? 1 : 4),
                                            Whole(SamplerOf(shader_.Operand(value, 0), compares))};
  Opcode opcode = kSample;
  if (compares) {
    opcode = is_level_zero ? kSampleCLz : kSampleC;
    sources.push_back(Scalar(operands.third[0]));
  } else if (!operands.bias.empty() || !operands.lod.empty()) {
    opcode = operands.lod.empty() ? kSampleB : kSampleL;
    sources.push_back(Scalar(operands.lod.empty() ? operands.bias[0] : operands.lod[0]));
  } else if (!operands.gradients[0].empty()) {
    opcode = kSampleD;
    sources.append({Vector(operands.gradients[0]), Vector(operands.gradients[1])});
  }
  Define(value, ReadTexel(opcode, sources, operands));
}

void Selector::SelectGather(Value value, const View& view, const ImageOperands& operands) {
  const bool compares = Has(operands.options, ImageOptions::kCompare);
  Lane sampler = SamplerOf(shader_.Operand(value, 0), compares);
  sampler.value = compares ? 0 : operands.third[0].value % 4;
  const bool is_unsupported =
      !operands.bias.empty() || !operands.lod.empty() || (!compares && !operands.third[0].IsConstant());
  if (is_unsupported || (!operands.four_offsets.empty() && Has(operands.options, ImageOptions::kSparse)))
    return Refuse(value);
  if (sampler.value != 0) target_.NeedModel({5, 0}, "gathering a channel other than the first");

  const auto gather = [&](LaneView offset) {
    const bool is_programmable = !FitsImmediate(offset);
    llvm::SmallVector<Argument, 8> sources = {Vector(operands.coordinate)};
    if (is_programmable) sources.push_back(Vector(offset));
    sources.append({Channels(view, 4), target_.version.AtLeast(5, 0) ? Scalar(sampler) : Whole(sampler)});
    if (compares) sources.push_back(Scalar(operands.third[0]));
    const std::array opcodes = compares ? std::array{kGather4C, kGather4PoC} : std::array{kGather4, kGather4Po};
    return ReadTexel(
        opcodes[is_programmable ? 1 : 0], sources,
        {.options = operands.options, .offset = is_programmable ? Lanes() : Lanes(offset.begin(), offset.end())});
  };
  if (operands.four_offsets.size() != 8) return Define(value, gather(operands.offset));
  // Each offset picks the texel that a plain gather puts last.
  Lanes texels;
  for (size_t first = 0; first < 8; first += 2)
    texels.push_back(gather(LaneView(operands.four_offsets).slice(first, 2))[3]);
  Define(value, texels);
}

void Selector::SelectFetch(Value value, const View& view, const ImageOperands& operands) {
  const bool is_sparse = Has(operands.options, ImageOptions::kSparse);
  const Argument channels = Channels(view, layout_.LaneCount(shader_.TypeOf(value)) - (is_sparse ? 1 : 0));
  ImageOperands rest = operands;
  if (!FitsImmediate(operands.offset)) {
    std::ranges::copy(e_.AddIntegers(LaneView(operands.coordinate).take_front(operands.offset.size()), operands.offset),
                      rest.coordinate.begin());
    rest.offset.clear();
  }
  if (code_.places[view.lane.place].type == OperandType::kUav) {
    const ImageFormat format = view.image.format;
    if (format != ImageFormat::kR32f && format != ImageFormat::kR32i && format != ImageFormat::kR32ui)
      target_.features |= Features::kTypedUavLoadFormats;
    return Define(value, ReadTexel(kLdUavTyped, {Vector(rest.coordinate), channels}, rest));
  }
  if (view.image.multisampled) {
    const Lane sample = operands.sample.empty() ? Lane::Immediate(0) : operands.sample[0];
    return Define(value, ReadTexel(kLdMs, {Vector(rest.coordinate), channels, Scalar(sample)}, rest));
  }
  // The level is in the last lane.
  if (view.image.dim != Dim::kBuffer) {
    const Lane level = operands.lod.empty() ? Lane::Immediate(0) : operands.lod[0];
    rest.coordinate.resize(3);
    rest.coordinate.push_back(level);
  }
  Define(value, ReadTexel(kLd, {Vector(rest.coordinate), channels}, rest));
}

void Selector::SelectQuery(Value value, const View& view) {
  if (target_.error) return;
  const Op op = shader_.OpOf(value);
  const uint32_t count = shader_.TypeOf(value).lanes();
  Lanes result = e_.NewTemps(count);
  Argument channels = Channels(view, count);
  if (op == Op::kImageLod) {
    if (!target_.Is(ProgramType::kPixel) || !CanFilter(view.image)) return Refuse(value);
    e_.Add(kLod, {Into(result), Vector(OperandLanes(value, 1)), channels,
                  Whole(BufferLane(HandleOf(shader_.Operand(value, 0), true), 0))});
  } else if (op == Op::kImageSamples) {
    e_.Add(kSampleInfo, {Into(result), channels}, Raw(Control::kReturnUint));
  } else if (view.image.dim == Dim::kBuffer) {
    e_.Add(kBufInfo, {Into(result), channels});
  } else {
    if (op == Op::kImageLevels) channels.storage[0].value = 3;
    const Lane level = op == Op::kImageSizeLod ? OperandLanes(value, 1)[0] : Lane::Immediate(0);
    e_.Add(kResInfo, {Into(result), Scalar(level), channels}, Raw(ResinfoReturn::kUint) << 11);
    const bool counts_faces =
        view.image.dim == Dim::kCube && view.image.usage == ImageInfo::Usage::kStorage && count == 3;
    if (counts_faces) result[2] = e_.ComputeOne(kUDiv, {result[2], Lane::Immediate(6)});
  }
  Define(value, result);
}

}  // namespace irpass::dxbc::backend
