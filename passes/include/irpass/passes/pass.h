// What a pass is, and what it can ask for while it runs. The built-in passes use nothing else.
//
//   PassResult Run(PassContext& context) { return ForEachInstruction(context.shader(), ...); }
//   constexpr Pass kMyPass{.name = "my-pass", .summary = "Does one thing.", .run = Run};
#pragma once

#include <irpass/ir/builder.h>
#include <irpass/ir/result.h>
#include <irpass/ir/shader.h>

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irpass {

class PassContext;

// Whether the pass changed the shader, or why it refused to. A refusal may leave the shader half changed.
using PassResult = Result<bool>;

enum class ParameterType : uint8_t { kBool, kInteger, kFloat, kChoice, kText };

struct Parameter {
  // The key of a parameter that is given once for each of any numbers, as in `lower-vertex-formats(0=...,3=...)`.
  static constexpr std::string_view kNumbered = "N";

  std::string_view key{};
  ParameterType type = ParameterType::kBool;
  std::string_view description{};
  std::string_view default_value{};  // as a user would write it; none if it is numbered or must be given
  std::span<const std::string_view> choices{};
  // Integers and floats may be vectors, written `1:-1:0.5`. One number stands for itself in each lane.
  uint8_t lanes = 1;
  // Whether a Source may stand for the value. The pass then gets it from LoadArgument.
  bool dynamic = false;
  // For text: says what is wrong with it, when the pipeline is parsed.
  Status (*check)(std::string_view text) = nullptr;
};

// Where the value of a dynamic parameter comes from. Its lanes have consecutive ids, or are consecutive 32-bit words.
struct Source {
  enum class Kind : uint8_t {
    kLiteral,
    kSpecialization,  // spec:ID
    kPushConstant,    // push:OFFSET
    kUniform,         // uniform:SET:BINDING:OFFSET
  };

  Kind kind = Kind::kLiteral;
  Descriptor block{};
  uint32_t position = 0;  // an id, or an offset in bytes
};

// An argument that has been checked against its Parameter.
struct PassArgument {
  std::string_view key() const { return parameter->key; }
  bool is_literal() const { return source.kind == Source::Kind::kLiteral; }
  int64_t integer() const { return integers[0]; }  // also a bool, or the index of a choice
  double real() const { return reals[0]; }

  const Parameter* parameter = nullptr;
  uint32_t number = 0;  // for a numbered parameter
  Source source{};
  std::array<int64_t, kMaxLanes> integers{};
  std::array<double, kMaxLanes> reals{};
  std::string text{};
};

// What the pass reference shows before and after the pass.
struct Example {
  std::string_view arguments{};  // as between the parentheses of a pipeline
  std::string_view shader{};     // text IR
};

struct Pass {
  std::string_view name{};
  std::string_view summary{};  // one sentence
  std::string_view details{};  // the rest of its documentation
  std::span<const Parameter> parameters{};
  // Run first, with their defaults, unless nothing has changed since they last ran.
  std::span<const Pass* const> prerequisites{};
  // Whether it changes on purpose what a shader computes, or its interface. Verifying then leaves it out.
  bool changes_results = false;
  Example example{};
  PassResult (*run)(PassContext& context) = nullptr;
};

class PassContext {
 public:
  virtual Shader& shader() = 0;
  // The same shader, for a pass that only runs others. Once a pass has asked for shader(), it may have changed anything
  // between two calls of Run, so nothing that it runs can be skipped.
  virtual const Shader& view() const = 0;

  // Those given, in order, then the defaults of the rest.
  virtual std::span<const PassArgument> arguments() const = 0;
  // `key` must be one of the pass's parameters, and not numbered.
  const PassArgument& argument(std::string_view key) const;

  // Runs another pass with its defaults, as the pipeline would: timed, printed and validated on request, and skipped
  // if nothing has changed since it last ran and found nothing to do.
  virtual PassResult Run(const Pass& pass) = 0;

  // An analysis is any class that is constructed from a `const Shader&`, such as Uses. It is computed on first
  // request, and kept until a pass reports a change. It does not follow the changes of the pass that asked for it.
  template <class Analysis>
  const Analysis& Get() {
    std::shared_ptr<const void>& slot = AnalysisSlot(&analysis_key<Analysis>);
    if (!slot) slot = std::make_shared<const Analysis>(view());
    return *static_cast<const Analysis*>(slot.get());
  }

 protected:
  ~PassContext() = default;

  virtual std::shared_ptr<const void>& AnalysisSlot(const void* key) = 0;

 private:
  // Only its address matters. It is not const, so that no linker merges two of them.
  template <class Analysis>
  static inline char analysis_key = 0;
};

// Calls `bool visit(Builder&, Value)` on each instruction of each function, with the cursor before it. Returns whether
// any call did.
template <class Visit>
bool ForEachInstruction(Shader& shader, Visit visit) {
  bool changed = false;
  for (const Value value : shader.Code()) {
    Builder b(shader, value);
    changed |= visit(b, value);
  }
  return changed;
}

}  // namespace irpass
