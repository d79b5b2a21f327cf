#include "resources.h"

namespace irpass::dxbc::frontend {
namespace {

constexpr uint32_t kMaxRows = 4096;
constexpr uint32_t kMaxSharedBytes = 32768;

RegisterClass ClassOf(OperandType type) {
  if (type == OperandType::kConstantBuffer) return RegisterClass::kConstantBuffer;
  if (type == OperandType::kSampler) return RegisterClass::kSampler;
  return type == OperandType::kUav ? RegisterClass::kUav : RegisterClass::kResource;
}

std::optional<ImageInfo> ImageInfoOf(Dimension dimension) {
  using enum Dimension;
  switch (dimension) {
    case kBuffer:
      return ImageInfo{.dim = Dim::kBuffer};
    case kTexture1D:
    case kTexture1DArray:
      return ImageInfo{.dim = Dim::k1D, .arrayed = dimension == kTexture1DArray};
    case kTexture2D:
    case kTexture2DArray:
      return ImageInfo{.arrayed = dimension == kTexture2DArray};
    case kTexture2DMs:
    case kTexture2DMsArray:
      return ImageInfo{.arrayed = dimension == kTexture2DMsArray, .multisampled = true};
    case kTexture3D:
      return ImageInfo{.dim = Dim::k3D};
    case kTextureCube:
    case kTextureCubeArray:
      return ImageInfo{.dim = Dim::kCube, .arrayed = dimension == kTextureCubeArray};
    default:
      return std::nullopt;
  }
}

}  // namespace

Resource* Resources::Add(const Instruction& declaration, OperandType type, uint32_t words_before_space) {
  const Operand& operand = declaration.operands[0];
  const auto refuse = [&](const char* problem) -> Resource* {
    c_.Fail(problem);
    return nullptr;
  };
  if (operand.type != type) return refuse("the declaration names a register of the wrong type");
  Resource resource{.operand_type = type, .id = operand.values[0], .first = {ClassOf(type), operand.values[0]}};
  if (c_.version.AtLeast(5, 1) && type != OperandType::kSharedMemory) {
    if (declaration.words.size() <= words_before_space) return refuse("the declaration has no register space");
    if (operand.values[2] < operand.values[1]) return refuse("the range ends before it starts");
    resource.first.index = operand.values[1];
    resource.first.space = declaration.words[words_before_space];
    resource.count = operand.values[2] == UINT32_MAX ? 0 : operand.values[2] - operand.values[1] + 1;
  }
  const auto [number, is_new] = numbers_.try_emplace(KeyOf(operand), static_cast<uint32_t>(all_.size()));
  // A hull shader's phases may repeat a declaration.
  if (!is_new) return all_[number->second].first == resource.first ? nullptr : refuse("two ranges have the same id");
  if (all_.empty()) all_.reserve(16);
  return &all_.emplace_back(resource);
}

Resource* Resources::Find(const Operand& operand) {
  const auto found = numbers_.find(KeyOf(operand));
  if (found != numbers_.end()) return &all_[found->second];
  c_.Fail("an operand is not a declared buffer, view or sampler");
  return nullptr;
}

Value Resources::Bind(const Register& source, uint32_t count, Storage storage, Type type,
                      std::span<const Attribute> more) {
  const std::optional<Descriptor> found = DescriptorOf(source, c_.version.type, c_.options);
  if (!found) c_.Fail("the binding of " + NameOf(source) + " would not fit in 32 bits");
  const Descriptor descriptor = found.value_or(Descriptor{});
  c_.shader.info().dxbc->bindings.push_back({source, descriptor});
  llvm::SmallVector<Attribute, 5> attributes = {{Decoration::kDescriptorSet, descriptor.set},
                                                {Decoration::kBinding, descriptor.binding}};
  attributes.append(more.begin(), more.end());
  if (count != 1) type = c_.shader.InternType({.kind = TypeKind::kArray, .element = type, .count = count});
  return c_.Declare(storage, type, NameOf(source), attributes);
}

Type Resources::StridedArray(Type element, uint32_t count, uint32_t stride) {
  const Attribute attribute{Decoration::kArrayStride, stride};
  const AttributeList attributes = c_.shader.AddAttributes({&attribute, 1});
  return c_.shader.InternType({.kind = TypeKind::kArray, .element = element, .count = count, .attributes = attributes});
}

Type Resources::BlockOf(Type member) {
  Type& block = blocks_[member.index()];
  if (!block.IsVoid()) return block;
  const Attribute offset{Decoration::kOffset, 0};
  const Attribute is_block{Decoration::kBlock};
  const Member only{.type = member, .attributes = c_.shader.AddAttributes({&offset, 1})};
  block = c_.shader.DeclareStruct();
  c_.shader.DefineStruct(block, {&only, 1}, c_.shader.AddAttributes({&is_block, 1}));
  return block;
}

uint32_t Resources::WordsPerStructure(uint32_t stride) {
  if (stride == 0 || stride % 4 != 0) c_.Fail("a size or stride is not a positive multiple of 4");
  return std::max(stride / 4, 1U);
}

Type Resources::ImageType(const Instruction& declaration, bool is_storage, bool has_format) {
  const std::optional<ImageInfo> known = ImageInfoOf(declaration.Mode<Dimension>());
  if (!known) c_.Fail("the view's dimension is unknown");
  ImageInfo image = known.value_or(ImageInfo{});
  if (is_storage && (image.multisampled || image.dim == Dim::kCube)) c_.Fail("a UAV cannot have that dimension");
  image.usage = is_storage ? ImageInfo::Usage::kStorage : ImageInfo::Usage::kSampled;

  const auto returned = static_cast<ReturnType>(Field(declaration.words[0], 0, 4));
  Type channel = kI32;
  ImageFormat format = ImageFormat::kR32ui;
  if (returned == ReturnType::kSint) {
    channel = kS32;
    format = ImageFormat::kR32i;
  } else if (returned == ReturnType::kFloat || returned == ReturnType::kUnorm || returned == ReturnType::kSnorm) {
    channel = kF32;
    format = returned == ReturnType::kFloat ? ImageFormat::kR32f : ImageFormat::kUnknown;
  }
  if (has_format) image.format = format;
  return c_.shader.InternType({.kind = TypeKind::kImage, .element = channel, .image = image});
}

void Resources::DeclareView(const Instruction& declaration, OperandType type, std::span<const Attribute> attributes,
                            bool has_format) {
  Resource* view = Add(declaration, type, declaration.info().word_count);
  if (view == nullptr) return;
  if (declaration.opcode == Opcode::kDclResource || declaration.opcode == Opcode::kDclUavTyped) {
    const bool is_storage = type == OperandType::kUav;
    view->dimension = declaration.Mode<Dimension>();
    view->type = ImageType(declaration, is_storage, has_format);
    view->variable = Bind(view->first, view->count, Storage::kUniformConstant, view->type, attributes);
    return;
  }
  const bool is_raw = declaration.info().word_count == 0;
  const uint32_t stride = is_raw ? 4 : declaration.words[0];
  view->dimension = is_raw ? Dimension::kRawBuffer : Dimension::kStructuredBuffer;
  view->structure_words = WordsPerStructure(stride);
  view->type = BlockOf(StridedArray(is_raw ? kI32 : StridedArray(kI32, view->structure_words, 4), 0, stride));
  view->variable = Bind(view->first, view->count, Storage::kStorageBuffer, view->type, attributes);
}

void Resources::DeclareUav(const Instruction& declaration, const Survey& survey, Features features) {
  const Survey::UavUse use = survey.uavs.lookup(KeyOf(declaration.operands[0]));
  const bool is_ordered = declaration.Has(Control::kRasterizerOrdered) && c_.Is(ProgramType::kPixel);
  has_ordered_views_ |= is_ordered;
  llvm::SmallVector<Attribute, 3> attributes;
  // In Vulkan a barrier makes only coherent writes visible, even within a group.
  if (declaration.Has(Control::kGloballyCoherent) || is_ordered || (survey.syncs_uavs && use.read && use.written)) {
    attributes.push_back({Decoration::kCoherent});
  }
  if (!use.read) attributes.push_back({Decoration::kNonReadable});
  if (!use.written) attributes.push_back({Decoration::kNonWritable});
  // Unless the shader asks for more, Direct3D reads only views that have one 32-bit channel.
  const bool has_format = use.atomic || (use.read && !Has(features, Features::kTypedUavLoadFormats));
  DeclareView(declaration, OperandType::kUav, attributes, has_format);
}

void Resources::DeclareConstantBuffer(const Instruction& declaration) {
  Resource* buffer = Add(declaration, OperandType::kConstantBuffer, 1);
  if (buffer == nullptr) return;
  const uint32_t rows = c_.version.AtLeast(5, 1) ? declaration.words[0] : declaration.operands[0].values[1];
  // Games index past the size that they declare, and get what the bound buffer holds there.
  buffer->rows = rows == 0 || declaration.Has(Control::kDynamicallyIndexed) ? kMaxRows : std::min(rows, kMaxRows);
  buffer->type = BlockOf(StridedArray(kF32.WithLanes(4), buffer->rows, 16));
  buffer->variable = Bind(buffer->first, buffer->count, Storage::kUniform, buffer->type);
}

void Resources::DeclareShared(const Instruction& declaration) {
  Resource* memory = Add(declaration, OperandType::kSharedMemory, 0);
  if (memory == nullptr) return;
  const bool is_raw = declaration.opcode == Opcode::kDclSharedRaw;
  const uint32_t count = is_raw ? 1 : declaration.words[1];
  if (!c_.Is(ProgramType::kCompute)) c_.Fail("only compute shaders have shared memory");
  if (count == 0 || uint64_t{count} * declaration.words[0] > kMaxSharedBytes) {
    c_.Fail("shared memory must have between 4 and 32768 bytes");
  }
  memory->dimension = is_raw ? Dimension::kRawBuffer : Dimension::kStructuredBuffer;
  memory->structure_words = WordsPerStructure(declaration.words[0]);
  memory->type = c_.shader.ArrayType(kI32, memory->structure_words);
  if (!is_raw) memory->type = c_.shader.ArrayType(memory->type, count);
  memory->variable = c_.Declare(Storage::kWorkgroup, memory->type, "g" + std::to_string(memory->id));
}

void Resources::DeclareOther(const Instruction& declaration) {
  const Attribute read_only{Decoration::kNonWritable};
  switch (declaration.opcode) {
    case Opcode::kDclConstantBuffer:
      return DeclareConstantBuffer(declaration);
    case Opcode::kDclSampler:
      if (Resource* sampler = Add(declaration, OperandType::kSampler, 0)) {
        sampler->type = c_.shader.InternType({.kind = TypeKind::kSampler});
        sampler->variable = Bind(sampler->first, sampler->count, Storage::kUniformConstant, sampler->type);
      }
      return;
    case Opcode::kDclResource:
      return DeclareView(declaration, OperandType::kResource, {}, false);
    case Opcode::kDclResourceRaw:
    case Opcode::kDclResourceStructured:
      return DeclareView(declaration, OperandType::kResource, {&read_only, 1}, false);
    default:
      return DeclareShared(declaration);
  }
}

Value Resources::CounterOf(Resource& uav) {
  if (!uav.counter) {
    const Register source{RegisterClass::kCounter, uav.first.index, uav.first.space};
    uav.counter = Bind(source, uav.count, Storage::kStorageBuffer, BlockOf(kI32));
  }
  return uav.counter;
}

Value Resources::LoadHostRow(Value row) {
  if (!host_buffer_) {
    const Type rows = StridedArray(kI32.WithLanes(4), kFirstTableRow + kMaxInterfaces, 16);
    host_buffer_ = Bind({RegisterClass::kHost}, 1, Storage::kUniform, BlockOf(rows));
  }
  return c_.b.Load(c_.b.Access(host_buffer_, std::array{c_.shader.Int(0), row}));
}

void Resources::Finish() {
  std::vector<RegisterBinding>& bindings = c_.shader.info().dxbc->bindings;
  std::ranges::sort(bindings, {}, [](const RegisterBinding& it) { return std::pair(it.descriptor, it.source); });
  const auto clash = std::ranges::adjacent_find(bindings, {}, &RegisterBinding::descriptor);
  if (clash == bindings.end()) return;
  c_.Fail(Error{NameOf(clash[0].source) + " and " + NameOf(clash[1].source) + " would both be at set " +
                std::to_string(clash->descriptor.set) + ", binding " + std::to_string(clash->descriptor.binding)});
}

}  // namespace irpass::dxbc::frontend
