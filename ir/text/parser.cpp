// Reads a whole text: its header, declarations, entry points and functions.
#include <irpass/ir/limits.h>
#include <irpass/ir/text.h>
#include <irpass/ir/validate.h>

#include <algorithm>

#include "concat.h"
#include "text/code_parser.h"

namespace irpass {
namespace text {
namespace {

using enum Token::Kind;

class Parser {
 public:
  Parser(std::string_view text, Shader& shader)
      : shader_(&shader),
        lexer_(text),
        symbols_(shader, lexer_),
        operands_(shader, lexer_, symbols_),
        code_(shader, lexer_, symbols_, operands_) {}

  Status Run() {
    lexer_.SkipEmptyLines();
    if (lexer_.At(kEndOfText)) lexer_.Fail("the text is empty");
    if (lexer_.TakeIf("irpass")) ReadFormatVersion();
    for (lexer_.SkipEmptyLines(); !lexer_.At(kEndOfText); lexer_.SkipEmptyLines()) ReadDeclaration();
    operands_.CheckAllDefined();
    symbols_.CheckAllDefined();
    if (!lexer_.ok()) return lexer_.status();
    if (Status status = limits::CheckHeaderItems(*shader_); !status) return status;

    ResolveForwardNames();
    CompleteShortEntries();
    const std::optional<Violation> violation = Validate(*shader_);
    if (!violation) return {};
    const uint32_t line = symbols_.LineOf(violation->where);
    return Error{line != 0 ? Concat("line ", line, ": ", violation->message) : violation->message};
  }

 private:
  void ReadFormatVersion() {
    const uint32_t version = operands_.ReadNumber();
    if (version != kFormatVersion) {
      lexer_.Fail(Concat("the text has format ", version, ", but this irpass reads only format ", kFormatVersion));
    }
  }

  void ReadDeclaration() {
    ModuleInfo& info = shader_->info();
    if (lexer_.TakeIf("spirv_version")) {
      ReadSpirvVersion();
    } else if (lexer_.TakeIf("addressing")) {
      info.addressing = operands_.ReadTerm<AddressingModel>("an addressing model");
    } else if (lexer_.TakeIf("memory_model")) {
      info.memory_model = operands_.ReadTerm<MemoryModel>("a memory model");
    } else if (lexer_.TakeIf("capability")) {
      info.capabilities.push_back(operands_.ReadTerm<Capability>("a capability"));
    } else if (lexer_.TakeIf("extension")) {
      info.extensions.push_back(Decode(lexer_.Expect(kString, "a string")));
    } else if (lexer_.TakeIf("dxbc")) {
      ReadOrigin(info.dxbc ? *info.dxbc : info.dxbc.emplace());
    } else if (lexer_.TakeIf("op")) {
      code_.ReadOpDefinition();
    } else if (lexer_.TakeIf("struct")) {
      operands_.ReadStruct();
    } else if (lexer_.TakeIf("type")) {
      operands_.ReadTypeAlias();
    } else if (lexer_.TakeIf("const")) {
      ReadNamedConstant();
    } else if (lexer_.TakeIf("entry")) {
      ReadEntryPoint();
    } else if (lexer_.TakeIf("function")) {
      code_.ReadFunction();
    } else {
      code_.ReadInstruction();
    }
    if (!lexer_.At(kEndOfText)) lexer_.Expect(kEndOfLine, "the end of the line");
  }

  void ReadSpirvVersion() {
    const std::string_view word = lexer_.peek().text;
    if (word.size() == 3 && word >= "1.0" && word <= "1.6") {
      shader_->info().spirv_minor_version = static_cast<uint32_t>(lexer_.Take().text[2] - '0');
    } else {
      lexer_.FailExpected("a version from 1.0 to 1.6");
    }
  }

  void ReadOrigin(DxbcOrigin& origin) {
    if (lexer_.TakeIf("model")) {
      if (!lexer_.At("4.0") && !lexer_.At("4.1") && !lexer_.At("5.0") && !lexer_.At("5.1")) {
        return lexer_.FailExpected("4.0, 4.1, 5.0 or 5.1");
      }
      const std::string_view model = lexer_.Take().text;
      origin.major = static_cast<uint32_t>(model[0] - '0');
      origin.minor = static_cast<uint32_t>(model[2] - '0');
    } else if (lexer_.TakeIf("part")) {
      origin.parts.push_back({Decode(lexer_.Expect(kString, "a tag")), Decode(lexer_.Expect(kString, "a string"))});
      if (origin.parts.back().tag.size() != 4) lexer_.Fail("a tag has four bytes");
    } else {
      lexer_.Expect("register");
      const std::optional<RegisterClass> register_class = FindRegisterClass(lexer_.peek().text);
      if (!register_class) return lexer_.FailExpected("a class of registers");
      const auto number_after = [&](std::string_view word) {
        lexer_.Expect(word);
        return operands_.ReadNumber();
      };
      origin.bindings.push_back({{*register_class, number_after(NameOf(*register_class)), number_after("space")},
                                 {number_after("set"), number_after("binding")}});
    }
  }

  void ReadNamedConstant() {
    const Token name = lexer_.Expect(kConstant, "a name such as `#weights`");
    lexer_.Expect("=");
    const Value constant = operands_.ReadOperand();
    if (!shader_->Is(constant, Traits::kInterned)) lexer_.Fail(name.line, "`const` names only constants");
    if (!lexer_.ok()) return;
    symbols_.SetLine(constant, name.line);
    symbols_.Define(name, constant);
  }

  Mode ReadMode() {
    Mode mode{.kind = operands_.ReadTerm<ExecutionMode>("an execution mode or `function`")};
    const Term& term = *TermOf(mode.kind);
    for (uint32_t index = 0; index < term.argument_count; ++index) {
      lexer_.Expect(index == 0 ? "(" : ",");
      mode.arguments[index] = term.argument == Argument::kValue ? ReadGlobal().index() : operands_.ReadNumber();
    }
    if (term.argument_count > 0) lexer_.Expect(")");
    return mode;
  }

  Value ReadGlobal() { return operands_.ReadOperand(kVoid, Forward::kAllowed); }

  void ReadEntryPoint() {
    EntryPoint entry{.stage = operands_.ReadTerm<Stage>("a stage"), .name = "main"};
    if (lexer_.At(kString)) entry.name = Decode(lexer_.Take());
    if (lexer_.At(kValue)) entry.function = ReadGlobal();
    if (lexer_.TakeIf("(")) {
      lexer_.ReadList(")", [&] { entry.variables.push_back(ReadGlobal()); });
    } else {
      short_entries_.push_back(shader_->entry_points().size());
    }
    while (lexer_.At(kWord) && !lexer_.At("function")) entry.modes.push_back(ReadMode());
    if (!entry.function) {
      lexer_.SkipEmptyLines();
      lexer_.Expect("function");
      entry.function = code_.ReadFunction();
    }
    shader_->entry_points().push_back(std::move(entry));
  }

  // Takes the placeholders out of the places that do not follow a replacement by themselves.
  void ResolveForwardNames() {
    for (EntryPoint& entry : shader_->entry_points()) {
      entry.function = shader_->Resolve(entry.function);
      for (Value& variable : entry.variables) variable = shader_->Resolve(variable);
      for (Mode& mode : entry.modes) {
        for (uint32_t& argument : mode.arguments) ResolveArgument(mode.kind, argument);
      }
    }
    for (const Shader::InstructionRange& range : {shader_->Globals(), shader_->Code()}) {
      for (const Value value : range) {
        const std::span<const Attribute> stored = shader_->View(shader_->AttributesOf(value));
        std::vector<Attribute> attributes(stored.begin(), stored.end());
        for (Attribute& attribute : attributes) ResolveArgument(attribute.kind, attribute.argument);
        if (!std::ranges::equal(stored, attributes)) shader_->SetAttributes(value, shader_->AddAttributes(attributes));
      }
    }
  }

  template <class Enum>
  void ResolveArgument(Enum kind, uint32_t& argument) const {
    const Argument holds = TermOf(kind)->argument;
    if (holds == Argument::kValue || holds == Argument::kString) argument = shader_->Resolve(Value(argument)).index();
  }

  // An entry point without a list has all inputs and outputs, and the modes that Vulkan demands of its stage.
  void CompleteShortEntries() {
    std::vector<Value> interface;
    bool has_workgroup_size = false;
    for (const Value global : shader_->Globals()) {
      has_workgroup_size |= shader_->Find(global, Decoration::kBuiltIn) == Raw(BuiltIn::kWorkgroupSize);
      if (shader_->OpOf(global) != Op::kVariable || shader_->KindOf(shader_->TypeOf(global)) != TypeKind::kPointer)
        continue;
      const Storage storage = shader_->StorageOf(global);
      if (storage == Storage::kInput || storage == Storage::kOutput) interface.push_back(global);
    }
    for (const size_t index : short_entries_) {
      using enum ExecutionMode;
      EntryPoint& entry = shader_->entry_points()[index];
      const auto lacks = [&](ExecutionMode kind) { return entry.FindMode(kind) == nullptr; };
      entry.variables = interface;
      if (entry.stage == Stage::kFragment && lacks(kOriginUpperLeft) && lacks(kOriginLowerLeft)) {
        entry.modes.push_back({kOriginUpperLeft});
      }
      if (entry.stage == Stage::kGLCompute && lacks(kLocalSize) && lacks(kLocalSizeId) && !has_workgroup_size) {
        entry.modes.push_back({kLocalSize, {1, 1, 1}});
      }
    }
  }

  Shader* shader_;
  Lexer lexer_;
  Symbols symbols_;
  OperandParser operands_;
  CodeParser code_;
  std::vector<size_t> short_entries_;
};

}  // namespace
}  // namespace text

Status Parse(std::string_view text, Shader& shader) {
  shader.Clear();
  Status status = limits::CheckInputSize(text.size());
  if (status) status = text::Parser(text, shader).Run();
  if (status) status = limits::CheckTypeSizes(shader);
  if (!status) shader.Clear();
  return status;
}

}  // namespace irpass
