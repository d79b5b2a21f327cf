#include "differential/module.h"

#include <irpass/formats/spirv/grammar.h>
#include <irpass/frontends/spirv.h>

#include "support/must.h"

namespace irpass::test {
namespace {

using spirv::Opcode;

constexpr size_t kHeaderWords = 5;
constexpr uint32_t kLocationBytes = 16;

uint32_t CaptureOffset(uint32_t location, uint32_t component) {
  return ((5 + location) * kLocationBytes) + (4 * component);
}

std::optional<uint32_t> CaptureOffset(BuiltIn builtin) {
  if (builtin == BuiltIn::kPosition) return 0;
  if (builtin == BuiltIn::kClipDistance) return kLocationBytes;
  if (builtin == BuiltIn::kCullDistance) return 3 * kLocationBytes;
  return std::nullopt;
}

void Append(Words& words, Opcode opcode, std::initializer_list<uint32_t> operands) {
  words.push_back(static_cast<uint32_t>((operands.size() + 1) << 16) | Raw(opcode));
  words.insert(words.end(), operands);
}

Words WithoutTransformFeedback(const Words& words) {
  Words kept(words.begin(), words.begin() + kHeaderWords);
  for (size_t at = kHeaderWords, count = 0; at < words.size(); at += count) {
    count = std::max(words[at] >> 16, 1U);
    const auto is = [&](Opcode opcode, auto kind) {
      return (words[at] & 0xFFFF) == Raw(opcode) && words[at + 2] == Raw(kind);
    };
    if (is(Opcode::kExecutionMode, ExecutionMode::kXfb) || is(Opcode::kDecorate, Decoration::kXfbBuffer) ||
        is(Opcode::kDecorate, Decoration::kXfbStride) || is(Opcode::kDecorate, Decoration::kOffset)) {
      continue;
    }
    const std::span instruction = std::span(words).subspan(at, count);
    kept.insert(kept.end(), instruction.begin(), instruction.end());
  }
  return kept;
}

// Works on the words, so that an original never passes through the reader and the writer that are being tested.
class Patcher {
 public:
  explicit Patcher(Words& words) : words_(words) {}

  // Returns the slot that each new binding had.
  std::vector<ResourceSlot> Run() {
    for (size_t at = kHeaderWords; at < words_.size(); at += std::max(words_[at] >> 16, 1U)) Visit(at);
    Insert(first_type_, decorations_);
    if (vertex_entry_ != 0) {
      Words mode;
      Append(mode, Opcode::kExecutionMode, {vertex_entry_, Raw(ExecutionMode::kXfb)});
      Insert(after_entries_, mode);
      Words capability;
      Append(capability, Opcode::kCapability, {Raw(Capability::kTransformFeedback)});
      Insert(kHeaderWords, capability);
    }
    std::vector<ResourceSlot> slots;
    slots.reserve(resources_.size());
    for (const uint32_t id : resources_)
      slots.push_back({Find({id, kWhole}, Decoration::kDescriptorSet).value_or(0),
                       Find({id, kWhole}, Decoration::kBinding).value_or(0)});
    return slots;
  }

 private:
  static constexpr uint32_t kWhole = ~0U;
  using Subject = std::pair<uint32_t, uint32_t>;  // an id, and a member or kWhole

  void Insert(size_t at, const Words& more) {
    words_.insert(words_.begin() + static_cast<ptrdiff_t>(at), more.begin(), more.end());
  }

  std::optional<uint32_t> Find(Subject subject, Decoration kind) const {
    const auto found = known_.find({subject, Raw(kind)});
    return found != known_.end() ? std::optional(found->second) : std::nullopt;
  }

  void Visit(size_t at) {
    const auto opcode = static_cast<Opcode>(words_[at] & 0xFFFF);
    const std::span<uint32_t> operands = std::span(words_).subspan(at + 1, (words_[at] >> 16) - 1);
    if (first_type_ == 0 && opcode >= Opcode::kTypeVoid && opcode <= Opcode::kTypeForwardPointer) first_type_ = at;
    if (opcode == Opcode::kEntryPoint) {
      if (after_entries_ == 0 && operands[0] == Raw(Stage::kVertex)) vertex_entry_ = operands[1];
      after_entries_ = at + 1 + operands.size();
    }
    if (opcode == Opcode::kDecorate) VisitDecoration(operands);
    if (opcode == Opcode::kMemberDecorate) known_[{{operands[0], operands[1]}, operands[2]}] = operands.back();
    if (opcode == Opcode::kTypeStruct) member_counts_[operands[0]] = static_cast<uint32_t>(operands.size() - 1);
    if (opcode == Opcode::kTypePointer) pointees_[operands[0]] = operands[2];
    if (opcode == Opcode::kVariable && vertex_entry_ != 0 && operands[2] == Raw(Storage::kOutput))
      Capture(operands[1], pointees_[operands[0]]);
    const bool may_contract = opcode == Opcode::kFAdd || opcode == Opcode::kFSub || opcode == Opcode::kFMul ||
                              opcode == Opcode::kFNegate || opcode == Opcode::kFDiv || opcode == Opcode::kFConvert ||
                              (opcode >= Opcode::kFRem && opcode <= Opcode::kDot);
    if (may_contract && !Find({operands[1], kWhole}, Decoration::kNoContraction))
      Append(decorations_, Opcode::kDecorate, {operands[1], Raw(Decoration::kNoContraction)});
  }

  void VisitDecoration(std::span<uint32_t> operands) {
    known_[{{operands[0], kWhole}, operands[1]}] = operands.back();
    if (operands[1] == Raw(Decoration::kDescriptorSet)) operands[2] = 0;
    if (operands[1] != Raw(Decoration::kBinding)) return;
    operands[2] = static_cast<uint32_t>(resources_.size());
    resources_.push_back(operands[0]);
  }

  std::optional<uint32_t> OffsetOf(Subject subject, std::optional<uint32_t> location) const {
    if (const auto builtin = Find(subject, Decoration::kBuiltIn)) return CaptureOffset(static_cast<BuiltIn>(*builtin));
    if (const auto own = Find(subject, Decoration::kLocation)) location = own;
    if (!location) return std::nullopt;
    return CaptureOffset(*location, Find(subject, Decoration::kComponent).value_or(0));
  }

  void Capture(uint32_t variable, uint32_t type) {
    const bool is_block = Find({type, kWhole}, Decoration::kBlock).has_value();
    const std::optional<uint32_t> whole = OffsetOf({variable, kWhole}, std::nullopt);
    if (!is_block && !whole) return;
    Append(decorations_, Opcode::kDecorate, {variable, Raw(Decoration::kXfbBuffer), 0});
    Append(decorations_, Opcode::kDecorate, {variable, Raw(Decoration::kXfbStride), kCaptureStride});
    if (!is_block)
      return Append(decorations_, Opcode::kDecorate, {variable, Raw(Decoration::kOffset), whole.value_or(0)});
    const std::optional<uint32_t> first = Find({variable, kWhole}, Decoration::kLocation);
    for (uint32_t member = 0; member < member_counts_[type]; ++member) {
      if (const auto offset = OffsetOf({type, member}, first ? std::optional(*first + member) : std::nullopt))
        Append(decorations_, Opcode::kMemberDecorate, {type, member, Raw(Decoration::kOffset), *offset});
    }
  }

  Words& words_;
  Words decorations_;
  std::map<std::pair<Subject, uint32_t>, uint32_t> known_;
  std::map<uint32_t, uint32_t> pointees_;
  std::map<uint32_t, uint32_t> member_counts_;
  std::vector<uint32_t> resources_;
  uint32_t vertex_entry_ = 0;
  size_t after_entries_ = 0;
  size_t first_type_ = 0;
};

void Flatten(const Shader& shader, Type type, InterfaceItem& next, std::vector<InterfaceItem>& items) {
  if (type.IsPrimitive()) {
    if (type.bits() != 32) throw std::runtime_error("its interface has numbers that are not of 32 bits");
    items.push_back({next.port, next.component, type.scalar(), type.lanes(), next.captured_at});
    ++next.port.number;
    next.captured_at += 4 * type.lanes();
    return;
  }
  const bool is_block = shader.Find(shader.Describe(type).attributes, Decoration::kBlock).has_value();
  const uint32_t start = next.captured_at;
  for (uint32_t index = 0; index < shader.ElementCount(type); ++index) {
    if (is_block && next.captured_at > start + (index * kLocationBytes))
      throw std::runtime_error("a member of an interface block takes several locations");
    if (is_block) next.captured_at = start + (index * kLocationBytes);
    Flatten(shader, shader.ElementType(type, index), next, items);
  }
}

}  // namespace

Module::Module(Words spirv)
    : given(std::move(spirv)), words(WithoutTransformFeedback(given)), slots(Patcher(words).Run()) {
  Must(ReadSpirv(AsBytes(words), shader));
  reflection = Reflect(shader);
}

std::vector<InterfaceItem> Module::Interface(Storage storage) const {
  const bool is_input = storage == Storage::kInput;
  const uint32_t shift = is_input == (entry().stage == Stage::kFragment) ? varying_shift : 0;
  std::vector<InterfaceItem> items;
  for (const Reflection::Varying& varying : is_input ? entry().inputs : entry().outputs) {
    if (varying.location && varying.blend_source == 0) {
      InterfaceItem next{.port = Port::Location(*varying.location - shift),
                         .component = varying.component,
                         .captured_at = CaptureOffset(*varying.location, varying.component)};
      Flatten(shader, varying.type, next, items);
    } else if (const auto offset = varying.builtin && !is_input ? CaptureOffset(*varying.builtin) : std::nullopt) {
      items.push_back({Port::Of(*varying.builtin), 0, kF32, shader.ElementCount(varying.type), *offset});
    }
  }
  return items;
}

}  // namespace irpass::test
