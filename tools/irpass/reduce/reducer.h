#pragma once

#include <irpass/compile.h>

#include <functional>
#include <unordered_map>

namespace irpass::tool {

struct Cut;

// Makes a shader simpler for as long as it keeps a property.
class Reducer {
 public:
  // Says whether a candidate has the property. An error ends the search.
  using Test = std::function<Result<bool>(Bytes)>;

  Reducer(Shader shader, Format format, Test test)
      : best_(std::move(shader)), options_{.output = format}, test_(std::move(test)) {}

  // Only valid shaders are tested, and none twice.
  Status Run();

 private:
  bool TryPass(const Pass& pass);
  bool TryCut(const Cut& cut);
  // Takes the candidate as the best if it is valid, has the property, and is written in fewer than `limit` bytes.
  bool Offer(Shader candidate, size_t limit = SIZE_MAX);
  Result<std::vector<std::byte>> Encode(const Shader& shader);

  Shader best_;
  size_t best_size_ = 0;
  CompileOptions options_;
  Test test_;
  Compiler compiler_;
  std::unordered_map<size_t, bool> verdicts_;  // by a hash of the bytes
  Status status_;
};

}  // namespace irpass::tool
