// The flags that several subcommands turn into CompileOptions.
#pragma once

#include "syntax.h"

#include <irpass/compile.h>

namespace irpass::tool {

// For completion.
std::vector<std::string> PassNames();

// Puts the flags from `first` on under a heading of the help.
void Group(std::vector<Flag>& flags, size_t first, const std::string& heading);

// Sets an option once for each value that its flag was given.
Status SetFromFlag(CompileOptions& options, std::string_view name, std::span<const std::string> values);
Status SetFromFlag(CompileOptions& options, std::string_view name, const std::optional<std::string>& value);

// How a shader is read, and which passes run on it.
struct PassFlags {
  void Declare(std::vector<Flag>& flags);
  Result<CompileOptions> Parse() const;

  bool optimize = false;
  std::vector<std::string> pipelines;
  std::optional<std::string> host;
  std::vector<std::string> plugins;
  std::vector<std::string> bindings;
  bool flush_denormals = false;
};

Flag BindFlag(std::vector<std::string>& bindings);

struct DxbcFlags {
  void Declare(std::vector<Flag>& flags);
  Status AddTo(CompileOptions& options) const;

  std::optional<std::string> model;
  std::string entry_point;
  std::vector<std::string> registers;
  std::vector<std::string> specialization;
  std::vector<std::string> tessellation;
  bool zero_bases = false;
  bool min_precision = false;
};

}  // namespace irpass::tool
