#include <irpass/compile.h>

#include <irpass/frontends/spirv.h>
#include <irpass/ir/binary.h>
#include <irpass/ir/text.h>
#include <irpass/passes/builtin.h>

#include <algorithm>

#include "requirements.h"

namespace irpass {
namespace {

std::string_view AsText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

Status ReadText(std::string_view text, Shader& shader) {
  if (text.empty()) return Error{"the input is empty"};
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return Error{"the input is UTF-16 text, but text IR must be UTF-8"};
  }
  if (text.find('\0') != std::string_view::npos) {
    return Error{"word 0: the input is not text, and has the magic number of neither SPIR-V nor DXBC"};
  }
  return Parse(text, shader);
}

Bytes WriteText(const Shader& shader, std::vector<uint32_t>& words) {
  const std::string text = Print(shader);
  words.resize((text.size() + sizeof(uint32_t) - 1) / sizeof(uint32_t));
  std::ranges::copy(text, reinterpret_cast<char*>(words.data()));
  return std::as_bytes(std::span(words)).first(text.size());
}

}  // namespace

Format DetectFormat(Bytes bytes) {
  if (IsSpirv(bytes)) return Format::kSpirv;
  if (IsBinaryIr(bytes)) return Format::kBinary;
  return AsText(bytes).starts_with("DXBC") ? Format::kDxbc : Format::kText;
}

Result<Bytes> Compiler::Compile(Bytes input, const CompileOptions& options) {
  if (const Status status = Read(input, options.dxbc_input); !status) return status.error();
  if (const Status status = Transform(options); !status) return status.error();
  return Write(options);
}

Result<Bytes> Compiler::Compile(const Shader& input, const CompileOptions& options) {
  shader_ = input;
  if (const Status status = Transform(options); !status) return status.error();
  return Write(options);
}

Status Compiler::Read(Bytes input, const DxbcReadOptions& dxbc_input) {
  const Format format = DetectFormat(input);
  if (format == Format::kDxbc || IsDirect3D9(input)) return ReadDxbc(input, dxbc_input, shader_);
  if (format == Format::kBinary) return ReadBinaryIr(input, shader_);
  return format == Format::kSpirv ? ReadSpirv(input, shader_) : ReadText(AsText(input), shader_);
}

Status Compiler::Transform(const CompileOptions& options) {
  PassResult result = RunPipeline(options.pipeline, shader_, options.run);
  if (result && options.host) result = RunPipeline(PipelineFor(*options.host, shader_), shader_, options.run);
  if (result && options.optimize) result = RunPass(passes::kOptimize, shader_, options.run);
  return result ? Status() : result.error();
}

Result<Bytes> Compiler::Write(const CompileOptions& options) {
  if (!options.reflect) return Encode(options);
  reflection_ = Reflect(shader_);
  Result<Bytes> output = Encode(options);
  if (output && options.output == Format::kSpirv) AddRequirements(words_, reflection_);
  if (output && options.output == Format::kDxbc) AddRequirements(dxbc_, reflection_);
  return output;
}

Result<Bytes> Compiler::Encode(const CompileOptions& options) {
  if (options.output == Format::kDxbc) {
    if (const Status status = WriteDxbc(shader_, options.dxbc, dxbc_); !status) return status.error();
    return Bytes(dxbc_.container);
  }
  if (options.output == Format::kBinary) {
    WriteBinaryIr(shader_, binary_);
    return Bytes(binary_);
  }
  if (options.output == Format::kText) return WriteText(shader_, words_);
  if (const Status status = WriteSpirv(shader_, options.spirv, words_); !status) return status.error();
  return std::as_bytes(std::span(words_));
}

}  // namespace irpass
