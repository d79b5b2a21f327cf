// The container, the order of a program's parts, and links between stages.
#include <irpass/formats/dxbc/disassemble.h>
#include <irpass/formats/dxbc/patch.h>
#include <irpass/formats/dxbc/validate.h>

#include "paths.h"
#include "rules.h"

#include <algorithm>

namespace irpass::dxbc {
namespace validate {
namespace {

struct Parsed {
  Container container;
  Decoder program;
  Signatures signatures;
};

Result<Parsed> Parse(Bytes bytes) {
  Result<Container> container = Container::Parse(bytes);
  if (!container) return container.error();
  const Part* code = container->FindCode();
  if (code == nullptr) return Error{"the container has no SHDR or SHEX part; DXIL is not checked"};
  const Result<Decoder> program = Decoder::Open(code->data, container->OffsetOf(*code));
  if (!program) return program.error();
  Signatures signatures;
  for (const auto& [kind, elements] :
       {std::pair(SignatureKind::kInput, &signatures.inputs), std::pair(SignatureKind::kOutput, &signatures.outputs),
        std::pair(SignatureKind::kPatchConstant, &signatures.patch_constants)}) {
    const Result<Signature> signature = Signature::Find(*container, kind);
    if (!signature) return signature.error();
    for (uint32_t index = 0; index < signature->size(); ++index) elements->push_back((*signature)[index]);
  }
  return Parsed{std::move(*container), *program, std::move(signatures)};
}

void CheckContainer(Check& check, Bytes bytes, const Parsed& parsed) {
  constexpr size_t kSizeWord = 6;
  const std::span<const Part> parts = parsed.container.parts();
  check.That(Words(bytes)[kSizeWord] == bytes.size(), "the size field must equal the container's length");
  size_t expected = 32 + (4 * parts.size());
  for (const Part& part : parts) {
    check.That(parsed.container.OffsetOf(part) == expected + 8, "each part must begin where the one before it ends");
    expected += 8 + part.data.size();
  }
  for (const SignatureKind kind : {SignatureKind::kInput, SignatureKind::kOutput}) {
    check.That(std::ranges::any_of(parts, [&](const Part& part) { return SignatureKindOf(part.tag) == kind; }),
               "there must be both an input and an output signature, even if empty");
  }
  CheckSignatures(check, parsed.signatures, parsed.program.version().type);
}

void StartPhase(Check& check, Declared& declared, Opcode phase) {
  const Opcode before = declared.phase.opcode;
  check.That(declared.Is(ProgramType::kHull), "only a hull shader has phases");
  const bool repeats = phase == Opcode::kHsForkPhase || phase == Opcode::kHsJoinPhase;
  check.That(phase == Opcode::kHsDecls ? before == Opcode::kNop
                                       : before != Opcode::kNop && (before < phase || (before == phase && repeats)),
             "the phases are hs_decls, at most one control point phase, fork phases and join phases, in that order");
  if (before == Opcode::kHsDecls && phase != Opcode::kHsControlPointPhase) {
    check.That(declared.output_points == 0 || declared.output_points == declared.input_points,
               "without a control point phase, there must be as many output control points as inputs, or none");
  }
  declared.phase = {.opcode = phase};
}

Status CheckProgram(Parsed& parsed) {
  Check check;
  Declared declared{parsed.program.version(), FeaturesOf(parsed.container), parsed.signatures};
  FlowRules flow(check);
  PathRules paths(check);
  for (Instruction instruction; parsed.program.Next(instruction);) {
    CheckRequirements(check, declared, instruction);
    if (instruction.info().kind == OpcodeKind::kPhase) {
      flow.Finish();
      StartPhase(check, declared, instruction.opcode);
    } else if (instruction.info().kind == OpcodeKind::kDeclaration) {
      check.That(!flow.has_code() || instruction.opcode == Opcode::kCustomData,
                 "declarations must come before instructions");
      CheckDeclaration(check, declared, instruction);
    } else {
      CheckInstruction(check, declared, instruction);
      const bool is_subroutine = instruction.opcode == Opcode::kLabel;
      if (!flow.has_code() || is_subroutine) paths.Start(declared, is_subroutine);
      flow.Add(instruction);
      if (check.broken.empty()) paths.Add(instruction);
    }
    if (check.broken.empty()) continue;
    return Error{"byte " + std::to_string(instruction.offset) + ": `" + Disassemble(instruction).substr(0, 120) +
                 "`: " + std::string(check.broken)};
  }
  if (Status status = parsed.program.status(); !status) return status;
  flow.Finish();
  CheckFeatures(check, declared);
  return check.broken.empty() ? Status() : Error{std::string(check.broken)};
}

Status Link(const Elements& outputs, const Elements& inputs) {
  for (const SignatureElement& input : inputs) {
    const SignatureElement* output = std::ranges::find_if(outputs, [&](const SignatureElement& it) {
      return SameName(it.name, input.name) && it.semantic_index == input.semantic_index;
    });
    const bool is_generated =
        input.system_value >= SystemValue::kPrimitiveId && input.system_value <= SystemValue::kSampleIndex;
    if (output == outputs.end() && is_generated) continue;
    Check check;
    if (check.That(output != outputs.end(), "the stage before has no such output")) {
      check.That(output->register_index == input.register_index, "the stage before has it in another register");
      check.That(output->system_value == input.system_value, "the stage before has it as another system value");
      check.That(output->type == input.type, "the stage before gives it another component type");
      check.That((input.mask & ~output->mask) == 0, "the stage before has fewer of its lanes");
      check.That((input.usage & output->usage & input.mask) == 0, "a lane is always read, and never written");
    }
    if (!check.broken.empty())
      return Error{"input " + std::string(input.name) + std::to_string(input.semantic_index) + ": " +
                   std::string(check.broken)};
  }
  return {};
}

}  // namespace

}  // namespace validate

Status Validate(Bytes container) {
  Result<validate::Parsed> parsed = validate::Parse(container);
  if (!parsed) return parsed.error();
  if (Status status = parsed->container.VerifyChecksum(); !status) return status;
  validate::Check check;
  CheckContainer(check, container, *parsed);
  return check.broken.empty() ? CheckProgram(*parsed) : Error{std::string(check.broken)};
}

Status ValidateLink(Bytes producer, Bytes consumer) {
  using enum ProgramType;
  const Result<validate::Parsed> first = validate::Parse(producer);
  if (!first) return first.error();
  const Result<validate::Parsed> second = validate::Parse(consumer);
  if (!second) return second.error();
  const ProgramType from = first->program.version().type;
  const ProgramType to = second->program.version().type;
  const bool feeds_rasterizer = from == kVertex || from == kDomain || from == kGeometry;
  const bool follows = (to == kPixel && feeds_rasterizer) ||
                       (to == kGeometry && (from == kVertex || from == kDomain)) || (to == kHull && from == kVertex) ||
                       (to == kDomain && from == kHull);
  if (!follows) return Error{"the second stage cannot follow the first in a pipeline"};
  if (Status status = validate::Link(first->signatures.outputs, second->signatures.inputs); !status) return status;
  return validate::Link(first->signatures.patch_constants,
                        to == kDomain ? second->signatures.patch_constants : validate::Elements());
}

}  // namespace irpass::dxbc
