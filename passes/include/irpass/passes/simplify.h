#pragma once

#include <irpass/passes/rules.h>

namespace irpass {

// What the `simplify` pass does, with further rules, if any, tried after its own. Returns whether anything changed.
bool Simplify(Shader& shader, const RuleSet* more_rules = nullptr);

// Its own rules. All give the very same bits. The second set does unless the shader asks for denormals to be flushed.
const RuleSet& ExactRules();
const RuleSet& FloatIdentityRules();

}  // namespace irpass
