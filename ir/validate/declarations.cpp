// Checks everything outside function bodies.
#include <irpass/ir/text.h>

#include "concat.h"
#include "validate/checker.h"
#include "validate/parts.h"

namespace irpass {
namespace validate {
namespace {

constexpr uint32_t kLatestSpirvMinorVersion = 6;

Problem CheckModuleInfo(const ModuleInfo& info) {
  if (info.spirv_minor_version > kLatestSpirvMinorVersion) {
    return Concat("SPIR-V 1.", info.spirv_minor_version, " is newer than 1.", kLatestSpirvMinorVersion);
  }
  if (TermOf(info.addressing) == nullptr) return Concat("addressing model ", Raw(info.addressing), " is unknown");
  if (TermOf(info.memory_model) == nullptr) return Concat("memory model ", Raw(info.memory_model), " is unknown");
  for (const Capability capability : info.capabilities) {
    if (TermOf(capability) == nullptr) return Concat("capability ", Raw(capability), " is unknown");
  }
  return std::nullopt;
}

Problem CheckMode(const Shader& shader, const Mode& mode) {
  const Term* term = TermOf(mode.kind);
  if (term == nullptr) return Concat("execution mode ", Raw(mode.kind), " is unknown");
  for (uint32_t index = 0; term->argument == Argument::kValue && index < term->argument_count; ++index) {
    const Value argument = LastingGlobalAt(shader, mode.arguments[index]);
    if (mode.kind == ExecutionMode::kFPFastMathDefault && index == 0) {
      if (shader.OpOf(argument) != Op::kTypeOperand) return Concat("`", term->name, "` takes a type first");
    } else if (!argument || shader.OpOf(argument) == Op::kVariable) {
      return Concat("`", term->name, "` takes constants");
    }
  }
  return std::nullopt;
}

Problem CheckEntryPoint(const Shader& shader, const EntryPoint& entry) {
  if (TermOf(entry.stage) == nullptr) return Concat("stage ", Raw(entry.stage), " is unknown");
  const Value function = GlobalAt(shader, entry.function.index());
  if (shader.OpOf(function) != Op::kFunction) return "it must name a function";
  if (!shader.TypeOf(function).IsVoid() || !shader.Params(function).empty()) {
    return "its function must have no parameters and no result";
  }
  for (const Value listed : entry.variables) {
    const Value variable = GlobalAt(shader, listed.index());
    const bool declares = shader.OpOf(variable) == Op::kVariable || shader.OpOf(variable) == Op::kForeign;
    if (!declares) return "it may list only global variables";
  }
  for (const Mode& mode : entry.modes) {
    if (Problem problem = CheckMode(shader, mode)) return problem;
  }
  return std::nullopt;
}

std::optional<Violation> CheckGlobalDeclaration(const Shader& shader, Value global) {
  if (Problem problem = CheckAttributes(shader, shader.AttributesOf(global))) return Violation{global, *problem};
  if (shader.OpOf(global) != Op::kVariable) return std::nullopt;
  const Type type = shader.TypeOf(global);
  if (!IsKnown(shader, type) || shader.KindOf(type) != TypeKind::kPointer) return CheckInstruction(shader, global);
  return CheckInterfaceVariable(shader, global);
}

}  // namespace
}  // namespace validate

std::optional<Violation> CheckDeclarations(const Shader& shader) {
  using validate::Problem;
  if (Problem problem = validate::CheckModuleInfo(shader.info())) return Violation{{}, *problem};
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    if (Problem problem = validate::CheckType(shader, Type(index))) {
      return Violation{{}, Concat("type ", PrintType(shader, Type(index)), ": ", *problem)};
    }
  }
  for (const Value global : shader.Globals()) {
    if (auto violation = validate::CheckGlobalDeclaration(shader, global)) return violation;
  }
  for (const EntryPoint& entry : shader.entry_points()) {
    if (Problem problem = validate::CheckEntryPoint(shader, entry)) {
      return Violation{validate::GlobalAt(shader, entry.function.index()),
                       Concat("entry point \"", entry.name, "\": ", *problem)};
    }
    if (auto violation = validate::CheckBlendSources(shader, entry)) return violation;
  }
  return std::nullopt;
}

}  // namespace irpass
