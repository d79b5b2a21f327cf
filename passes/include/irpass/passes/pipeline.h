// A sequence of passes with checked arguments. It never changes once made, so any number of threads may run it.
#pragma once

#include <irpass/passes/pass.h>
#include <irpass/passes/registry.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irpass {

class Pipeline {
 public:
  struct Step {
    const Pass* pass = nullptr;
    std::vector<PassArgument> given{};  // without the defaults
  };

  // Does nothing.
  Pipeline() = default;

  // Reads `a,b(key=value,key=value)`. White space may surround any word, and `key` alone means `key=true`. The result
  // refers to neither the text nor the registry.
  static Result<Pipeline> Parse(std::string_view text, const PassRegistry& registry = {});

  // One spelling for all texts that give the same arguments in the same order. It parses back.
  std::string Spell() const;

  std::span<const Step> steps() const { return steps_; }

 private:
  std::vector<Step> steps_;
};

}  // namespace irpass
