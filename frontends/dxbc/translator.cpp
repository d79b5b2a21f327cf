#include "translator.h"

namespace irpass::dxbc::frontend {

Translator::Translator(Context& context, const Decoder& program, const Signatures& signatures,
                       Features declared_features)
    : c(context),
      registers(c),
      interface(c, registers, signatures),
      resources(c),
      operands(c, registers, interface, resources),
      features(declared_features),
      interfaces(c.shader.scratch()),
      program_(program) {}

const Survey& Translator::survey() {
  if (!survey_) survey_.emplace(c, program_);
  return *survey_;
}

bool Translator::Require(ProgramType stage, const Instruction& instruction) {
  return c.Is(stage) || c.Fail("`" + std::string(instruction.info().name) + "` is not allowed in this stage");
}

Flags Translator::FlagsOf(const Instruction& instruction) const {
  Flags flags = Flags::kKeepSpecials;
  if (!may_refactor || instruction.precise_mask() != 0) flags |= Flags::kPrecise;
  const MinPrecision precision = instruction.operands[0].precision;
  if (precision == MinPrecision::kFloat16 || precision == MinPrecision::kFloat10) flags |= Flags::kRelaxed;
  return flags;
}

void Translator::Write(const Instruction& instruction, Value result, uint32_t destination) {
  const Type type = c.shader.TypeOf(result);
  if (instruction.Has(Control::kSaturate) && type.IsFloat()) {
    const Value zero = c.shader.Zero(type);
    const Value one = c.shader.Constant(type, type.bits() == 32 ? 0x3F800000 : 0x3FF0000000000000);
    result = c.Emit(Without(FlagsOf(instruction), Flags::kPrecise), Op::kNClamp, type, {result, zero, one});
  }
  const Operand& operand = instruction.operands[destination];
  LaneList lanes(result, type);
  while (lanes.size() < CountLanes(WriteMask(operand))) lanes.Add(lanes[0]);
  operands.Write(operand, lanes);
}

void Translator::Write(const Instruction& instruction, const LaneList& lanes) {
  if (instruction.Has(Control::kSaturate) && lanes.size() != 0) {
    return Write(instruction, registers.Gather(lanes, Kind::kFloat));
  }
  operands.Write(instruction.operands[0], lanes);
}

}  // namespace irpass::dxbc::frontend
