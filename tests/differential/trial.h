// Seeded inputs that a device can be given exactly, and what the interpreter says of the results.
#pragma once

#include <irpass/interpreter/interpret.h>

#include <set>

#include "differential/results.h"

namespace irpass::test {

// Each quad is drawn by itself, at this depth.
inline constexpr float kFragmentDepth = 0.5F;

struct DeviceInputs : Inputs {
  std::set<Descriptor> comparing_samplers{};
};

enum class Agreement : uint8_t { kSameBits, kWithinTolerance, kDiffers };

struct Comparison {
  Agreement agreement = Agreement::kSameBits;
  std::string difference{};  // the first
};

class Trial {
 public:
  // Takes the first of a few seeds with which the shader finishes and defines something. Throws if there is none.
  Trial(const Shader& shader, uint32_t subgroup_size, uint64_t first_seed, const Inputs& given = {});

  const DeviceInputs& inputs() const { return inputs_; }
  const Results& interpreted() const { return interpreted_; }

  // From now on a product that is not precise need not be rounded, as the DXBC writer makes a `mad` of it.
  void AllowContraction();
  // docs/testing.md states the rule.
  Comparison Compare(const Results& expected, const Results& found);
  // Whether a defined result differs that the inputs of neither trial already hold.
  bool ShowsOtherResults(const Results& own, const Trial& other, const Results& others) const;

 private:
  bool IsExact(const std::string& name, size_t index);
  bool Tolerates(const std::string& name, size_t index, uint32_t expected, uint32_t found);

  const Shader& shader_;
  DeviceInputs inputs_;
  Results interpreted_;
  bool may_contract_ = false;
  // These are computed at the first difference.
  std::optional<Results> exact_;
  std::vector<Results> disturbed_;
};

}  // namespace irpass::test
