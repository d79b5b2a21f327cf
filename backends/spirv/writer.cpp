// A module: its globals and functions, and then the header that declares what those turned out to need.
#include <irpass/backends/spirv.h>
#include <irpass/ir/limits.h>
#include <irpass/ir/uses.h>
#include <irpass/passes/expand_direct3d_ops.h>
#include <irpass/passes/legalize_exits.h>
#include <irpass/passes/widen_position.h>

#include "function_writer.h"
#include "local_layouts.h"

#include <algorithm>

namespace irpass {
namespace spirv::backend {
namespace {

// The storage class of a variable, typed or not. None for any other global.
std::optional<Storage> StorageOfVariable(const Shader& shader, Value value) {
  if (shader.OpOf(value) == Op::kVariable) return shader.StorageOf(value);
  if (!IsUntypedVariable(shader, value)) return std::nullopt;
  return static_cast<Storage>(shader.BitsOf(shader.Operand(value, 0)));
}

class Writer {
 public:
  Writer(Shader& shader, uint32_t minor_version)
      : shader_(shader),
        out_(shader, minor_version),
        head_(shader.scratch(), 64),
        entries_(shader.scratch(), 128),
        functions_(shader.scratch(), size_t{shader.value_count()} * 4),
        code_(shader.scratch(), size_t{shader.value_count()} * 4),
        instructions_(out_, code_) {}

  Status Write(std::vector<uint32_t>& words) {
    for (const EntryPoint& entry : shader_.entry_points()) UseStage(entry);
    for (Value function = shader_.FirstFunction(); function; function = shader_.NextFunction(function)) {
      instructions_.Define(function, Sign::kUnsigned);
    }
    WriteGlobals();
    FunctionWriter function_writer(out_, instructions_, code_);
    for (Value function = shader_.FirstFunction(); function; function = shader_.NextFunction(function)) {
      function_writer.Write(function, functions_);
    }
    for (const Value global : shader_.Globals()) {
      if (out_.written[global].is_late) instructions_.WriteTo(global, functions_);
    }

    const ModuleInfo& info = shader_.info();
    out_.features.Use(info.addressing);
    out_.features.Use(info.memory_model);
    entries_.Add(Opcode::kMemoryModel, Raw(info.addressing), Raw(info.memory_model));
    if (shader_.entry_points().empty()) out_.features.Need(Capability::kLinkage);
    for (const EntryPoint& entry : shader_.entry_points()) WriteEntryPoint(entry);
    WriteModes();
    out_.features.Write(head_);
    return Assemble(words);
  }

 private:
  // Before any built-in, since the stage's capability may be one that allows it.
  void UseStage(const EntryPoint& entry) {
    out_.features.Use(entry.stage);
    const bool is_geometry = entry.stage == Stage::kGeometry;
    const bool is_tessellation =
        entry.stage == Stage::kTessellationControl || entry.stage == Stage::kTessellationEvaluation;
    for (const Value variable : entry.variables) {
      const std::optional<uint32_t> builtin = shader_.Find(variable, Decoration::kBuiltIn);
      if (builtin == Raw(BuiltIn::kPointSize) && (is_geometry || is_tessellation)) {
        out_.features.Suggest(is_geometry ? Capability::kGeometryPointSize : Capability::kTessellationPointSize);
      }
      if (entry.stage != Stage::kVertex && entry.stage != Stage::kTessellationEvaluation) continue;
      if (builtin == Raw(BuiltIn::kLayer) || builtin == Raw(BuiltIn::kViewportIndex)) {
        out_.features.Suggest(Capability::kShaderViewportIndexLayerEXT);
      }
    }
  }

  // The type of a workgroup's cooperative matrix must follow the workgroup's size.
  void WriteConstantSizes(const EntryPoint& entry) {
    const Mode* size = entry.FindMode(ExecutionMode::kLocalSizeId);
    for (size_t axis = 0; size != nullptr && axis < 3; ++axis) {
      const Value value = shader_.Resolve(Value(size->arguments[axis]));
      if (shader_.IsConstant(value)) instructions_.Use(value);
    }
  }

  void WriteGlobals() {
    for (const EntryPoint& entry : shader_.entry_points()) WriteConstantSizes(entry);
    for (const Value global : shader_.Globals()) {
      if (shader_.OpOf(global) == Op::kVariable) {
        instructions_.WriteVariable(global, out_.globals, true);
        continue;
      }
      bool is_late = false;
      for (const Value operand : shader_.Operands(global)) {
        is_late |= shader_.OpOf(operand) == Op::kFunction || out_.written[operand].is_late;
      }
      out_.written[global].is_late = is_late;
      if (!is_late) instructions_.WriteTo(global, out_.globals);
    }
  }

  // From SPIR-V 1.4 an entry point lists every global variable that it uses, and before that only inputs and outputs.
  void WriteEntryPoint(const EntryPoint& entry) {
    const bool lists_all = out_.features.minor_version() >= 4;
    Words words = {Raw(entry.stage), instructions_.Use(entry.function)};
    AppendString(words, entry.name);
    for (const Value variable : entry.variables) {
      const std::optional<Storage> storage = StorageOfVariable(shader_, variable);
      if (lists_all || storage == Storage::kInput || storage == Storage::kOutput)
        words.push_back(instructions_.Use(variable));
    }
    if (lists_all) AppendUnlistedVariables(entry, words);
    entries_.Add(Opcode::kEntryPoint, words);
  }

  void AppendUnlistedVariables(const EntryPoint& entry, Words& words) {
    size_t variable_count = 0;
    for (const Value global : shader_.Globals()) variable_count += StorageOfVariable(shader_, global) ? 1 : 0;
    if (variable_count == entry.variables.size()) return;

    ValueMap<uint8_t> is_listed(shader_);
    for (const Value variable : entry.variables) is_listed[variable] = 1;
    for (const GlobalUse& use : GlobalsUsedBy(shader_, entry.function)) {
      if (is_listed[use.global] == 0 && StorageOfVariable(shader_, use.global))
        words.push_back(instructions_.Use(use.global));
    }
  }

  // Modes belong to a function, which several entry points may share.
  void WriteModes() {
    llvm::SmallVector<std::pair<Value, Mode>, 8> written;
    const auto write_once = [&](Value function, const Mode& mode) {
      if (std::ranges::count(written, std::pair(function, mode)) != 0) return;
      written.emplace_back(function, mode);
      WriteMode(function, mode);
    };
    for (const EntryPoint& entry : shader_.entry_points()) {
      for (const Mode& mode : entry.modes) write_once(entry.function, mode);
      if (entry.stage == Stage::kFragment) write_once(entry.function, {ExecutionMode::kOriginUpperLeft});
      for (const uint32_t width : {16U, 32U, 64U}) {
        if ((instructions_.widths_to_preserve() & width) == 0) continue;
        write_once(entry.function, {ExecutionMode::kSignedZeroInfNanPreserve, {width}});
      }
    }
  }

  void WriteMode(Value function, const Mode& mode) {
    const Term& term = *TermOf(mode.kind);
    const bool has_ids = term.argument == Argument::kValue;
    Words words = {instructions_.Use(function), Raw(mode.kind)};
    for (const uint32_t argument : std::span(mode.arguments).first(term.argument_count)) {
      words.push_back(has_ids ? instructions_.Use(shader_.Resolve(Value(argument))) : argument);
    }
    out_.features.Use(mode.kind);
    if (has_ids) out_.features.Use(Opcode::kExecutionModeId);
    entries_.Add(has_ids ? Opcode::kExecutionModeId : Opcode::kExecutionMode, words);
  }

  Status Assemble(std::vector<uint32_t>& words) {
    if (const std::optional<std::string>& error = out_.error()) return Error{*error};
    if (const std::optional<std::string>& shortfall = out_.features.shortfall()) return Error{*shortfall};
    if (out_.bound() > limits::kIdBound) return Error{"the result needs more ids than SPIR-V's limit of 4194303"};
    const std::array sections = {&head_,      &out_.imports,     &entries_,     &out_.strings,
                                 &out_.names, &out_.annotations, &out_.globals, &functions_};
    size_t size = kHeaderWords;
    for (const Section* section : sections) {
      if (section->has_overlong_instruction())
        return Error{"an instruction is longer than SPIR-V's limit of 65535 words"};
      size += section->words().size();
    }
    words.reserve(size);
    words = {kMagic, (1U << 16) | (out_.features.minor_version() << 8), 0, out_.bound(), 0};
    for (const Section* section : sections) words.insert(words.end(), section->words().begin(), section->words().end());
    return {};
  }

  Shader& shader_;
  Output out_;
  Section head_;
  Section entries_;
  Section functions_;
  Section code_;
  InstructionWriter instructions_;
};

}  // namespace
}  // namespace spirv::backend

Status WriteSpirv(Shader& shader, const SpirvOptions& options, std::vector<uint32_t>& words) {
  const uint32_t minor_version = options.minor_version.value_or(shader.info().spirv_minor_version);
  if (minor_version > spirv::kLatestMinorVersion) {
    return Error{"SPIR-V 1." + std::to_string(minor_version) + " is not supported; 1.0 to 1.6 are"};
  }
  WidenPosition(shader);
  ExpandDirect3DOps(shader);
  if (minor_version >= 4) spirv::backend::StripLocalLayouts(shader);
  if (const Result<bool> legal = LegalizeExits(shader); !legal) return legal.error();
  return spirv::backend::Writer(shader, minor_version).Write(words);
}

}  // namespace irpass
