// irpass info INPUT...
#include "batch.h"
#include "compile_flags.h"
#include "formats.h"
#include "info.h"
#include "json.h"
#include "terminal.h"

#include <irpass/formats/dxbc/patch.h>
#include <irpass/formats/dxbc/signature.h>
#include <irpass/formats/dxbc/spelling.h>
#include <irpass/ir/text.h>
#include <irpass/reflection.h>

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace irpass::tool {
namespace {

using absl::StrAppend;
using absl::StrCat;
using Row = std::vector<std::string>;

// Indented, with aligned columns. An empty one is left out.
void AppendTable(std::string& text, const std::string& title, const std::vector<Row>& rows) {
  constexpr size_t kMaxPaddedWidth = 48;
  if (rows.empty()) return;
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (size_t at = 0; at < row.size(); ++at) widths[at] = std::clamp(row[at].size(), widths[at], kMaxPaddedWidth);
  }
  StrAppend(&text, title, ":\n");
  for (const Row& row : rows) {
    for (size_t at = 0; at < row.size(); ++at) {
      StrAppend(&text, "  ", row[at], std::string(widths[at] - std::min(widths[at], row[at].size()), ' '));
    }
    absl::StripTrailingAsciiWhitespace(&text);
    text += '\n';
  }
}

void AppendList(std::string& text, const std::string& title, const Row& items) {
  StrAppend(&text, title, ": ", items.empty() ? "none" : absl::StrJoin(items, ", "), "\n");
}

// ---- Containers.

void AppendProgram(std::string& text, const dxbc::Container& container) {
  const std::optional<ContainerProgram> program = ProgramOf(container);
  if (!program) return StrAppend(&text, "format: DXBC container without code\n");
  StrAppend(&text, "format: ", program->format, "\nstage: ", program->stage, "\nshader model: ", program->model, "\n");
}

Status AppendSignatures(std::string& text, const dxbc::Container& container) {
  constexpr std::array kTitles = {"input signature", "output signature", "patch constant signature"};
  for (uint8_t kind = 0; kind < uint8_t{kTitles.size()}; ++kind) {
    const Result<dxbc::Signature> signature = dxbc::Signature::Find(container, dxbc::SignatureKind{kind});
    if (!signature) return signature.error();
    std::vector<Row> rows;
    for (uint32_t at = 0; at < signature->size(); ++at) {
      const dxbc::SignatureElement element = (*signature)[at];
      const bool has_register = element.register_index != dxbc::SignatureElement::kNoRegister;
      rows.push_back(
          {StrCat(Printable(element.name), element.semantic_index), SpellType(element),
           has_register ? StrCat("register ", element.register_index, ".", dxbc::SpellMask(element.mask)) : "",
           element.stream != 0 ? StrCat("stream ", element.stream) : ""});
    }
    AppendTable(text, kTitles.at(kind), rows);
  }
  return {};
}

Status AppendContainer(std::string& text, const dxbc::Container& container) {
  AppendProgram(text, container);
  StrAppend(&text, "checksum: ", container.HasValidChecksum() ? "valid" : "wrong (see `irpass patch --fix-checksum`)",
            "\n");
  std::vector<Row> parts;
  for (const dxbc::Part& part : container.parts())
    parts.push_back({NameOf(part.tag), StrCat(part.data.size(), " bytes")});
  AppendTable(text, "parts", parts);
  AppendList(text, "required features", SpellFeatures(FeaturesOf(container)));
  return AppendSignatures(text, container);
}

// ---- Shaders.

std::string SpellMode(const Mode& mode) {
  const Term* term = TermOf(mode.kind);
  const auto arguments = std::span(mode.arguments).first(term != nullptr ? term->argument_count : 0);
  return std::string(NameOf(mode.kind)) + (arguments.empty() ? "" : StrCat("(", absl::StrJoin(arguments, ", "), ")"));
}

std::vector<Row> RowsOf(const Shader& shader, const std::vector<Reflection::Varying>& varyings) {
  std::vector<Row> rows;
  for (const Reflection::Varying& varying : varyings) {
    std::string place(varying.builtin ? NameOf(*varying.builtin) : "");
    if (varying.location) StrAppend(&place, "location ", *varying.location);
    if (varying.component != 0) StrAppend(&place, ", component ", varying.component);
    if (varying.blend_source != 0) StrAppend(&place, ", blend source ", varying.blend_source);
    if (varying.is_per_patch) place += ", per patch";
    rows.push_back({place, PrintType(shader, varying.type), Printable(varying.name)});
  }
  return rows;
}

void AppendReflection(std::string& text, const Shader& shader) {
  const Reflection reflection = Reflect(shader);
  for (const Reflection::Entry& entry : reflection.entry_points) {
    StrAppend(&text, "entry point: ", std::string(NameOf(entry.stage)), " \"", Printable(entry.name), "\"");
    for (const Mode& mode : entry.modes) StrAppend(&text, " ", SpellMode(mode));
    text += '\n';
    AppendTable(text, "inputs", RowsOf(shader, entry.inputs));
    AppendTable(text, "outputs", RowsOf(shader, entry.outputs));
  }
  std::vector<Row> rows;
  for (const Reflection::Resource& resource : reflection.resources) {
    const bool is_bound = resource.kind != ResourceKind::kPushConstants;
    const bool shows_type =
        shader.KindOf(resource.type) == TypeKind::kImage || shader.KindOf(resource.type) == TypeKind::kSampledImage;
    const std::string count = resource.count == 0 ? "[]" : StrCat("[", resource.count, "]");
    rows.push_back({is_bound ? StrCat("set ", resource.set, ", binding ", resource.binding) : "",
                    std::string(NameOf(resource.kind)) + (resource.count != 1 ? count : ""), Printable(resource.name),
                    shows_type ? PrintType(shader, resource.type) : ""});
  }
  AppendTable(text, "resources", rows);
}

void AppendRequirements(std::string& text, const ModuleInfo& info) {
  Row capabilities;
  for (const Capability capability : info.capabilities) capabilities.emplace_back(NameOf(capability));
  AppendList(text, "required capabilities", capabilities);
  Row extensions;
  for (const std::string& extension : info.extensions) extensions.push_back(Printable(extension));
  AppendList(text, "required extensions", extensions);
}

Status AppendInfo(std::string& text, Compiler& compiler, Bytes bytes, const CompileOptions& options) {
  if (dxbc::IsContainer(bytes)) {
    const Result<dxbc::Container> container = dxbc::Container::Parse(bytes);
    if (!container) return container.error();
    if (Status status = AppendContainer(text, *container); !status || container->FindCode() == nullptr) return status;
  }
  if (Status status = ReadAsSpirv(compiler, bytes, options); !status) return status;
  const Format format = DetectFormat(bytes);
  if (format == Format::kText) text += "format: text IR\n";
  if (format == Format::kBinary) text += "format: binary IR\n";
  StrAppend(&text, format == Format::kSpirv ? "format" : "\ntranslated to", ": SPIR-V 1.",
            compiler.shader().info().spirv_minor_version, "\n");
  AppendReflection(text, compiler.shader());
  AppendRequirements(text, compiler.shader().info());
  return {};
}

// A line with the file's name, what `describe` adds, and its error.
Status AppendJson(std::string& text, const Input& input, const std::function<Status(Json&)>& describe) {
  Json json;
  Status status;
  json.Object([&] {
    json.Field("file", input.path);
    status = describe(json);
    if (!status) json.Field("error", status.error().message);
  });
  text += json.text() + "\n";
  return status;
}

class InfoCommand final : public Command {
 public:
  Syntax Declare() override {
    return {{inputs_.Inputs(),
             {"--json", "", &json_, "Print a JSON object for each shader, one to a line"},
             BindFlag(bindings_),
             inputs_.Jobs()},
            {{"irpass info shader.dxbc", "Describe one shader"},
             {"irpass info --json dump/ | jq -r '.resources[]?.name'", "List every resource"}}};
  }

  ExitStatus Run() const override {
    CompileOptions options;
    if (const Status status = SetFromFlag(options, "bind", bindings_); !status) return BadUsage(status.error());
    const Inputs inputs(inputs_.paths);
    if (json_) return RunAsJson(inputs, options);
    const auto work = [&](const Job& job) {
      if (inputs.size() > 1) job.out = StrCat("file: ", job.input.Name(), "\n");
      Status status = AppendInfo(job.out, job.compiler, job.bytes, options);
      if (inputs.size() > 1) job.out += '\n';
      return status;
    };
    return Batch{inputs_.threads, work}.Run(inputs);
  }

 private:
  ExitStatus RunAsJson(const Inputs& inputs, const CompileOptions& options) const {
    const auto work = [&](const Job& job) {
      job.result = true;
      return AppendJson(job.out, job.input,
                        [&](Json& json) { return PutInfo(json, job.compiler, job.bytes, options); });
    };
    // A file that cannot be read gets its line too.
    const auto finish = [](const Input& input, const Status& status, const std::any& was_read) {
      std::string line;
      if (!was_read.has_value() && !AppendJson(line, input, [&](Json&) { return status; })) Write(stdout, line);
    };
    return Batch{inputs_.threads, work, finish}.Run(inputs);
  }

  InputFlags inputs_;
  bool json_ = false;
  std::vector<std::string> bindings_;
};

}  // namespace

// DXIL starts with a version word of the same layout, and has more stages.
std::optional<ContainerProgram> ProgramOf(const dxbc::Container& container) {
  constexpr auto kStages = std::to_array<std::string_view>(
      {"pixel", "vertex", "geometry", "hull", "domain", "compute", "library", "ray generation", "intersection",
       "any hit", "closest hit", "miss", "callable", "mesh", "amplification", "node"});
  const dxbc::Part* dxil = container.Find(dxbc::kDxilTag);
  const dxbc::Part* code = container.FindCode() != nullptr ? container.FindCode() : dxil;
  if (code == nullptr || code->data.size() < 4) return std::nullopt;
  const uint32_t word = dxbc::Words(code->data)[0];
  return ContainerProgram{code == dxil ? "DXIL" : "DXBC", dxbc::Spell(kStages, word >> 16),
                          StrCat(dxbc::Field(word, 4, 4), ".", dxbc::Field(word, 0, 4))};
}

Status ReadAsSpirv(Compiler& compiler, Bytes bytes, const CompileOptions& options) {
  if (DetectFormat(bytes) == Format::kSpirv) return compiler.Read(bytes);
  Result<std::vector<std::byte>> with_checksum = std::vector<std::byte>();
  if (dxbc::IsContainer(bytes)) {
    const Result<dxbc::Container> container = dxbc::Container::Parse(bytes);
    with_checksum = container ? container->Write() : container.error();
    if (!with_checksum) return with_checksum.error();
    bytes = *with_checksum;
  }
  const Result<Bytes> spirv = compiler.Compile(bytes, options);
  return spirv ? compiler.Read(*spirv) : spirv.error();
}

std::unique_ptr<Command> MakeInfoCommand() { return std::make_unique<InfoCommand>(); }

}  // namespace irpass::tool
