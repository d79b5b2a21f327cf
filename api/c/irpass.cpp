#include <irpass/irpass.h>

#include <irpass/cache.h>
#include <irpass/formats/dxbc/patch.h>

#include <algorithm>

#include "c/reflection_view.h"

// NOLINTBEGIN(readability-identifier-naming): the names are C's
struct irpass_options {
  irpass::CompileOptions options;
  std::string error;
};

struct irpass_shader {
  irpass::Shader shader;
};

struct irpass_compiler {
  irpass::Compiler compiler;
  std::string error;
  std::optional<irpass::Format> reflected;  // the format of the latest output, if it has a reflection
  std::optional<irpass::ReflectionView> view;
  std::vector<std::byte> patched;
};
// NOLINTEND(readability-identifier-naming)

namespace irpass {
namespace {

Bytes ViewOf(irpass_bytes bytes) {
  return {static_cast<const std::byte*>(bytes.data), bytes.data != nullptr ? bytes.size : 0};
}

const CompileOptions& OptionsIn(const irpass_options* options) {
  static const CompileOptions defaults;
  return options != nullptr ? options->options : defaults;
}

irpass_error Fail(irpass_compiler& c, const Error& error) {
  c.reflected.reset();
  c.error = error.message;
  return c.error.c_str();
}

irpass_error Deliver(irpass_compiler& c, const Result<Bytes>& result, const CompileOptions& options,
                     irpass_bytes& output) {
  output = {};
  if (!result) return Fail(c, result.error());
  output = {result->data(), result->size()};
  c.reflected = options.reflect ? std::optional(options.output) : std::nullopt;
  c.view.reset();
  return nullptr;
}

Result<std::vector<std::byte>> Patch(Bytes container, uint32_t flags, std::span<const irpass_part> parts) {
  if (flags >= 2 * IRPASS_PATCH_FIX_CHECKSUM) return Error{"a flag is unknown"};
  dxbc::PatchOptions options{.strip = (flags & IRPASS_PATCH_STRIP) != 0,
                             .fix_checksum = (flags & IRPASS_PATCH_FIX_CHECKSUM) != 0};
  if ((flags & IRPASS_PATCH_DECLARE_MIN_PRECISION_IF_LINKED) != 0)
    options.min_precision = dxbc::DeclareMinPrecision::kIfLinked;
  if ((flags & IRPASS_PATCH_DECLARE_MIN_PRECISION) != 0) options.min_precision = dxbc::DeclareMinPrecision::kAlways;
  for (const irpass_part& part : parts) {
    if (part.tag == nullptr || std::string_view(part.tag).size() != 4)
      return Error{"a part's tag must have four characters"};
    const dxbc::Tag tag = dxbc::MakeTag(part.tag);
    part.data.data == nullptr ? options.remove.push_back(tag) : options.set.push_back({tag, ViewOf(part.data)});
  }
  return dxbc::Patch(container, options);
}

}  // namespace
}  // namespace irpass

using irpass::Deliver;
using irpass::Fail;
using irpass::OptionsIn;
using irpass::ViewOf;

// Version is a view of a literal, and so ends in a zero.
const char* irpass_version() { return irpass::Version().data(); }  // NOLINT(bugprone-suspicious-stringview-data-usage)
uint64_t irpass_code_version() { return irpass::CodeVersion(); }

irpass_options* irpass_options_create() { return new irpass_options; }
void irpass_options_destroy(irpass_options* options) { delete options; }

irpass_error irpass_options_set(irpass_options* options, const char* name, const char* value) {
  const irpass::Status status = options->options.Set(name != nullptr ? name : "", value != nullptr ? value : "");
  if (status) return nullptr;
  options->error = status.error().message;
  return options->error.c_str();
}

void irpass_cache_key(irpass_bytes input, const irpass_options* options, uint32_t* key) {
  std::ranges::copy(irpass::KeyOf(ViewOf(input), OptionsIn(options)), key);
}

irpass_compiler* irpass_compiler_create() { return new irpass_compiler; }
void irpass_compiler_destroy(irpass_compiler* compiler) { delete compiler; }

irpass_error irpass_compile(irpass_compiler* compiler, irpass_bytes input, const irpass_options* options,
                            irpass_bytes* output) {
  return Deliver(*compiler, compiler->compiler.Compile(ViewOf(input), OptionsIn(options)), OptionsIn(options), *output);
}

irpass_error irpass_translate(irpass_compiler* compiler, irpass_bytes input, const irpass_options* options,
                              irpass_shader** shader) {
  *shader = nullptr;
  compiler->reflected.reset();
  irpass::Status status = compiler->compiler.Read(ViewOf(input), OptionsIn(options).dxbc_input);
  if (status) status = compiler->compiler.Transform(OptionsIn(options));
  if (!status) return Fail(*compiler, status.error());
  *shader = new irpass_shader{compiler->compiler.shader()};
  return nullptr;
}

irpass_error irpass_compile_shader(irpass_compiler* compiler, const irpass_shader* shader,
                                   const irpass_options* options, irpass_bytes* output) {
  if (shader == nullptr) return Deliver(*compiler, irpass::Error{"the shader is null"}, OptionsIn(options), *output);
  return Deliver(*compiler, compiler->compiler.Compile(shader->shader, OptionsIn(options)), OptionsIn(options),
                 *output);
}

void irpass_shader_destroy(irpass_shader* shader) { delete shader; }

const irpass_reflection* irpass_reflect(irpass_compiler* compiler) {
  if (!compiler->reflected) return nullptr;
  if (!compiler->view) compiler->view.emplace(compiler->compiler, *compiler->reflected);
  return &compiler->view->root();
}

irpass_error irpass_patch(irpass_compiler* compiler, irpass_bytes container, uint32_t flags, const irpass_part* parts,
                          size_t part_count, irpass_bytes* output) {
  *output = {};
  irpass::Result<std::vector<std::byte>> patched = irpass::Patch(ViewOf(container), flags, {parts, part_count});
  if (!patched) return Fail(*compiler, patched.error());
  compiler->patched = std::move(*patched);
  *output = {compiler->patched.data(), compiler->patched.size()};
  return nullptr;
}
