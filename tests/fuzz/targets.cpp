#include "targets.h"

#include <irpass/compile.h>
#include <irpass/formats/dxbc/container.h>
#include <irpass/formats/dxbc/disassemble.h>
#include <irpass/formats/dxbc/validate.h>
#include <irpass/frontends/spirv.h>
#include <irpass/ir/binary.h>
#include <irpass/ir/text.h>
#include <irpass/ir/validate.h>
#include <irpass/passes/builtin.h>

#include <stdexcept>

#include "../../ir/binary/format.h"

namespace irpass::fuzz {
namespace {

constexpr std::string_view kDefaultShader = R"(%in = var input f32x4 @location(0)
%out = var output f32x4 @builtin(position)
entry vertex function {
  %x = load f32x4 %in
  %sum = fadd f32x4 %x, 1e-8
  %scale = fdiv f32x4 1.0, %sum
  store %out, %scale
})";

std::string_view AsText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

void RequireValid(const Shader& shader, const std::string& step) {
  if (const std::optional<Violation> violation = Validate(shader))
    throw std::logic_error("invalid IR after " + step + ": " + violation->message);
}

// Illegal DXBC may stay illegal.
void Finish(Shader& shader, bool may_stay_illegal = false) {
  RequireValid(shader, "reading");
  if (!RunPass(passes::kOptimize, shader)) return;
  RequireValid(shader, "-O");
  Shader copy = shader;
  std::vector<uint32_t> words;
  static_cast<void>(WriteSpirv(copy, {}, words));
  DxbcOutput output;
  if (!WriteDxbc(shader, {}, output)) return;
  if (const Status status = dxbc::Validate(output.container); !status && !may_stay_illegal)
    throw std::logic_error("invalid DXBC: " + status.error().message);
}

bool FuzzSpirv(Bytes input) {
  Shader shader;
  if (!ReadSpirv(input, shader)) return false;
  Finish(shader);
  return true;
}

bool FuzzDxbc(Bytes input) {
  const Result<dxbc::Container> container = dxbc::Container::Parse(input);
  if (!container) return false;
  // No mutation would get past the checksum.
  const Result<std::vector<std::byte>> signed_anew = container->Write();
  if (!signed_anew) return false;
  static_cast<void>(dxbc::Disassemble(*dxbc::Container::Parse(*signed_anew)));
  const bool is_legal = static_cast<bool>(dxbc::Validate(*signed_anew));
  Shader shader;
  if (!ReadDxbc(*signed_anew, {}, shader)) return false;
  Finish(shader, !is_legal);
  return true;
}

// Text may claim any origin, with signatures that the writer carries over unread.
void FinishText(Shader& shader) { Finish(shader, shader.info().dxbc.has_value()); }

bool FuzzText(Bytes input) {
  Shader shader;
  if (!Parse(AsText(input), shader)) return false;
  const std::string printed = Print(shader);
  Shader again;
  if (const Status status = Parse(printed, again); !status)
    throw std::logic_error("printed text does not parse: " + status.error().message);
  if (Print(again) != printed) throw std::logic_error("printed text changes when it is printed again");
  FinishText(shader);
  return true;
}

bool FuzzBinary(Bytes input) {
  if (input.size() < binary::kHeaderSize) return false;
  // No mutation would get past the header.
  std::vector<std::byte> sealed(input.begin(), input.end());
  binary::FillHeader(sealed);
  Shader shader;
  if (!ReadBinaryIr(sealed, shader)) return false;
  WriteBinaryIr(shader, sealed);
  if (const Status status = ReadBinaryIr(sealed, shader); !status)
    throw std::logic_error("written binary IR does not load: " + status.error().message);
  FinishText(shader);
  return true;
}

bool FuzzPipeline(Bytes input) {
  const std::string_view text = AsText(input);
  const std::string_view line = text.substr(0, text.find('\n'));
  const Result<Pipeline> pipeline = Pipeline::Parse(line);
  if (!pipeline) return false;
  Shader shader;
  if (!Parse(text.substr(line.size()), shader) || !shader.FirstFunction())
    static_cast<void>(Parse(kDefaultShader, shader));
  if (RunPipeline(*pipeline, shader)) FinishText(shader);
  return true;
}

}  // namespace

Target FindTarget(std::string_view name) {
  if (name == "spirv") return FuzzSpirv;
  if (name == "dxbc") return FuzzDxbc;
  if (name == "text") return FuzzText;
  if (name == "binary") return FuzzBinary;
  if (name == "pipeline") return FuzzPipeline;
  throw std::invalid_argument("the targets are spirv, dxbc, text, binary and pipeline");
}

}  // namespace irpass::fuzz
