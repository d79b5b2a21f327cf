#include "declarations.h"
#include "foreign.h"

#include <algorithm>

namespace irpass::spirv::frontend {
namespace {

Value ReadScalar(Module& m, Type type) {
  const Opcode opcode = m.opcode();
  const bool is_number = opcode == Opcode::kConstant || opcode == Opcode::kSpecConstant;
  if (!type.IsScalar() || type.IsBool() == is_number) {
    m.Fail(is_number ? "the type is not an integer or a float" : "the type is not bool");
    return {};
  }
  if (!is_number) return m.shader().Bool(opcode == Opcode::kConstantTrue || opcode == Opcode::kSpecConstantTrue);
  return m.shader().Constant(type, m.Word(3) | (type.bits() == 64 ? uint64_t{m.Word(4)} << 32 : 0));
}

// A WorkgroupSize built-in overrides every entry point's LocalSize, so a constant one can take its place.
void OverrideLocalSize(Module& m, Value size) {
  Shader& shader = m.shader();
  if (shader.TypeOf(size) != kI32.WithLanes(3)) return m.Fail("WorkgroupSize must be three 32-bit integers");
  Mode mode{ExecutionMode::kLocalSize};
  for (uint32_t axis = 0; axis < 3; ++axis) {
    mode.arguments[axis] = static_cast<uint32_t>(shader.SplatBits(shader.Operand(size, axis)).value_or(1));
  }
  for (EntryPoint& entry : shader.entry_points()) {
    constexpr std::array kStages = {Stage::kGLCompute, Stage::kTaskNV, Stage::kMeshNV, Stage::kTaskEXT,
                                    Stage::kMeshEXT};
    if (std::ranges::count(kStages, entry.stage) != 0) entry.modes.assign(1, mode);
  }
}

void ReadComposite(Module& m, Annotations& annotations, Type declared) {
  Shader& shader = m.shader();
  if (shader.KindOf(declared) == TypeKind::kArray && shader.Describe(declared).length) {
    return ReadForeignInstruction(m, annotations, Traits::kPure);
  }
  Id& id = m.NewIdAt(2);
  const Type type = declared.Signless();
  Operands elements;
  m.AppendValues(3, elements);
  if (m.opcode() == Opcode::kConstantCompositeReplicateEXT ||
      m.opcode() == Opcode::kSpecConstantCompositeReplicateEXT) {
    if (shader.ElementCount(type) - 1 >= m.spare_elements) return ReadForeignInstruction(m, annotations, Traits::kPure);
    m.spare_elements -= shader.ElementCount(type);
    elements.assign(shader.ElementCount(type), m.ValueAt(3));
  }

  Value value;
  if (std::ranges::all_of(elements, [&](Value element) { return shader.IsConstantOrUndef(element); })) {
    for (uint32_t index = 0; index < elements.size(); ++index) {
      elements[index] = m.AsDeclared(elements[index], shader.ElementType(type, index));
    }
    value = shader.Composite(type, elements);
    m.Check(value);
    if (!m.failed() && annotations.Has(id, Decoration::kBuiltIn)) OverrideLocalSize(m, value);
  } else {
    value = m.Emit({Op::kConstruct, type, elements});
    annotations.Apply(id, value);
  }
  Module::Bind(id, declared, value);
}

}  // namespace

bool ReadConstant(Module& module, Annotations& annotations) {
  Module& m = module;
  Shader& shader = m.shader();
  const auto is_foreign = [&] {
    if (shader.KindOf(m.TypeAt(1)) != TypeKind::kForeign) return false;
    ReadForeignInstruction(m, annotations, annotations.HasAttributes(m.IdAt(2)) ? Traits::kPinned : Traits::kPure);
    return true;
  };
  const auto bind = [&](Value value) { Module::Bind(m.NewIdAt(2), m.TypeAt(1), value); };

  switch (m.opcode()) {
    case Opcode::kConstant:
    case Opcode::kConstantTrue:
    case Opcode::kConstantFalse:
      if (!is_foreign()) bind(ReadScalar(m, m.TypeAt(1).Signless()));
      return true;
    case Opcode::kSpecConstant:
    case Opcode::kSpecConstantTrue:
    case Opcode::kSpecConstantFalse:
      if (!is_foreign()) {
        const Type type = m.TypeAt(1);
        const Value value =
            m.Emit(Op::kSpecialization, type.Signless(), {ReadScalar(m, type)}, 0, m.IdAt(2).flags & Flags::kRelaxed);
        annotations.Apply(m.IdAt(2), value);
        bind(value);
      }
      return true;
    case Opcode::kConstantComposite:
    case Opcode::kSpecConstantComposite:
    case Opcode::kConstantCompositeReplicateEXT:
    case Opcode::kSpecConstantCompositeReplicateEXT:
      if (!is_foreign()) ReadComposite(m, annotations, m.TypeAt(1));
      return true;
    case Opcode::kConstantNull:
    case Opcode::kUndef: {
      const Type type = m.TypeAt(1).Signless();
      const Value value = m.opcode() == Opcode::kUndef ? shader.Undef(type) : shader.Zero(type);
      m.Check(value);
      bind(value);
      return true;
    }
    case Opcode::kConstantSizeOfEXT:
    case Opcode::kConstantDataKHR:
    case Opcode::kPoisonKHR:
      ReadForeignInstruction(m, annotations, Traits::kPure);
      return true;
    case Opcode::kSpecConstantDataKHR:
    case Opcode::kUntypedVariableKHR:
      ReadForeignInstruction(m, annotations, Traits::kPinned);
      return true;
    default:
      return false;
  }
}

}  // namespace irpass::spirv::frontend
