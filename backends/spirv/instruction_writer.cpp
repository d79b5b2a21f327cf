// Which instruction is written where, and under which id.
#include "instruction_writer.h"

namespace irpass::spirv::backend {
namespace {

// A device widens a relaxed integer by the sign of its type, so one whose sign the writer chooses cannot be relaxed.
Flags WrittenFlags(const Shader& shader, Value value) {
  const Op op = shader.OpOf(value);
  const bool has_declared_sign = op == Op::kLoad || op == Op::kSpecialization || op == Op::kForeign ||
                                 InfoOf(op).immediate == ImmediateKind::kImage;
  const bool may_relax = has_declared_sign || !shader.TypeOf(value).Signless().IsInt();
  return may_relax ? shader.FlagsOf(value) : Without(shader.FlagsOf(value), Flags::kRelaxed);
}

}  // namespace

InstructionWriter::InstructionWriter(Output& output, Section& code)
    : out_(output),
      shader_(output.shader),
      code_(code),
      float_defaults_(shader_),
      has_float_controls2_(output.features.Has(Capability::kFloatControls2)),
      arm_is_open_(1, 0, shader_.scratch()),
      open_arms_(shader_.scratch()) {}

void InstructionWriter::EnterArm() {
  open_arms_.push_back(static_cast<uint32_t>(arm_is_open_.size()));
  arm_is_open_.push_back(1);
}

void InstructionWriter::LeaveArm() {
  arm_is_open_[open_arms_.back()] = 0;
  open_arms_.pop_back();
}

bool InstructionWriter::IsSignChange(Value value) const {
  return shader_.OpOf(value) == Op::kBitcast &&
         shader_.TypeOf(value).Signless() == shader_.TypeOf(shader_.Operand(value, 0)).Signless();
}

void InstructionWriter::WriteTo(Value value, Section& section) {
  if (IsSignChange(value)) {
    const Value source = shader_.Operand(value, 0);
    const Sign sign = shader_.IsGlobal(source) ? SignOf(shader_.TypeOf(value)) : NaturalSign(source);
    const Id id = Use(source, sign);
    out_.written[value].natural = sign;
    out_.written[value].ids[Raw(sign)] = id;
  } else if (shader_.OpOf(value) == Op::kSpecialization) {
    WriteSpecialization(value);
  } else if (!shader_.TypeOf(value).IsDescribed() || !DeferHandle(value)) {
    Emit(value, section);
  }
}

// SPIR-V wants an image or sampler to be loaded or combined in the very block that uses it.
bool InstructionWriter::DeferHandle(Value value) {
  constexpr uint8_t kMaxDepth = 8;
  const TypeKind kind = shader_.KindOf(shader_.TypeOf(value));
  if (kind != TypeKind::kImage && kind != TypeKind::kSampler && kind != TypeKind::kSampledImage) return false;
  const Op op = shader_.OpOf(value);
  const bool is_repeatable = op == Op::kLoad ? shader_.StorageOf(shader_.Operand(value, 0)) == Storage::kUniformConstant
                                             : op == Op::kCombine || op == Op::kImageOf || op == Op::kCopy;
  uint8_t depth = 0;
  for (const Value operand : shader_.Operands(value)) depth = std::max(depth, out_.written[operand].handle_depth);
  if (!is_repeatable || depth == kMaxDepth) return false;
  out_.written[value].handle_depth = depth + 1;
  return true;
}

Id InstructionWriter::WriteOnDemand(Value value, Sign sign) {
  if (shader_.IsGlobal(value)) return out_.GlobalId(value, sign);
  const Written written = out_.written[value];
  if (written.handle_depth != 0) {
    if (written.scope == block_) return written.ids[0];
    out_.written[value].scope = block_;
    return Emit(value, code_);
  }
  if (arm_is_open_[written.scope] != 0) return written.ids[Raw(sign)];

  // Converting again is as cheap as a bitcast, and is allowed where small types are only for storage.
  const Type type = WithSign(shader_.TypeOf(value), sign);
  const Op op = shader_.OpOf(value);
  const bool reconverts =
      op == Op::kSConvert || (op == Op::kUConvert && type.bits() < shader_.TypeOf(shader_.Operand(value, 0)).bits());
  const Value source = reconverts ? shader_.Operand(value, 0) : value;
  const Id source_id = Use(source);
  const Id type_id = out_.TypeId(type);
  const Id id = out_.NewId();
  if (!reconverts) out_.features.UseScalar(type, true);
  code_.Add(reconverts ? Opcode::kSConvert : Opcode::kBitcast, type_id, id, source_id);
  out_.DecorateFlags(id, Without(shader_.FlagsOf(value), Flags::kRelaxed));
  out_.written[value].scope = open_arms_.back();
  return out_.written[value].ids[Raw(sign)] = id;
}

Id InstructionWriter::Define(Value value, Sign sign) {
  const Id id = out_.NewId();
  Written& written = out_.written[value];
  written.natural = sign;
  written.ids[Raw(sign)] = id;
  if (shader_.FlagsOf(value) != Flags::kNone) out_.DecorateFlags(id, WrittenFlags(shader_, value));
  if (const Text name = shader_.NameOf(value); !name.empty()) out_.Name(id, name);
  if (const AttributeList attributes = shader_.AttributesOf(value); !attributes.empty()) out_.Decorate(id, attributes);
  return id;
}

Id InstructionWriter::Emit(Value value, Section& section) {
  const Op op = shader_.OpOf(value);
  const Type type = shader_.TypeOf(value);
  // Room for the result's type and id, and for the opcode of an OpSpecConstantOp.
  Words words = {0, 0, 0};
  Form form = Encode(value, words);
  if (!type.IsInt() && !type.IsSignedInt()) form.sign = Sign::kUnsigned;
  if (std::exchange(last_opcodes_[Raw(op)], form.opcode) != form.opcode) out_.features.Use(form.opcode);

  size_t first = 3;
  if (shader_.IsGlobal(value)) {
    if (op == Op::kConstruct) {
      form.opcode = Opcode::kSpecConstantComposite;
    } else if (op != Op::kForeign) {
      if (form.opcode == Opcode::kExtInst || form.opcode == Opcode::kBitcast) {
        out_.Fail("SPIR-V cannot compute `" + std::string(InfoOf(op).name) + "` on specialization constants");
      }
      if (op == Op::kUConvert && !out_.features.HasExtension("SPV_AMD_gpu_shader_int16")) {
        out_.features.NeedVersion(4, "`uconvert` on specialization constants");
      }
      words[--first] = Raw(std::exchange(form.opcode, Opcode::kSpecConstantOp));
    }
  }

  Id id = 0;
  if (!type.IsVoid() || op == Op::kCall ||
      (op == Op::kForeign && ShapeOf(form.opcode) != nullptr && ShapeOf(form.opcode)->has_result)) {
    first -= 2;
    words[first] = out_.TypeId(WithSign(type, form.sign));
    words[first + 1] = id = Define(value, form.sign);
    if (type.IsPrimitive() && (type.bits() & (8 | 16)) != 0) {
      const bool only_moves =
          op == Op::kLoad || op == Op::kCopy || op == Op::kForeign || (op >= Op::kUConvert && op <= Op::kFConvert);
      out_.features.UseScalar(type, !only_moves);
    }
    if (Has(shader_.FlagsOf(value), Flags::kRestrictions) || has_float_controls2_) DecorateFloat(id, value);
  }
  section.Add(form.opcode, std::span(words).subspan(first));
  return id;
}

void InstructionWriter::DecorateFloat(Id id, Value value) {
  const Op op = shader_.OpOf(value);
  Flags wanted = shader_.FlagsOf(value) & Flags::kRestrictions;
  if (op == Op::kForeign ? wanted == Flags::kNone : !Has(TraitsOf(op), Traits::kFloat)) return;
  const Type type = shader_.TypeOf(value);
  const Type operand = shader_.OperandCount(value) != 0 ? shader_.TypeOf(shader_.Operand(value, 0)) : kVoid;
  const uint32_t widths = FloatWidthOf(shader_, type) | FloatWidthOf(shader_, operand);
  if ((widths == 0 && op != Op::kForeign) || shader_.IsGlobal(value)) return;
  const Flags by_default = float_defaults_.Of(shader_, type, operand);
  if (has_float_controls2_) {
    // A select may have been a branch, which had the defaults.
    if (op == Op::kSelect) wanted |= by_default;
    // With several entry points, the defaults are only what some of them say.
    if (wanted == by_default && shader_.entry_points().size() == 1) return;
    out_.annotations.Add(Opcode::kDecorate, id, Raw(Decoration::kFPFastMathMode), MaskOfRestrictions(wanted));
    return;
  }
  if (Has(wanted, Flags::kPrecise) && op != Op::kSelect) out_.Decorate(id, Decoration::kNoContraction);
  if (Has(Without(wanted, by_default), Flags::kKeepSpecials)) widths_to_preserve_ |= widths;
}

void InstructionWriter::WriteSpecialization(Value value) {
  const Value initial = shader_.Operand(value, 0);
  const Type declared = shader_.TypeOf(initial);
  const uint64_t bits = shader_.BitsOf(initial);
  Words words = {out_.TypeId(declared), Define(value, SignOf(declared))};
  out_.features.UseScalar(declared, true);
  if (declared.IsBool())
    return out_.globals.Add(bits != 0 ? Opcode::kSpecConstantTrue : Opcode::kSpecConstantFalse, words);
  AppendNumber(words, declared, bits);
  out_.globals.Add(Opcode::kSpecConstant, words);
}

void InstructionWriter::WriteVariable(Value variable, Section& section, bool with_initializer) {
  const Type pointee = shader_.PointeeOf(variable);
  const Storage storage = shader_.StorageOf(variable);
  Id initial = 0;
  if (shader_.OperandCount(variable) != 0) {
    const Value value = shader_.Operand(variable, 0);
    if (storage == Storage::kWorkgroup && shader_.SplatBits(value) == 0U) {
      // Vulkan accepts no other spelling of zero here.
      const Id pointee_id = out_.TypeId(pointee);
      out_.globals.Add(Opcode::kConstantNull, pointee_id, initial = out_.NewId());
    } else {
      initial = Use(value, SignOf(pointee));
    }
  }
  const Id type = out_.TypeId(shader_.TypeOf(variable));
  const bool is_local = storage == Storage::kFunction || storage == Storage::kPrivate;
  if (is_local && out_.features.minor_version() < 4) {
    // There, only resources may make this promise.
    shader_.SetAttributes(variable, shader_.Without(shader_.AttributesOf(variable), Decoration::kNonWritable));
  }
  const Id id = Define(variable, Sign::kUnsigned);
  if (initial != 0 && with_initializer) {
    section.Add(Opcode::kVariable, type, id, Raw(out_.WrittenStorage(storage)), initial);
  } else {
    section.Add(Opcode::kVariable, type, id, Raw(out_.WrittenStorage(storage)));
    if (initial != 0) code_.Add(Opcode::kStore, id, initial);
  }
  if (pointee.IsPrimitive() && is_local) out_.features.UseScalar(pointee, true);
  if (shader_.KindOf(pointee) == TypeKind::kArray && shader_.Describe(pointee).count == 0 &&
      !shader_.Describe(pointee).length) {
    out_.features.Suggest(Capability::kRuntimeDescriptorArray);
  }
}

}  // namespace irpass::spirv::backend
