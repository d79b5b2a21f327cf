// The subcommands, each with its flags as the user gave them.
#pragma once

#include <irpass/ir/result.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace irpass {
struct DxbcOptions;
}  // namespace irpass

namespace irpass::tool {

enum class ExitStatus : uint8_t { kSuccess = 0, kShaderFailed = 1, kBadUsage = 2 };

// Says what is wrong on standard error.
ExitStatus BadUsage(const Error& error);

struct DxbcFlags {
  Result<DxbcOptions> Parse() const;

  std::optional<std::string> model;
  std::string entry_point;
  std::vector<std::string> registers;
  std::vector<std::string> specialization;
  std::string tessellation;
  bool zero_bases = false;
  bool min_precision = false;
};

struct CompileCommand {
  ExitStatus Run() const;

  std::vector<std::string> inputs;
  std::optional<std::string> output;
  std::optional<std::string> to;
  std::vector<std::string> pipelines;
  bool optimize = false;
  std::optional<std::string> spirv_version;
  std::vector<std::string> bindings;
  bool flush_denormals = false;
  DxbcFlags dxbc;
  unsigned threads = 0;  // all cores
  unsigned repeat = 1;
  bool validate_each = false;
  bool print_after_all = false;
  bool time_passes = false;
};

struct DisCommand {
  ExitStatus Run() const;

  std::vector<std::string> inputs;
  unsigned threads = 0;
};

struct InfoCommand {
  ExitStatus Run() const;

  std::vector<std::string> inputs;
  std::vector<std::string> bindings;
  unsigned threads = 0;
};

struct PatchCommand {
  ExitStatus Run() const;

  std::string input;
  std::string output;
  std::optional<std::string> min_precision;
  std::vector<std::string> set_parts;
  std::vector<std::string> remove_parts;
  bool strip = false;
  bool fix_checksum = false;
};

struct PassesCommand {
  ExitStatus Run() const;

  std::optional<std::string> name;
  bool markdown = false;
};

struct ValidateCommand {
  ExitStatus Run() const;

  bool link = false;
  std::vector<std::string> inputs;
  unsigned threads = 0;
};

}  // namespace irpass::tool
