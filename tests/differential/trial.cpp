#include "differential/trial.h"

#include <irpass/compile.h>

#include <absl/strings/str_format.h>

#include <cmath>

#include "support/must.h"

namespace irpass::test {
namespace {

constexpr std::array kSeedValues = {SeedValues::kTame, SeedValues::kTame, SeedValues::kTiny,
                                    SeedValues::kWide, SeedValues::kWide, SeedValues::kTiny};
constexpr uint64_t kDisturbedRuns = 8;
constexpr double kTolerance = 0x1p-14;
constexpr double kSpreadFactor = 4;

float AsFloat(uint32_t bits) { return std::bit_cast<float>(bits); }

Value VariableOf(const Shader& shader, Value handle) {
  while (shader.OpOf(handle) != Op::kVariable && shader.OperandCount(handle) != 0)
    handle = shader.Operand(handle, shader.OpOf(handle) == Op::kCombine ? 1 : 0);
  return handle;
}

// Vulkan wants a sampler to compare exactly if the instruction does.
std::set<Descriptor> ComparingSamplers(const Shader& source) {
  Compiler compiler;
  compiler.shader() = source;
  Must(compiler.Transform({.optimize = true}));  // so that no handle is a parameter
  const Shader& shader = compiler.shader();
  std::set<Descriptor> found;
  for (const Value value : shader.Code()) {
    if (InfoOf(shader.OpOf(value)).immediate != ImmediateKind::kImage ||
        !Has(shader.ImmediateOf<ImageOptions>(value), ImageOptions::kCompare))
      continue;
    const Value variable = VariableOf(shader, shader.Operand(value, 0));
    found.insert({shader.Find(variable, Decoration::kDescriptorSet).value_or(0),
                  shader.Find(variable, Decoration::kBinding).value_or(0)});
  }
  return found;
}

void FitResources(const Shader& shader, Inputs& inputs) {
  const DxbcOrigin origin = shader.info().dxbc.value_or(DxbcOrigin());
  for (const auto& [source, descriptor] : origin.bindings) {
    const auto host = inputs.buffers.find({descriptor.set, descriptor.binding});
    if (source.register_class == RegisterClass::kHost && host != inputs.buffers.end())
      host->second[0] = 1;  // the sample count
  }
  const auto pad = [](std::vector<uint8_t>& bytes) { bytes.resize((bytes.size() + 15) / 16 * 16); };
  for (auto& [slot, bytes] : inputs.buffers) pad(bytes);
  pad(inputs.push_constants);
  for (auto& [slot, image] : inputs.images) {
    // Only a clear can fill a multisampled image.
    for (size_t at = 4; image.samples > 1 && at < image.texels.size(); ++at) image.texels[at] = image.texels[at % 4];
    for (auto& [unused, sampler] : inputs.samplers) {
      if (!image.channel.IsFloat() && image.type.usage != ImageInfo::Usage::kStorage)
        sampler.filter = sampler.level_filter = SamplerState::Filter::kNearest;
      if (image.type.dim == Dim::kCube) sampler.wrap = SamplerState::Wrap::kClamp;
    }
  }
}

// The built-ins that a draw fixes. The others become undefined.
void FitBuiltIns(uint32_t index, PortWords& ports) {
  using enum BuiltIn;
  std::erase_if(ports, [](const auto& port) { return port.first.is_builtin; });
  for (const BuiltIn builtin :
       {kInstanceIndex, kBaseVertex, kBaseInstance, kDrawIndex, kViewIndex, kSampleId, kHelperInvocation, kPrimitiveId})
    ports[Port::Of(builtin)] = {0};
  ports[Port::Of(kFrontFacing)] = ports[Port::Of(kSampleMask)] = {1};
  ports[Port::Of(kVertexIndex)] = {index};
  ports[Port::Of(kSamplePosition)] = WordsOf({0.5F, 0.5F});
  const uint32_t x = (index / 4 * 2) + (index & 1);
  const uint32_t y = (index >> 1) & 1;
  ports[Port::Of(kFragCoord)] =
      WordsOf({static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, kFragmentDepth, 1});
}

// Puts a varying on a plane whose coefficients are so short that interpolation does not round.
void FitQuad(std::span<PortWords> quad) {
  for (const auto& [port, words] : quad[0]) {
    for (size_t at = 0; !port.is_builtin && at < words.size(); ++at) {
      std::array<float, 4> plane{};
      for (size_t corner = 0; corner < 3; ++corner)
        plane[corner] = std::round(AsFloat(quad[corner][port][at]) * 4096) / 4096;
      if (words[at] == quad[3][port][at]) continue;
      plane[3] = plane[1] + plane[2] - plane[0];
      for (size_t corner = 0; corner < 4; ++corner)
        quad[corner][port][at] = std::bit_cast<uint32_t>(plane[corner] + 0.0F);
    }
  }
}

const MaskedWords& Lookup(const Results& results, const std::string& name) {
  static const MaskedWords nothing;
  const auto found = results.find(name);
  return found != results.end() ? found->second : nothing;
}

// Memory has no types, so this goes by the bits that the interpreter leaves open.
bool IsSomeNan(const MaskedWords& words, size_t index) { return words.UndefinedAt(index) << 1 == 0xFFFFFE; }

}  // namespace

Trial::Trial(const Shader& shader, uint32_t subgroup_size, uint64_t first_seed, const Inputs& given) : shader_(shader) {
  std::string reason = "it defines no result";
  for (uint64_t seed = first_seed; seed < first_seed + kSeedValues.size(); ++seed) {
    inputs_ = {SeedInputs(shader, 0, {seed, kSeedValues[seed - first_seed]}, given)};
    inputs_.subgroup_size = subgroup_size;
    inputs_.robust_access = true;
    inputs_.step_limit = 2'000'000;
    FitResources(shader, inputs_);
    for (uint32_t index = 0; index < inputs_.invocations.size(); ++index)
      FitBuiltIns(index, inputs_.invocations[index]);
    for (size_t first = 0; shader.entry_points()[0].stage == Stage::kFragment && first < inputs_.invocations.size();
         first += 4)
      FitQuad(std::span(inputs_.invocations).subspan(first, 4));
    const Execution run = Execute(shader, inputs_);
    if (run.ending == Ending::kCannotRun) throw std::runtime_error(run.reason);
    if (run.ending != Ending::kFinished) {
      reason = "inconclusive: " + run.reason;
      continue;
    }
    const bool is_last = seed + 1 == first_seed + kSeedValues.size();
    if (run.defined_results == 0 && (!is_last || run.undefined_results != 0)) continue;
    interpreted_ = ResultsOf(run.outputs);
    if (!inputs_.samplers.empty()) inputs_.comparing_samplers = ComparingSamplers(shader);
    return;
  }
  throw std::runtime_error(reason);
}

void Trial::AllowContraction() {
  may_contract_ = true;
  exact_.reset();
}

bool Trial::IsExact(const std::string& name, size_t index) {
  if (!exact_) {
    Shader shader = shader_;
    for (const Value value : shader.Code()) {
      if (may_contract_ && (shader.OpOf(value) == Op::kFMul || shader.OpOf(value) == Op::kFScale) &&
          !Has(shader.FlagsOf(value), Flags::kPrecise))
        shader.Replace(value, shader.Undef(shader.TypeOf(value)));
    }
    exact_ = ResultsOf(Execute(shader, inputs_, {.exact_only = true}).outputs);
  }
  return Lookup(*exact_, name).UndefinedAt(index) == 0;
}

bool Trial::Tolerates(const std::string& name, size_t index, uint32_t expected, uint32_t found) {
  const auto is_tiny = [](uint32_t bits) { return bits << 1 != 0 && bits << 1 < 1U << 24; };
  // Without SignedZeroInfNanPreserve, a device may lose the sign of a zero.
  if ((expected | found) << 1 == 0) return !shader_.info().dxbc || !IsExact(name, index);
  if (IsExact(name, index)) return false;
  const double gap = std::abs(double{AsFloat(expected)} - AsFloat(found));
  // What looks like a denormal is an integer.
  const bool are_floats = !is_tiny(expected) && !is_tiny(found);
  if (are_floats && gap <= kTolerance * std::max(1.0F, std::min(std::abs(AsFloat(expected)), std::abs(AsFloat(found)))))
    return true;
  for (uint64_t run = 0; run < kDisturbedRuns; ++run) {
    if (run == disturbed_.size())
      disturbed_.push_back(ResultsOf(Execute(shader_, inputs_, {.error_seed = run + 1}).outputs));
    const MaskedWords& moved = Lookup(disturbed_[run], name);
    if (moved.UndefinedAt(index) != 0) return true;
    const uint32_t usual = interpreted_.at(name).bits[index];
    if (moved.bits[index] == usual) continue;
    if (moved.bits[index] == found || moved.bits[index] == expected) return true;
    if (gap <= kSpreadFactor * std::abs(double{AsFloat(moved.bits[index])} - AsFloat(usual))) return true;
  }
  return false;
}

Comparison Trial::Compare(const Results& expected, const Results& found) {
  Comparison comparison;
  for (const auto& [name, model] : interpreted_) {
    const MaskedWords& before = Lookup(expected, name);
    const MaskedWords& after = Lookup(found, name);
    // A fragment that is gone is reported, or tolerated, as a discard.
    const bool may_lack = shader_.entry_points()[0].stage == Stage::kFragment && after.bits.empty() &&
                          std::ranges::any_of(found, [&](const auto& other) {
                            return other.first.starts_with("discard") && other.second.bits[0] != 0;
                          });
    if (before == after || may_lack) continue;
    for (size_t index = 0; index < model.bits.size(); ++index) {
      const uint32_t defined = ~(model.undefined[index] | before.UndefinedAt(index));
      if (defined == 0 || IsSomeNan(model, index)) continue;
      if ((after.UndefinedAt(index) & defined) != 0)
        return {Agreement::kDiffers, absl::StrFormat("%s, word %d is missing", name, index)};
      const uint32_t old = before.bits[index] & defined;
      const uint32_t now = after.bits[index] & defined;
      if (old == now) continue;
      if (!Tolerates(name, index, old, now)) {
        return {Agreement::kDiffers, absl::StrFormat("%s, word %d is %#x (%g), not %#x (%g); interpreted %#x%s", name,
                                                     index, now, AsFloat(now), old, AsFloat(old), model.bits[index],
                                                     IsExact(name, index) ? ", exactly" : "")};
      }
      comparison.agreement = Agreement::kWithinTolerance;
    }
  }
  return comparison;
}

bool Trial::ShowsOtherResults(const Results& own, const Trial& other, const Results& others) const {
  const Results given = Untouched(inputs_);
  const Results other_given = Untouched(other.inputs_);
  for (const auto& [name, first] : own) {
    const MaskedWords& second = Lookup(others, name);
    const MaskedWords& start = Lookup(given, name);
    const MaskedWords& other_start = Lookup(other_given, name);
    const MaskedWords& model = Lookup(interpreted_, name);
    const MaskedWords& other_model = Lookup(other.interpreted_, name);
    if (first == start) continue;
    for (size_t at = 0; at < first.bits.size(); ++at) {
      if ((first.undefined[at] | second.UndefinedAt(at) | model.UndefinedAt(at) | other_model.UndefinedAt(at)) != 0)
        continue;
      const bool is_kept = at < std::min(start.bits.size(), other_start.bits.size()) &&
                           first.bits[at] == start.bits[at] && second.bits[at] == other_start.bits[at];
      if (!is_kept && first.bits[at] != second.bits[at]) return true;
    }
  }
  return false;
}

}  // namespace irpass::test
