#include <irpass/formats/dxbc/disassemble.h>

#include <irpass/formats/dxbc/patch.h>
#include <irpass/formats/dxbc/signature.h>
#include <irpass/formats/dxbc/spelling.h>

#include <algorithm>

namespace irpass::dxbc {
namespace {

// Direct3D's limit on nesting. Past it, indenting would make the listing quadratic.
constexpr size_t kMaxIndent = 64;

// By SystemValue.
constexpr auto kSystemValues = std::to_array<std::string_view>(
    {"NONE", "POS", "CLIPDST", "CULLDST", "RTINDEX", "VPINDEX", "VERTID", "PRIMID", "INSTID", "FFACE", "SAMPLE",
     "QUADEDGE", "QUADINT", "TRIEDGE", "TRIINT", "LINEDET", "LINEDEN"});

// What only its name marks as a system value, or what has no register.
struct SpecialElement {
  std::string_view semantic;  // in lower case
  std::string_view system_value;
  std::string_view location;
};
constexpr auto kSpecialElements = std::to_array<SpecialElement>({
    {"sv_target", "TARGET", ""},
    {"sv_depth", "DEPTH", "oDepth"},
    {"sv_coverage", "COVERAGE", "oMask"},
    {"sv_depthgreaterequal", "DEPTHGE", "oDepthGE"},
    {"sv_depthlessequal", "DEPTHLE", "oDepthLE"},
    {"sv_stencilref", "STENCILREF", "oStencilRef"},
    {"sv_innercoverage", "INNERCOV", "special"},
    {"sv_primitiveid", "PRIMID", "primID"},
});

const SpecialElement* FindSpecial(std::string_view name) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  for (const SpecialElement& special : kSpecialElements) {
    if (std::ranges::equal(name, special.semantic, {}, lower)) return &special;
  }
  return nullptr;
}

void AppendColumn(std::string& text, size_t width, std::string_view cell) {
  text.append(1 + width - std::min(width, cell.size()), ' ').append(cell);
}

std::string SpacedMask(uint32_t mask) {
  std::string lanes(kLanes);
  for (uint32_t lane = 0; lane < 4; ++lane) {
    if (Field(mask, lane, 1) == 0) lanes[lane] = ' ';
  }
  return lanes;
}

void AppendElement(std::string& text, const SignatureElement& element, bool is_output, bool has_streams) {
  std::string name = has_streams ? "m" + std::to_string(element.stream) + ":" : "";
  for (const char letter : element.name) name += letter >= ' ' && letter <= '~' ? letter : '?';
  name.resize(std::max<size_t>(name.size(), 20), ' ');
  const SpecialElement* special = FindSpecial(element.name);
  const bool has_register = element.register_index != SignatureElement::kNoRegister;
  const uint32_t used = is_output ? element.mask & ~element.usage : element.usage;

  text += "// " + name;
  AppendColumn(text, 5, std::to_string(element.semantic_index));
  AppendColumn(text, 6, has_register ? SpacedMask(element.mask) : "N/A");
  const std::string_view location = special != nullptr ? special->location : "special";
  AppendColumn(text, 8, has_register ? std::to_string(element.register_index) : location);
  AppendColumn(text, 8, special != nullptr ? special->system_value : Spell(kSystemValues, Raw(element.system_value)));
  AppendColumn(text, 7, SpellType(element));
  const std::string_view is_used = used != 0 ? "YES" : "NO";
  AppendColumn(text, 6, has_register ? SpacedMask(used) : is_used);
  text += '\n';
}

Status AppendSignature(std::string& text, const Container& container, SignatureKind kind, Version version) {
  constexpr auto kTitles = std::to_array<std::string_view>({"Input", "Output", "Patch Constant"});
  const Result<Signature> signature = Signature::Find(container, kind);
  if (!signature) return signature.error();
  const std::string title(kTitles[Raw(kind)]);
  text += "//\n// " + title + " signature:\n//\n";
  text += "// Name                 Index   Mask Register SysValue  Format   Used\n";
  text += "// -------------------- ----- ------ -------- -------- ------- ------\n";
  const bool is_output =
      kind == SignatureKind::kOutput || (kind == SignatureKind::kPatchConstant && version.type == ProgramType::kHull);
  const bool has_streams = signature->size() != 0 && (*signature)[signature->size() - 1].stream != 0;
  for (uint32_t index = 0; index < signature->size(); ++index) {
    AppendElement(text, (*signature)[index], is_output, has_streams);
  }
  text += signature->size() == 0 ? "// no " + title + "\n" : "//\n";
  return {};
}

Status AppendProgram(std::string& text, Decoder& decoder) {
  text += SpellProfile(decoder.version()) + "\n";
  size_t depth = 0;
  for (Instruction instruction; decoder.Next(instruction);) {
    const Opcode opcode = instruction.opcode;
    const bool closes = opcode == Opcode::kEndIf || opcode == Opcode::kEndLoop || opcode == Opcode::kEndSwitch;
    if ((closes || opcode == Opcode::kElse) && depth != 0) --depth;
    text.append(2 * std::min(depth, kMaxIndent), ' ').append(Disassemble(instruction)) += '\n';
    if (opcode == Opcode::kIf || opcode == Opcode::kElse || opcode == Opcode::kLoop || opcode == Opcode::kSwitch)
      ++depth;
  }
  return decoder.status();
}

}  // namespace

Result<std::string> Disassemble(const Container& container) {
  const Part* code = container.FindCode();
  if (code == nullptr) {
    return Error{container.Find(kDxilTag) != nullptr ? "the container holds DXIL (shader model 6), not DXBC code"
                                                     : "the container has no SHDR or SHEX part, and so no code"};
  }
  Result<Decoder> decoder = Decoder::Open(code->data, container.OffsetOf(*code));
  if (!decoder) return decoder.error();

  std::string text;
  if (const Features features = FeaturesOf(container); features != Features::kNone) {
    text += "//\n// Note: shader requires additional functionality:\n";
    for (const std::string& name : SpellFeatures(features)) text += "//       " + name + "\n";
    text += "//\n";
  }
  const Version version = decoder->version();
  const bool has_patches = version.type == ProgramType::kHull || version.type == ProgramType::kDomain;
  for (const SignatureKind kind : {SignatureKind::kPatchConstant, SignatureKind::kInput, SignatureKind::kOutput}) {
    if (kind == SignatureKind::kPatchConstant && !has_patches) continue;
    if (const Status status = AppendSignature(text, container, kind, version); !status) return status.error();
  }
  if (const Status status = AppendProgram(text, *decoder); !status) return status.error();
  if (const Part* statistics = container.Find(kStatisticsTag); statistics != nullptr && statistics->data.size() >= 4) {
    text += "// Approximately " + std::to_string(Words(statistics->data)[0]) + " instruction slots used\n";
  }
  return text;
}

}  // namespace irpass::dxbc
