#include "differential/routes.h"

#include <irpass/compile.h>

#include "differential/dxbc_module.h"
#include "support/must.h"

namespace irpass::test {
namespace {

constexpr uint64_t kFirstSeed = 1;
constexpr uint64_t kSecondSeed = 11;
constexpr std::string_view kDispute = "vkd3d disagrees: ";

double NumberOf(Type type, uint64_t bits) {
  if (type.IsFloat()) return Scalar{type, bits, 0}.AsFloat();
  return type.bits() == 32 ? static_cast<int32_t>(bits) : static_cast<double>(bits);
}

class Routes {
 public:
  Routes(const Device& device, Bytes input, const Shader& shader) : device_(device), input_(input), shader_(shader) {
    for (const RegisterBinding& binding : shader.info().dxbc.value_or(DxbcOrigin()).bindings)
      places_.push_back({binding.descriptor, binding.source});
  }

  Finding RunOriginal(const Inputs& given) {
    trial_ = std::make_unique<Trial>(shader_, device_.SubgroupSize(), kFirstSeed, given);
    const auto run = [&](Module module) {
      expected_ = RunOnDevice(device_, module, trial_->inputs());
      original_ = std::make_unique<Module>(std::move(module));
      return trial_->Compare(expected_, trial_->interpreted());
    };
    Finding finding = IsDxbc()
                          ? EitherRunner([&](DxbcRunner runner) { return run(ModuleOfDxbc(input_, runner, places_)); })
                          : AsFinding(run(Module(AsWords(input_))));
    original_by_our_reader_ = finding.by_our_reader;
    depends_on_input_ = given == Inputs() && DependsOnInput();
    return finding;
  }

  Finding RunToSpirv() {
    Compiler compiler;
    const Result<Bytes> output = compiler.Compile(shader_, {.optimize = true});
    if (!output) return {.verdict = Verdict::kRefused, .detail = output.error().message};
    return AsFinding(Compared(Module(AsWords(*output))));
  }

  Finding RunToDxbc() {
    CompileOptions options{
        .output = Format::kDxbc, .optimize = true, .dxbc = {.entry_point = shader_.entry_points()[0].name}};
    for (const Reflection::Specialization& constant : Reflect(shader_).specializations)
      options.dxbc.specialization.push_back(
          {constant.id, NumberOf(constant.type, trial_->inputs().specialization.at(constant.id))});
    Compiler compiler;
    const Result<Bytes> output = compiler.Compile(shader_, options);
    if (!output) return {.verdict = Verdict::kRefused, .detail = output.error().message};
    trial_->AllowContraction();
    return EitherRunner([&](DxbcRunner runner) {
      Module module = ModuleOfDxbc(*output, runner, IsDxbc() ? places_ : compiler.dxbc_output().registers);
      module.varying_shift = IsDxbc() ? 0 : 1;
      return Compared(module);
    });
  }

  bool IsDxbc() const { return shader_.info().dxbc.has_value(); }
  bool depends_on_input() const { return depends_on_input_; }
  bool original_by_our_reader() const { return original_by_our_reader_; }

 private:
  static Finding AsFinding(const Comparison& comparison) {
    return {.verdict = static_cast<Verdict>(comparison.agreement), .detail = comparison.difference};
  }

  // Our reader gets its turn only where vkd3d fails, and the finding then says how it did.
  static Finding EitherRunner(const std::function<Comparison(DxbcRunner)>& run) {
    std::string complaint;
    try {
      const Comparison comparison = run(DxbcRunner::kVkd3d);
      if (comparison.agreement != Agreement::kDiffers) return AsFinding(comparison);
      complaint = std::string(kDispute) + comparison.difference;
    } catch (const std::runtime_error& error) {
      complaint = error.what();
    }
    Finding finding = AsFinding(run(DxbcRunner::kOurReader));
    finding.by_our_reader = true;
    finding.disputed = complaint.starts_with(kDispute);
    finding.detail += " [" + complaint + "]";
    return finding;
  }

  Comparison Compared(const Module& module) {
    if (module.given == original_->given && module.slots == original_->slots) return {};
    return trial_->Compare(expected_, RunOnDevice(device_, module, trial_->inputs()));
  }

  // The second trial keeps the specialization and the samplers, so the driver need not compile again.
  bool DependsOnInput() const try {
    const Trial second(shader_, device_.SubgroupSize(), kSecondSeed,
                       {.specialization = trial_->inputs().specialization, .samplers = trial_->inputs().samplers});
    return trial_->ShowsOtherResults(expected_, second, RunOnDevice(device_, *original_, second.inputs()));
  } catch (const std::runtime_error&) {
    return false;
  }

  const Device& device_;
  Bytes input_;
  const Shader& shader_;
  std::vector<RegisterAssignment> places_;
  std::unique_ptr<Trial> trial_;
  std::unique_ptr<Module> original_;
  Results expected_;
  bool depends_on_input_ = false;
  bool original_by_our_reader_ = false;
};

}  // namespace

void CheckRoutes(const Device& device, Bytes input, const Listener& listener, const Inputs& given) {
  Compiler reader;
  Must(reader.Read(input));
  const Shader& shader = reader.shader();
  if (shader.entry_points().empty()) return;
  const Stage stage = shader.entry_points()[0].stage;
  if (stage != Stage::kVertex && stage != Stage::kFragment && stage != Stage::kGLCompute) return;

  Routes routes(device, input, shader);
  const std::array<std::function<Finding()>, 3> steps = {[&] { return routes.RunOriginal(given); },
                                                         [&] { return routes.RunToSpirv(); },
                                                         [&] { return routes.RunToDxbc(); }};
  bool has_original = true;
  for (size_t step = 0; step < steps.size(); ++step) {
    const auto route = static_cast<Route>(Raw(routes.IsDxbc() ? Route::kDxbcOriginal : Route::kSpirvOriginal) + step);
    listener.starting(route);
    Finding finding{.verdict = Verdict::kNotRun};
    try {
      if (has_original) finding = steps[step]();
    } catch (const std::runtime_error& error) {
      finding.detail = error.what();
      has_original = step != 0;
    }
    finding.route = route;
    finding.depends_on_input = finding.verdict <= Verdict::kDiffers && routes.depends_on_input();
    finding.by_our_reader |= finding.verdict <= Verdict::kDiffers && routes.original_by_our_reader();
    listener.found(finding);
  }
}

}  // namespace irpass::test
