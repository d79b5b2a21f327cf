#include "text/names.h"

#include "concat.h"
#include "text/syntax.h"

namespace irpass::text {
namespace {

// The openers of the innermost constructs around an instruction.
struct Enclosing {
  Value any;
  Value loop;
  Value selection;
  Value breakable;
};

Enclosing Enter(Enclosing outer, Value opener, Op op) {
  outer.any = opener;
  if (op == Op::kLoop) outer.loop = outer.breakable = opener;
  if (op == Op::kSwitch) outer.selection = outer.breakable = opener;
  return outer;
}

JumpForm FormIn(const Enclosing& around, Value construct, Op label) {
  Value innermost = around.breakable;
  if (label == Op::kLoop) innermost = around.loop;
  if (label == Op::kCase) innermost = around.selection;
  if (construct == innermost) return JumpForm::kInnermost;
  return construct == around.any ? JumpForm::kYield : JumpForm::kLabelled;
}

}  // namespace

std::string Namespace::Add(std::string_view name) {
  if (name.empty()) return Concat(sigil_, unnamed_++);
  Count& count = counts_[name];
  if (count.scope != scope_) count = {.global = count.global, .scope = scope_};
  ++(scope_ == 0 ? count.global : count.local);
  std::string spelling = Concat(sigil_, SpellName(name));
  if (count.global + count.local > 1) Append(spelling, "#", count.global + count.local);
  return spelling;
}

std::string Namespace::AddStable(std::string_view name, Value value, bool is_global) {
  if (name.empty()) return Concat(sigil_, value.index());
  const bool is_bare = is_global && counts_[name].global++ == 0;
  return Concat(sigil_, SpellName(name), is_bare ? "" : Concat("#", value.index()));
}

Value ConstructOf(const Shader& shader, Value jump) {
  const Value label = shader.Target(jump);
  if (!label || label.index() >= shader.value_count() || !shader.Is(label, Traits::kStructural)) return {};
  return shader.OpenerOf(label);
}

Names::Names(const Shader& shader, Numbering numbering)
    : shader_(&shader),
      numbering_(numbering),
      spellings_(shader.value_count()),
      forms_(shader.value_count()),
      mentioned_(shader.value_count()) {
  ClassifyJumps();
  Namespace values("%");
  Namespace labels("^");
  for (const Value global : shader.Globals()) Name(global, values);
  // A function is in scope before its text, so no local may take its name.
  for (const Value value : shader.Code()) {
    if (shader.OpOf(value) == Op::kFunction && !shader.NameOf(value).empty()) Name(value, values);
  }
  for (const Value value : shader.Code()) {
    const bool is_function = shader.OpOf(value) == Op::kFunction;
    if (is_function) {
      values.OpenLocalScope();
      labels.OpenLocalScope();
    }
    const bool opens = shader.Is(value, Traits::kOpens);
    Name(value, opens && !is_function ? labels : values);
    if (!opens) continue;
    // A construct's first line shows its parameters, and then its results.
    for (const Value param : shader.Params(value)) Name(param, values);
    for (const Value result : shader.Params(shader.EndOf(value))) Name(result, values);
  }
}

void Names::ClassifyJumps() {
  const Shader& shader = *shader_;
  std::vector<Enclosing> stack(1);
  for (const Value value : shader.Code()) {
    const Op op = shader.OpOf(value);
    if (shader.Is(value, Traits::kOpens)) stack.push_back(Enter(stack.back(), value, op));
    if (op == Op::kEnd && stack.size() > 1) stack.pop_back();
    if (op == Op::kForeign) {
      for (const Value operand : shader.Operands(value)) mentioned_[operand.index()] = true;
    }
    if (const Value construct = op == Op::kJump ? ConstructOf(shader, value) : Value()) {
      forms_[value.index()] = FormIn(stack.back(), construct, shader.OpOf(shader.Target(value)));
      if (FormOf(value) == JumpForm::kLabelled) mentioned_[construct.index()] = true;
    }
  }
}

void Names::Name(Value value, Namespace& space) {
  const Shader& shader = *shader_;
  const std::string_view name = shader.View(shader.NameOf(value));
  const bool needed =
      !name.empty() || !shader.TypeOf(value).IsVoid() || shader.IsGlobal(value) || mentioned_[value.index()];
  std::string& spelling = spellings_[value.index()];
  if (!needed || !spelling.empty()) return;
  spelling = numbering_ == Numbering::kByIndex ? space.AddStable(name, value, shader.IsGlobal(value)) : space.Add(name);
}

}  // namespace irpass::text
