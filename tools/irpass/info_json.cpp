#include "formats.h"
#include "info.h"
#include "json.h"

#include <irpass/formats/dxbc/patch.h>
#include <irpass/formats/dxbc/signature.h>
#include <irpass/formats/dxbc/spelling.h>
#include <irpass/ir/text.h>
#include <irpass/reflection.h>

namespace irpass::tool {
namespace {

Status PutContainer(Json& json, const dxbc::Container& container) {
  const std::optional<ContainerProgram> program = ProgramOf(container);
  json.Field("format", program && program->format == "DXIL" ? "dxil" : "dxbc");
  if (program) {
    json.Field("direct3d_stage", program->stage);
    json.Field("shader_model", program->model);
  }
  json.Field("checksum_valid", container.HasValidChecksum());
  json.Objects("parts", container.parts(), [&](const dxbc::Part& part) {
    json.Field("tag", NameOf(part.tag));
    json.Field("bytes", part.data.size());
  });
  json.List("features", SpellFeatures(FeaturesOf(container)), [&](const std::string& name) { json.Put(name); });

  constexpr std::array kKeys = {"input_signature", "output_signature", "patch_constant_signature"};
  for (uint8_t kind = 0; kind < uint8_t{kKeys.size()}; ++kind) {
    const Result<dxbc::Signature> signature = dxbc::Signature::Find(container, dxbc::SignatureKind{kind});
    if (!signature) return signature.error();
    std::vector<dxbc::SignatureElement> elements;
    elements.reserve(signature->size());
    for (uint32_t at = 0; at < signature->size(); ++at) elements.push_back((*signature)[at]);
    json.Objects(kKeys.at(kind), elements, [&](const dxbc::SignatureElement& element) {
      json.Field("name", element.name);
      json.Field("index", element.semantic_index);
      json.Field("type", SpellType(element));
      if (element.register_index != dxbc::SignatureElement::kNoRegister) json.Field("register", element.register_index);
      json.Field("mask", dxbc::SpellMask(element.mask));
      json.Field("stream", element.stream);
    });
  }
  return {};
}

void PutEntry(Json& json, const Shader& shader, const Reflection::Entry& entry) {
  json.Field("stage", NameOf(entry.stage));
  json.Field("name", entry.name);
  json.Objects("modes", entry.modes, [&](const Mode& mode) {
    const Term* term = TermOf(mode.kind);
    json.Field("name", NameOf(mode.kind));
    json.List("arguments", std::span(mode.arguments).first(term != nullptr ? term->argument_count : 0),
              [&](uint32_t argument) { json.Put(argument); });
  });
  const auto put_varying = [&](const Reflection::Varying& varying) {
    json.Field("name", varying.name);
    json.Field("type", PrintType(shader, varying.type));
    if (varying.builtin) json.Field("builtin", NameOf(*varying.builtin));
    if (varying.location) json.Field("location", *varying.location);
    json.Field("component", varying.component);
    json.Field("blend_source", varying.blend_source);
    json.Field("per_patch", varying.is_per_patch);
  };
  json.Objects("inputs", entry.inputs, put_varying);
  json.Objects("outputs", entry.outputs, put_varying);
}

void PutShader(Json& json, const Shader& shader) {
  const Reflection reflection = Reflect(shader);
  json.Field("spirv_version", "1." + std::to_string(shader.info().spirv_minor_version));
  json.Objects("entry_points", reflection.entry_points, [&](const auto& entry) { PutEntry(json, shader, entry); });
  json.Objects("resources", reflection.resources, [&](const Reflection::Resource& resource) {
    json.Field("name", resource.name);
    json.Field("kind", NameOf(resource.kind));
    json.Field("type", PrintType(shader, resource.type));
    json.Field("count", resource.count);
    if (resource.kind == ResourceKind::kPushConstants) return;
    json.Field("set", resource.set);
    json.Field("binding", resource.binding);
  });
  json.List("capabilities", shader.info().capabilities, [&](Capability capability) { json.Put(NameOf(capability)); });
  json.List("extensions", shader.info().extensions, [&](const std::string& extension) { json.Put(extension); });
}

}  // namespace

Status PutInfo(Json& json, Compiler& compiler, Bytes bytes, const CompileOptions& options) {
  if (dxbc::IsContainer(bytes)) {
    const Result<dxbc::Container> container = dxbc::Container::Parse(bytes);
    if (!container) return container.error();
    if (Status status = PutContainer(json, *container); !status || container->FindCode() == nullptr) return status;
  }
  if (Status status = ReadAsSpirv(compiler, bytes, options); !status) return status;
  if (!dxbc::IsContainer(bytes)) json.Field("format", NameOf(DetectFormat(bytes)));
  PutShader(json, compiler.shader());
  return {};
}

}  // namespace irpass::tool
