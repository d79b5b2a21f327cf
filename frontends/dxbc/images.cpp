// Sampling, loading, storing and querying typed views.
#include "translator.h"

namespace irpass::dxbc::frontend {
namespace {

using enum Opcode;

// Direct3D's standard patterns, in sixteenths of a pixel. That of n samples starts at n.
constexpr std::array<std::array<int8_t, 2>, 32> kSamplePositions = {{
    {0, 0},   {0, 0},  {4, 4},   {-4, -4}, {-2, -6}, {6, -2}, {-6, 2},  {2, 6},  {1, -3}, {-1, 3},  {5, 1},
    {-3, -5}, {-5, 5}, {-7, -1}, {3, 7},   {7, -7},  {1, 1},  {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5},
    {5, 3},   {3, -5}, {-2, 6},  {0, -7},  {-4, -6}, {-6, 4}, {-8, 0},  {7, -4}, {6, 7},  {-7, -8},
}};

// The op of a filtered access, and the options that it reads from the operands after the sampler.
std::pair<Op, ImageOptions> FilterOf(Opcode opcode) {
  using enum ImageOptions;
  // clang-format off
  switch (opcode) {
    case Opcode::kSample: return {Op::kSample, kNone};
    case kSampleClS: return {Op::kSample, kMinLod};
    case kSampleB: return {Op::kSample, kBias};
    case kSampleBClS: return {Op::kSample, kBias | kMinLod};
    case kSampleC: return {Op::kSample, kCompare};
    case kSampleCClS: return {Op::kSample, kCompare | kMinLod};
    case kSampleCLz: case kSampleCLzS: return {Op::kSampleLod, kCompare | ImageOptions::kLod};
    case kSampleL: case kSampleLS: return {Op::kSampleLod, ImageOptions::kLod};
    case kSampleD: return {Op::kSampleLod, kGrad};
    case kSampleDClS: return {Op::kSampleLod, kGrad | kMinLod};
    case kGather4: case kGather4S: return {Op::kGather, kNone};
    case kGather4C: case kGather4CS: return {Op::kGather, kCompare};
    case kGather4Po: case kGather4PoS: return {Op::kGather, kOffset};
    case kGather4PoC: case kGather4PoCS: return {Op::kGather, kCompare | kOffset};
    default: return {Op::kImageLod, kNone};
  }
  // clang-format on
}

class ImageInstruction {
 public:
  ImageInstruction(Translator& translator, const Instruction& instruction)
      : t_(translator), c_(t_.c), b_(c_.b), in_(instruction), next_(in_.info().destination_count) {}

  void Translate();

 private:
  // Sources are taken in order.
  Value Next(uint32_t lanes, Kind kind) { return t_.operands.Read(in_.operands[next_++], FirstLanes(lanes), kind); }
  bool Open(const Operand& operand);
  Value Load(const Handle& handle);
  bool Require(bool condition) {
    return condition || c_.Fail("`" + std::string(in_.info().name) + "` cannot be used on this kind of view");
  }
  bool IsStorage() const { return image_.usage == ImageInfo::Usage::kStorage; }
  bool HasLevels() const { return !IsStorage() && !image_.multisampled && image_.dim != Dim::kBuffer; }

  void Add(ImageOptions option, Value operand);
  void AddImmediateOffset();
  void AddProgrammableOffset(Value offset);
  void Access(Op op, uint32_t lanes);
  void Write(const RegisterLanes& lanes) { t_.Write(in_, Swizzled(lanes, *view_, WriteMask(in_.operands[0]))); }

  Value Combine(const Operand& sampler_operand);
  void Filter();
  void Fetch();
  void Store();
  void QuerySize();
  void QueryBuffer();
  Value SampleCount(const Operand& operand);
  void QuerySamplePosition();

  Translator& t_;
  Context& c_;
  Builder& b_;
  const Instruction& in_;
  uint32_t next_;
  const Operand* view_ = nullptr;
  Handle handle_;
  ImageInfo image_;
  Type channel_;
  llvm::SmallVector<Value, 8> operands_;
  ImageOptions options_ = ImageOptions::kNone;
};

bool ImageInstruction::Open(const Operand& operand) {
  view_ = &operand;
  handle_ = t_.operands.HandleOf(operand);
  if (!handle_ || !Require(handle_.resource->IsImage())) return false;
  const TypeInfo& info = c_.shader.Describe(handle_.resource->type);
  image_ = info.image;
  channel_ = info.element.Signless();
  return true;
}

Value ImageInstruction::Load(const Handle& handle) {
  return c_.Emit(handle.flags, Op::kLoad, handle.resource->type,
                 {t_.operands.Access(handle, handle.resource->variable)});
}

void ImageInstruction::Add(ImageOptions option, Value operand) {
  options_ |= option;
  operands_.push_back(operand);
}

void ImageInstruction::AddImmediateOffset() {
  if (in_.texel_offset == std::array<int8_t, 3>{} || image_.dim == Dim::kCube || image_.dim == Dim::kBuffer) return;
  LaneList lanes;
  while (lanes.size() < PlaneLanes(image_))
    lanes.Add(Lane::Constant(static_cast<uint32_t>(int32_t{in_.texel_offset[lanes.size()]})));
  Add(ImageOptions::kConstOffset, Assemble(b_, lanes, Kind::kInt));
}

void ImageInstruction::AddProgrammableOffset(Value offset) {
  Add(ImageOptions::kOffset, b_.SBitfield(offset, c_.shader.Int(0), c_.shader.Int(6)));
}

// A status is opaque, so it is simply whether the texels were there.
void ImageInstruction::Access(Op op, uint32_t lanes) {
  const Type texel_type = channel_.WithLanes(lanes);
  const bool has_status = in_.info().destination_count == 2 && WriteMask(in_.operands[1]) != 0;
  Value texel;
  Value status = c_.shader.Bool(true);
  if (has_status && PlaneLanes(image_) > 1) {
    const Type declared = c_.shader.Describe(handle_.resource->type).element.WithLanes(lanes);
    Type& pair = t_.sparse_types[declared.index()];
    if (pair.IsVoid()) {
      pair = c_.shader.DeclareStruct();
      c_.shader.DefineStruct(pair, std::array{Member{kI32}, Member{declared}});
    }
    const Value both = b_.Emit(op, pair, operands_, Raw(options_ | ImageOptions::kSparse));
    status = b_.TexelsResident(b_.Extract(both, 0));
    texel = b_.Extract(both, 1);
  } else {
    texel = b_.Emit(op, texel_type, operands_, Raw(options_));
  }
  Write(lanes == 1 ? RegisterLanes{{{texel}, {texel}, {texel}, {texel}}} : LaneList(texel, texel_type).padded());
  if (has_status) t_.Write(in_, status, 1);
}

// None after a failure.
Value ImageInstruction::Combine(const Operand& sampler_operand) {
  if (sampler_operand.type != OperandType::kSampler) c_.Fail("an operand must be a sampler");
  const Handle sampler = t_.operands.HandleOf(sampler_operand);
  if (c_.error) return {};
  const Type type = c_.shader.InternType({.kind = TypeKind::kSampledImage, .element = handle_.resource->type});
  return c_.Emit(handle_.flags | sampler.flags, Op::kCombine, type, {Load(handle_), Load(sampler)});
}

void ImageInstruction::Filter() {
  const auto [op, given] = FilterOf(in_.opcode);
  const uint32_t view = next_ + (Has(given, ImageOptions::kOffset) ? 2 : 1);
  if (!Open(in_.operands[view]) || !Require(HasLevels())) return;
  if (Has(given, ImageOptions::kCompare)) Require(channel_ == kF32 && image_.dim != Dim::k3D);
  if (op == Op::kGather) Require(image_.dim == Dim::k2D || (image_.dim == Dim::kCube && view == next_ + 1));
  if (op == Op::kSample || op == Op::kImageLod) t_.Require(ProgramType::kPixel, in_);
  const Operand& sampler = in_.operands[view + 1];
  const Value combined = Combine(sampler);
  if (!combined) return;
  if (op == Op::kImageLod) {
    constexpr Type kLevels = kF32.WithLanes(2);
    return Write(LaneList(b_.ImageLod(kLevels, combined, Next(PlaneLanes(image_), Kind::kFloat)), kLevels).padded());
  }

  operands_ = {combined, Next(CoordinateLanes(image_), Kind::kFloat)};
  const Value offset = Has(given, ImageOptions::kOffset) ? Next(2, Kind::kInt) : Value();
  next_ += 2;
  const bool compares = Has(given, ImageOptions::kCompare);
  if (compares) Add(ImageOptions::kCompare, Next(1, Kind::kFloat));
  if (op == Op::kGather && !compares) operands_.push_back(c_.shader.Int(sampler.Lane(0)));
  if (Has(given, ImageOptions::kBias)) Add(ImageOptions::kBias, Next(1, Kind::kFloat));
  if (Has(given, ImageOptions::kLod)) Add(ImageOptions::kLod, compares ? c_.shader.Zero(kF32) : Next(1, Kind::kFloat));
  for (int axis = 0; axis < 2 && Has(given, ImageOptions::kGrad); ++axis) {
    Add(ImageOptions::kGrad, Next(PlaneLanes(image_), Kind::kFloat));
  }
  offset ? AddProgrammableOffset(offset) : AddImmediateOffset();
  if (Has(given, ImageOptions::kMinLod)) {
    // fxc passes zero when only the status is wanted.
    const Value clamp = Next(1, Kind::kFloat);
    if (c_.shader.SplatBits(clamp) != 0U) Add(ImageOptions::kMinLod, clamp);
  }
  Access(op, compares && op != Op::kGather ? 1 : kMaxLanes);
}

void ImageInstruction::Fetch() {
  const Operand& address = in_.operands[next_];
  const bool is_uav = in_.opcode == kLdUavTyped || in_.opcode == kLdUavTypedS;
  const bool has_sample = in_.opcode == kLdMs || in_.opcode == kLdMsS;
  if (!Open(in_.operands[next_ + 1])) return;
  if (!Require(IsStorage() == is_uav && image_.dim != Dim::kCube)) return;
  operands_ = {Load(handle_), Next(CoordinateLanes(image_), Kind::kInt)};
  ++next_;
  if (HasLevels()) Add(ImageOptions::kLod, t_.operands.Read(address, 0b1000, Kind::kInt));
  if (!is_uav) AddImmediateOffset();
  if (image_.multisampled) Add(ImageOptions::kSample, has_sample ? Next(1, Kind::kInt) : c_.shader.Int(0));
  Access(is_uav ? Op::kImageRead : Op::kFetch, kMaxLanes);
}

void ImageInstruction::Store() {
  if (!Open(in_.operands[0]) || !Require(IsStorage())) return;
  const Value coordinate = Next(CoordinateLanes(image_), Kind::kInt);
  const Value texel = t_.registers.Gather(t_.operands.Pick(in_.operands[2], 0xF, KindOf(channel_)), KindOf(channel_));
  b_.ImageWrite(Load(handle_), coordinate, texel);
}

void ImageInstruction::QuerySize() {
  if (!Open(in_.operands[2])) return;
  const Value level = Next(1, Kind::kInt);
  const Value image = Load(handle_);
  const uint32_t extents = image_.dim == Dim::kCube ? 2 : PlaneLanes(image_);
  const Type type = kI32.WithLanes(extents + (image_.arrayed ? 1 : 0));
  Value levels = HasLevels() ? b_.ImageLevels(kI32, image) : c_.shader.Int(1);
  Value size = HasLevels() ? b_.ImageSizeLod(type, image, level) : b_.ImageSize(type, image);
  if (c_.shader.SplatBits(level) != 0U) size = b_.Select(b_.ULt(level, levels), size, c_.shader.Zero(type));

  const auto returned = in_.Mode<ResinfoReturn>();
  if (returned != ResinfoReturn::kUint) {
    size = b_.UToF(kF32.WithLanes(type.lanes()), size);
    levels = b_.UToF(kF32, levels);
  }
  RegisterLanes lanes = LaneList(size, type).padded();
  lanes[3] = {levels};
  if (returned == ResinfoReturn::kReciprocalFloat) {
    const Type floats = c_.shader.TypeOf(size);
    const Value reciprocal = c_.Emit(Flags::kKeepSpecials, Op::kFDiv, floats, {c_.shader.Float(floats, 1), size});
    for (uint32_t lane = 0; lane < extents; ++lane) lanes[lane].value = reciprocal;
  }
  Write(lanes);
}

void ImageInstruction::QueryBuffer() {
  const Handle buffer = t_.operands.HandleOf(in_.operands[1]);
  if (!buffer) return;
  const Resource& resource = *buffer.resource;
  if (resource.dimension == Dimension::kBuffer) return t_.Write(in_, b_.ImageSize(kI32, Load(buffer)));
  if (!Require(resource.IsWords() && resource.operand_type != OperandType::kSharedMemory)) return;
  const Value length = b_.Emit(Op::kArrayLength, kI32, {t_.operands.Access(buffer, resource.variable)}, 0);
  t_.Write(in_, resource.dimension == Dimension::kRawBuffer ? b_.Shl(length, c_.shader.Int(2)) : length);
}

Value ImageInstruction::SampleCount(const Operand& operand) {
  view_ = &operand;
  if (operand.type == OperandType::kRasterizer) {
    return b_.Extract(t_.resources.LoadHostRow(c_.shader.Int(kRasterizerRow)), 0);
  }
  return Open(operand) && image_.multisampled ? b_.ImageSamples(kI32, Load(handle_)) : c_.shader.Int(1);
}

void ImageInstruction::QuerySamplePosition() {
  constexpr Type kPosition = kF32.WithLanes(2);
  Shader& shader = c_.shader;
  if (!t_.sample_positions) {
    llvm::SmallVector<Value, kSamplePositions.size()> positions;
    for (const auto [x, y] : kSamplePositions) {
      positions.push_back(
          shader.Composite(kPosition, std::array{shader.Float(kF32, x / 16.0), shader.Float(kF32, y / 16.0)}));
    }
    const Type type = shader.ArrayType(kPosition, kSamplePositions.size());
    t_.sample_positions =
        c_.Declare(Storage::kPrivate, type, "sample_positions", {}, shader.Composite(type, positions));
  }
  const Value count = SampleCount(in_.operands[next_++]);
  const Value sample = Next(1, Kind::kInt);
  const Value in_table = b_.ULe(count, shader.Int(16));
  const Value exists = b_.And(in_table, b_.ULt(sample, count));
  const Value index = b_.Select(exists, b_.IAdd(count, sample), shader.Int(0));
  Write(LaneList(b_.Load(b_.Access(t_.sample_positions, index)), kPosition).padded());
}

void ImageInstruction::Translate() {
  switch (in_.opcode) {
    case kLd:
    case kLdS:
    case kLdMs:
    case kLdMsS:
    case kLdUavTyped:
    case kLdUavTypedS:
      return Fetch();
    case kStoreUavTyped:
      return Store();
    case kResInfo:
      return QuerySize();
    case kBufInfo:
      return QueryBuffer();
    case kSampleInfo: {
      const Value count = SampleCount(in_.operands[1]);
      return Write({{{in_.Has(Control::kReturnUint) ? count : b_.UToF(kF32, count)}}});
    }
    case kSamplePos:
      return QuerySamplePosition();
    default:
      return Filter();
  }
}

}  // namespace

void TranslateImage(Translator& t, const Instruction& instruction) { ImageInstruction(t, instruction).Translate(); }

}  // namespace irpass::dxbc::frontend
