#include "resources.h"

namespace irpass::dxbc::backend {
namespace {

using enum RegisterClass;

constexpr uint32_t kMaxRows = 4096;

Dimension DimensionOf(const ImageInfo& image) {
  using enum Dimension;
  switch (image.dim) {
    case Dim::kBuffer:
      return kBuffer;
    case Dim::k1D:
      return image.arrayed ? kTexture1DArray : kTexture1D;
    case Dim::k3D:
      return kTexture3D;
    case Dim::kCube:
      // Its faces are layers, to loads and stores.
      if (image.usage == ImageInfo::Usage::kStorage) return kTexture2DArray;
      return image.arrayed ? kTextureCubeArray : kTextureCube;
    default:
      if (image.multisampled) return image.arrayed ? kTexture2DMsArray : kTexture2DMs;
      return image.arrayed ? kTexture2DArray : kTexture2D;
  }
}

ReturnType ReturnTypeOf(Type channel, ImageFormat format) {
  using enum ImageFormat;
  if (!channel.IsFloat()) return channel.IsSignedInt() ? ReturnType::kSint : ReturnType::kUint;
  if (format == kRgba8 || (format >= kRgba16 && format <= kR8)) return ReturnType::kUnorm;
  return format == kRgba8Snorm || (format >= kRgba16Snorm && format <= kR8Snorm) ? ReturnType::kSnorm
                                                                                 : ReturnType::kFloat;
}

bool AllMembersHave(const Shader& shader, Type block, Decoration decoration) {
  return std::ranges::all_of(shader.Members(block), [&](const Member& member) {
    return shader.Find(member.attributes, decoration).has_value();
  });
}

}  // namespace

Resources::Resources(Target& target, Layout& layout, uint32_t render_targets)
    : target_(target), shader_(target.shader), layout_(layout), all_(shader_.scratch()) {
  for (const Value global : shader_.Globals()) {
    if (shader_.OpOf(global) == Op::kVariable) Add(global);
  }
  const size_t bindings = target.FromDxbc() ? shader_.info().dxbc->bindings.size() : 0;
  target.OwnLimit(std::max(all_.size(), bindings), limits::kDxbcResources, "buffers, images and samplers");
  if (target.error) return;
  std::ranges::sort(all_, {}, [](const Resource& it) {
    return std::tuple(it.assignment.descriptor, it.variable.index(), it.register_class());
  });
  IndexVariables();
  all_.push_back(
      {.assignment = {RegisterAssignment::kHostConstants, {kConstantBuffer}}, .name = "irpass_host", .rows = 2});

  if (target.FromDxbc()) KeepOriginalRegisters();
  Assign(render_targets);
  NoteIgnoredRegisters();
  if (NeedsRanges()) {
    if (!target.options.model && !target.FromDxbc()) target.version.minor = 1;
    target.NeedModel({5, 1}, "a register space, or an array of resources that is unbounded or indexed at run time,");
  }
}

void Resources::Add(Value variable) {
  const Storage storage = shader_.StorageOf(variable);
  const bool is_buffer =
      storage == Storage::kUniform || storage == Storage::kStorageBuffer || storage == Storage::kPushConstant;
  if (!is_buffer && storage != Storage::kUniformConstant) return;
  Resource resource{
      .variable = variable, .name = shader_.View(shader_.NameOf(variable)), .type = shader_.PointeeOf(variable)};
  resource.assignment.descriptor = {shader_.Find(variable, Decoration::kDescriptorSet).value_or(0),
                                    shader_.Find(variable, Decoration::kBinding).value_or(0)};
  if (storage == Storage::kPushConstant) resource.assignment.descriptor = RegisterAssignment::kPushConstants;
  if (shader_.KindOf(resource.type) == TypeKind::kArray) {
    resource.count = layout_.ElementCount(resource.type);
    resource.type = shader_.Describe(resource.type).element;
  }
  resource.is_coherent = shader_.Find(variable, Decoration::kCoherent) ||
                         shader_.Find(variable, Decoration::kVolatile) ||
                         Has(shader_.TraitsOf(resource.type), TypeTraits::kCoherent);

  const TypeKind kind = shader_.KindOf(resource.type);
  Resource sampler = resource;
  sampler.assignment.target.register_class = kSampler;
  sampler.is_for_depth =
      kind == TypeKind::kSampledImage &&
      shader_.Describe(shader_.Describe(resource.type).element).image.depth == ImageInfo::Depth::kYes;
  if (is_buffer && kind == TypeKind::kStruct) {
    DescribeBuffer(resource, storage);
    all_.push_back(resource);
  } else if (!is_buffer && (kind == TypeKind::kImage || kind == TypeKind::kSampledImage)) {
    DescribeImage(resource, kind == TypeKind::kImage ? resource.type : shader_.Describe(resource.type).element);
    if (kind == TypeKind::kSampledImage && resource.register_class() == kUav)
      target_.Fail("a storage image is combined with a sampler");
    all_.push_back(resource);
  }
  if (!is_buffer && (kind == TypeKind::kSampler || kind == TypeKind::kSampledImage)) all_.push_back(sampler);
}

void Resources::DescribeImage(Resource& resource, Type image) {
  const TypeInfo& info = shader_.Describe(image);
  const bool is_writable = info.image.usage == ImageInfo::Usage::kStorage && info.image.dim != Dim::kSubpassData;
  resource.assignment.target.register_class = is_writable ? kUav : kResource;
  resource.dimension = DimensionOf(info.image);
  resource.returns = ReturnTypeOf(info.element, is_writable ? info.image.format : ImageFormat::kUnknown);
}

void Resources::DescribeBuffer(Resource& resource, Storage storage) {
  if (resource.name.empty()) resource.name = shader_.View(shader_.Describe(resource.type).name);
  if (storage != Storage::kStorageBuffer) {
    resource.assignment.target.register_class = kConstantBuffer;
    resource.rows = std::max((layout_.ExtentOf({resource.type}) + 15) / 16, 1U);
    return;
  }
  const bool is_read_only = shader_.Find(resource.variable, Decoration::kNonWritable) ||
                            AllMembersHave(shader_, resource.type, Decoration::kNonWritable);
  resource.assignment.target.register_class = is_read_only ? kResource : kUav;
  resource.dimension = Dimension::kRawBuffer;
  // The frontend makes a structured buffer an array of arrays of words.
  const Type contents = shader_.ElementType(resource.type, 0);
  if (target_.FromDxbc() && shader_.KindOf(shader_.ElementType(contents, 0)) == TypeKind::kArray) {
    resource.dimension = Dimension::kStructuredBuffer;
    resource.stride = layout_.StrideOf({contents}, Packing::kDeclared);
  }
}

void Resources::KeepOriginalRegisters() {
  const std::vector<RegisterBinding>& bindings = shader_.info().dxbc->bindings;
  for (Resource& resource : all_) {
    const auto found = std::ranges::find(bindings, resource.assignment.descriptor, &RegisterBinding::descriptor);
    if (found != bindings.end()) resource.assignment.target = found->source;
  }
  for (const Resource& counter : all_) {
    if (counter.register_class() != kCounter) continue;
    const Register uav{kUav, counter.assignment.target.index, counter.assignment.target.space};
    const auto found = std::ranges::find(all_, uav, [](const Resource& other) { return other.assignment.target; });
    if (found != all_.end()) by_variable_[counter.variable.index()] = static_cast<uint32_t>(found - all_.begin());
  }
}

// Variables that share a binding share a register, as far as one declaration can serve them all. For storage buffers
// that is a must: Direct3D lets memory that is written be bound only once.
bool Resources::CanShare(const Resource& a, const Resource& b) const {
  const auto is_bound = [&](const Resource& it) {
    return it.assignment.descriptor == RegisterAssignment::kPushConstants ||
           shader_.Find(it.variable, Decoration::kBinding);
  };
  return !target_.FromDxbc() && is_bound(a) && is_bound(b) && a.dimension == b.dimension && a.returns == b.returns &&
         a.is_for_depth == b.is_for_depth &&
         (a.register_class() == b.register_class() || a.dimension == Dimension::kRawBuffer);
}

void Resources::IndexVariables() {
  uint32_t kept = 0;
  uint32_t first_of_binding = 0;
  for (const Resource& resource : all_) {
    if (all_[first_of_binding].assignment.descriptor != resource.assignment.descriptor) first_of_binding = kept;
    uint32_t index = first_of_binding;
    while (index < kept && !CanShare(all_[index], resource)) ++index;
    if (index == kept) all_[kept++] = resource;
    Resource& common = all_[index];
    if (resource.register_class() == kUav) common.assignment.target.register_class = kUav;
    common.is_coherent |= resource.is_coherent;
    common.count = common.count == 0 || resource.count == 0 ? 0 : std::max(common.count, resource.count);
    // Reflection describes the largest.
    if (resource.rows > common.rows) std::tie(common.rows, common.type) = std::tie(resource.rows, resource.type);
    by_variable_.try_emplace(resource.variable.index(), index);
    if (resource.register_class() == kSampler) samplers_[resource.variable.index()] = index;
  }
  all_.resize(kept);
}

void Resources::NoteIgnoredRegisters() const {
  for (const RegisterAssignment& given : target_.options.registers) {
    const auto is_meant = [&](const Resource& it) { return it.assignment.descriptor == given.descriptor; };
    const auto is_of_class = [&](const Resource& it) {
      return is_meant(it) && it.register_class() == given.target.register_class;
    };
    const auto meant = std::ranges::find_if(all_, is_meant);
    if (meant != all_.end() && std::ranges::none_of(all_, is_of_class)) {
      target_.Notice("register " + NameOf(given.target) + " is of the wrong class for its resource, which gets " +
                     NameOf(meant->assignment.target));
    }
  }
}

// Each class is numbered in the order of sets and bindings, round the registers that were chosen.
void Resources::Assign(uint32_t render_targets) {
  llvm::SmallVector<const Resource*, 16> placed;
  llvm::SmallVector<Resource*, 16> left;
  std::array<uint32_t, 6> ids{};
  for (Resource& resource : all_) {
    resource.id = ids[Raw(resource.register_class())]++;
    bool is_placed =
        target_.FromDxbc() && std::ranges::count(shader_.info().dxbc->bindings, resource.assignment.descriptor,
                                                 &RegisterBinding::descriptor) != 0;
    for (const RegisterAssignment& given : target_.options.registers) {
      if (given.descriptor != resource.assignment.descriptor ||
          given.target.register_class != resource.register_class())
        continue;
      resource.assignment = given;
      is_placed = true;
    }
    is_placed ? placed.push_back(&resource) : left.push_back(&resource);
  }

  std::array<uint32_t, 6> next = {0, 0, 0, render_targets};
  uint32_t next_space = 1;
  for (const Resource* other : placed) next_space = std::max(next_space, other->assignment.target.space + 1);
  for (Resource* resource : left) {
    Register& target = resource->assignment.target;
    if (resource->count == 0) {
      target.space = next_space++;
      continue;
    }
    target.index = next[Raw(target.register_class)];
    for (size_t at = 0; at < placed.size();) {
      const Register& other = placed[at]->assignment.target;
      const uint32_t stop = other.index + placed[at]->count;
      const bool collides = other.register_class == target.register_class && other.space == 0 &&
                            other.index < target.index + resource->count && target.index < stop;
      at = collides ? 0 : at + 1;
      if (collides) target.index = stop;
    }
    next[Raw(target.register_class)] = target.index + resource->count;
  }
}

bool Resources::NeedsRanges() const {
  bool has_arrays = false;
  for (const Resource& resource : all_) {
    if (resource.assignment.target.space != 0) return true;
    has_arrays |= resource.count != 1;
  }
  if (!has_arrays) return false;
  for (const Value value : shader_.Code()) {
    if (shader_.OpOf(value) != Op::kAccess || shader_.OperandCount(value) < 2) continue;
    const Value base = shader_.Operand(value, 0);
    if (Find(base) != kNone && shader_.KindOf(shader_.PointeeOf(base)) == TypeKind::kArray &&
        !shader_.IsConstant(shader_.Operand(value, 1)))
      return true;
  }
  return false;
}

Place Resources::PlaceOf(uint32_t index, Subscript subscript) const {
  constexpr std::array kTypes = {OperandType::kConstantBuffer, OperandType::kResource, OperandType::kSampler,
                                 OperandType::kUav};
  const Resource& resource = all_[index];
  // An element that does not exist is undefined, and would be the next resource's register.
  if (subscript.temp == 0 && resource.count != 0) subscript.offset = std::min(subscript.offset, resource.count - 1);
  const uint32_t number = resource.assignment.target.index + subscript.offset;
  Place place{.type = kTypes[Raw(resource.register_class()) % kTypes.size()],
              .index_count = 1,
              .owner = index + 1,
              .indices = {number}};
  if (target_.version.AtLeast(5, 1)) {
    place.index_count = 2;
    place.indices = {resource.id, number};
    place.relative[1] = subscript.temp;
    place.non_uniform = subscript.non_uniform && subscript.temp != 0;
  }
  return place;
}

void Resources::RequireFeatures(const Resource& resource) {
  if (resource.dimension == Dimension::kTextureCubeArray) target_.NeedModel({4, 1}, "an array of cube maps");
  if (resource.dimension >= Dimension::kRawBuffer && target_.version.major < 5)
    target_.features |= Features::kRawAndStructuredBuffers;
  if (resource.register_class() != kUav) return;
  const uint64_t stop = uint64_t{resource.assignment.target.index} + resource.count;
  if (stop > 8 && !target_.version.AtLeast(5, 1)) target_.features |= Features::k64Uavs;
  if (!target_.Is(ProgramType::kCompute)) {
    target_.NeedModel({5, 0}, "a writable buffer or image outside a compute shader");
    if (!target_.Is(ProgramType::kPixel)) target_.features |= Features::kUavsAtEveryStage;
  }
  if (resource.dimension == Dimension::kTexture2DMs || resource.dimension == Dimension::kTexture2DMsArray)
    target_.Fail("DXBC has no multisampled storage images");
}

void Resources::CheckLimits() {
  constexpr std::array<std::pair<uint32_t, std::string_view>, 4> kLimits = {
      {{14, "constant buffer registers"}, {128, "t registers"}, {16, "sampler registers"}, {64, "u registers"}}};
  for (const Resource& resource : all_) {
    if (!resource.is_used) continue;
    const Register& target = resource.assignment.target;
    const uint64_t stop = uint64_t{target.index} + resource.count;
    const auto& [limit, what] = kLimits[Raw(target.register_class) % kLimits.size()];
    if (!target_.version.AtLeast(5, 1)) target_.Limit(stop, limit, what);
    target_.Limit(resource.rows, kMaxRows, "rows in a constant buffer");
    if (resource.compares && resource.filters)
      target_.Fail("sampler " + NameOf(target) + " is used both with and without comparison");
    for (const Resource& other : all_) {
      const Register& second = other.assignment.target;
      const bool starts_inside = second.index >= target.index && (resource.count == 0 || second.index < stop);
      if (&other != &resource && other.is_used && second.register_class == target.register_class &&
          second.space == target.space && starts_inside) {
        target_.Fail("two resources would both be in register " + NameOf(second));
      }
      if (&other > &resource && other.is_used && other.assignment.descriptor == resource.assignment.descriptor &&
          second.register_class == target.register_class && shader_.Find(other.variable, Decoration::kBinding)) {
        target_.Notice(NameOf(target) + " and " + NameOf(second) + " stand for one binding, as different types");
      }
    }
    RequireFeatures(resource);
    target_.output.registers.push_back(resource.assignment);
  }
  uint64_t shared_bytes = 0;
  for (const SharedMemory& memory : shared) shared_bytes += memory.bytes;
  target_.Limit(shared_bytes, 32768, "bytes of shared memory");
  target_.Limit(immediate_constants.size() / 4, kMaxRows + (target_.FromDxbc() ? 1 : 0), "rows of constant tables");
}

}  // namespace irpass::dxbc::backend
