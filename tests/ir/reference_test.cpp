// Keeps docs/ops.md equal to the op table, and the examples in docs/ir.md valid.
#include <irpass/ir/text.h>

#include <gtest/gtest.h>

#include <cstdlib>

#include "support/files.h"
#include "support/must.h"

namespace irpass::test {
namespace {

constexpr std::string_view kIntroduction = R"(# Ops

This page is generated from `ir/include/irpass/ir/ops.def`. To rewrite it, run the IR's tests with `IRPASS_UPDATE_DOCS=1`.
[ir.md](ir.md) explains the IR and how instructions are written.

## Signatures

| Name | Meaning |
| --- | --- |
| float, int, bools | Any such scalar or vector. Integers are signless. |
| T | The type of the first operand. |
| lane of T | Its scalar. |
| float like T, int like T, bools like T | Any such type with as many lanes as the first operand. |
| * | What the description says. |
| ... | Any further operands. |

## Effects

An instruction with none may be removed, merged with its equal, and run where it would not have run.

| Effect | Meaning |
| --- | --- |
| reads | Its result depends on memory. |
| writes | It changes memory or other state, and so stays even if unused. |
| convergent | It depends on which lanes are active, and so is never moved or merged. |
| unsafe | It must not run where it would not have run. |
| pinned | It has an identity or a place of its own. |
| terminator | It ends an arm. |
| quad | It reads its neighbours' operands, and so is never moved into a branch. |

## Table

| Op | Operands | Result | Effects | Description |
| --- | --- | --- | --- | --- |
)";

constexpr auto kLetters = std::to_array<std::pair<char, std::string_view>>({
    {'F', "float"},      {'I', "int"},
    {'B', "bools"},      {'V', "float vector"},
    {'M', "matrix"},     {'T', "T"},
    {'t', "lane of T"},  {'f', "float like T"},
    {'i', "int like T"}, {'b', "bools like T"},
    {'n', "int scalar"}, {'x', "float scalar"},
    {'?', "`bool`"},     {'v', ""},
    {'w', "`i32`"},      {'u', "`i32x2`"},
    {'2', "`f32x2`"},    {'4', "`f32x4`"},
    {'d', "`f64`"},      {'*', "\\*"},
    {'.', "..."},
});

constexpr auto kEffects = std::to_array<std::pair<Traits, std::string_view>>({
    {Traits::kReads, "reads"},
    {Traits::kWrites, "writes"},
    {Traits::kConvergent, "convergent"},
    {Traits::kUnsafe, "unsafe"},
    {Traits::kPinned, "pinned"},
    {Traits::kTerminator, "terminator"},
    {Traits::kUsesQuad, "quad"},
});

void AddItem(std::string& list, std::string_view item) { list.append(list.empty() ? "" : ", ").append(item); }

std::string SpellLetters(std::string_view letters) {
  std::string list;
  for (const char letter : letters) {
    const auto found = std::ranges::find_if(kLetters, [&](const auto& known) { return known.first == letter; });
    if (found == kLetters.end()) throw std::invalid_argument(std::string(letters));
    AddItem(list, found->second);
  }
  return list;
}

std::string Row(Op op) {
  const OpInfo& info = InfoOf(op);
  std::string effects;
  for (const auto& [effect, name] : kEffects) {
    if (Has(TraitsOf(op), effect)) AddItem(effects, name);
  }
  return "| `" + std::string(info.name) + "` | " + SpellLetters(info.signature.substr(2)) + " | " +
         SpellLetters(info.signature.substr(0, 1)) + " | " + effects + " | " + std::string(info.description) + " |\n";
}

TEST(Reference, ListsTheOpsOfTheTable) {
  std::string page(kIntroduction);
  for (size_t index = 0; index < kOpCount; ++index) {
    const auto op = static_cast<Op>(index);
    if (!Has(TraitsOf(op), Traits::kInternal)) page += Row(op);
  }
  const std::string path = SourcePath("docs/ops.md");
  if (std::getenv("IRPASS_UPDATE_DOCS") != nullptr) WriteFile(path, page);
  EXPECT_EQ(ReadFile(path), page) << "Run this test with IRPASS_UPDATE_DOCS=1 to rewrite the page.";
}

TEST(Reference, HasValidExamples) {
  constexpr std::string_view kFence = "```ir\n";
  const std::string page = ReadFile(SourcePath("docs/ir.md"));
  int examples = 0;
  for (size_t at = page.find(kFence); at != std::string::npos; at = page.find(kFence, at), ++examples) {
    at += kFence.size();
    const std::string example = page.substr(at, page.find("```", at) - at);
    Shader shader;
    EXPECT_EQ(ErrorOf(Parse(example, shader)), "") << example;
  }
  EXPECT_GT(examples, 0);
}

}  // namespace
}  // namespace irpass::test
