#include <irpass/interpreter/inputs_text.h>

#include <irpass/ir/read_number.h>

#include "cell.h"
#include "spelling.h"

namespace irpass {
namespace {

using interpreter::Spell;
using Words = std::vector<uint32_t>;

constexpr std::array<std::string_view, 2> kFilters = {"nearest", "linear"};
constexpr std::array<std::string_view, 4> kWraps = {"repeat", "mirror", "clamp", "border"};
constexpr std::array<std::string_view, 8> kTests = {
    "never", "less", "equal", "less_or_equal", "greater", "not_equal", "greater_or_equal", "always"};
constexpr uint64_t kMaxWords = 1 << 24;
constexpr uint64_t kMaxInvocations = 1 << 16;

// One statement. After the first fault, it goes on with zeros.
class Statement {
 public:
  explicit Statement(std::string_view line) : rest_(line.substr(0, line.find_first_of(";#"))) { Advance(); }

  const std::string& fault() const { return fault_; }

  void Apply(Inputs& inputs) {
    if (Take("workgroups")) {
      inputs.workgroups = Extent();
    } else if (Take("subgroup_size")) {
      inputs.subgroup_size = Word();
    } else if (Take("step_limit")) {
      inputs.step_limit = Integer(UINT64_MAX);
    } else if (Take("robust_access")) {
      inputs.robust_access = true;
    } else if (Take("spec")) {
      uint64_t& bits = inputs.specialization[Word()];
      const Words words = List();
      if (words.empty() || words.size() > 2) return Fail("one word, or two for 64 bits");
      bits = words[0] | (words.size() == 2 ? uint64_t{words[1]} << 32 : 0);
    } else if (Take("push")) {
      inputs.push_constants = BytesOf(List());
    } else if (Take("buffer")) {
      std::vector<uint8_t>& bytes =
          token_.starts_with("0x") ? inputs.addressed_buffers[Integer(UINT64_MAX)] : inputs.buffers[Slot()];
      bytes = BytesOf(List());
    } else if (Take("image")) {
      ReadImage(inputs.images[Slot()]);
    } else if (Take("sampler")) {
      ReadSampler(inputs.samplers[Slot()]);
    } else if (Take("input")) {
      ReadInput(inputs.invocations);
    } else if (!token_.empty()) {
      Fail("workgroups, subgroup_size, step_limit, robust_access, spec, push, buffer, image, sampler or input");
    }
    if (!token_.empty()) Fail("the end of the line");
  }

 private:
  void Advance() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r,"), rest_.size()));
    token_ = rest_.substr(0, std::max<size_t>(rest_.find_first_of(" \t\r,=:*"), 1));
    rest_.remove_prefix(token_.size());
  }

  void Fail(const std::string& expected) {
    if (fault_.empty()) fault_ = "expected " + expected + (token_.empty() ? "" : ", not `" + std::string(token_) + "`");
    token_ = rest_ = {};
  }

  bool Take(std::string_view word) {
    if (token_ != word) return false;
    Advance();
    return true;
  }

  uint64_t Integer(uint64_t most) {
    uint64_t number = 0;
    const bool is_hex = token_.starts_with("0x");
    if (!ReadNumber(token_.substr(is_hex ? 2 : 0), number, is_hex ? 16 : 10) || number > most) {
      Fail("a whole number up to " + std::to_string(most));
      return 0;
    }
    Advance();
    return number;
  }

  uint32_t Word() { return static_cast<uint32_t>(Integer(UINT32_MAX)); }
  bool AtNumber() const { return !token_.empty() && token_[0] >= '0' && token_[0] <= '9'; }

  uint32_t Number() {
    if (Take("true")) return 1;
    if (Take("false")) return 0;
    const bool is_float = !token_.starts_with("0x") && token_.find_first_of(".en") != std::string_view::npos;
    if (!is_float && AtNumber()) return Word();
    int32_t negative = 0;
    float real = 0;
    if (!(is_float ? ReadNumber(token_, real) : ReadNumber(token_, negative))) Fail("a 32-bit integer or float");
    Advance();
    return is_float ? std::bit_cast<uint32_t>(real) : static_cast<uint32_t>(negative);
  }

  Words List() {
    if (!Take("=")) Fail("`=`");
    Words words;
    while (!token_.empty() && words.size() < kMaxWords) {
      const uint32_t word = Number();
      words.insert(words.end(), Take("*") ? Integer(kMaxWords) : 1, word);
    }
    return words;
  }

  std::array<uint32_t, 3> Extent() { return {Word(), AtNumber() ? Word() : 1, AtNumber() ? Word() : 1}; }

  ResourceSlot Slot() {
    const uint32_t set = Word();
    if (!Take(":")) Fail("SET:BINDING");
    return {set, Word(), Take(":") ? Word() : 0};
  }

  template <class Enum>
  bool TakeName(std::span<const std::string_view> names, Enum& chosen) {
    const auto found = std::ranges::find(names, token_);
    if (found != names.end()) chosen = static_cast<Enum>(found - names.begin());
    return found != names.end() && Take(token_);
  }

  void ReadImage(ImageData& image) {
    if (!Take("size")) Fail("`size`");
    image.size = Extent();
    if (Take("layers")) image.layers = Word();
    if (Take("levels")) image.levels = Word();
    if (Take("samples")) image.samples = Word();
    if (const Term* format = FindTerm(Terms<ImageFormat>(), token_); format != nullptr && Take(token_)) {
      image.type.format = static_cast<ImageFormat>(format->number);
    }
    image.texels = List();
  }

  void ReadSampler(SamplerState& sampler) {
    if (!Take("=") || !TakeName(kFilters, sampler.filter)) Fail("`= nearest` or `= linear`");
    TakeName(kFilters, sampler.level_filter);
    TakeName(kWraps, sampler.wrap);
    TakeName(kTests, sampler.compare);
  }

  void ReadInput(std::vector<PortWords>& invocations) {
    const uint64_t invocation = Integer(kMaxInvocations - 1);
    Port port;
    if (Take("location")) {
      port.number = Word();
    } else if (const Term* builtin = FindTerm(Terms<BuiltIn>(), token_); builtin != nullptr && Take(token_)) {
      port = {true, builtin->number};
    } else {
      Fail("`location` or a built-in");
    }
    if (Take("vertex")) port.vertex = Word();
    invocations.resize(std::max<size_t>(invocations.size(), invocation + 1));
    invocations[invocation][port] = List();
  }

  std::string_view rest_;
  std::string_view token_;
  std::string fault_;
};

std::string SpellList(const Words& words, size_t max_words) {
  std::string text = " =";
  for (const uint32_t word : std::span(words).first(std::min(words.size(), max_words)))
    text += " " + interpreter::SpellWord({kI32, word, 0});
  return text + (words.size() > max_words ? " ...\n" : "\n");
}

std::string SpellList(const std::vector<uint8_t>& bytes, size_t max_words) {
  Words words((bytes.size() + 3) / 4);
  std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(words.data()));
  return SpellList(words, max_words);
}

std::string SpellExtent(const std::array<uint32_t, 3>& extent) {
  return std::to_string(extent[0]) + " " + std::to_string(extent[1]) + " " + std::to_string(extent[2]);
}

std::string SpellShape(const ImageData& image) {
  std::string text = " size " + SpellExtent(image.size);
  if (image.layers != 1) text += " layers " + std::to_string(image.layers);
  if (image.levels != 1) text += " levels " + std::to_string(image.levels);
  if (image.samples != 1) text += " samples " + std::to_string(image.samples);
  if (image.type.format != ImageFormat::kUnknown) text += " " + std::string(NameOf(image.type.format));
  return text;
}

}  // namespace

Status Parse(std::string_view text, Inputs& inputs) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos) return Error{"it is not UTF-8 text"};
  for (size_t line = 1; !text.empty(); ++line) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    Statement statement(text.substr(0, text.find('\n')));
    statement.Apply(inputs);
    if (!statement.fault().empty()) return Error{"line " + std::to_string(line) + ": " + statement.fault()};
    text.remove_prefix(length);
  }
  return {};
}

std::string Print(const Inputs& inputs, size_t max_words) {
  const Inputs usual;
  std::string text;
  if (inputs.workgroups) text += "workgroups " + SpellExtent(*inputs.workgroups) + "\n";
  if (inputs.subgroup_size != usual.subgroup_size)
    text += "subgroup_size " + std::to_string(inputs.subgroup_size) + "\n";
  if (inputs.step_limit != usual.step_limit) text += "step_limit " + std::to_string(inputs.step_limit) + "\n";
  if (inputs.robust_access) text += "robust_access\n";
  for (const auto& [id, bits] : inputs.specialization) {
    Words words = {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
    if (words[1] == 0) words.pop_back();
    text += "spec " + std::to_string(id) + SpellList(words, max_words);
  }
  if (!inputs.push_constants.empty()) text += "push" + SpellList(inputs.push_constants, max_words);
  for (const auto& [slot, bytes] : inputs.buffers) text += "buffer " + Spell(slot) + SpellList(bytes, max_words);
  for (const auto& [address, bytes] : inputs.addressed_buffers)
    text += "buffer " + Spell(address) + SpellList(bytes, max_words);
  for (const auto& [slot, image] : inputs.images)
    text += "image " + Spell(slot) + SpellShape(image) + SpellList(image.texels, max_words);
  for (const auto& [slot, sampler] : inputs.samplers) {
    text += "sampler " + Spell(slot) + " =";
    for (const std::string_view name : {kFilters[Raw(sampler.filter)], kFilters[Raw(sampler.level_filter)],
                                        kWraps[Raw(sampler.wrap)], kTests[Raw(sampler.compare)]}) {
      text += " " + std::string(name);
    }
    text += '\n';
  }
  for (size_t index = 0; index < inputs.invocations.size(); ++index) {
    for (const auto& [port, words] : inputs.invocations[index])
      text += "input " + std::to_string(index) + " " + Spell(port) + SpellList(words, max_words);
  }
  return text;
}

}  // namespace irpass
