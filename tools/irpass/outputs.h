// Where each shader's result goes, and in which format.
#pragma once

#include "inputs.h"

#include <irpass/compile.h>

#include <map>
#include <string>

namespace irpass::tool {

struct Output {
  std::string path{};  // may be kStandardStream; empty if the result is not kept
  Format format = Format::kText;
};

class OutputPlan {
 public:
  // `path` and `format` are what the user gave. An error is one of usage.
  static Result<OutputPlan> Make(const Inputs& inputs, const std::string& path, std::optional<Format> format);
  // Each shader is translated, by default to its own format, and then dropped.
  static OutputPlan Discarding(std::optional<Format> format) { return {"", format, false}; }

  // Fails if the file would also be another input's output, or is another input.
  Result<Output> For(const Input& input, Bytes bytes) const;

 private:
  OutputPlan(std::string path, std::optional<Format> format, bool is_folder)
      : path_(std::move(path)), format_(format), is_folder_(is_folder) {}

  static Result<OutputPlan> ToStream(const Inputs& inputs, const std::string& path, std::optional<Format> format);
  static Result<OutputPlan> ToFolder(const Inputs& inputs, const std::string& path, std::optional<Format> format);
  Output Destination(const Input& input, Bytes bytes) const;
  void FindCollisions(const Inputs& inputs);
  void Arbitrate(const std::vector<Input>& writers, const std::vector<Input>& occupants);

  std::string path_;
  std::optional<Format> format_;
  bool is_folder_;
  std::map<std::string, Error> refusals_;  // by the input's path
};

}  // namespace irpass::tool
