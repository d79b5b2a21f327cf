#include <irpass/reflection.h>

#include <irpass/formats/spirv/grammar.h>

#include <algorithm>
#include <tuple>

#include "usage.h"

namespace irpass {
namespace {

constexpr auto kKindNames = std::to_array<std::string_view>(
    {"uniform_buffer", "storage_buffer", "sampler", "combined_image_sampler", "sampled_image", "storage_image",
     "uniform_texel_buffer", "storage_texel_buffer", "input_attachment", "acceleration_structure", "push_constants",
     "host_constants", "other"});
static_assert(kKindNames.size() == Raw(ResourceKind::kOther) + 1);

// A block's variable often has no name, while its type does.
std::string NameOfVariable(const Shader& shader, Value variable, Type element) {
  const Text own = shader.NameOf(variable);
  return std::string(shader.View(own.empty() && element.IsDescribed() ? shader.Describe(element).name : own));
}

Type WithoutArrays(const Shader& shader, Type type) {
  while (shader.KindOf(type) == TypeKind::kArray) type = shader.Describe(type).element;
  return type;
}

Reflection::Varying Decorate(Reflection::Varying varying, const Shader& shader, AttributeList attributes) {
  for (const auto [kind, argument] : shader.View(attributes)) {
    if (kind == Decoration::kBuiltIn) varying.builtin = static_cast<BuiltIn>(argument);
    if (kind == Decoration::kLocation) varying.location = argument;
    if (kind == Decoration::kComponent) varying.component = argument;
    if (kind == Decoration::kIndex) varying.blend_source = argument;
    if (kind == Decoration::kPatch) varying.is_per_patch = true;
  }
  return varying;
}

// Up to 64.
uint32_t LocationsOf(const Shader& shader, Type type) {
  constexpr uint32_t kEnough = 64;
  if (!type.IsDescribed()) return type.bits() * type.lanes() > 128 ? 2 : 1;
  const TypeInfo& info = shader.Describe(type);
  if (info.kind == TypeKind::kPointer) return 1;
  uint32_t count = 0;
  for (const Member& member : shader.Members(type)) count += LocationsOf(shader, member.type);
  if (info.kind != TypeKind::kStruct)
    count = (info.count != 0 ? std::min(info.count, kEnough) : kEnough) * LocationsOf(shader, info.element);
  return std::min(count, kEnough);
}

// What one vertex has of it.
Type PerVertex(const Shader& shader, Stage stage, Value variable) {
  const bool is_input = shader.StorageOf(variable) == Storage::kInput;
  const bool has_vertices = stage == Stage::kTessellationControl || shader.Find(variable, Decoration::kPerVertexKHR) ||
                            (is_input ? stage == Stage::kTessellationEvaluation || stage == Stage::kGeometry
                                      : stage == Stage::kMeshEXT || stage == Stage::kMeshNV);
  const Type type = shader.PointeeOf(variable);
  const bool is_arrayed =
      has_vertices && !shader.Find(variable, Decoration::kPatch) && shader.KindOf(type) == TypeKind::kArray;
  return is_arrayed ? shader.Describe(type).element : type;
}

void AddVaryings(const Shader& shader, Value variable, const Usage& usage, Reflection::Entry& entry) {
  const bool is_input = shader.StorageOf(variable) == Storage::kInput;
  const auto add = [&](Reflection::Varying varying, Type per_vertex, std::optional<uint32_t> member) {
    const Type vector = WithoutArrays(shader, varying.type);
    varying.used_lanes = usage.LanesOf(variable, member) & (vector.IsPrimitive() ? (1U << vector.lanes()) - 1 : ~0U);
    if (varying.used_lanes != 0 && varying.location && *varying.location < 64) {
      const uint32_t count = std::max(LocationsOf(shader, per_vertex), 1U);
      (is_input ? entry.input_mask : entry.output_mask) |= ~uint64_t{0} >> (64 - count) << *varying.location;
    }
    entry.writes_depth |= varying.used_lanes != 0 && varying.builtin == BuiltIn::kFragDepth;
    (is_input ? entry.inputs : entry.outputs).push_back(std::move(varying));
  };
  const Type type = shader.PointeeOf(variable);
  const Type element = WithoutArrays(shader, type);
  const Reflection::Varying whole =
      Decorate({NameOfVariable(shader, variable, element), type}, shader, shader.AttributesOf(variable));
  if (whole.builtin || whole.location || shader.KindOf(element) != TypeKind::kStruct) {
    return add(whole, PerVertex(shader, entry.stage, variable), std::nullopt);
  }
  uint32_t index = 0;
  for (const Member& member : shader.Members(element)) {
    const Reflection::Varying part{
        .name = std::string(shader.View(member.name)), .type = member.type, .is_per_patch = whole.is_per_patch};
    add(Decorate(part, shader, member.attributes), member.type, index++);
  }
}

std::optional<Mode> WithNumbers(const Shader& shader, Mode mode) {
  const Term* term = TermOf(mode.kind);
  if (term == nullptr || term->argument != Argument::kValue) return mode;
  for (uint32_t& argument : std::span(mode.arguments).first(term->argument_count)) {
    Value value = shader.Resolve(Value(argument));
    if (shader.OpOf(value) == Op::kSpecialization) value = shader.Operand(value, 0);
    if (shader.OpOf(value) != Op::kConstant) return std::nullopt;
    argument = static_cast<uint32_t>(shader.BitsOf(value));
  }
  return mode;
}

Reflection::Entry ReflectEntry(const Shader& shader, const EntryPoint& source, const Usage& usage) {
  Reflection::Entry entry{.stage = source.stage, .name = source.name, .discards = usage.discards()};
  for (const Mode& mode : source.modes) {
    if (const std::optional<Mode> numbered = WithNumbers(shader, mode)) entry.modes.push_back(*numbered);
  }
  for (const Value variable : source.variables) {
    if (shader.OpOf(variable) != Op::kVariable) continue;
    const Storage storage = shader.StorageOf(variable);
    if (storage == Storage::kInput || storage == Storage::kOutput) AddVaryings(shader, variable, usage, entry);
  }
  const auto order = [](const Reflection::Varying& it) {
    return std::tuple(it.builtin, it.location, it.blend_source, it.component, std::string_view(it.name));
  };
  std::ranges::sort(entry.inputs, {}, order);
  std::ranges::sort(entry.outputs, {}, order);
  return entry;
}

ResourceKind KindOfImage(const ImageInfo& image) {
  const bool is_storage = image.usage == ImageInfo::Usage::kStorage;
  if (image.dim == Dim::kSubpassData) return ResourceKind::kInputAttachment;
  if (image.dim == Dim::kBuffer)
    return is_storage ? ResourceKind::kStorageTexelBuffer : ResourceKind::kUniformTexelBuffer;
  return is_storage ? ResourceKind::kStorageImage : ResourceKind::kSampledImage;
}

ResourceKind KindOfResource(const Shader& shader, Storage storage, Type type) {
  if (storage == Storage::kPushConstant) return ResourceKind::kPushConstants;
  if (storage == Storage::kStorageBuffer) return ResourceKind::kStorageBuffer;
  if (!type.IsDescribed()) return ResourceKind::kOther;
  const TypeInfo& info = shader.Describe(type);
  if (storage == Storage::kUniform) {
    const bool is_storage = shader.Find(info.attributes, Decoration::kBufferBlock).has_value();
    return is_storage ? ResourceKind::kStorageBuffer : ResourceKind::kUniformBuffer;
  }
  if (info.kind == TypeKind::kSampler) return ResourceKind::kSampler;
  if (info.kind == TypeKind::kImage) return KindOfImage(info.image);
  if (info.kind == TypeKind::kSampledImage) {
    const bool is_buffer = shader.Describe(info.element).image.dim == Dim::kBuffer;
    return is_buffer ? ResourceKind::kUniformTexelBuffer : ResourceKind::kCombinedImageSampler;
  }
  const bool is_tree =
      info.kind == TypeKind::kForeign && Raw(info.opcode) == Raw(spirv::Opcode::kTypeAccelerationStructureKHR);
  return is_tree ? ResourceKind::kAccelerationStructure : ResourceKind::kOther;
}

Reflection::Resource ReflectResource(const Shader& shader, Value variable, std::span<const Usage> usages) {
  Reflection::Resource resource{.type = shader.PointeeOf(variable),
                                .set = shader.Find(variable, Decoration::kDescriptorSet).value_or(0),
                                .binding = shader.Find(variable, Decoration::kBinding).value_or(0)};
  for (; shader.KindOf(resource.type) == TypeKind::kArray; resource.type = shader.Describe(resource.type).element) {
    resource.count *= shader.ElementCount(resource.type);
  }
  resource.name = NameOfVariable(shader, variable, resource.type);
  resource.kind = KindOfResource(shader, shader.StorageOf(variable), resource.type);
  for (const Usage& usage : usages) resource.access |= usage.AccessOf(variable);
  if (shader.KindOf(resource.type) != TypeKind::kStruct) return resource;
  for (const Member& member : shader.Members(resource.type)) {
    resource.fields.push_back({std::string(shader.View(member.name)), member.type,
                               shader.Find(member.attributes, Decoration::kOffset).value_or(0)});
  }
  return resource;
}

}  // namespace

std::string_view NameOf(ResourceKind kind) { return kKindNames[Raw(kind)]; }

Reflection Reflect(const Shader& shader) {
  Reflection reflection;
  std::vector<Usage> usages;
  for (const EntryPoint& entry : shader.entry_points()) {
    reflection.entry_points.push_back(ReflectEntry(shader, entry, usages.emplace_back(shader, entry.function)));
  }
  for (const Value global : shader.Globals()) {
    if (const std::optional<uint32_t> id = shader.Find(global, Decoration::kSpecId);
        id && shader.OpOf(global) == Op::kSpecialization) {
      const Value initial = shader.Operand(global, 0);
      reflection.specializations.push_back(
          {std::string(shader.View(shader.NameOf(global))), shader.TypeOf(initial), *id, shader.BitsOf(initial)});
    }
    if (shader.OpOf(global) != Op::kVariable) continue;
    if (shader.StorageOf(global) == Storage::kPushConstant || shader.Find(global, Decoration::kBinding)) {
      reflection.resources.push_back(ReflectResource(shader, global, usages));
    }
  }
  std::ranges::sort(reflection.resources, {}, [](const Reflection::Resource& it) {
    return std::tuple(it.kind == ResourceKind::kPushConstants, it.set, it.binding, std::string_view(it.name),
                      it.type.index());
  });
  return reflection;
}

}  // namespace irpass
