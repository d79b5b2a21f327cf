#include "support/dxbc_assembler.h"

#include "support/dxbc_cursor.h"
#include "support/dxbc_signatures.h"
#include "support/must.h"
#include "support/spirv_tools.h"

namespace irpass::test {
namespace {

using dxbc::Dimension;
using dxbc::kLanes;
using dxbc::NamesOf;
using dxbc::Opcode;
using dxbc::Operand;
using dxbc::OperandType;
using dxbc::Selection;

constexpr uint32_t kModeBit = 11;

uint8_t MaskOf(std::string_view lanes) {
  uint8_t mask = 0;
  for (const char lane : lanes) mask |= 1U << kLanes.find(lane);
  return mask;
}

// How fxc encodes an operand for which it prints no lanes.
Selection ImpliedSelection(OperandType type, bool is_declared, bool is_mask) {
  switch (type) {
    case OperandType::kConstantBuffer:
      return Selection::kSwizzle;
    case OperandType::kTemp:
    case OperandType::kInput:
    case OperandType::kOutput:
    case OperandType::kIndexableTemp:
    case OperandType::kImmediateConstantBuffer:
      return is_mask ? Selection::kMask : Selection::kSwizzle;
    case OperandType::kOutputDepth:
    case OperandType::kOutputDepthGreaterEqual:
    case OperandType::kOutputDepthLessEqual:
    case OperandType::kOutputStencilRef:
    case OperandType::kInputCoverage:
    case OperandType::kInnerCoverage:
      return Selection::kScalar;
    case OperandType::kPrimitiveId:
    case OperandType::kOutputCoverage:
    case OperandType::kOutputControlPointId:
    case OperandType::kForkInstanceId:
    case OperandType::kJoinInstanceId:
    case OperandType::kThreadIdInGroupFlattened:
    case OperandType::kGsInstanceId:
      return is_declared ? Selection::kNoLanes : Selection::kScalar;
    default:
      return Selection::kNoLanes;
  }
}

class InstructionParser {
 public:
  InstructionParser(std::string_view line, dxbc::Version version) : in_(line), version_(version) {
    ParseOpcode();
    const dxbc::OpcodeInfo& info = instruction_.info();
    is_declaration_ = info.kind == dxbc::OpcodeKind::kDeclaration;
    operands_used_ = info.operand_count;
    if (!ParseSpecialForm()) {
      ParseMode();
      for (uint32_t at = 0; at < info.operand_count; ++at) {
        ParseOperand(instruction_.operands[at], is_declaration_ || at < info.destination_count);
      }
      ParseMode();
      ParseWords();
    }
    if (in_.Accept(":")) ParseOverrides();
    if (!in_.AtEnd()) in_.Fail("the end");
    if (words_.size() < info.word_count) in_.Fail("a number");
    instruction_.words = dxbc::Words(AsBytes(words_));
  }

  const dxbc::Instruction& instruction() const { return instruction_; }
  const ElementOverrides& overrides() const { return overrides_; }

 private:
  void SetMode(uint32_t mode) { instruction_.controls |= mode << kModeBit; }

  void ParseMode() { SetMode(in_.AcceptName(ModeNames(instruction_.opcode)).value_or(0)); }

  uint16_t ParseReturnTypes() {
    uint16_t types = 0;
    for (uint32_t lane = 0; lane < 4; ++lane) types |= Raw(in_.Name<dxbc::ReturnType>()) << (4 * lane);
    in_.Expect(")");
    return types;
  }

  void ParseOpcode() {
    if (in_.Accept("dcl_immediateConstantBuffer")) {
      instruction_.opcode = Opcode::kCustomData;
      return SetMode(Raw(dxbc::CustomData::kImmediateConstantBuffer));
    }
    // The stem is the longest that ends where a suffix may start: `sample_c` of `sample_c_indexable`.
    std::string_view stem = Cursor(in_).TakeUntil(" \t\r([");
    while (!dxbc::FindOpcode(stem)) {
      if (stem.rfind('_') == std::string_view::npos) in_.Fail("an opcode");
      stem = stem.substr(0, stem.rfind('_'));
    }
    in_.Expect(stem);
    instruction_.opcode = *dxbc::FindOpcode(stem);
    if (instruction_.info().kind == dxbc::OpcodeKind::kTest && !in_.Accept("_z")) {
      in_.Expect("_nz");
      instruction_.controls |= Raw(dxbc::Control::kNonZero);
    }
    const bool is_typed = instruction_.opcode == Opcode::kDclResource || instruction_.opcode == Opcode::kDclUavTyped;
    if (is_typed) {
      in_.Expect("_");
      SetMode(Raw(in_.Name<Dimension>()));
    }
    ParseSuffixes();
    ParseExtensions();
    ParseSuffixes();
    if (is_typed) ParseResourceType();
    if (in_.Accept("[precise")) {
      instruction_.controls |= (in_.Accept("(") ? MaskOf(in_.Take(kLanes)) : 0xF) << 19;
      in_.Accept(")");
      in_.Expect("]");
    }
  }

  void ParseSuffixes() {
    for (const auto& [control, name] : SuffixesOf(instruction_.opcode)) {
      if (in_.Accept(name)) instruction_.controls |= Raw(control);
    }
  }

  void ParseExtensions() {
    const bool has_offsets = in_.Accept("_aoffimmi");
    const bool has_types = in_.Accept("_indexable");
    if (has_offsets) {
      in_.Expect("(");
      for (int8_t& offset : instruction_.texel_offset) offset = in_.Number<int8_t>();
      in_.Expect(")");
    }
    if (!has_types) return;
    in_.Expect("(");
    instruction_.dimension = in_.Name<Dimension>();
    if (in_.Accept("stride=")) instruction_.stride = in_.Number<uint16_t>();
    in_.Expect(")(");
    instruction_.return_types = ParseReturnTypes();
  }

  void ParseResourceType() {
    in_.Expect("(");
    if (in_.AtDigit()) {
      instruction_.controls |= in_.Number() << 16;
      in_.Expect(")");
      in_.Expect("(");
    }
    words_.push_back(ParseReturnTypes());
  }

  // Every number up to the end, whatever names and brackets lie between.
  Words TakeNumbers() {
    Words numbers;
    for (in_.TakeUntil("0123456789"); !in_.AtEnd(); in_.TakeUntil("0123456789")) numbers.push_back(in_.Number());
    return numbers;
  }

  bool ParseSpecialForm() {
    switch (instruction_.opcode) {
      case Opcode::kCustomData:
        for (in_.Take("{} ,"); !in_.AtEnd(); in_.Take("{} ,")) words_.push_back(in_.Literal());
        return true;
      case Opcode::kDclGlobalFlags:
        for (size_t round = 0; round < dxbc::GlobalFlagNames().size(); ++round, in_.Accept("|")) {
          const auto flags = dxbc::GlobalFlagNames();
          const auto found = std::ranges::find_if(flags, [&](const auto& flag) { return in_.Accept(flag.name); });
          if (found != flags.end()) instruction_.controls |= Raw(found->control);
        }
        return true;
      case Opcode::kDclInputControlPointCount:
      case Opcode::kDclOutputControlPointCount:
        SetMode(in_.Number());
        return true;
      case Opcode::kDclMaxTessFactor:
        in_.Expect("l(");
        words_.push_back(in_.Literal());
        in_.Expect(")");
        return true;
      case Opcode::kDclIndexableTemp:
      case Opcode::kDclFunctionBody:
        words_ = TakeNumbers();
        return true;
      case Opcode::kDclFunctionTable:
        words_ = TakeNumbers();
        if (!words_.empty()) words_.insert(words_.begin() + 1, words_.size() - 1);
        return true;
      case Opcode::kDclInterface:
        words_ = TakeNumbers();
        std::swap(words_.at(1), words_.at(2));
        words_[2] = (words_[2] << 16) | (words_.size() - 3);
        return true;
      default:
        return false;
    }
  }

  void ParseWords() {
    // A third index is the function of an fcall.
    Operand& first = instruction_.operands[0];
    if (instruction_.opcode == Opcode::kInterfaceCall) words_.push_back(first.values.at(--first.index_count));
    if (const auto name = in_.AcceptName(NamesOf<dxbc::SystemName>())) words_.push_back(*name);
    while (in_.Accept("space=") || in_.AtDigit()) words_.push_back(in_.Number());
  }

  void ParseOverrides() {
    while (!in_.AtEnd()) {
      const std::string_view word = in_.TakeUntil(" \t\r");
      if (word == "float" || word == "int" || word == "uint") {
        using dxbc::ComponentType;
        overrides_.type = word == "int" ? ComponentType::kSint : ComponentType::kUint;
        if (word == "float") overrides_.type = ComponentType::kFloat;
      } else if (word.starts_with('.')) {
        overrides_.mask = MaskOf(word.substr(1));
      } else {
        overrides_.semantic = word;
      }
    }
  }

  void ParseOperand(Operand& operand, bool is_mask) {
    operand.negate = in_.Accept("-");
    operand.absolute = in_.Accept("|");
    operand.type = in_.Name<OperandType>();
    if (operand.type == OperandType::kImmediate32 && in_.TouchesDigit()) operand.type = OperandType::kLabel;
    if (operand.type == OperandType::kImmediate32 || operand.type == OperandType::kImmediate64) {
      ParseImmediate(operand);
    } else {
      ParseIndices(operand);
      ParseLanes(operand, is_mask);
    }
    if (operand.absolute) in_.Expect("|");
    while (in_.Accept("{")) {
      operand.non_uniform |= in_.Accept("nonuniform");
      if (const auto name = in_.AcceptName(NamesOf<dxbc::MinPrecision>()))
        operand.precision = dxbc::MinPrecision(*name);
      in_.TakeUntil("}");
      in_.Expect("}");
    }
  }

  void ParseImmediate(Operand& operand) {
    in_.Expect("(");
    size_t words = 0;
    size_t numbers = 0;
    for (; !in_.Accept(")"); ++numbers) {
      if (operand.type == OperandType::kImmediate32) {
        operand.values.at(words++) = in_.Literal();
        continue;
      }
      const uint64_t bits = in_.Accept("0x") ? in_.Number<uint64_t>(16) : std::bit_cast<uint64_t>(in_.Number<double>());
      in_.Accept("l");
      operand.values.at(words++) = static_cast<uint32_t>(bits);
      operand.values.at(words++) = static_cast<uint32_t>(bits >> 32);
    }
    operand.selection = numbers == 1 ? Selection::kScalar : Selection::kMask;
  }

  void ParseIndices(Operand& operand) {
    if (in_.TouchesDigit()) operand.values[operand.index_count++] = in_.Number();
    while (in_.Accept("[")) {
      if (operand.index_count == 3) {
        words_.push_back(in_.Number());  // the size of a constant buffer in model 5.1
      } else if (const uint32_t index = operand.index_count++; in_.AtDigit()) {
        operand.values[index] = in_.Number();
        if (in_.Accept(":")) operand.values.at(operand.index_count++) = in_.Accept("*") ? ~0U : in_.Number();
      } else {
        Operand& relative = instruction_.operands.at(operands_used_++);
        ParseOperand(relative, false);
        operand.relative[index] = &relative;
        if (in_.Accept("+")) operand.values[index] = static_cast<uint32_t>(in_.Number<int64_t>());
      }
      in_.Expect("]");
    }
  }

  void ParseLanes(Operand& operand, bool is_mask) {
    if (!in_.Accept(".")) {
      const bool is_range = is_declaration_ && version_.AtLeast(5, 1) && operand.index_count == 3;
      operand.selection = is_range ? Selection::kSwizzle : ImpliedSelection(operand.type, is_declaration_, is_mask);
      operand.mask = 0xF;
      return;
    }
    const std::string_view lanes = in_.Take(kLanes);
    if (lanes.empty() || lanes.size() > 4) in_.Fail("one to four lanes");
    operand.selection = lanes.size() == 1 ? Selection::kSelect : Selection::kSwizzle;
    if (is_mask) operand.selection = Selection::kMask;
    operand.mask = MaskOf(lanes);
    operand.swizzle = 0;
    for (size_t lane = 0; lane < 4; ++lane) {
      operand.swizzle |= kLanes.find(lanes[std::min(lane, lanes.size() - 1)]) << (2 * lane);
    }
  }

  Cursor in_;
  dxbc::Version version_;
  dxbc::Instruction instruction_;
  bool is_declaration_ = false;
  uint32_t operands_used_ = 0;
  Words words_;
  ElementOverrides overrides_;
};

// Without comments and blank lines. A list in braces may go on over several lines.
std::vector<std::string> SplitInstructions(std::string_view text) {
  std::vector<std::string> instructions(1);
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("//")) at = text.find('\n', at);
    if (at == std::string_view::npos) break;
    const char letter = text[at];
    if (letter == '{' || letter == '}') depth += letter == '{' ? 1 : -1;
    if (depth == 0 && (letter == '\n' || letter == ';')) {
      instructions.emplace_back();
    } else {
      instructions.back() += letter == '\n' ? ' ' : letter;
    }
  }
  std::erase_if(instructions, [](const std::string& line) { return Cursor(line).AtEnd(); });
  return instructions;
}

dxbc::Version ParseVersion(Cursor in) {
  dxbc::Version version{.type = in.Name<dxbc::ProgramType>()};
  in.Expect("_");
  version.major = in.Number();
  in.Expect("_");
  version.minor = in.Number();
  if (!in.AtEnd()) in.Fail("the end");
  return version;
}

}  // namespace

std::string AssembleDxbc(std::string_view text) {
  const std::vector<std::string> lines = SplitInstructions(text);
  const dxbc::Version version = ParseVersion(Cursor(lines.at(0)));
  SignatureBuilder signatures(version);
  Words code = {version.token(), 0};
  for (const std::string& line : std::span(lines).subspan(1)) {
    const InstructionParser parsed(line, version);
    Must(Encode(parsed.instruction(), code));
    signatures.Observe(parsed.instruction(), parsed.overrides());
  }
  code[1] = code.size();

  dxbc::Container container;
  signatures.AddTo(container);
  container.Set(version.major >= 5 ? dxbc::kModel5CodeTag : dxbc::kModel4CodeTag, AsBytes(code));
  return AsString(Must(container.Write()));
}

}  // namespace irpass::test
