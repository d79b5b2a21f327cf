// What a compile is told.
#pragma once

#include <irpass/backends/dxbc.h>
#include <irpass/backends/spirv.h>
#include <irpass/frontends/dxbc.h>
#include <irpass/host.h>
#include <irpass/passes/pipeline.h>
#include <irpass/passes/run.h>

namespace irpass {

enum class Format : uint8_t { kSpirv, kDxbc, kText, kBinary };

// By Format.
inline constexpr std::array<std::string_view, 4> kFormatNames = {"spirv", "dxbc", "ir", "irb"};

struct CompileOptions {
  // Sets an option from text. Names and values are those of the command line's long flags, without the dashes: "to",
  // "pipeline", "bind" and so on. A switch takes "true" or "false". "bind", "register" and "specialize" add to a list.
  Status Set(std::string_view name, std::string_view value, const PassRegistry& registry = {});

  Format output = Format::kSpirv;
  Pipeline pipeline{};
  std::optional<Host> host{};  // its passes follow the pipeline
  bool optimize = false;       // after both
  bool reflect = false;        // see Compiler::reflection
  SpirvOptions spirv{};
  RunOptions run{};
  DxbcReadOptions dxbc_input{};
  DxbcOptions dxbc{};
};

}  // namespace irpass
