// A module, section by section.
#include <irpass/frontends/spirv.h>
#include <irpass/ir/limits.h>
#include <irpass/ir/uses.h>
#include <irpass/ir/validate.h>

#include "declarations.h"
#include "function_reader.h"

#include <llvm/Support/SwapByteOrder.h>

#include <cstring>

namespace irpass {
namespace spirv::frontend {
namespace {

class Reader {
 public:
  Reader(Shader& shader, std::span<const uint32_t> words, uint32_t id_bound)
      : shader_(shader),
        m_(shader, words, id_bound),
        annotations_(m_),
        instructions_(m_, annotations_),
        deferred_(shader.scratch()),
        functions_(shader.scratch()) {}

  Status Read() {
    bool more = m_.Seek(kHeaderWords);
    for (; more && m_.opcode() != Opcode::kFunction; more = m_.Advance()) ReadGlobal();
    if (!has_memory_model_) m_.Fail("there is no OpMemoryModel before this; the module may be truncated");
    if (shader_.entry_points().empty() && !shader_.info().Declares(Capability::kLinkage)) {
      m_.Fail("there is no OpEntryPoint before this; the module may be truncated");
    }
    if (more) DeclareFunctions();
    for (const uint32_t offset : deferred_) {
      if (m_.Seek(offset)) ReadDeferred();
    }
    if (m_.failed()) return m_.error();
    if (const std::optional<Violation> violation = CheckDeclarations(shader_)) return Locate(*violation);
    m_.float_defaults = FloatDefaults(shader_);

    FunctionReader body_reader(m_, annotations_, instructions_);
    for (const Function& function : functions_) {
      if (m_.Seek(function.offset)) body_reader.Read(function.value);
    }
    if (m_.failed()) return m_.error();
    if (const std::optional<Violation> violation = CheckCallGraph(shader_)) return Locate(*violation);
    const std::optional<Violation> violation = CompleteInterfaces() ? CheckDeclarations(shader_) : std::nullopt;
    return violation ? Status(Locate(*violation)) : Status();
  }

 private:
  struct Function {
    uint32_t offset;
    Value value;
  };

  static bool IsHeaderItem(Opcode opcode) {
    return opcode == Opcode::kCapability || opcode == Opcode::kExtension || opcode == Opcode::kEntryPoint ||
           opcode == Opcode::kExecutionMode || opcode == Opcode::kExecutionModeId;
  }

  void ReadGlobal() {
    if (annotations_.Read() || ReadType(m_, annotations_) || ReadConstant(m_, annotations_)) return;
    ModuleInfo& info = shader_.info();
    if (IsHeaderItem(m_.opcode()) && ++header_items_ > limits::kHeaderItems)
      return m_.Fail(limits::TooManyHeaderItems().message);
    switch (m_.opcode()) {
      case Opcode::kVariable:
        instructions_.ReadVariable();
        if (annotations_.Has(m_.IdAt(2), Decoration::kCounterBuffer)) deferred_.push_back(m_.offset());
        return;
      case Opcode::kSpecConstantOp:
        return instructions_.ReadSpecConstantOp();
      case Opcode::kCapability:
        return ReadCapability();
      case Opcode::kExtension:
        info.extensions.emplace_back(m_.String(1));
        return;
      case Opcode::kExtInstImport:
        return ReadImport();
      case Opcode::kMemoryModel:
        has_memory_model_ = true;
        info.addressing = m_.Enumerant<AddressingModel>(1, "addressing model");
        info.memory_model = m_.Enumerant<MemoryModel>(2, "memory model");
        return;
      case Opcode::kEntryPoint:
        shader_.entry_points().push_back(
            {.stage = m_.Enumerant<Stage>(1, "execution model"), .name = std::string(m_.String(3))});
        [[fallthrough]];
      case Opcode::kExecutionMode:
      case Opcode::kExecutionModeId:
        return deferred_.push_back(m_.offset());
      case Opcode::kExtInst:
      case Opcode::kExtInstWithForwardRefsKHR:
        return instructions_.ReadExtended();
      case Opcode::kString:
        // Most are file names and source text for debug information, which is dropped, so they are read on first use.
        return m_.BindString();
      case Opcode::kTypeForwardPointer:
        if (!std::exchange(has_forward_pointers_, true)) DeclareForwardPointers(m_, annotations_);
        return;
      case Opcode::kNop:
      case Opcode::kSource:
      case Opcode::kSourceContinued:
      case Opcode::kSourceExtension:
      case Opcode::kModuleProcessed:
      case Opcode::kLine:
      case Opcode::kNoLine:
        return;
      default:
        return m_.Fail(ShapeOf(m_.opcode()) != nullptr
                           ? "this instruction is not allowed outside a function, or is not Vulkan's"
                           : "unknown opcode " + std::to_string(Raw(m_.opcode())));
    }
  }

  void ReadCapability() {
    const auto capability = m_.Enumerant<Capability>(1, "capability");
    if (capability == Capability::kKernel) m_.Fail("this is an OpenCL kernel; only Vulkan's SPIR-V is supported");
    if (!shader_.info().Declares(capability)) shader_.info().capabilities.push_back(capability);
  }

  void ReadImport() {
    const std::string_view name = m_.String(2);
    Id& id = m_.NewIdAt(1);
    if (name.starts_with("NonSemantic.Shader.DebugInfo") || name == "OpenCL.DebugInfo.100" || name == "DebugInfo") {
      id.kind = Id::Kind::kDropped;
      return;
    }
    Module::Bind(id, kVoid, shader_.Import(name));
    if (name == kGlslSet) m_.glsl_set = Value(id.index);
  }

  // Calls and entry points may name a function before its body, so all are declared first.
  void DeclareFunctions() {
    Value open;
    bool in_body = false;
    do {
      const Opcode opcode = m_.opcode();
      if (opcode == Opcode::kFunction) {
        if (open) return m_.Fail("the function before this has no OpFunctionEnd");
        open = DeclareFunction();
        in_body = false;
      } else if (!open) {
        if (opcode == Opcode::kExtInst || opcode == Opcode::kExtInstWithForwardRefsKHR) {
          deferred_.push_back(m_.offset());
        } else if (opcode != Opcode::kLine && opcode != Opcode::kNoLine) {
          return m_.Fail("this instruction is not allowed between functions");
        }
      } else if (opcode == Opcode::kFunctionEnd) {
        open = {};
      } else if (opcode == Opcode::kLabel) {
        in_body = true;
      } else if (opcode == Opcode::kFunctionParameter) {
        if (in_body || m_.TypeAt(1).IsVoid()) return m_.Fail("a parameter must come before the body, and have a type");
        shader_.Insert(shader_.EndOf(open),
                       {Op::kParam, m_.TypeAt(1).Signless(), {}, 0, m_.IdAt(2).flags & Flags::kRelaxed});
      }
    } while (m_.Advance());
    if (open) m_.Fail("the last function has no OpFunctionEnd; the module may be truncated");
  }

  Value DeclareFunction() {
    Id& id = m_.NewIdAt(2);
    const Hints hints = static_cast<Hints>(m_.Word(3)) & (Hints::kAlways | Hints::kNever);
    const Type type = m_.TypeAt(1).Signless();
    const Flags flags = type.IsVoid() ? Flags::kNone : id.flags & Flags::kRelaxed;
    const Value function = shader_.InsertConstruct(Shader::kEndOfCode, {Op::kFunction, type, {}, Raw(hints), flags});
    annotations_.ApplyName(id, function);
    Module::Bind(id, kVoid, function);
    functions_.push_back({m_.offset(), function});
    return function;
  }

  // What names ids that are defined after it.
  void ReadDeferred() {
    switch (m_.opcode()) {
      case Opcode::kEntryPoint: {
        EntryPoint& entry = shader_.entry_points()[entry_points_read_++];
        entry.function = m_.ValueAt(2);
        const uint32_t first = 3 + Module::WordsOf(entry.name);
        entry.variables.reserve(m_.size() - first);
        for (uint32_t at = first; at < m_.size(); ++at) {
          // Old producers list a variable twice.
          if (!std::exchange(m_.IdAt(at).is_listed, true)) entry.variables.push_back(m_.ValueAt(at));
        }
        for (uint32_t at = first; at < m_.size(); ++at) m_.IdAt(at).is_listed = false;
        return;
      }
      case Opcode::kExecutionMode:
      case Opcode::kExecutionModeId:
        return ReadMode();
      case Opcode::kVariable: {
        // It must follow the counter buffer that it names.
        const Value variable = m_.ValueAt(2);
        shader_.MoveRange(variable, shader_.Next(variable), Shader::kEndOfGlobals);
        return annotations_.Apply(m_.IdAt(2), variable);
      }
      default:
        return instructions_.ReadExtended();
    }
  }

  void ReadMode() {
    Mode mode{m_.Enumerant<ExecutionMode>(2, "execution mode")};
    const Term& term = *TermOf(mode.kind);
    if (term.argument_count > mode.arguments.size()) return m_.Fail("this execution mode is not Vulkan's");
    for (uint32_t index = 0; index < term.argument_count; ++index) {
      if (term.argument != Argument::kValue) {
        mode.arguments[index] = m_.Word(3 + index);
      } else if (mode.kind == ExecutionMode::kFPFastMathDefault && index == 0) {
        mode.arguments[index] = shader_.TypeOperand(m_.TypeAt(3)).index();
      } else {
        mode.arguments[index] = m_.ValueAt(3 + index).index();
      }
    }
    const Value function = m_.ValueAt(1);
    const bool is_size = mode.kind == ExecutionMode::kLocalSize || mode.kind == ExecutionMode::kLocalSizeId;
    for (EntryPoint& entry : shader_.entry_points()) {
      // A constant WorkgroupSize has already set the size, and takes precedence.
      const bool is_overridden = is_size && entry.FindMode(ExecutionMode::kLocalSize) != nullptr;
      if (entry.function != function || is_overridden || std::ranges::count(entry.modes, mode) != 0) continue;
      // With this mode the device chooses the size, and none may be given.
      if (mode.kind == ExecutionMode::kTileShadingRateQCOM) {
        std::erase_if(entry.modes, [](const Mode& other) { return other.kind == ExecutionMode::kLocalSize; });
      }
      entry.modes.push_back(mode);
    }
  }

  // Drivers accept an entry point that uses an input or output without listing it, so dumps have them.
  bool CompleteInterfaces() {
    bool changed = false;
    for (EntryPoint& entry : shader_.entry_points()) {
      for (const GlobalUse& use : UnlistedInputsAndOutputs(shader_, entry)) {
        entry.variables.push_back(use.global);
        changed = true;
      }
    }
    return changed;
  }

  // Names the instruction that defines the offending value or, failing that, the first entry point.
  Error Locate(const Violation& violation) {
    uint32_t found = deferred_.empty() ? kHeaderWords : deferred_[0];
    for (bool more = m_.Seek(kHeaderWords); more && violation.where; more = m_.Advance()) {
      const Shape* shape = ShapeOf(m_.opcode());
      if (shape == nullptr || !shape->has_type) continue;
      const Id& id = m_.IdAt(2);
      if (id.kind != Id::Kind::kValue || Value(id.index) != violation.where) continue;
      found = m_.offset();
      break;
    }
    m_.Seek(found);
    m_.Fail(violation.message);
    return m_.error();
  }

  Shader& shader_;
  Module m_;
  Annotations annotations_;
  InstructionReader instructions_;
  ScratchVector<uint32_t> deferred_;
  ScratchVector<Function> functions_;
  size_t entry_points_read_ = 0;
  uint32_t header_items_ = 0;
  bool has_memory_model_ = false;
  bool has_forward_pointers_ = false;
};

// Dumps are often padded with zeros. Returns the number of words without them.
size_t UnpaddedSize(std::span<const uint32_t> words) {
  if (words.back() != 0) return words.size();
  size_t zeros = words.size();
  while (zeros > kHeaderWords && words[zeros - 1] == 0) --zeros;
  // The last instruction's own operands may be zeros.
  size_t end = kHeaderWords;
  while (end < zeros && words[end] >> 16 != 0) end += words[end] >> 16;
  return end >= zeros ? std::min(end, words.size()) : words.size();
}

}  // namespace
}  // namespace spirv::frontend

bool IsSpirv(std::span<const std::byte> bytes) {
  uint32_t magic = 0;
  if (bytes.size() >= sizeof magic) std::memcpy(&magic, bytes.data(), sizeof magic);
  return magic == spirv::kMagic || llvm::sys::getSwappedBytes(magic) == spirv::kMagic;
}

Status ReadSpirv(std::span<const std::byte> bytes, Shader& shader) {
  shader.Clear();
  if (!IsSpirv(bytes)) return Error{"word 0: this is not SPIR-V: the magic number is wrong"};
  if (const Status status = limits::CheckInputSize(bytes.size()); !status) return status;
  const size_t word_count = bytes.size() / 4;
  const bool has_stray_bytes =
      std::ranges::any_of(bytes.subspan(word_count * 4), [](std::byte b) { return b != std::byte{0}; });
  if (word_count < spirv::kHeaderWords || has_stray_bytes) {
    return Error{"word " + std::to_string(word_count) + ": the module is truncated"};
  }

  // A copy, since the bytes may be unaligned or in the other order.
  ScratchVector<uint32_t> words(word_count, shader.scratch());
  std::memcpy(words.data(), bytes.data(), word_count * 4);
  if (words[0] != spirv::kMagic) {
    for (uint32_t& word : words) llvm::sys::swapByteOrder(word);
  }
  const uint32_t major = words[1] >> 16;
  const uint32_t minor = (words[1] >> 8) & 0xFF;
  if (major != 1 || minor > spirv::kLatestMinorVersion) {
    return Error{"word 1: SPIR-V " + std::to_string(major) + "." + std::to_string(minor) +
                 " is not supported; 1.0 to 1.6 are"};
  }
  if (words[3] > limits::kIdBound) return Error{"word 3: the id bound is above SPIR-V's limit of 4194303"};
  shader.info().spirv_minor_version = minor;
  const std::span<const uint32_t> unpadded = std::span(words).first(spirv::frontend::UnpaddedSize(words));
  const Status status = spirv::frontend::Reader(shader, unpadded, words[3]).Read();
  return status ? limits::CheckTypeSizes(shader) : status;
}

}  // namespace irpass
