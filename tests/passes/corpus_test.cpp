// Each pass, with its example's arguments, on real shaders. IRPASS_CORPUS is a folder with .spv and .dxbc files in or
// below it. IRPASS_PASSES=a,b chooses passes, and IRPASS_STRIDE=N takes every Nth shader.
#include <irpass/compile.h>
#include <irpass/formats/dxbc/validate.h>
#include <irpass/ir/validate.h>
#include <irpass/passes/example.h>

#include <absl/strings/str_format.h>
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <map>

#include "support/files.h"
#include "support/must.h"
#include "support/spirv_library.h"

namespace irpass::test {
namespace {

std::string Setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

struct Verdict {
  std::string refusal;
  std::string complaint;  // of the format's validator
};

Verdict WriteAndValidate(Compiler& compiler, const Shader& shader, Format format) {
  const Result<Bytes> output = compiler.Compile(shader, {.output = format});
  if (!output) return {output.error().message, ""};
  return {"", format == Format::kDxbc ? ErrorOf(dxbc::Validate(*output)) : SpirvLibraryComplaint(AsWords(*output))};
}

class Trial {
 public:
  explicit Trial(const Pass& pass) : name_(pass.name), pipeline_(Must(Pipeline::Parse(ExamplePipeline(pass)))) {}

  void Run(Compiler& compiler, const Shader& input, const std::string& file) {
    shader_ = input;
    const PassResult changed = RunPipeline(pipeline_, shader_);
    if (!changed) return Note(changed.error().message, file);
    ++(*changed ? changed_ : unchanged_);
    if (!*changed) return;
    const std::optional<Violation> violation = Validate(shader_);
    ASSERT_EQ(violation.value_or(Violation{}).message, "") << name_ << " on " << file;
    for (const Format format : {Format::kSpirv, Format::kDxbc}) {
      const Verdict after = WriteAndValidate(compiler, shader_, format);
      if (after.refusal.empty() && after.complaint.empty()) continue;
      // The input may be invalid, too new for this validator, or more than the format can hold.
      const Verdict before = WriteAndValidate(compiler, input, format);
      EXPECT_TRUE(after.complaint.empty() || !before.complaint.empty())
          << name_ << " on " << file << ": " << after.complaint;
      if (!after.refusal.empty() && before.refusal.empty()) Note("then the backend: " + after.refusal, file);
    }
  }

  void Report() const {
    absl::PrintF("%s: %d changed, %d unchanged\n", name_, changed_, unchanged_);
    for (const auto& [kind, refusal] : refusals_) absl::PrintF("  %5d such as %s\n", refusal.first, refusal.second);
  }

 private:
  // Messages are alike up to the first name or number in them.
  void Note(const std::string& message, const std::string& file) {
    const std::string kind = message.substr(0, message.find_first_of("`0123456789"));
    ++refusals_.try_emplace(kind, 0, file + ": " + message).first->second.first;
  }

  std::string name_;
  Pipeline pipeline_;
  Shader shader_;
  size_t changed_ = 0;
  size_t unchanged_ = 0;
  std::map<std::string, std::pair<size_t, std::string>> refusals_;
};

std::vector<Trial> ChosenTrials() {
  const PassRegistry registry;
  std::vector<Trial> trials;
  const std::vector<std::string> names = absl::StrSplit(Setting("IRPASS_PASSES"), ',', absl::SkipEmpty());
  trials.reserve(registry.passes().size());
  for (const std::string& name : names) trials.emplace_back(*Must(registry.Find(name)));
  if (!names.empty()) return trials;
  for (const Pass* pass : registry.passes()) trials.emplace_back(*pass);
  return trials;
}

TEST(PassCorpus, GivesValidOutputOrARefusal) {
  const std::string folder = Setting("IRPASS_CORPUS");
  if (folder.empty()) GTEST_SKIP() << "IRPASS_CORPUS is not set";
  const size_t stride = std::max(std::stoul("0" + Setting("IRPASS_STRIDE")), 1UL);
  std::vector<Trial> trials = ChosenTrials();
  Compiler reader;
  Compiler writer;
  size_t seen = 0;
  size_t read = 0;
  for (const std::string& name : ListFiles(folder)) {
    if ((!name.ends_with(".spv") && !name.ends_with(".dxbc")) || seen++ % stride != 0) continue;
    if (!reader.Read(AsBytes(ReadFile((std::filesystem::path(folder) / name).string())))) continue;
    ++read;
    for (Trial& trial : trials) trial.Run(writer, reader.shader(), name);
  }
  EXPECT_GT(read, 0) << "there is no shader in " << folder;
  absl::PrintF("%d shaders\n", read);
  for (const Trial& trial : trials) trial.Report();
}

}  // namespace
}  // namespace irpass::test
