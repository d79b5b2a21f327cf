// Types are declared on first use, after what they are made of.
#include "output.h"

namespace irpass::spirv::backend {

Id Output::DeclareType(Type type) {
  if (!type.IsDescribed()) return DeclarePrimitive(type);
  const TypeInfo& info = shader.Describe(type);
  if (info.kind == TypeKind::kStruct) return DeclareStruct(type);
  if (info.kind == TypeKind::kPointer) return DeclarePointer(type);

  Words words = {0};
  if (info.kind != TypeKind::kSampler && info.kind != TypeKind::kForeign) words.push_back(TypeId(info.element));
  Opcode opcode = Opcode::kTypeSampler;
  if (info.kind == TypeKind::kMatrix) {
    opcode = Opcode::kTypeMatrix;
    words.push_back(info.count);
  } else if (info.kind == TypeKind::kArray) {
    opcode = info.length || info.count != 0 ? Opcode::kTypeArray : Opcode::kTypeRuntimeArray;
    const Value length = info.length ? shader.Resolve(info.length) : shader.Int(info.count);
    if (opcode == Opcode::kTypeArray) words.push_back(GlobalId(length, written[length].natural));
  } else if (info.kind == TypeKind::kImage) {
    opcode = Opcode::kTypeImage;
    const ImageInfo& image = info.image;
    features.UseImage(image, info.element);
    words.append({Raw(image.dim), Raw(image.depth), image.arrayed ? 1U : 0U, image.multisampled ? 1U : 0U,
                  Raw(image.usage), Raw(image.format)});
  } else if (info.kind == TypeKind::kSampledImage) {
    opcode = Opcode::kTypeSampledImage;
    if (features.minor_version() >= 6 && shader.Describe(info.element).image.dim == Dim::kBuffer) {
      Fail("a sampled image of a buffer needs SPIR-V 1.5 or older");
    }
  } else if (info.kind == TypeKind::kForeign) {
    features.Use(opcode = FromForeign(info.opcode));
    for (size_t index = 0; index < info.operands.size; ++index) {
      words.push_back(GlobalOperand(shader.Resolve(shader.TypeOperands(type)[index])));
    }
  }
  if (types_[type.index()].id != 0) return types_[type.index()].id;  // its element leads back to it by a pointer
  // The id operands of its decorations must come first.
  words[0] = NewId();
  Decorate(words[0], info.attributes);
  globals.Add(opcode, words);
  types_[type.index()] = {words[0], types_[info.element.index()].small_widths};
  return words[0];
}

Id Output::DeclarePrimitive(Type type) {
  const Id scalar = type.IsVector() ? TypeId(type.scalar()) : 0;
  const Id id = NewId();
  if (type.IsVoid()) {
    globals.Add(Opcode::kTypeVoid, id);
  } else if (type.IsVector()) {
    globals.Add(Opcode::kTypeVector, id, scalar, type.lanes());
  } else if (type.IsBool()) {
    globals.Add(Opcode::kTypeBool, id);
  } else if (type.IsFloat()) {
    globals.Add(Opcode::kTypeFloat, id, type.bits());
  } else {
    globals.Add(Opcode::kTypeInt, id, type.bits(), type.IsSignedInt() ? 1U : 0U);
  }
  if (type.IsScalar()) features.UseScalar(type, false);
  types_[type.index()] = {id, static_cast<uint8_t>(type.IsVoid() ? 0 : type.bits() & (8 | 16))};
  return id;
}

Id Output::DeclareStruct(Type type) {
  const TypeInfo& info = shader.Describe(type);
  Words words = {0};
  uint8_t small_widths = 0;
  ++struct_depth_;
  for (const Member& member : shader.Members(type)) {
    words.push_back(TypeId(member.type));
    small_widths |= types_[member.type.index()].small_widths;
  }
  --struct_depth_;
  const Id id = words[0] = NewId();
  Name(id, info.name);
  Decorate(id, info.attributes);
  uint32_t index = 0;
  for (const Member& member : shader.Members(type)) {
    if (!member.name.empty()) {
      Words name = {id, index};
      AppendString(name, shader.View(member.name));
      names.Add(Opcode::kMemberName, name);
    }
    Decorate(id, member.attributes, index++);
  }
  globals.Add(Opcode::kTypeStruct, words);
  types_[type.index()] = {id, small_widths};
  if (struct_depth_ == 0) DefineForwardPointers();
  return id;
}

// A struct may contain a physical pointer to itself, so such a pointer is declared ahead and defined after the struct.
Id Output::DeclarePointer(Type type) {
  const TypeInfo& info = shader.Describe(type);
  const Storage storage = WrittenStorage(info.storage);
  Id id = types_[type.index()].id;
  const bool is_early = storage == Storage::kPhysicalStorageBuffer && struct_depth_ != 0 &&
                        shader.KindOf(info.element) == TypeKind::kStruct && types_[info.element.index()].id == 0;
  features.Use(storage);
  if (is_early) {
    globals.Add(Opcode::kTypeForwardPointer, id = NewId(), Raw(storage));
    forward_pointers_.push_back(type);
    return types_[type.index()].id = id;
  }

  const Id pointee = TypeId(info.element);
  if (id == 0 && types_[type.index()].id != 0) return types_[type.index()].id;  // the pointee has declared it ahead
  if (id == 0) id = NewId();
  Decorate(id, info.attributes);
  globals.Add(Opcode::kTypePointer, id, Raw(storage), pointee);
  for (const uint32_t bits : {8U, 16U}) {
    if ((types_[info.element.index()].small_widths & bits) != 0) features.UseSmallStorage(info.storage, bits);
  }
  return types_[type.index()].id = id;
}

void Output::DefineForwardPointers() {
  if (std::exchange(is_defining_pointers_, true)) return;
  while (!forward_pointers_.empty()) {
    const Type pointer = forward_pointers_.back();
    forward_pointers_.pop_back();
    DeclarePointer(pointer);
  }
  is_defining_pointers_ = false;
}

Id Output::FunctionTypeId(Value function) {
  Words words = {0, TypeId(shader.TypeOf(function))};
  for (const Value param : shader.Params(function)) words.push_back(TypeId(shader.TypeOf(param)));
  const auto signature = std::span(words).subspan(1);
  uint32_t hash = 0;
  for (const uint32_t word : signature) hash = HashStep(hash, word);
  // The table holds where in the section each signature's id is.
  uint32_t& at = function_types_.FindOrAdd(hash, [&](uint32_t other) {
    return globals.words()[other - 1] >> 16 == words.size() + 1 &&
           std::ranges::equal(signature, globals.words().subspan(other + 1, signature.size()));
  });
  if (at == 0) {
    at = static_cast<uint32_t>(globals.words().size()) + 1;
    words[0] = NewId();
    globals.Add(Opcode::kTypeFunction, words);
  }
  return globals.words()[at];
}

}  // namespace irpass::spirv::backend
