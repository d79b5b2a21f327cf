// Constants and annotations.
#include "output.h"

namespace irpass::spirv::backend {
namespace {

// The old form is kept for the hosts that gave it to us, as long as the version has it and no other buffer needs the
// new.
bool UsesBufferBlocks(const Shader& shader, uint32_t minor_version) {
  bool found = false;
  for (const Value global : shader.Globals()) {
    if (shader.OpOf(global) != Op::kVariable || shader.StorageOf(global) != Storage::kStorageBuffer) continue;
    Type block = shader.PointeeOf(global);
    while (shader.KindOf(block) == TypeKind::kArray) block = shader.Describe(block).element;
    if (!block.IsDescribed() || !shader.Find(shader.Describe(block).attributes, Decoration::kBufferBlock)) return false;
    found = true;
  }
  return found && minor_version < 4;
}

}  // namespace

Output::Output(Shader& source, uint32_t minor_version)
    : shader(source),
      features(source.info(), minor_version),
      written(source),
      imports(source.scratch(), 16),
      strings(source.scratch(), 16),
      names(source.scratch(), 512),
      annotations(source.scratch(), 512),
      globals(source.scratch(), 1024),
      types_(source.type_count(), source.scratch()),
      forward_pointers_(source.scratch()),
      function_types_(source.scratch()),
      uses_buffer_blocks_(UsesBufferBlocks(source, minor_version)) {}

uint32_t Output::GlobalOperand(Value value) {
  if (shader.OpOf(value) == Op::kLiteral) return static_cast<uint32_t>(shader.BitsOf(value));
  return GlobalId(value, SignOf(shader.TypeOf(value)));
}

Id Output::UndefId(Type declared) { return GlobalId(shader.Undef(declared.Signless()), SignOf(declared)); }
Id Output::ZeroId() { return GlobalId(shader.Int(0), Sign::kUnsigned); }

Id Output::GlslSetId() {
  if (glsl_set_ == 0) glsl_set_ = DeclareImport(kGlslSet);
  return glsl_set_;
}

Id Output::DeclareImport(std::string_view name) {
  if (name.starts_with("NonSemantic.") && features.minor_version() < 6)
    features.NeedExtension("SPV_KHR_non_semantic_info");
  Words words = {NewId()};
  AppendString(words, name);
  imports.Add(Opcode::kExtInstImport, words);
  return words[0];
}

Id Output::DeclareGlobal(Value value, Sign sign) {
  const Type type = WithSign(shader.TypeOf(value), sign);
  Id id = 0;
  switch (shader.OpOf(value)) {
    case Op::kConstant:
    case Op::kComposite:
    case Op::kZero:
    case Op::kUndef:
      id = DeclareConstant(value, type);
      break;
    case Op::kTypeOperand:
      id = TypeId(shader.NamedType(value));
      break;
    case Op::kImport:
      id = shader.StringOf(value) == kGlslSet ? GlslSetId() : DeclareImport(shader.StringOf(value));
      break;
    case Op::kString: {
      Words words = {id = NewId()};
      AppendString(words, shader.StringOf(value));
      strings.Add(Opcode::kString, words);
      break;
    }
    default: {
      const Written natural = written[value];
      if (natural.ids[Raw(natural.natural)] == 0) {
        Fail("a type or attribute refers to a global that is defined after it");
        break;
      }
      // A specialization constant cannot be bitcast, so it changes sign by adding zero.
      const Id type_id = TypeId(type);
      const Id zero = GlobalId(shader.Zero(type.Signless()), sign);
      globals.Add(Opcode::kSpecConstantOp, type_id, id = NewId(), uint32_t{Raw(Opcode::kIAdd)},
                  natural.ids[Raw(natural.natural)], zero);
    }
  }
  return written[value].ids[Raw(sign)] = id;
}

Id Output::DeclareConstant(Value value, Type type) {
  Words words = {TypeId(type), 0};
  Opcode opcode = Opcode::kConstant;
  if (type.IsPrimitive() && type.bits() < 32) features.UseScalar(type, true);
  if (shader.OpOf(value) == Op::kComposite) {
    opcode = Opcode::kConstantComposite;
    for (uint32_t index = 0; index < shader.OperandCount(value); ++index) {
      words.push_back(GlobalId(shader.Operand(value, index), SignOf(shader.ElementType(type, index))));
    }
  } else if (shader.OpOf(value) != Op::kConstant) {
    opcode = shader.OpOf(value) == Op::kZero ? Opcode::kConstantNull : Opcode::kUndef;
  } else if (type.IsBool()) {
    opcode = shader.BitsOf(value) != 0 ? Opcode::kConstantTrue : Opcode::kConstantFalse;
  } else {
    AppendNumber(words, type, shader.BitsOf(value));
  }
  words[1] = NewId();
  globals.Add(opcode, words);
  return words[1];
}

void Output::Name(Id id, Text name) {
  if (name.empty()) return;
  Words words = {id};
  AppendString(words, shader.View(name));
  names.Add(Opcode::kName, words);
}

void Output::DecorateFlags(Id id, Flags flags) {
  if (Has(flags, Flags::kRelaxed)) Decorate(id, Decoration::kRelaxedPrecision);
  if (Has(flags, Flags::kNonUniform)) {
    features.Use(Decoration::kNonUniform);
    Decorate(id, Decoration::kNonUniform);
  }
}

void Output::Decorate(Id id, AttributeList attributes, std::optional<uint32_t> member) {
  for (Attribute attribute : shader.View(attributes)) {
    if (attribute.kind == Decoration::kBufferBlock && !uses_buffer_blocks_) attribute.kind = Decoration::kBlock;
    features.Use(attribute.kind);
    Words words = {id};
    if (member) words.push_back(*member);
    words.push_back(Raw(attribute.kind));
    Opcode opcode = member ? Opcode::kMemberDecorate : Opcode::kDecorate;
    switch (TermOf(attribute.kind)->argument) {
      case Argument::kNone:
        break;
      case Argument::kBuiltIn:
        // Blocks such as gl_PerVertex list members that the shader does not use, and needs no capability for.
        if (!member || shader.info().capabilities.empty()) features.Use(static_cast<BuiltIn>(attribute.argument));
        [[fallthrough]];
      case Argument::kNumber:
        words.push_back(attribute.argument);
        break;
      case Argument::kString:
        features.Use(opcode = member ? Opcode::kMemberDecorateString : Opcode::kDecorateString);
        AppendString(words, shader.StringOf(Value(attribute.argument)));
        break;
      case Argument::kValue:
        features.Use(opcode = member ? Opcode::kMemberDecorateIdEXT : Opcode::kDecorateId);
        words.push_back(GlobalOperand(shader.Resolve(Value(attribute.argument))));
        break;
    }
    annotations.Add(opcode, words);
  }
}

}  // namespace irpass::spirv::backend
