#include <irpass/ir/declare.h>

#include <algorithm>

namespace irpass {
namespace {

const EntryPoint* EntryOf(const Shader& shader, Value function) {
  const auto found = std::ranges::find(shader.entry_points(), function, &EntryPoint::function);
  return found != shader.entry_points().end() ? &*found : nullptr;
}

Values VariablesOf(const Shader& shader, Value function) {
  const EntryPoint* entry = EntryOf(shader, function);
  return entry != nullptr ? entry->variables : Values();
}

Value DeclareInInterface(Shader& shader, Value function, Storage storage, Type type, Attribute place) {
  const Value variable = Builder(shader).Variable(storage, type);
  AttributeList attributes = shader.With({}, place);
  Type element = type;
  while (shader.KindOf(element) == TypeKind::kArray) element = shader.Describe(element).element;
  const EntryPoint* first = EntryOf(shader, function);
  if (first != nullptr && first->stage == Stage::kFragment && storage == Storage::kInput &&
      (element.Signless().IsInt() || element.scalar() == kF64)) {
    attributes = shader.With(attributes, {Decoration::kFlat});
  }
  shader.SetAttributes(variable, attributes);
  for (EntryPoint& entry : shader.entry_points()) {
    if (entry.function == function) entry.variables.push_back(variable);
  }
  return variable;
}

template <class Accept>
Value FindBound(const Shader& shader, Descriptor descriptor, Accept accept) {
  for (const Value global : shader.Globals()) {
    if (shader.OpOf(global) == Op::kVariable && shader.Find(global, Decoration::kBinding) == descriptor.binding &&
        shader.Find(global, Decoration::kDescriptorSet).value_or(0) == descriptor.set && accept(global)) {
      return global;
    }
  }
  return {};
}

}  // namespace

Value DeclareAtLocation(Shader& shader, Value function, Storage storage, Type type, uint32_t location) {
  return DeclareInInterface(shader, function, storage, type, {Decoration::kLocation, location});
}

Value RequireAtLocation(Shader& shader, Value function, Storage storage, Type type, uint32_t location) {
  for (const Value variable : VariablesOf(shader, function)) {
    if (shader.StorageOf(variable) == storage && shader.PointeeOf(variable) == type &&
        shader.Find(variable, Decoration::kLocation) == location &&
        shader.Find(variable, Decoration::kComponent).value_or(0) == 0) {
      return variable;
    }
  }
  return DeclareAtLocation(shader, function, storage, type, location);
}

std::optional<BuiltInPlace> FindBuiltIn(const Shader& shader, Value function, Storage storage, BuiltIn builtin) {
  for (const Value variable : VariablesOf(shader, function)) {
    if (shader.StorageOf(variable) != storage) continue;
    if (shader.Find(variable, Decoration::kBuiltIn) == Raw(builtin)) return BuiltInPlace{variable};
    Type block = shader.PointeeOf(variable);
    if (shader.KindOf(block) == TypeKind::kArray) block = shader.Describe(block).element;
    if (shader.KindOf(block) != TypeKind::kStruct) continue;
    for (uint32_t member = 0; member < shader.ElementCount(block); ++member) {
      if (shader.Find(shader.Members(block)[member].attributes, Decoration::kBuiltIn) == Raw(builtin)) {
        return BuiltInPlace{variable, member};
      }
    }
  }
  return std::nullopt;
}

Value RequireBuiltIn(Builder& b, Value function, Storage storage, BuiltIn builtin, Type type) {
  Shader& shader = b.shader();
  const std::optional<BuiltInPlace> place = FindBuiltIn(shader, function, storage, builtin);
  if (!place) return DeclareInInterface(shader, function, storage, type, {Decoration::kBuiltIn, Raw(builtin)});
  return place->member ? b.Access(place->variable, shader.Int(*place->member)) : place->variable;
}

Value FindResource(const Shader& shader, Descriptor descriptor) {
  return FindBound(shader, descriptor, [](Value /*variable*/) { return true; });
}

Value RequireResource(Shader& shader, Descriptor descriptor, Storage storage, Type type) {
  const Type pointer = shader.PointerType(storage, type);
  if (const Value found = FindBound(shader, descriptor, [&](Value other) { return shader.TypeOf(other) == pointer; })) {
    return found;
  }
  const Value variable = Builder(shader).Variable(storage, type);
  const std::array attributes = {Attribute{Decoration::kDescriptorSet, descriptor.set},
                                 Attribute{Decoration::kBinding, descriptor.binding}};
  shader.SetAttributes(variable, shader.AddAttributes(attributes));
  return variable;
}

Value RequireBuffer(Shader& shader, Descriptor descriptor, Storage storage, Type element, uint32_t count) {
  const auto holds_such_array = [&](Value variable) {
    const Type block = shader.PointeeOf(variable);
    if (shader.StorageOf(variable) != storage || shader.KindOf(block) != TypeKind::kStruct) return false;
    const Type array = shader.ElementType(block, 0);
    return shader.KindOf(array) == TypeKind::kArray && shader.Describe(array).element == element &&
           shader.ElementCount(array) == count && shader.ElementCount(block) == 1 &&
           shader.Find(shader.Members(block)[0].attributes, Decoration::kOffset) == 0U &&
           shader.Find(shader.Describe(array).attributes, Decoration::kArrayStride) ==
               element.lanes() * element.bits() / 8;
  };
  if (const Value found = FindBound(shader, descriptor, holds_such_array)) return found;

  const AttributeList stride = shader.With({}, {Decoration::kArrayStride, element.lanes() * element.bits() / 8});
  const Type array =
      shader.InternType({.kind = TypeKind::kArray, .element = element, .count = count, .attributes = stride});
  const std::array members = {Member{.type = array, .attributes = shader.With({}, {Decoration::kOffset, 0})}};
  const Type block = shader.DeclareStruct();
  shader.DefineStruct(block, members, shader.With({}, {Decoration::kBlock}));
  return RequireResource(shader, descriptor, storage, block);
}

Type ImageType(Shader& shader, Type channel, const ImageInfo& image) {
  return shader.InternType({.kind = TypeKind::kImage, .element = channel, .image = image});
}

Type SampledImageType(Shader& shader, Type image) {
  return shader.InternType({.kind = TypeKind::kSampledImage, .element = image});
}

Type SamplerType(Shader& shader) { return shader.InternType({.kind = TypeKind::kSampler}); }

}  // namespace irpass
